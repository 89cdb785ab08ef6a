"""Sizes past which input is refused. All lie well above real use."""

from typing import NamedTuple

MAX_CHARACTERS = 2_000_000
MAX_FILE_BYTES = 50 * 2**20
MAX_PAGES = 2_000
MAX_SCANNED_PAGES = 100
MAX_RTF_CHARACTERS = 10_000_000
MAX_READING_BYTES = 2**30
MAX_READING_SECONDS = 60

MAX_BATCH_DOCUMENTS = 10_000
MAX_NESTING = 3
MAX_ARCHIVE_ENTRIES = 250_000
MAX_ROWS = 2**20
MAX_COLUMNS = 1_000
MAX_WORKBOOK_BYTES = 256 * 2**20
MAX_WORKBOOK_TAGS = 10_000_000
MAX_JSON_VALUES = 2_000_000


class BatchLimits(NamedTuple):
    file_bytes: int
    documents: int
    unpacked_bytes: int


UPLOAD = BatchLimits(MAX_FILE_BYTES, MAX_BATCH_DOCUMENTS, 2**30)
CORPUS = BatchLimits(2**31, MAX_ROWS, 2**33)
"""For commands and imports of past stays, which may span years."""
