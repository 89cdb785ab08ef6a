"""Finds and masks what identifies a person in English notes. It misses some, so its output is never anonymous."""

from classifiers.deidentification.masking import find_identifiers, mask
from classifiers.deidentification.spans import Kind, Span

__all__ = ["Kind", "Span", "find_identifiers", "mask"]
