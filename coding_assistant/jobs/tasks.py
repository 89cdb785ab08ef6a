import logging

from django.conf import settings

from coding_assistant.celery import app
from coding_assistant.jobs import running

log = logging.getLogger(__name__)

QUEUE = settings.CELERY_TASK_ROUTES["jobs.run_job"]["queue"]


@app.task(name="jobs.run_job")
def run_job(job_id: int) -> None:
    if job := running.claim(job_id):
        running.supervise(job)


def send(job_id: int) -> None:
    """The job is already stored, so a broker that is down loses nothing."""
    try:
        run_job.delay(job_id)
    except Exception as error:  # Each broker's client has exceptions of its own.
        log.warning("Job %d could not be queued (%s); the sweep will send it", job_id, type(error).__name__)
