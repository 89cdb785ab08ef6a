"""Addresses, towns and institutions. A state or country alone identifies nobody, and stays."""

import re
from collections.abc import Iterator

from classifiers.deidentification.spans import Kind, Span, matches
from classifiers.deidentification.vocabulary import (
    CAPITAL,
    PROPER,
    any_of,
    generic_words,
    is_clinical,
    is_eponym,
    words_of,
)

PIECE = rf"(?:(?:St|Mt|Ft|ST)\.|{PROPER}(?:['’][sS]?)?)"
PLACE = rf"{PIECE}(?: {PIECE}){{0,2}}"
STATE_CODE = "|".join(sorted(code.upper() for code in words_of("state_codes")))
ZIP = r"\d{5}(?:-\d{4})?\b"
UNIT = r"(?:\.?,? (?:(?i:apt|apartment|suite|ste|unit|lot)\.? ?#?|#)\w{1,5})?"
ADDRESSES = [
    rf"(?<![\w.])\d{{1,6}}[A-Z]? (?:(?:[NSEW]{{1,2}}\.?|\d+(?:st|nd|rd|th)|{PIECE}) ){{1,4}}"
    rf"(?={CAPITAL})(?!CT|ST\b(?![.,])|Dr\. [A-Z]){any_of('streets')}\b(?: [NS][EW]\b)?{UNIT}(?:\.?, {PLACE})?",
    rf"\b(?:{PLACE},? )?[A-Z]{{1,2}}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{{2}}\b",
    rf"\b(?:{PLACE}) (?:Street|Avenue|Road|Boulevard)\b",
    r"\b(?i:p\.? ?o\.? box) \d+",
    rf"\b{PLACE},? (?:{STATE_CODE}|{any_of('states')}),? {ZIP}",
    rf"\b(?i:zip(?: code)?)[: ]+(?P<it>{ZIP})",
    rf"\b{PLACE} (?:County|Parish|Township)\b",
    r"\b(?i:(?<!mail )address)[ \t]*:[ \t]*(?P<it>\d[^\r\n:]{5,80}?)(?=  |\t|[\r\n]|$)",
]
COMPILED = [re.compile(pattern) for pattern in ADDRESSES]
TOWN_IN_STATE = re.compile(rf"\b(?:in|from|to|of|near) (?P<it>{PLACE}), (?:{STATE_CODE}|{any_of('states')})\b")
HOME = re.compile(rf"\b{any_of('living')}(?: [a-z]+){{0,4}}? (?:in|at|from|to|near|of|for|outside) (?P<it>{PLACE})")
AFTER_PREPOSITION = re.compile(rf"\b(?i:in|at|from|near)(?: the)? (?P<it>{PLACE})")
FACILITY_ACRONYM = re.compile(r"\b(?:at|to|from) (?P<it>[A-Z]{1,4}(?:H|MC|HC))\b")
CAPITALISED_RUN = re.compile(rf"(?<![\w-]){PIECE}(?: (?:(?:of|of the|and|&|for) )?{PIECE}){{1,9}}")
SAINT = re.compile(rf"\b(?:St\.?|Saint|Mount|Mt\.) {PIECE}(?! [wW]ort)(?<!John)(?<!Jude)")


def place_spans(text: str) -> Iterator[Span]:
    for pattern in COMPILED:
        yield from matches(pattern, text, Kind.ADDRESS)
    for run in CAPITALISED_RUN.finditer(text):
        yield from _institution(text, run)
    yield from matches(SAINT, text, Kind.INSTITUTION)
    yield from (s for s in matches(FACILITY_ACRONYM, text, Kind.INSTITUTION) if not is_clinical(text[s.start : s.end]))
    for pattern in (TOWN_IN_STATE, HOME, AFTER_PREPOSITION):
        for span in matches(pattern, text, Kind.ADDRESS):
            if _is_local(text, span, cued=pattern is not AFTER_PREPOSITION):
                yield span


def _is_local(text: str, span: Span, cued: bool) -> bool:
    place = text[span.start : span.end]
    words = [re.sub(r"['’][sS]?$|\.", "", word) for word in place.split()]
    if place.lower() in words_of("states") or words[0].lower() in words_of("titles") | words_of("regions"):
        return False
    if is_eponym(text, span.start, span.start + len(words[0])):
        return False
    if place.isupper():
        return len(words[0]) > 5 and not is_clinical(words[0])
    if cued or (len(words) > 1 and all(word.istitle() for word in words)):
        return any(word.lower() not in generic_words() for word in words)
    return place.lower() in words_of("cities") or not all(map(is_clinical, words))


def _institution(text: str, run: re.Match[str]) -> Iterator[Span]:
    """Capitalised words up to one such as "Hospital", unless they only name a department or a heading."""
    words = [(word[0].lower().removesuffix("'s"), word) for word in re.finditer(r"\S+", run[0])]
    heads = [at for at, (lower, _) in enumerate(words) if lower in words_of("institutions")]
    if not heads:
        return
    last = heads[-1]
    if last + 2 < len(words) and words[last + 1][0] in ("of", "for"):
        last = len(words) - 1
    telling = [at for at, (lower, _) in enumerate(words[: last + 1]) if lower not in generic_words()]
    if telling and not (text.startswith(":", run.end()) and all(is_clinical(words[at][0]) for at in telling)):
        first = next(at for at, (lower, _) in enumerate(words) if lower not in words_of("ordinary") or at in heads)
        yield Span(run.start() + words[first][1].start(), run.start() + words[last][1].end(), Kind.INSTITUTION)
