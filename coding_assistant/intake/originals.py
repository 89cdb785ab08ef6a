"""Files as they were sent. Each is stored once, under its digest, so that no path names a patient."""

import hashlib
import logging

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404

from classifiers.errors import InputError

log = logging.getLogger(__name__)


class StorageError(InputError):
    pass


def key_of(data: bytes) -> str:
    digest = hashlib.sha256(data).hexdigest()
    return f"originals/{digest[:2]}/{digest}"


def keep(data: bytes) -> str:
    """Returns its name in the storage."""
    key = key_of(data)
    try:
        if default_storage.exists(key) and default_storage.size(key) == len(data):
            return key
        # Beside a copy that a crash cut short, or one being written, the storage picks another name.
        return default_storage.save(key, ContentFile(data))
    except OSError as error:
        log.exception("An original could not be stored")
        raise StorageError(f"The file could not be stored: {error.strerror}. Tell your admin.") from None


def download(key: str, name: str) -> FileResponse:
    """Always as bytes to save: an HTML or XML original must never run as one of our pages."""
    if not (key and default_storage.exists(key)):
        raise Http404
    file = default_storage.open(key)
    return FileResponse(file, as_attachment=True, filename=name or "original", content_type="application/octet-stream")
