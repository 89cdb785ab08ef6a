"""What the engine returns."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple


class Policy(StrEnum):
    INPATIENT = "inpatient"
    OUTPATIENT = "outpatient"
    MENTION = "mention"


class Evidence(NamedTuple):
    """One whole mention. Offsets count code points of the text, end excluded."""

    start: int
    end: int
    text: str


@dataclass(slots=True)
class Suggestion:
    code: str
    title: str
    score: float
    recommended: bool
    evidence: list[Evidence]
    reasons: list[str]
    """Why it is suggested, in sentences for the coder."""
    set_aside: str = ""
    """Why it is mentioned but not coded; empty for a code that could be assigned."""
    uncertain: bool = False

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__} | {
            "evidence": [span._asdict() for span in self.evidence]
        }


@dataclass(slots=True)
class Coding:
    """One document's suggestions, each list best first."""

    principal: str | None
    diagnoses: list[Suggestion]
    procedures: list[Suggestion]

    def as_json(self) -> dict[str, Any]:
        return {
            "principal": self.principal,
            "diagnoses": [suggestion.as_json() for suggestion in self.diagnoses],
            "procedures": [suggestion.as_json() for suggestion in self.procedures],
        }
