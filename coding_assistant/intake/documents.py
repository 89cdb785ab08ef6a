"""What a user hands in, checked and turned into text. Refusals are InputErrors."""

import hashlib
from dataclasses import dataclass, field, replace
from itertools import islice

from django.core.files.uploadedfile import UploadedFile
from django.db import models

from classifiers.documents import Document, Format, Item, checked_text, read_items
from classifiers.documents.text import UNSTORABLE, text_warnings
from classifiers.errors import InputError
from classifiers.limits import MAX_FILE_BYTES
from coding_assistant.intake.written_dates import impossible_written_dates

MAX_NAME_LENGTH = 255


class Source(models.TextChoices):
    TEXT = "text"
    FILE = "file"
    SAMPLE = "sample"


class SeveralDocumentsError(InputError):
    """A batch, where one document was expected."""


@dataclass(frozen=True, slots=True)
class Incoming:
    name: str
    source: Source
    text: str
    header: Document = field(default_factory=lambda: Document("", Format.TEXT))
    """What the reader found besides the text: the stay, the sender's identifiers and any warnings."""
    original: bytes | None = field(default=None, repr=False)
    original_name: str = ""

    @property
    def fingerprint(self) -> str:
        """The same for the same words, however they are spaced, wrapped or capitalised."""
        return hashlib.sha256(" ".join(self.text.casefold().split()).encode()).hexdigest()

    def warned(self, *warnings: str) -> "Incoming":
        every = list(dict.fromkeys([*self.header.warnings, *warnings]))
        return replace(self, header=replace(self.header, warnings=every))


def read_submission(text: str, file: UploadedFile | None) -> Incoming:
    """Reads whichever of the two was given."""
    if file is None:
        pasted = Incoming("Discharge summary", Source.TEXT, checked_text(text))
        return pasted.warned(*text_warnings(text), *impossible_written_dates(text))
    if text.strip():
        raise InputError("There is both text and a file. Send one of them.")
    name, data = storable_name(file.name or "Uploaded file"), file.read(MAX_FILE_BYTES + 1)
    item, *more = islice(read_items(data, name), 2)
    if more:
        raise SeveralDocumentsError(f"{name} holds several documents. Send it as an upload, which takes batches.")
    return incoming_from(item if item.original else replace(item, name=name, original=data))


def incoming_from(item: Item) -> Incoming:
    if (document := item.document) is None:
        raise InputError(str(item.error))
    name = storable_name(item.name.rpartition("/")[2])
    incoming = Incoming(
        document.title[:MAX_NAME_LENGTH] or name, Source.FILE, document.text, document, item.original, name
    )
    return incoming.warned(*impossible_written_dates(document.text))


def storable_name(name: str) -> str:
    """Its end, which tells the files of one folder apart and has the extension."""
    return UNSTORABLE.sub(" ", name[-MAX_NAME_LENGTH:])
