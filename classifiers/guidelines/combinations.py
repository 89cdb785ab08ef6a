"""Combination codes and the "with" convention, from `rules/combinations.txt`."""

from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from classifiers.candidates.mentions import Candidate
from classifiers.guidelines.links import is_unlinked
from classifiers.guidelines.patterns import Column, bits, rules
from classifiers.guidelines.pruning import overriders
from classifiers.guidelines.sheet import Sheet, is_listed, sentences_of, support

MOST_PARTS = 3
LISTED = "listed"


class Rule(NamedTuple):
    codes: list[str]
    cues: list[str]
    """Each part's cue as the table writes it, without its first `~`."""
    link: str
    result: str
    replaces: str
    reason: str

    def code_for(self, first: str, last: str) -> str:
        copied = (first[at : at + 1] if letter == "*" else letter for at, letter in enumerate(self.result))
        return "".join(copied).replace("$", last[-1])


class Combinations:
    def __init__(self) -> None:
        self.rules: list[Rule] = []
        for parts, link, result, replaces, reason in rules("combinations"):
            codes, _, cues = zip(*(part.strip().partition(" ~") for part in parts.split("+")), strict=True)
            replaced = "A00-Z99" if replaces == "all" else replaces
            self.rules.append(Rule(list(codes), list(cues), link, result, replaced, reason))
        self.parts = [Column("".join(rule.codes[at : at + 1]) for rule in self.rules) for at in range(MOST_PARTS)]
        self.replaced = Column(rule.replaces for rule in self.rules)
        self._lacking = [
            sum(1 << row for row, rule in enumerate(self.rules) if len(rule.codes) <= at) for at in range(MOST_PARTS)
        ]

    def applicable(self, codes: list[str]) -> int:
        """The rows that have a code for each of their parts."""
        mask = -1
        for part, lacking in zip(self.parts, self._lacking, strict=True):
            mask &= part.rows_of_any(codes) | lacking
        return mask

    def rows_replacing(self, code: str) -> int:
        """The rows that merge the code into another."""
        return self.replaced.rows_of(code) & reduce(or_, (part.rows_of(code) for part in self.parts))


combinations = cache(Combinations)


def combine(sheet: Sheet) -> None:
    table = combinations()
    pending = table.applicable(list(sheet.chosen))
    while pending:
        row = next(bits(pending))
        if _apply(row, sheet):
            pending = table.applicable(list(sheet.chosen))
        pending &= -2 << row


def _apply(row: int, sheet: Sheet) -> bool:
    table = combinations()
    rule = table.rules[row]
    parts = []
    for column, cue in zip(table.parts, rule.cues, strict=False):
        parts.append([each for each in sheet.among(column, row) if not cue or _is_cued(each, cue, sheet)])
        if not parts[-1]:
            return False
    if rule.link != "anywhere":
        parts = [[each for each in part if not _is_superseded(each, row, parts, sheet)] for part in parts]
    if not all(parts):
        return False
    if rule.link == "together":
        shared = set.intersection(*(set().union(*map(sentences_of, part)) for part in parts))
        parts = [[each for each in part if shared & sentences_of(each)] for part in parts]
    elif rule.link == "presumed":
        parts[1:] = [[each for each in part if not is_unlinked(each, parts[0], sheet)] for part in parts[1:]]
    if not all(parts):
        return False
    members = list({each.code: each for part in parts for each in part}.values())
    score = min(part[0].score for part in parts)
    derived = sheet.derive(rule.code_for(parts[0][0].code, parts[-1][0].code), members, score, rule.reason)
    if derived is None:
        return False
    for member in members:
        if member is not derived and table.replaced.rows_of(member.code) >> row & 1:
            sheet.drop(member, rule.reason, derived)
    if "*" in rule.result and parts[0][1:] and not sheet.chosen.get(parts[0][0].code):
        _recode_the_rest(rule, parts, sheet)
    return True


def _is_superseded(member: Candidate, row: int, parts: list[list[Candidate]], sheet: Sheet) -> bool:
    """Plain anemia beside iron deficiency anemia is that anemia, and not also one of kidney disease."""
    result = combinations().rules[row].code_for(parts[0][0].code, parts[-1][0].code)
    inside = {result, *(each.code for part in parts for each in part)}
    return not inside.issuperset(overriders(member.code, sheet))


def _recode_the_rest(rule: Rule, parts: list[list[Candidate]], sheet: Sheet) -> None:
    """A rule that copies from its first part gives each of them its own result: two ulcers, two complications."""
    for other in parts[0][1:]:
        if other.code not in sheet.chosen:
            derived = sheet.derive(rule.code_for(other.code, parts[-1][0].code), [other], other.score, rule.reason)
            if derived:
                derived.lead = max(derived.lead, other.lead)


def _is_cued(candidate: Candidate, cue: str, sheet: Sheet) -> bool:
    name, cues = cue.lstrip("~!"), sheet.case.cues
    if name == LISTED:
        return is_listed(candidate)
    if not cues[name]:
        return cue.startswith("!")
    if cue.startswith("~~"):
        return any(map(cues.holds, cues[name]))
    if cue.startswith("~"):
        return any(cues.affirmed(name, mention) for mention in support(candidate))
    return any(sheet.record.beside(name, mention) for mention in support(candidate)) != cue.startswith("!")
