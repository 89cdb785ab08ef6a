"""Races that only PostgreSQL has: SQLite runs one writing transaction at a time."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from coding_assistant.charts import actions
from coding_assistant.charts.models import Chart
from coding_assistant.exports.feed import entries_after
from coding_assistant.intake.documents import read_submission

pytestmark = [
    pytest.mark.skipif(connection.vendor != "postgresql", reason="It needs PostgreSQL"),
    pytest.mark.django_db(transaction=True),
]


def on_own_connection(work, *arguments):
    try:
        return work(*arguments)
    finally:
        connection.close()


def test_the_feed_waits_for_a_finalisation_that_is_still_being_committed(make_final):
    written, may_commit = threading.Event(), threading.Event()

    @transaction.atomic
    def slowly():
        chart = make_final()
        written.set()
        may_commit.wait(60)
        return chart

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(on_own_connection, slowly)
        assert written.wait(60)
        quick = make_final()
        (first,) = entries_after(0, 10)
        may_commit.set()
    (second,) = entries_after(first.pk, 10)
    assert second.finalisation_id < first.finalisation_id
    assert (first.finalisation.chart, second.finalisation.chart) == (quick, slow.result())


def test_documents_of_one_stay_sent_at_once_make_one_chart(coder):
    def send(number):
        actions.file_document(user=coder, document=read_submission(f"Gout {number}.", None), account_number="A9")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(on_own_connection, [send] * 6, range(6)))
    assert Chart.objects.get().documents.count() == 6
