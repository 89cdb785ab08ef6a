"""The parts of a document: sections and sentences."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple


class SectionKind(StrEnum):
    PRINCIPAL = auto()
    DIAGNOSES = auto()
    SECONDARY = auto()
    ADMISSION = auto()
    COMPLAINT = auto()
    PRESENT_ILLNESS = auto()
    PAST_HISTORY = auto()
    SURGICAL_HISTORY = auto()
    FAMILY_HISTORY = auto()
    SOCIAL_HISTORY = auto()
    ALLERGIES = auto()
    HOME_MEDICATIONS = auto()
    DISCHARGE_MEDICATIONS = auto()
    REVIEW_OF_SYSTEMS = auto()
    EXAMINATION = auto()
    RESULTS = auto()
    PATHOLOGY = auto()
    PROCEDURES = auto()
    COURSE = auto()
    ASSESSMENT = auto()
    INSTRUCTIONS = auto()
    CONDITION = auto()
    OTHER = auto()


LISTS = frozenset(
    {
        SectionKind.PRINCIPAL,
        SectionKind.DIAGNOSES,
        SectionKind.SECONDARY,
        SectionKind.ADMISSION,
        SectionKind.PAST_HISTORY,
        SectionKind.SURGICAL_HISTORY,
        SectionKind.ALLERGIES,
        SectionKind.HOME_MEDICATIONS,
        SectionKind.DISCHARGE_MEDICATIONS,
        SectionKind.PROCEDURES,
    }
)
"""Sections that usually hold one entry after another, and little prose."""


@dataclass(slots=True, eq=False)
class Section:
    """The characters from `start` up to `end`, heading included. Sections cover the text without gaps."""

    kind: SectionKind
    heading: str
    start: int
    end: int


class Sentence(NamedTuple):
    """The tokens from `first` up to, but without, `stop`."""

    index: int  # type: ignore[assignment]
    first: int
    stop: int
    section: Section
    item: int
    """Its list item's ordinal in the section; outside a list, each sentence counts as one item."""
    listed: bool
    heading: bool
    """A heading or a list marker ("1.", "#"): there is nothing to code in it."""
    shouted: bool
    """All capitals, so that case says nothing about abbreviations."""
