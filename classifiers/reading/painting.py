"""Paints each cue's scope onto the tokens once, so that asking for a context is a look-up."""

from typing import NamedTuple

from classifiers.reading.context import ALLERGY, FAMILY, HISTORICAL, HYPOTHETICAL, NEGATED, RESOLVED, UNCERTAIN
from classifiers.reading.cues import Cues, cues_of
from classifiers.reading.scopes import scopes_of
from classifiers.reading.structure import SectionKind, Sentence

_DEFAULTS = {
    SectionKind.FAMILY_HISTORY: FAMILY,
    SectionKind.PAST_HISTORY: HISTORICAL,
    SectionKind.SURGICAL_HISTORY: HISTORICAL,
    SectionKind.SOCIAL_HISTORY: HISTORICAL,
    SectionKind.ALLERGIES: ALLERGY | HISTORICAL,
}
_WEIGHTY = NEGATED | HYPOTHETICAL | FAMILY | UNCERTAIN | RESOLVED
_OPENING = 150


class Paint(NamedTuple):
    bits: list[int]
    cues: list[str]
    inner: dict[int, tuple[int, int, str]]
    """For a token in the scope of a cue that governs a range it is inside of: its first token, bits and words."""


def paint(lower: list[str], sentences: list[Sentence], sentence_of: list[int], language: str) -> Paint:
    rules = cues_of(language)
    keys = list(map(rules.classes.key, lower))
    canvas = _section_defaults(sentences, len(keys))
    bits, cues, inner = canvas
    root, reached, newborn = rules.cues.root, 0, None
    for first in [index for index, key in enumerate(keys) if key in root]:
        if first < reached:
            continue
        sentence = sentences[sentence_of[first]]
        if sentence.heading or not (match := rules.cues.match(keys, first, sentence.stop)):
            continue
        cue, reached = match
        if cue.newborn and newborn is None:
            newborn = _about_newborn(keys, rules)
        if not cue.bits or (cue.newborn and not newborn):
            continue
        words = " ".join(lower[first:reached]).replace(" / ", "/").replace(" - ", "-").replace(" ' ", "'")
        scopes = scopes_of(cue, first, reached, keys, sentence, rules)
        if not scopes:  # the ": no" of "Lungs: no rales" was no cue, and must not hide the one inside it
            reached = first
        for scope in scopes:
            for index in scope:
                if cue.bits & _WEIGHTY or not bits[index] & _WEIGHTY:
                    cues[index] = words
                bits[index] |= cue.bits
            if cue.inside and scope.start >= reached:
                inner.update(dict.fromkeys(scope, (first, cue.bits, words)))
    return canvas


def _section_defaults(sentences: list[Sentence], length: int) -> Paint:
    bits, cues = [0] * length, [""] * length
    for sentence in sentences:
        if default := _DEFAULTS.get(sentence.section.kind):
            first, stop = sentence.first, sentence.stop
            bits[first:stop] = [default] * (stop - first)
            cues[first:stop] = [sentence.section.heading.lower()] * (stop - first)
    return Paint(bits, cues, {})


def _about_newborn(keys: list[str], rules: Cues) -> bool:
    """In a newborn's chart "maternal fever" is a relative's; in the mother's chart it is the patient's."""
    return any(rules.newborn.match(keys, first, len(keys)) for first in range(min(len(keys), _OPENING)))
