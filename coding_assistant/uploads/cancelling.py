"""Stopping an upload. The charts that it has made stay, and are still coded."""

from django.core.exceptions import PermissionDenied

from classifiers.errors import InputError
from coding_assistant.accounts.models import User
from coding_assistant.charts.actions.filing import FILING, Outcome
from coding_assistant.locks import one_at_a_time
from coding_assistant.uploads.models import File, Result, Upload


def cancel_upload(*, user: User, upload: Upload) -> None:
    """A worker that is in one of its files stores nothing more from it."""
    if not (user.supervises or user.pk == upload.created_by_id):
        raise PermissionDenied
    with one_at_a_time(FILING):
        unread = upload.files.exclude(state=File.State.READ)
        if not (files := list(unread.select_for_update())):
            raise InputError("Every file has been read already.")
        unread.update(state=File.State.READ)
        message = f"Cancelled by {user} before all of it was read. Upload it again for the rest."
        Result.objects.bulk_create(
            Result(file=file, name=file.name, outcome=Outcome.FAILED, message=message) for file in files
        )
