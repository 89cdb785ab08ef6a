import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.deidentification import Kind, Span, find_identifiers, mask

MARK = re.compile(r"\{(\w+) (.*?)\}")


def marked(text, **known):
    for start, end, kind in reversed(find_identifiers(text, **known)):
        text = f"{text[:start]}{{{kind} {text[start:end]}}}{text[end:]}"
    return text


@pytest.mark.parametrize(
    "sentence",
    [
        "PATIENT: {name OKAFOR, CHIDI N}   MRN: {id 00482913}  DOB: {date 3/4/1950}",
        "Attending: {name Priya Raman}, MD. {name Raman} agrees.",
        "Dr. {name Green} noted green sputum on {date March 3rd, 2026} and on {date 3/4}.",
        "Lives in {address Elk Grove} with wife {name Marisol}.",
        "Home is {address 12 Oak Hill Rd, Apt 4, Dayton, OH 45402}.",
        "Call {phone (555) 201-3344} or write to {online a.b@example.org}.",
        "Sent from {institution St. Mary's Medical Center} to a Skilled Nursing Facility.",
        "A {age 94}-year-old and her 70-year-old son. SSN {id 900-11-2222}.",
        "Mr. {name Parkinson} has Parkinson's disease. {name Parkinson}'s wife called.",
        "Dr. {name Foley} placed a Foley catheter.",
        "Mrs. {name Wilson} has Wilson's disease. {name Wilson}'s catheter is out.",
        "Crohn's. Hodgkin lymphoma, Jackson-Pratt drain, Mallory-Weiss tear, Stevens-Johnson syndrome, Foley out.",
        "BP 120/80, pain 7/10, 5/5 strength, 1/2 tab, platelets 150000, E11.9, CA 19-9. May resume. MI in 2019.",
    ],
)
def test_identifiers_are_found_and_medicine_is_left(sentence):
    assert marked(MARK.sub(r"\2", sentence)) == sentence


def test_the_charts_own_identifiers_are_found_in_any_spelling():
    text = "pena is with White, whose tongue is white; see 48-213."
    assert marked(text, names=["White Pena"], identifiers=["0048213"]) == (
        "{name pena} is with {name White}, whose tongue is white; see {id 48-213}."
    )


def test_a_reviewer_can_add_spans():
    assert mask("Seen by Zed at\nthe old mill.", [Span(8, 11, Kind.NAME), Span(12, 27, Kind.ADDRESS)]) == (
        "Seen by *** **\n[ADDRESS***]."
    )
    with pytest.raises(ValueError, match="outside"):
        mask("Gout", [Span(2, 9, Kind.NAME)])


PIECES = [
    "Dr. ",
    "Ann",
    " ",
    "\r\n",
    "3/4/2026",
    "Mercy Hospital",
    "MRN ",
    "4821",
    "İ",
    "🙂",
    ", MD",
    "-",
    "wife ",
    ".",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_masking_moves_nothing(text):
    spans = find_identifiers(text, names=["Ann"])
    masked = mask(text, spans)
    assert all(one.start < one.end <= other.start for one, other in pairwise(spans))
    assert list(map(len, masked.splitlines())) == list(map(len, text.splitlines()))
    hidden = {at for start, end, _ in spans for at in range(start, end)}
    assert all(masked[at] == text[at] for at in range(len(text)) if at not in hidden)
