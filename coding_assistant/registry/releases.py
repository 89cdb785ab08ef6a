"""Changing the installed releases. A change is compiled in a staging folder first, so that no coder waits for it."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

import classifiers
from classifiers import terminology
from classifiers.errors import InputError
from classifiers.home import home
from classifiers.terminology import Changes, Release, code_set_names, list_releases, open_code_set
from classifiers.terminology.search import search
from coding_assistant.accounts.models import User
from coding_assistant.jobs.actions import start_job, stored_uploads
from coding_assistant.jobs.models import Job
from coding_assistant.jobs.running import Report

KIND = "release"
STORE = "code-sets"
FIRST_YEAR = 2016


def import_files(*, user: User, files: Sequence[UploadedFile], name: str = "", language: str = "") -> Job:
    if not files:
        raise InputError("Choose the archive or file to import.")
    title = f"Import {', '.join(file.name or 'a file' for file in files)}"
    return start_job(user=user, kind=KIND, title=title, files=files, name=name, language=language)


def download(*, user: User, year: int) -> Job:
    if not FIRST_YEAR <= year <= date.today().year + 1:
        raise InputError(f"Choose a fiscal year from {FIRST_YEAR} to {date.today().year + 1}.")
    return start_job(user=user, kind=KIND, title=f"Download fiscal year {year} from CDC", year=year)


def remove(*, user: User, release: Release) -> Job:
    if release.built_in:
        raise InputError("A built-in release cannot be removed.")
    return start_job(user=user, kind=KIND, title=f"Remove {release.name} {release.release}", remove=release[:2])


def find(name: str, release: str) -> Release | None:
    return next((each for each in list_releases() if (each.name, each.release) == (name, release)), None)


def changes_in(release: Release) -> Changes | None:
    """Against what was in force the day before. None for the oldest release of its code set."""
    before, after = (open_code_set(release.name, release.starts - timedelta(days)) for days in (1, 0))
    return None if before.fingerprint == after.fingerprint else _compared(before, after)


_compared = lru_cache(maxsize=2)(terminology.compare_releases)


def perform(job: Job, report: Report) -> dict[str, Any]:
    staging, installed = job.folder / "home", _files(home() / STORE)
    uploads = stored_uploads(job.folder / "uploads")
    with _staged_in(staging):
        report("Reading the files", 0.05)
        releases = _change(job.options, uploads)
        names = {release.name for release in releases} | set(job.options.get("remove", [])[:1])
        _warm([release for release in list_releases() if release.name in names], report)
    report("Installing", 1)
    staged = _files(staging / STORE)
    for name in staged - installed:
        (home() / STORE / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / STORE / name).replace(home() / STORE / name)
    for name in installed - staged:
        (home() / STORE / name).unlink(missing_ok=True)
    return {"releases": [{"code_set": release.name, "release": release.release} for release in releases]}


def _change(options: dict[str, Any], uploads: list[Path]) -> list[Release]:
    if "remove" in options:
        terminology.remove_release(*options["remove"])
        return []
    if "year" in options:
        return terminology.download_release(options["year"], settings.CDC_URL)
    return terminology.import_release(uploads, options["name"] or None, options["language"] or None)


def _warm(releases: list[Release], report: Report) -> None:
    """Every release of the code set, since each borrows from the others."""
    for number, release in enumerate(releases):
        report(f"Indexing {release.name} {release.release}", 0.15 + 0.85 * number / len(releases))
        code_set = open_code_set(release.name, release.starts)
        for procedures in (False, True):
            search(code_set, "heart", procedures=procedures)
        classifiers.Engine.default(release.name, release.starts)


@contextmanager
def _staged_in(staging: Path) -> Iterator[None]:
    """A data folder with a copy of the releases and the real cache, whose files are named by their content."""
    real = home()
    shutil.rmtree(staging, ignore_errors=True)
    for name in (STORE, "cache"):
        (real / name).mkdir(exist_ok=True)
    shutil.copytree(real / STORE, staging / STORE)
    (staging / "cache").symlink_to(real / "cache", target_is_directory=True)
    os.environ["CODING_ASSISTANT_HOME"] = str(staging)  # A job has its process to itself.
    try:
        yield
    finally:
        os.environ["CODING_ASSISTANT_HOME"] = str(real)


def _files(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def check_code_set(name: str) -> None:
    if name not in code_set_names():
        raise InputError(f"Choose the code set from {', '.join(code_set_names())}.")
