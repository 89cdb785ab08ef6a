"""HTML, as a browser shows it."""

from classifiers.documents.formats.markup import html_text
from classifiers.documents.results import Document, Embedded, Format


def read(source: str, name: str, embedded: Embedded) -> Document:
    return Document(html_text(source), Format.HTML)
