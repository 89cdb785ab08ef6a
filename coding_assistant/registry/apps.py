from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.models.signals import post_migrate


class RegistryConfig(AppConfig):
    name = "coding_assistant.registry"

    def ready(self) -> None:
        post_migrate.connect(migrate_files, sender=self)


def migrate_files(**_: Any) -> None:
    """Whatever migrates the database brings the files up to date too."""
    from coding_assistant.registry import models, release_files  # Models load only now.
    from coding_assistant.storage.moving import move_in

    move_in()
    if models.ReleaseFile._meta.db_table in connection.introspection.table_names():
        release_files.catch_up()
