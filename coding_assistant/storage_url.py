"""Where files are stored."""

from typing import Any


def storage_at(url: str) -> dict[str, Any]:
    return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
