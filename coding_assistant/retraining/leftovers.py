"""Removes stored files that a crash left without their row. They may hold patients' text."""

from datetime import timedelta

from django.utils import timezone

from coding_assistant.jobs.models import Job
from coding_assistant.jobs.running import drop_stale_scratch
from coding_assistant.registry import versions
from coding_assistant.retraining import training
from coding_assistant.retraining.models import HistoryImport
from coding_assistant.storage import files
from coding_assistant.storage.folder import DRAFTS

GRACE = timedelta(hours=1)
"""A younger file may be waiting for its row to be committed."""


def discard() -> None:
    drop_stale_scratch()
    unsettled = versions.unsettled_bundles()  # Before asking: a run that starts later has none of these.
    if not Job.objects.filter(kind=training.KIND, status=Job.Status.RUNNING).exists():
        for digest in unsettled:
            versions.settle_bundle(digest)
    jobs, imports = Job.objects.unfinished().only("pk"), HistoryImport.objects.filter(imported_at=None).only("pk")
    needed = (*(f"{job.stored_at}/" for job in jobs), *(f"{source.stored_at}/" for source in imports))
    for name in files.names("jobs") + files.names("history-uploads") + files.names(DRAFTS):
        if not name.startswith(needed) and files.written_at(name) < timezone.now() - GRACE:
            files.delete(name)
