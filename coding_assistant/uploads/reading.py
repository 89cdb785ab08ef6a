"""A worker's job: read a file and file its documents. Killed at any point, it goes on where it stopped."""

import logging
import time
from collections.abc import Callable, Iterator
from itertools import islice

from django.core.files.storage import default_storage
from django.db import OperationalError, transaction
from django.db.models import F
from django.utils import timezone

from classifiers.documents import Item, read_items
from classifiers.documents.text import UNSTORABLE
from classifiers.errors import InputError
from coding_assistant.charts.actions.filing import FILING, Outcome, file_document
from coding_assistant.intake.documents import incoming_from, storable_name
from coding_assistant.locks import one_at_a_time
from coding_assistant.uploads.models import NEEDS_CODING, File, Result, Waiting

log = logging.getLogger(__name__)

AT_ONCE = 8
"""Documents to a transaction: few, because on SQLite a coder's save waits for it."""
READING_SECONDS = 0.2
BREATHER_SECONDS = 0.02
"""SQLite's writers do not queue but retry, so they need a gap to get in."""

in_hand: set[int] = set()
"""The files that this process is working on, for its heartbeat."""


def read_next(on_progress: Callable[[], None] = lambda: None) -> bool:
    """False when no file is waiting. Files are taken in the order sent, so an addendum follows its document."""
    queued = File.objects.filter(state=File.State.QUEUED)
    if (file := queued.select_related("upload__created_by").first()) is None:
        return False
    claim = {"state": File.State.READING, "attempts": F("attempts") + 1, "touched_at": timezone.now()}
    if queued.filter(pk=file.pk, attempts=file.attempts).update(**claim):
        file.attempts += 1
        in_hand.add(file.pk)
        try:
            _read(file, on_progress)
        except OperationalError:
            log.exception("File %d lost the database; the sweep will repeat it", file.pk)
        except Exception as error:
            log.exception("File %d failed", file.pk)
            give_up(file, _internal(error))
        finally:
            in_hand.discard(file.pk)
    return True


def _read(file: File, on_progress: Callable[[], None]) -> None:
    with default_storage.open(file.original) as stored:
        items = read_items(stored.read(), file.name, day_first=file.upload.day_first)
    for group in _groups(islice(items, file.results.count(), None)):
        with one_at_a_time(FILING):
            if not file.this_attempt().update(touched_at=timezone.now()):
                return
            Result.objects.bulk_create([_result(file, item) for item in group])
        on_progress()
        time.sleep(BREATHER_SECONDS * len(group) / AT_ONCE)
    file.this_attempt().update(state=File.State.READ)


def _groups(items: Iterator[Item]) -> Iterator[list[Item]]:
    """Smaller where reading is slow, as with scans, so that progress shows."""
    group, started = [], time.monotonic()
    for item in items:
        group.append(item)
        if len(group) == AT_ONCE or time.monotonic() - started > READING_SECONDS:
            yield group
            group, started = [], time.monotonic()
    if group:
        yield group


def _result(file: File, item: Item) -> Result:
    result, upload = Result(file=file, name=storable_name(item.name), outcome=Outcome.FAILED), file.upload
    try:
        filed = file_document(
            user=upload.created_by,
            document=incoming_from(item),
            in_batch=True,
            policy=upload.policy,
            code_set=upload.code_set,
        )
    except OperationalError:
        raise
    except InputError as error:
        result.message = UNSTORABLE.sub(" ", str(error))
    except Exception as error:
        log.exception("A document of file %d failed", file.pk)
        result.message = _internal(error)
    else:
        result.outcome, result.chart, result.message = filed.outcome, filed.chart, " ".join(filed.warnings)
        if filed.outcome in NEEDS_CODING:
            Waiting(chart=filed.chart, characters=len(filed.chart.text)).save()
    return result


@transaction.atomic
def give_up(file: File, reason: str) -> None:
    if file.this_attempt().update(state=File.State.READ):
        Result.objects.create(file=file, name=file.name, outcome=Outcome.FAILED, message=reason)


def _internal(error: Exception) -> str:
    return f"Reading stopped with an internal error ({type(error).__name__}). The server's log shows where."
