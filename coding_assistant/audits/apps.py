from django.apps import AppConfig
from django.db.models.signals import post_save


class AuditsConfig(AppConfig):
    name = "coding_assistant.audits"

    def ready(self) -> None:
        from coding_assistant.audits.trials import allot  # Models load only now.

        post_save.connect(allot, sender="charts.Chart")
