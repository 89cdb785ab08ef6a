from dataclasses import dataclass
from enum import IntEnum

from django.template.defaultfilters import pluralize


class Level(IntEnum):
    OK = 0
    WARNING = 1
    """Needs attention, but work goes on."""
    FAILING = 2
    """Some work has stopped, or is about to."""

    def __str__(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Check:
    name: str
    title: str
    level: Level
    finding: str
    advice: str = ""
    link: str = ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"


def duration(seconds: float) -> str:
    """In the largest unit of which there are two."""
    units = (("day", 86_400), ("hour", 3600), ("minute", 60))
    unit, size = next((each for each in units if seconds >= 2 * each[1]), ("second", 1))
    return counted(int(seconds // size), unit)
