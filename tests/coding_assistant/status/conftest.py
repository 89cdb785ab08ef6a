import pytest

from coding_assistant.status import heartbeats, probes, timing
from coding_assistant.status.models import Process


@pytest.fixture(autouse=True)
def new_process(monkeypatch):
    """Forgets what earlier tests left in this process's memory."""
    heartbeats._due.clear(), timing._requests.clear(), timing._seconds.clear()
    monkeypatch.setattr(probes, "storage", probes.Probe(probes.try_storage, 0))
    monkeypatch.setattr(probes, "broker", probes.Probe(probes.try_broker, 0))


@pytest.fixture
def all_running(db):
    for role in Process.Role.values:
        heartbeats.beat(role)
    Process.objects.update(free_bytes=500 * 2**30, total_bytes=1000 * 2**30)


@pytest.fixture
def admin(make_user):
    return make_user("admin")


@pytest.fixture
def status(api_for, admin):
    """The API's answer, with its checks and queues by name."""
    api = api_for(admin)

    def ask():
        answer = api.get("/api/v1/status/").json()
        return answer | {key: {each["name"]: each for each in answer[key]} for key in ("checks", "queues")}

    return ask


@pytest.fixture
def break_storage(settings, tmp_path):
    (tmp_path / "a file").touch()
    settings.MEDIA_ROOT = tmp_path / "a file" / "files"
