"""People's names: after a title, label or relation, before a credential, or as words that no vocabulary has."""

import re
from collections.abc import Iterator

from classifiers.deidentification.spans import Kind, Span
from classifiers.deidentification.vocabulary import (
    CAPITAL,
    PROPER,
    WORD,
    any_of,
    is_attested_eponym,
    is_clinical,
    is_eponym,
    is_ordinary,
    words_of,
)

PART = re.compile(rf"(?:{PROPER}|{CAPITAL}(?:\.|(?![\w/]))|(?:van|von|de|del|der|la|da|di|bin|al|el)(?=[ -]))(?!\w)")
GAP = re.compile(r"[ -]|, ?|\r?\n")
CREDENTIAL = (
    r"(?:M\.?D|D\.?O|R\.?N|N\.?P|PA-C|P\.A|APRN|ARNP|[CDF]NP|CNM|CRNA|L?CSW|MSW|PharmD|Ph\.?D|DPM|DDS|DPT|MBBS|RD)"
)
TITLE = re.compile(
    r"\b(?:(?:Drs?|Mrs?|Ms|Mx|Prof|DR|MRS)\.\s{0,2}|(?:Drs?|Mrs?|Ms|Miss|Doctor|Nurse|Pastor|Rabbi|dr\.) )"
)
LABEL = re.compile(
    rf"\b{any_of('name_labels')}[ \t]*:[ \t]*|\b(?i:signed|dictated|transcribed|reviewed|prepared) by:? "
)
RELATION = re.compile(rf"\b{any_of('relations')}(?:,? |: | ?\(| is )")
BEFORE_CREDENTIAL = re.compile(rf"(?<![\w-])((?:(?:{PROPER}|{CAPITAL}\.?) ){{0,3}}{PROPER}),? {CREDENTIAL}\b")
CAPITALISED = re.compile(rf"(?<![\w-]){PROPER}(?!\w)")
LOWER_CASE = re.compile(r"\b(?:dr|mrs?)\.? (?P<it>[a-z]{3,})\b")
INSIDE_A_SENTENCE = re.compile(r"(?:[a-z,] |\()$")
MEDICATION = re.compile(r"(?: [A-Z]{2})?(?: \(\w+\))? (?:\d|(?i:daily|drip|iv|po|p\.|prn|[bqt]\.?i\.?d|inhaler|cream))")
LONGEST_NAME = 5


def name_spans(text: str) -> Iterator[Span]:
    for cue in TITLE.finditer(text):
        yield from _name_at(text, cue.end(), sure=True)
    for cue in LABEL.finditer(text):
        yield from _name_at(text, cue.end(), inverted=True)
    for cue in RELATION.finditer(text):
        yield from _name_at(text, cue.end())
    for match in BEFORE_CREDENTIAL.finditer(text):
        parts = [part for part in PART.finditer(text, *match.span(1)) if _fits(part[0])]
        if parts and not (len(parts) == 1 and is_clinical(parts[0][0]) and not _is_listed(parts[0][0])):
            yield Span(parts[0].start(), match.end(1), Kind.NAME)
    for match in LOWER_CASE.finditer(text):
        if not is_clinical(match["it"]):
            yield Span(*match.span("it"), Kind.NAME)
    for word in CAPITALISED.finditer(text):
        if _opens_a_name(text, word):
            yield from _name_at(text, word.start(), sure=True, inverted=True)


def _is_listed(word: str) -> bool:
    return any(part in words_of("given_names") or part in words_of("surnames") for part in word.lower().split("-"))


def _fits(word: str) -> bool:
    """Whether it could be part of a name."""
    lower = word.lower().replace(".", "")
    if lower in words_of("titles") or re.fullmatch(CREDENTIAL + r"\.?", word):
        return False
    return len(lower) == 1 or word.islower() or _is_listed(word) or not is_ordinary(word)


def _is_strange(word: str) -> bool:
    return len(word) > 2 and not word.removesuffix("s").isupper() and not is_clinical(word)


def _opens_a_name(text: str, word: re.Match[str]) -> bool:
    """With no cue: a first name, a capitalised word in no vocabulary, or two words that could both be names."""
    gap = GAP.match(text, word.end())
    following = PART.match(text, gap.end()) if gap and "\n" not in gap[0] else None
    after = following[0] if following else ""
    given = word[0].lower() in words_of("given_names")
    if not (given or _is_strange(word[0]) or _is_listed(word[0])) or is_eponym(text, *word.span()):
        return False
    if given and not is_clinical(word[0]):
        return True
    if following and is_eponym(text, *following.span()):
        return False
    uncommon = _is_strange(word[0]) or (given and not is_ordinary(word[0]))
    if uncommon and INSIDE_A_SENTENCE.search(text, max(word.start() - 2, 0), word.start()):
        return not MEDICATION.match(text, word.end()) and word[0].lower() not in words_of("states") | words_of(
            "regions"
        )
    if gap and "," in gap[0]:
        return after.lower() in words_of("given_names") and not is_ordinary(after)
    return _is_listed(after) or _is_strange(after) or (given and len(after) == 2 and after.endswith("."))


def _name_at(text: str, start: int, sure: bool = False, inverted: bool = False) -> Iterator[Span]:
    """`sure` takes the first word whatever it is; `inverted` allows "Surname, Given"."""
    at, end = start, start
    for count in range(LONGEST_NAME):
        if not (part := PART.match(text, at)):
            break
        word = part[0]
        if count == 0 and sure:
            fits = word.lower() not in words_of("ordinary") or _is_listed(word)
        elif count == 0:
            fits = _fits(word) and (_is_listed(word) or word.endswith(".") or not is_clinical(word))
            fits = fits and not is_eponym(text, *part.span())
        else:
            fits = _fits(word) and not text.startswith(":", part.end())
        if not fits:
            break
        end = end if word.islower() else part.end() - word.endswith(".")
        gap = GAP.match(text, part.end())
        if not gap or "\n" in gap[0] or ("," in gap[0] and not (inverted and count == 0)):
            break
        at = gap.end()
    if end > start:
        yield Span(start, end, Kind.NAME)


def repeats(text: str, seen: dict[str, Kind], known: set[str]) -> Iterator[Span]:
    """Other mentions of the words that were found, and of the chart's own names, except as eponyms."""
    for word in WORD.finditer(text):
        lower, capitalised = word[0].lower(), word[0][0].isupper()
        if lower in known:
            kind, repeated = Kind.NAME, capitalised or not is_clinical(lower)
        elif len(lower) > 2 and lower in seen:
            kind = seen[lower]
            person = kind is Kind.NAME and capitalised and (_is_listed(lower) or not is_ordinary(lower))
            repeated = person or not is_clinical(lower)
        else:
            continue
        if repeated and not is_attested_eponym(text, *word.span()):
            yield Span(*word.span(), kind)
