"""Mentions and candidates: what passes between proposing, ranking and the guidelines."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from classifiers.reading import Context, Sentence


class Source(IntEnum):
    """Where a wording comes from."""

    LEXICON = 0
    TITLE = 1
    INCLUSION = 2
    INDEX = 3
    GEM = 4
    LEARNED = 5
    RULE = 6
    """Computed by a guideline: a drug's long-term use, a BMI, weeks of gestation."""


class Fit(NamedTuple):
    """How well the text fits a wording. The defaults describe an exact, unambiguous match."""

    coverage: float = 1.0


@dataclass(slots=True)
class Mention:
    """One place in the document that may stand for a code: the tokens `first` up to, but without, `stop`."""

    code: str
    first: int
    stop: int
    sentence: Sentence
    context: Context
    source: Source
    procedure: bool = False
    fit: Fit = field(default_factory=Fit)
    reason: str = ""
    """Why a guideline gave it this code."""
    set_aside: str = ""
    """Why a guideline bars it from supporting the code."""


@dataclass(slots=True)
class Candidate:
    """A code with its mentions, best first."""

    code: str
    mentions: list[Mention]
    procedure: bool = False
    score: float = 0.0
    lead: float = 0.0
    """How likely it is, if coded, to be the reason for the stay."""
    recommended: bool = False
    reasons: list[str] = field(default_factory=list)
    set_aside: str = ""
