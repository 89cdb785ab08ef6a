"""Starting and cancelling jobs, and finding those that a dead worker or a lost message left behind."""

import shutil
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from classifiers.errors import InputError
from coding_assistant.accounts.models import User
from coding_assistant.jobs.models import Job
from coding_assistant.jobs.running import finish
from coding_assistant.jobs.tasks import send

SILENCE = timedelta(seconds=45)
MAX_ATTEMPTS = 2
LONGEST_FILE_NAME = 60


@transaction.atomic
def start_job(*, user: User | None, kind: str, title: str, files: Iterable[File] = (), **options: Any) -> Job:
    job = Job.objects.create(kind=kind, title=title[:300], options=options, created_by=user)
    store_uploads(files, job.folder / "uploads")
    transaction.on_commit(lambda: send(job.pk))
    return job


def store_uploads(files: Iterable[File], folder: Path) -> None:
    """Each keeps its name, which may say which release it is, in a numbered folder of its own."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        for number, file in enumerate(files):
            (own := folder / str(number)).mkdir(parents=True)
            with (own / Path(file.name or "upload").name[-LONGEST_FILE_NAME:]).open("wb") as stored:
                stored.writelines(file.chunks())
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise InputError(f"The upload could not be stored: {error.strerror}.") from None


def stored_uploads(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/*"), key=lambda path: int(path.parent.name))


def cancel_job(*, user: User | None, job: Job) -> None:
    finish(job, Job.objects.unfinished(), error=f"Cancelled by {user}." if user else "Cancelled.", cancelled=True)
    if not job.cancelled:
        raise InputError("It had already ended.")


def sweep() -> None:
    silent = Job.objects.unfinished().filter(touched_at__lt=timezone.now() - SILENCE)
    for job in silent.order_by("id"):
        if job.attempts >= MAX_ATTEMPTS:
            finish(job, silent, error=f"The worker stopped {job.attempts} times during this job. Nothing was changed.")
        elif silent.filter(pk=job.pk).update(status=Job.Status.QUEUED, progress=0, touched_at=timezone.now()):
            send(job.pk)
