"""How far a cue reaches. Every walk is bounded, so an endless sentence costs no more than short ones."""

from classifiers.reading.cues import Cue, Cues
from classifiers.reading.structure import LISTS, Sentence

_FARTHEST = {"word": 4, "phrase": 14, "series": 45, "list": 70}
_FARTHEST_BACK = 24
_PAUSES = frozenset(",:-(=")
_CLOSES = frozenset(".,;)!?]")


def scopes_of(cue: Cue, first: int, stop: int, keys: list[str], sentence: Sentence, rules: Cues) -> list[range]:
    """The tokens that the cue found from `first` to `stop` governs."""
    direction = cue.direction
    if direction in ("either", "closing"):
        if _closes_clause(stop, keys, sentence, rules):
            direction = "backward"
        elif direction == "closing":
            return []
    if direction == "forward" or direction == "either":
        return [_forward(cue, stop, keys, sentence, rules)]
    behind = _backward(cue, first, stop, keys, sentence, rules)
    if direction == "both" or (direction == "time" and not behind):
        return [behind, _forward(cue, stop, keys, sentence, rules)]
    return [behind]


def _closes_clause(at: int, keys: list[str], sentence: Sentence, rules: Cues) -> bool:
    if at == sentence.stop:
        return True
    key = keys[at]
    return key in _CLOSES or key in rules.conjunctions or key in rules.prepositions or key in rules.subordinators


def _forward(cue: Cue, first: int, keys: list[str], sentence: Sentence, rules: Cues) -> range:
    if first < sentence.stop and keys[first] in _PAUSES and (keys[first] != "," or cue.direction == "time"):
        first += keys[first] != "("
    limit = stop = min(sentence.stop, first + _FARTHEST[cue.reach])
    ends, depth, comma, coordinated = rules.ends_forward, 0, None, False
    for index in range(first, limit):
        key = keys[index]
        if key == "(":
            depth += 1
        elif key == ")":
            depth -= 1
        if depth > 0:
            continue
        ended = key in ends.root and (end := ends.match(keys, index, sentence.stop)) and end[0] & cue.bits
        if depth < 0 or (ended and keys[index - 1] not in rules.subordinators and (index > first or key in ",;")):
            stop = index
            break
        if key == ",":
            comma = comma or index
        elif cue.reach == "word" and (key in rules.prepositions or key in rules.conjunctions - rules.alternatives):
            stop = index
            break
        elif comma and key in rules.conjunctions:
            coordinated = coordinated or key in rules.alternatives or sentence.section.kind not in LISTS
    return range(first, comma if comma and not _crosses_commas(cue, sentence, coordinated) else stop)


def _crosses_commas(cue: Cue, sentence: Sentence, coordinated: bool) -> bool:
    return cue.reach == "list" or (cue.reach == "series" and coordinated)


def _backward(cue: Cue, stop: int, cue_stop: int, keys: list[str], sentence: Sentence, rules: Cues) -> range:
    verbs = set(keys[stop:cue_stop])
    earliest = max(sentence.first, stop - _FARTHEST_BACK)
    while stop > earliest and (
        (key := keys[stop - 1]) in _PAUSES or key in rules.adverbs or key in rules.singular or key in rules.plural
    ):
        verbs.add(key)
        stop -= 1
    # "Gout, and sepsis was excluded" has one subject; "fever, cough and pain were denied" has three.
    plural = not verbs.isdisjoint(rules.plural)
    singular = not plural and not verbs.isdisjoint(rules.singular)
    if cue.reach == "word":
        earliest = max(earliest, stop - _FARTHEST["word"])
    ends, depth, coordinated = rules.ends_backward, 0, False
    for index in range(stop - 1, earliest - 1, -1):
        key = keys[index]
        if key == ")":
            depth += 1
        elif key == "(":
            depth -= 1
        if depth > 0:
            continue
        if depth < 0:
            return range(index + 1, stop)
        if key in ends.root and (end := ends.match(keys, index, stop)) and end[0] & cue.bits:
            return range(end[1], stop)
        if key in rules.conjunctions:
            if key not in rules.alternatives and (singular or cue.reach in ("word", "phrase")):
                return range(index + 1, stop)
            coordinated = True
        elif key == "," and not (coordinated and (plural or cue.reach == "list")):
            return range(index + 1, stop)
    return range(earliest, stop)
