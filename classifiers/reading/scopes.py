"""How far a cue reaches. Every walk is bounded, so an endless sentence costs no more than short ones."""

from classifiers.reading.context import FAMILY, HYPOTHETICAL, NEGATED
from classifiers.reading.cues import Cue, Cues
from classifiers.reading.structure import LISTS, Sentence

_FORWARD = {"word": 4, "phrase": 14, "series": 45, "list": 70}
_BACKWARD = {"word": 3, "phrase": 14, "series": 24, "list": 24}
_PAUSES = frozenset(",:-(=.")
_CLOSES = frozenset(".,;)!?]")


def scopes_of(cue: Cue, first: int, stop: int, keys: list[str], sentence: Sentence, rules: Cues) -> list[range]:
    """The tokens that the cue found from `first` to `stop` governs. Empty if it proves to be no cue here."""
    direction = cue.direction
    if direction == "forward":
        return [_forward(cue, stop, keys, sentence, rules)]
    closes = stop == sentence.stop or keys[stop] in _CLOSES or keys[stop] in rules.closing
    if not closes and direction == "closing":
        return []
    opens = first == sentence.first or keys[first - 1] in _PAUSES or keys[first - 1] in rules.opening
    if not closes and (direction == "either" or (direction == "trailing" and opens)):
        return [_forward(cue, stop, keys, sentence, rules)]
    behind = _backward(cue, first, stop, keys, sentence, rules)
    if direction == "both" or (direction == "trailing" and opens and not behind):
        ahead = stop + (stop < sentence.stop and keys[stop] == ",")
        return [behind, _forward(cue, ahead, keys, sentence, rules)]
    return [behind]


def _forward(cue: Cue, first: int, keys: list[str], sentence: Sentence, rules: Cues) -> range:
    if first == sentence.stop or keys[first] in _CLOSES or keys[first] in rules.conjunctions:
        return range(first, first)
    first += keys[first] in ":-="
    stop = min(sentence.stop, first + _FORWARD[cue.reach])
    ends, notable, in_entries = rules.ends_forward, rules.notable, sentence.section.kind in LISTS
    depth = comma = joint = 0
    coordinated = dosed = False
    for index in range(first, stop):
        key = keys[index]
        if key not in notable:
            continue
        depth += (key == "(") - (key == ")")
        if depth > 0:
            continue
        ended = key in ends.root and (end := ends.match(keys, index, sentence.stop)) and end[0] & cue.bits
        if depth < 0 or (ended and index > first and keys[index - 1] not in rules.subordinators):
            stop = index
            break
        if key in rules.alternatives:
            coordinated, joint = coordinated or bool(comma and not dosed), 0
        elif cue.reach == "word" and key in rules.closing:
            stop = index
            break
        elif key == ",":
            comma, joint = comma or index, index
        elif key in rules.conjunctions:
            coordinated, joint = coordinated or bool(comma and not dosed and not in_entries), index
        elif key == "<n>":  # "as needed for pain, aspirin 81 mg, and..." lists drugs, not symptoms
            dosed = bool(comma)
        elif joint and key in rules.copulas and _starts_clause(cue, index, keys, sentence, rules):
            stop = joint
            break
    # Among diagnoses, "gout, no tophi, asthma" denies one entry only.
    listing = cue.reach == "list" and not (in_entries and cue.bits & NEGATED and first > sentence.first + 2)
    if comma and not listing and not (coordinated and cue.reach in ("series", "list")):
        stop = comma
    return range(first, stop)


def _starts_clause(cue: Cue, verb: int, keys: list[str], sentence: Sentence, rules: Cues) -> bool:
    """Whether a verb has a subject of its own: "no rash and pulses are strong", but "no rash and edema were seen"."""
    observed = verb + 1 < sentence.stop and keys[verb + 1] in rules.observed
    return not observed and not cue.bits & (HYPOTHETICAL | FAMILY)


def _backward(cue: Cue, stop: int, cue_stop: int, keys: list[str], sentence: Sentence, rules: Cues) -> range:
    verbs = set(keys[stop:cue_stop])
    if cue.reach != "word" or cue.direction != "backward":  # "fall risk" is one term, "fall, risk..." is not
        earliest = max(sentence.first, stop - _BACKWARD["phrase"])
        while stop > earliest and ((key := keys[stop - 1]) in _PAUSES or key in rules.adverbs or key in rules.copulas):
            verbs.add(key)
            stop -= 1
    # "Gout, and sepsis was excluded" has one subject; "fever, cough and pain were denied" has three.
    plural = not verbs.isdisjoint(rules.plural)
    singular = not plural and not verbs.isdisjoint(rules.copulas)
    earliest = max(sentence.first, stop - _BACKWARD[cue.reach])
    ends, depth, coordinated = rules.ends_backward, 0, False
    for index in range(stop - 1, earliest - 1, -1):
        key = keys[index]
        depth += (key == ")") - (key == "(")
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
