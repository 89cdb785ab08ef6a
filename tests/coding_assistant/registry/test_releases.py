import threading
from datetime import date
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import classifiers
from classifiers.terminology import list_releases
from coding_assistant.registry import releases
from tests.classifiers.terminology.conftest import FILES

ARCHIVE = "icd10cm-table-and-index-2027.zip"


@pytest.fixture(autouse=True)
def warmed(tmp_path, monkeypatch):
    """Compiling the real releases takes minutes, so this notes what would be compiled, and what coders had then."""
    monkeypatch.setenv("CODING_ASSISTANT_HOME", str(tmp_path / "home"))
    calls = []

    def engine(name, on):
        calls.append((on, list((tmp_path / "home" / "code-sets").rglob("*.gz"))))

    monkeypatch.setattr(classifiers.Engine, "default", engine)
    monkeypatch.setattr(releases, "search", lambda *_, **__: None)
    monkeypatch.setattr(releases, "open_code_set", lambda *_: None)
    return calls


@pytest.fixture
def cdc(tmp_path, settings, monkeypatch):
    """A local server with one year's archive."""
    (folder := tmp_path / "cdc" / "2027").mkdir(parents=True)
    with ZipFile(folder / ARCHIVE, "w") as archive:
        archive.writestr("tabular.xml", FILES["tabular.xml"].replace("2028", "2027"))
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    settings.CDC_URL = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder / ARCHIVE
    server.shutdown()
    server.server_close()


@pytest.fixture
def admin(make_user):
    return make_user("admin")


def imported():
    return [release.release for release in list_releases() if not release.built_in]


def test_a_download_is_compiled_before_coders_get_it(cdc, admin, client_for, run_jobs, warmed):
    client_for(admin).post("/releases/", {"year": "2027"})
    assert imported() == []
    assert run_jobs().result == {"releases": [{"code_set": "icd10cm", "release": "2026-10"}]}
    assert (date(2026, 10, 1), []) in warmed
    assert imported() == ["2026-10"]


def test_a_missing_year_is_explained(cdc, admin, api_for, run_jobs):
    api = api_for(admin)
    assert api.post("/api/v1/releases/", {"year": 1999}).status_code == 400
    address = api.post("/api/v1/releases/", {"year": 2026})["Location"]
    run_jobs()
    assert "no archive for fiscal year 2026" in api.get(address).json()["error"]


def test_an_upload_is_imported_and_can_be_removed(cdc, admin, api_for, run_jobs):
    api = api_for(admin)
    assert api.post("/api/v1/releases/", {"file": SimpleUploadedFile(ARCHIVE, cdc.read_bytes())}).status_code == 202
    assert not run_jobs().folder.exists()
    assert imported() == ["2026-10"]
    assert api.delete("/api/v1/releases/icd10cm/2026-04/").status_code == 400
    api.delete("/api/v1/releases/icd10cm/2026-10/")
    run_jobs()
    assert imported() == []


def test_a_damaged_upload_changes_nothing(cdc, admin, api_for, run_jobs):
    api_for(admin).post("/api/v1/releases/", {"file": SimpleUploadedFile(ARCHIVE, cdc.read_bytes()[:200])})
    assert ARCHIVE in run_jobs().error
    assert imported() == []
