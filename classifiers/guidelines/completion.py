"""Makes a code fit for a claim: complete, with its seventh character, and valid on the discharge date."""

from datetime import date
from functools import lru_cache

from classifiers.guidelines.patterns import MEMO, bits, column, rules
from classifiers.terminology import Code, CodeSet, CodeTree

_DEFAULT_WORDS = ("unspecified", "without", "uncomplicated", "not intractable", "not having achieved", " nos")


def openness(child: Code, parent: Code) -> int:
    """How much a code's title leaves unsaid that its parent's didn't."""
    own, inherited = child.title.lower(), parent.title.lower()
    return sum(max(0, own.count(words) - inherited.count(words)) for words in _DEFAULT_WORDS)


@lru_cache(MEMO)
def default_leaf(tree: CodeTree, code: str) -> str:
    """The descendant that a code stands for when nothing more is said; itself if it has none, or no default."""
    parent = tree.get(code)
    children = [child for child in tree.children(code) if not child.extended]
    if parent is None or not children:
        return code

    def preference(child: Code) -> tuple[int, bool, bool]:
        return openness(child, parent), child.code[-1] == "9", child.code[-1] == "0"

    best = max(children, key=preference)
    if len(children) > 1 and not openness(best, parent) and not (best.code[-1] == "9" or "nspecified" in best.title):
        return code
    return default_leaf(tree, best.code)


@lru_cache(MEMO)
def seventh_options(tree: CodeTree, code: str) -> list[tuple[str, str, str]]:
    """The cue, the whole code and the reason of each seventh character that may apply. The last is the default."""
    found = tree.get(code)
    if found is None or found.billable or not tree.seventh_characters(code):
        return []
    options = []
    for row in bits(column("sevenths").rows_of(code)):
        _, cue, character, reason = rules("sevenths")[row]
        if whole := tree.with_seventh(code, character):
            options.append((cue, whole, reason))
            if not cue:
                return options
    return []


@lru_cache(MEMO)
def in_force(code_set: CodeSet, code: str, day: date, procedure: bool = False) -> str:
    """The code, or the least specific of its successors once it is retired."""
    if code_set.assignable(code, day, procedure):
        return code
    successors = code_set.successors(code, day, procedure)
    return max(successors, key=lambda successor: (successor[-1] == "9", successor[-1] == "0"), default=code)


@lru_cache(MEMO)
def completed(code_set: CodeSet, code: str, day: date) -> str:
    """The code with every default filled in."""
    leaf = default_leaf(code_set.diagnoses, code)
    options = seventh_options(code_set.diagnoses, leaf) if code_set.name == "icd10cm" else []
    return in_force(code_set, options[-1][1] if options else leaf, day)
