import logging

from coding_assistant.celery import app
from coding_assistant.charts import runs

log = logging.getLogger(__name__)


@app.task(name="charts.suggest_codes")
def suggest_codes(run_id: int) -> None:
    runs.perform(run_id)


def send(run_id: int) -> None:
    """Wakes a worker. The run is already stored, so a broker that is down loses nothing."""
    try:
        suggest_codes.delay(run_id)
    except Exception as error:  # Each broker's client has exceptions of its own.
        log.warning("Run %d could not be queued (%s); the sweep will send it", run_id, type(error).__name__)
