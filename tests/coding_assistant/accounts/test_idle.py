import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from coding_assistant.accounts import idle


@pytest.fixture
def wait(monkeypatch):
    now = [idle.time()]
    monkeypatch.setattr(idle, "time", lambda: now[0])
    return lambda minutes: now.__setitem__(0, now[0] + 60 * minutes)


def test_polls_do_not_keep_a_session(wait, web, logged):
    for status in (200, 200, 401):
        wait(6)
        web.get("/session/", HTTP_HX_REQUEST="true")
        assert web.get("/", HTTP_HX_REQUEST="true").status_code == status
    assert logged().count(("casey", "logout", "Idle")) == 1


def test_pages_and_signs_of_life_do(wait, web, coder):
    for _ in range(3):
        wait(14)
        assert web.get("/").status_code == 200
        wait(14)
        state = web.post("/session/", HTTP_HX_REQUEST="true").json()
        assert (state["user"], state["seconds_left"]) == (coder.pk, pytest.approx(900))
    wait(15.1)
    assert web.post("/session/", HTTP_HX_REQUEST="true").json()["user"] is None


def test_a_busy_coder_costs_two_writes_a_minute(wait, web):
    with CaptureQueriesContext(connection) as queries:
        for _ in range(21):
            wait(0.05)
            web.post("/session/")
    assert sum(query["sql"].startswith(("UPDATE", "INSERT")) for query in queries) in (1, 2)


def test_it_can_be_turned_off(wait, web, settings):
    settings.IDLE_SECONDS = 0
    wait(300)
    assert web.get("/").status_code == 200


def test_a_session_from_before_the_upgrade_starts_its_clock(wait, web):
    session = web.session
    del session[idle.ACTIVE_AT]
    session.save()
    for status in (200, 401):
        assert web.get("/", HTTP_HX_REQUEST="true").status_code == status
        wait(16)
