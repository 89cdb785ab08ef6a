"""The storage backend for a local or shared folder."""

import os
from pathlib import Path
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import FileSystemStorage

DRAFTS = "drafts"


class Folder(FileSystemStorage):
    """As in a bucket, a file appears whole or not at all, and replaces any other of its name."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File) -> str:
        draft_name = f"{DRAFTS}/{uuid4().hex}"
        draft, path = Path(self.path(draft_name)), Path(self.path(name))
        try:
            super()._save(draft_name, content)  # type: ignore[misc]
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            for folder in reversed(Path(name).parents):
                Path(self.location, folder).mkdir(mode=0o700, exist_ok=True)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        return name
