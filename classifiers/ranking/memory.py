"""What training remembers of particular codes and wordings."""

from dataclasses import dataclass, field
from typing import Any

from classifiers.candidates.terms import Phrase

UNSEEN = (0, 0)


@dataclass
class Memory:
    documents: int = 0
    phrases: list[Phrase] = field(default_factory=list)
    assigned: dict[str, int] = field(default_factory=dict)
    """How many documents have each code."""
    outcomes: dict[str, tuple[int, int]] = field(default_factory=dict)
    """In how many documents something was proposed, and in how many of them it was right.

    Keys are a code, a category and "-", or a code with a term or a context after a space.
    """

    def as_json(self) -> dict[str, Any]:
        return vars(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Memory":
        phrases = [Phrase(*phrase) for phrase in stored["phrases"]]
        return cls(stored["documents"], phrases, stored["assigned"], stored["outcomes"])
