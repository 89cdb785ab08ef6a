"""Fetches a release from CDC. It runs only when an admin asks, and sends nothing but the request."""

import tempfile
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from classifiers.errors import InputError
from classifiers.terminology.archives import MAX_FILE_BYTES
from classifiers.terminology.releases import Release, import_release

CDC = "https://ftp.cdc.gov/pub/Health_Statistics/NCHS/Publications/ICD10CM"
_TIMEOUT_SECONDS = 60


def download_release(year: int, base_url: str = CDC) -> list[Release]:
    """Downloads and imports a fiscal year's tabular list and indexes."""
    name = f"icd10cm-table-and-index-{year}.zip"
    url = f"{base_url.rstrip('/')}/{year}/{name}"
    advice = "Download the archive on another computer and import the file."
    if not url.startswith(("https://", "http://")):
        raise InputError("The download address must start with https:// or http://.")
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            content = response.read(MAX_FILE_BYTES + 1)
    except HTTPError as error:
        if error.code == HTTPStatus.NOT_FOUND:
            raise InputError(f"There is no archive for fiscal year {year} at {url}. {advice}") from error
        raise InputError(f"{url} answered {error.code} {error.reason}. {advice}") from error
    except (OSError, HTTPException) as error:
        raise InputError(f"Cannot reach {url} ({getattr(error, 'reason', error)}). {advice}") from error
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / name
        archive.write_bytes(content)
        return import_release([archive])
