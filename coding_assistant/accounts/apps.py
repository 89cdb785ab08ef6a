from importlib import import_module

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "coding_assistant.accounts"

    def ready(self) -> None:
        import_module(f"{self.name}.idle")  # For its signal receiver.
