from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from coding_assistant.charts.models import Run
from coding_assistant.status import timing


@pytest.fixture
def scrape(client, db, settings):
    settings.METRICS_TOKEN = "secret"

    def samples():
        timing.store_timings()
        text = client.get("/metrics", headers={"Authorization": "Bearer secret"}).text
        found = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
        return {(each.name.removeprefix("coding_assistant_"), *each.labels.values()): each.value for each in found}

    return samples


@pytest.mark.parametrize(
    ("token", "header", "status"),
    [
        *(("", "", 404), ("", "Bearer ", 404), (" ", "Bearer  ", 404)),
        *(("secret", "", 401), ("secret", "Bearer other", 401), ("secret", "Token secret", 401)),
        *(("secret", "Bearer é", 401), ("secret\n", "bearer secret", 200)),
    ],
)
def test_only_the_token_opens_the_metrics(client_for, admin, settings, token, header, status):
    settings.METRICS_TOKEN = token
    assert client_for(admin).get("/metrics", headers={"Authorization": header}).status_code == status


def test_a_chart_shows_in_its_queue_and_then_in_the_waits(scrape, all_running, queued_chart, work):
    Run.objects.update(created_at=timezone.now() - timedelta(seconds=100))
    found = scrape()
    assert (found["queue_waiting", "suggestions"], found["processes", "suggestions"]) == (1, 1)
    assert found["queue_oldest_seconds", "suggestions"] >= 100
    assert found["check", "suggestions"] == 1
    assert ("submit_to_ready_seconds", "p95") not in found
    work()
    found = scrape()
    assert (found["queue_waiting", "suggestions"], found["queue_oldest_seconds", "suggestions"]) == (0, 0)
    assert found["submit_to_ready_seconds", "p95"] >= 100


def test_the_counts_of_several_servers_add_up(scrape):
    for durations in ([0.004, 0.15], [0.005, 60]):
        for seconds in durations:
            timing.count("charts:list", 200, seconds)
        timing.store_timings()
    found = scrape()
    edges = ("0.01", "0.1", "0.2", "10.0", "+Inf")
    assert [found["request_seconds_bucket", edge, "charts:list"] for edge in edges] == [2, 2, 3, 3, 4]
    assert found["request_seconds_sum", "charts:list"] == pytest.approx(60.159)
    assert found["requests_total", "2xx", "charts:list"] == 4


def test_counts_outlast_a_database_fault(scrape):
    def down(execute, sql, *rest):
        if sql.startswith("INSERT"):
            raise OperationalError
        return execute(sql, *rest)

    timing.count("charts:list", 500, 1)
    with connection.execute_wrapper(down), pytest.raises(OperationalError):
        timing.store_timings()
    found = scrape()
    assert (found["requests_total", "5xx", "charts:list"], found["failures", "views"]) == (1, 1)


def test_nothing_that_a_caller_sends_becomes_a_label(scrape, web, chart):
    for path in ("/Marjorie/", "/?q=Marjorie", chart.get_absolute_url()):
        web.get(path)
    views = {key[1:] for key in scrape() if key[0] == "requests_total"}
    assert views == {("4xx", "unmatched"), ("2xx", "charts:list"), ("2xx", "charts:chart")}
