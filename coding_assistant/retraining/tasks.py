import time
from functools import lru_cache

from coding_assistant.jobs.running import handler
from coding_assistant.retraining import monitoring, schedule, training
from coding_assistant.retraining.history import actions as history

handler(training.KIND)(training.perform)
handler(history.KIND)(history.perform)


def housekeeping() -> None:
    """The training worker calls this with every sweep."""
    _once_in(minute=int(time.time() // 60))


@lru_cache(maxsize=1)
def _once_in(minute: int) -> None:
    schedule.start_if_due()
    monitoring.catch_up()
    history.discard_forgotten()
