"""ZIP files, which DOCX and XLSX are too."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from classifiers.documents.text import check_size
from classifiers.errors import InputError
from classifiers.limits import MAX_ARCHIVE_ENTRIES

DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
DIRECTORY_ENTRY = b"PK\x01\x02"
LITTER = {"thumbs.db", "desktop.ini", "__macosx"}


def open_archive(data: bytes, name: str) -> ZipFile:
    # Counted first, because opening builds an object for each entry.
    if data.count(DIRECTORY_ENTRY) > MAX_ARCHIVE_ENTRIES:
        raise InputError(f"{name} has more than {MAX_ARCHIVE_ENTRIES:,} entries. Split it.")
    try:
        return ZipFile(BytesIO(data))
    except DAMAGE:
        raise InputError(f"{name} is damaged or was cut short. Save it again.") from None


def files_in(archive: ZipFile) -> list[ZipInfo]:
    """Without the folders, and the hidden files that macOS, Windows and Word leave behind."""
    return [entry for entry in archive.infolist() if entry.filename and not entry.is_dir() and not _is_litter(entry)]


def _is_litter(entry: ZipInfo) -> bool:
    parts = entry.filename.lower().replace("\\", "/").split("/")
    return parts[-1].startswith((".", "~$")) or not LITTER.isdisjoint(parts)


def unpack(archive: ZipFile, entry: ZipInfo, limit: int, name: str) -> bytes:
    check_size(entry.file_size, limit, name)
    if entry.flag_bits & 1:
        raise InputError(f"{name} is protected by a password. Pack it without one.")
    # Python cannot bound what one block of the other methods unpacks to.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError(f"{name} is packed by an unusual method. Pack it with the standard one, Deflate.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # Without a size, a false header would unpack without bound.
    except DAMAGE:
        raise InputError(f"{name} is damaged. Pack it again.") from None
