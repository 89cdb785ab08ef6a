from io import BytesIO

import pytest
from django.apps import apps

from classifiers.terminology.store import store, stored_files
from coding_assistant.backups.making import write_backup
from coding_assistant.storage import files
from tests.coding_assistant.storage.machines import *  # noqa: F403


@pytest.fixture(autouse=True)
def key_file(machine, settings, monkeypatch):
    """An installation whose key is in its data folder."""
    monkeypatch.delenv("CODING_ASSISTANT_SECRET_KEY", raising=False)
    settings.SECRET_KEY = "the key of this installation"
    (path := machine("first") / "secret-key").write_text(settings.SECRET_KEY)
    return path


@pytest.fixture
def everything():
    """Every row, as the ORM reads it, and every file."""

    def read():
        models = apps.get_models(include_auto_created=True)
        rows = {model._meta.db_table: list(model._base_manager.order_by("pk").values()) for model in models}
        rows.pop("registry_releasefile")  # It has rows only while the storage is shared.
        stored = {name: files.read(name) for area in files.AREAS for name in files.names(area)}
        return rows | stored | {f"code-sets/{name}": (store() / name).read_bytes() for name in stored_files()}

    return read


@pytest.fixture
def back_up(transactional_db):
    def make(progress=lambda stage: None):
        write_backup(file := BytesIO(), progress)
        return file

    return make
