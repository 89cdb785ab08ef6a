from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from classifiers.errors import InputError
from coding_assistant.accounts.access import SUPERVISORS, SignedInRequest, allow
from coding_assistant.jobs.actions import cancel_job
from coding_assistant.jobs.models import Job


@contextmanager
def refusals_shown(request: HttpRequest) -> Iterator[None]:
    """An action's refusal becomes a message on the next page."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


@allow(SUPERVISORS)
def progress(request: SignedInRequest, job_id: int) -> HttpResponse:
    """Polled by jobs/_progress.html. When the job ends, the page that shows it is loaded again."""
    job = _own(request, job_id)
    if job.is_finished:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "jobs/_progress.html", {"job": job})


@allow(SUPERVISORS)
@require_POST
def cancel(request: SignedInRequest, job_id: int) -> HttpResponse:
    with refusals_shown(request):
        cancel_job(user=request.user, job=_own(request, job_id))
    return HttpResponse(headers={"HX-Refresh": "true"})


def _own(request: SignedInRequest, job_id: int) -> Job:
    """Admins see every job, and supervisors those that they started."""
    return get_object_or_404(Job, pk=job_id, **({} if request.user.is_admin else {"created_by": request.user}))
