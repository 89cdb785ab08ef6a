"""What every reader returns."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from datetime import date
from enum import StrEnum

from classifiers.errors import InputError

OLDEST_AGE = 124


class Format(StrEnum):
    TEXT = "text"
    PDF = "pdf"
    DOCX = "docx"
    RTF = "rtf"
    HTML = "html"
    CCDA = "ccda"
    FHIR = "fhir"
    HL7 = "hl7v2"
    ZIP = "zip"
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"


@dataclass(slots=True)
class Stay:
    """Whatever the document says about the stay; the rest is empty."""

    account: str = ""
    patient: str = ""
    """The medical record number, or failing that the sender's own reference."""
    names: list[str] = field(default_factory=list)
    identifiers: list[str] = field(default_factory=list)
    """The patient's numbers, phones and addresses, for de-identification."""
    born: date | None = None
    age: int | None = None
    sex: str = ""
    """F, M or empty."""
    admitted: date | None = None
    discharged: date | None = None
    disposition: str = ""
    """As sent: usually a two-digit discharge status."""

    def completed_by(self, other: "Stay") -> "Stay":
        return Stay(**{key.name: getattr(self, key.name) or getattr(other, key.name) for key in fields(self)})

    def impossible_dates(self) -> list[str]:
        moments = {"birth": self.born, "admission": self.admitted, "discharge": self.discharged}
        given = [(label, day) for label, day in moments.items() if day]
        problems = [f"The {label} date lies in the future." for label, day in given if day > date.today()]
        for index, (label, day) in enumerate(given):
            problems += [f"The {label} date is before the {first} date." for first, on in given[:index] if day < on]
        if self.born and given[-1][1].year - self.born.year > OLDEST_AGE:
            problems.append(f"The birth date makes the patient older than {OLDEST_AGE}.")
        return problems


@dataclass(slots=True)
class Document:
    text: str
    format: Format
    warnings: list[str] = field(default_factory=list)
    stay: Stay = field(default_factory=Stay)
    id: str = ""
    """The sender's identifier, which `replaces` and `adds_to` of a later document name."""
    type: str = ""
    title: str = ""
    replaces: str = ""
    adds_to: str = ""
    language: str | None = None


@dataclass(slots=True)
class Item:
    """One entry of a file: a document, or the reason why it could not be read."""

    name: str
    """Where it is, such as "march.zip/a.pdf" or "stays.csv, row 7"."""
    document: Document | None = None
    error: InputError | None = None
    original: bytes | None = field(default=None, repr=False)
    """The file or message as it came. A row has none."""
    key: str | int | None = None
    """A row's own id."""


class EmptyDocumentError(InputError):
    pass


Embedded = Callable[[bytes], Document]
"""Reads a file that another one carries inside it."""


def sex_of(written: str) -> str:
    return {"f": "F", "female": "F", "woman": "F", "m": "M", "male": "M", "man": "M"}.get(written.strip().lower(), "")
