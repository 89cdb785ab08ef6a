"""Checks the dates that a note's own header gives. They are pointed out, never copied into the stay."""

import re

from classifiers.documents import Stay
from classifiers.documents.dates import stamped

HEADER_LENGTH = 3000
_DATE = r"\s*:[ \t]*(\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d\d? [a-z]{3,9},? \d{4}|[a-z]{3,9}\.? \d\d?,? \d{4})"
LABELLED = {
    label: re.compile(rf"\b(?:{wordings}){_DATE}", re.IGNORECASE)
    for label, wordings in {
        "birth": "date of birth|birth ?date|DOB",
        "admission": "date of admission|admission date|admit date|admitted",
        "discharge": "date of discharge|discharge date|discharged",
    }.items()
}


def impossible_written_dates(text: str) -> list[str]:
    """Nothing if they are possible with the day first, or with the month first."""
    found = {label: pattern.search(text, 0, HEADER_LENGTH) for label, pattern in LABELLED.items()}
    written = {label: match[1] for label, match in found.items() if match}
    fewest = min((_problems(written, day_first) for day_first in (False, True)), key=len)
    return [f"Check the dates in the text. {problem}" for problem in fewest]


def _problems(written: dict[str, str], day_first: bool) -> list[str]:
    days = {label: stamped(value, label, [], day_first) for label, value in written.items()}
    stay = Stay(born=days.get("birth"), admitted=days.get("admission"), discharged=days.get("discharge"))
    unreal = [f"The {label} date is not in the calendar." for label, day in days.items() if day is None]
    return unreal + stay.impossible_dates()
