"""Reading: tokens, sections, sentences, and what the text says about each finding."""

from classifiers.reading.context import Context
from classifiers.reading.document import Document, context_of, read
from classifiers.reading.structure import Section, SectionKind, Sentence
from classifiers.reading.tokens import fold, split

__all__ = ["Context", "Document", "Section", "SectionKind", "Sentence", "context_of", "fold", "read", "split"]
