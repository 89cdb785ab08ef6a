"""Files as they were sent. Each is stored once, under its digest, so that no path names a patient."""

import hashlib
from io import BytesIO

from django.http import FileResponse, Http404

from coding_assistant.storage import files


def key_of(data: bytes) -> str:
    digest = hashlib.sha256(data).hexdigest()
    return f"originals/{digest[:2]}/{digest}"


def keep(data: bytes) -> str:
    """Returns its name in the storage."""
    key = key_of(data)
    files.put(key, BytesIO(data))
    return key


def download(key: str, name: str) -> FileResponse:
    """Always as bytes to save: an HTML or XML original must never run as one of our pages."""
    if not key or (file := files.opened(key)) is None:
        raise Http404
    return FileResponse(file, as_attachment=True, filename=name or "original", content_type="application/octet-stream")
