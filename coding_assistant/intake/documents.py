"""What a user hands in, checked and turned into text. Refusals are InputErrors."""

from dataclasses import dataclass

from django.core.files.uploadedfile import UploadedFile
from django.db import models

from classifiers.documents import checked_text, read_document
from classifiers.errors import InputError
from classifiers.limits import MAX_FILE_BYTES

MAX_NAME_LENGTH = 255


class Source(models.TextChoices):
    TEXT = "text"
    FILE = "file"
    SAMPLE = "sample"


@dataclass(frozen=True, slots=True)
class Incoming:
    name: str
    source: Source
    text: str


def read_submission(text: str, file: UploadedFile | None) -> Incoming:
    """Reads whichever of the two was given."""
    if file is None:
        return Incoming("Discharge summary", Source.TEXT, checked_text(text))
    if text.strip():
        raise InputError("There is both text and a file. Send one of them.")
    name = (file.name or "Uploaded file")[:MAX_NAME_LENGTH]
    return Incoming(name, Source.FILE, read_document(file.read(MAX_FILE_BYTES + 1), name))
