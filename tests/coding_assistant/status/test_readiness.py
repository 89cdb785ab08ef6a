import threading
from datetime import timedelta

from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from coding_assistant.status import probes
from coding_assistant.status.checks import services
from coding_assistant.status.models import Process


def readiness(client):
    response = client.get("/readyz")
    failing = [name for name, state in response.json()["checks"].items() if state != "ok"]
    return response.status_code, response.json()["status"], failing


def test_all_is_ready_and_the_probe_leaves_no_file(client, all_running, settings):
    assert readiness(client) == (200, "ready", [])
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_what_all_servers_share_takes_none_out_of_rotation(client, all_running, break_storage, settings):
    settings.CELERY_BROKER_TRANSPORT_OPTIONS = {"data_folder_out": str(settings.MEDIA_ROOT)}
    Process.objects.filter(role="suggestions").update(seen_at=timezone.now() - timedelta(minutes=1))
    assert readiness(client) == (200, "degraded", ["storage", "broker", "suggestions"])


def test_a_server_without_its_database_is_out(client, db):
    def down(*_):
        raise OperationalError

    with connection.execute_wrapper(down):
        assert readiness(client) == (503, "unavailable", ["database"])


def test_a_server_newer_than_its_database_is_out_until_that_is_migrated(client, all_running, monkeypatch):
    monkeypatch.setattr(services, "_has_been_migrated", False)
    last = MigrationRecorder.Migration.objects.filter(app="status").latest("name")
    last.delete()
    assert readiness(client) == (503, "unavailable", ["migrations"])
    last.save()
    assert readiness(client) == (200, "ready", [])


def test_a_service_that_hangs_is_tried_once_and_holds_nobody_up(monkeypatch):
    monkeypatch.setattr(probes, "PATIENCE_SECONDS", 0.01)
    attempts, answer = [], threading.Event()
    probe = probes.Probe(lambda: (attempts.append(1), answer.wait()), stands_seconds=60)
    assert [probe.fault(), probe.fault()] == [probes.NO_ANSWER] * 2
    answer.set()
    probe._thread.join()
    assert (probe.fault(), attempts) == ("", [1])
