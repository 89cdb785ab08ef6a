"""Which document classifier the next training run fits."""

from coding_assistant.accounts.models import User
from coding_assistant.registry.models import ClassifierChoice, Scope


def chosen_classifiers() -> list[ClassifierChoice]:
    """The choices in force, for the scopes that do not use the default."""
    newest = {choice.scope: choice for choice in ClassifierChoice.objects.select_related("created_by").order_by("id")}
    return [choice for choice in newest.values() if choice.method]


def chosen_classifier(scope: Scope) -> str | None:
    return next((choice.method for choice in chosen_classifiers() if choice.scope == scope), None)


def choose_classifier(*, user: User, scope: Scope, method: str | None = None) -> None:
    """Without a method, the default returns."""
    if method != chosen_classifier(scope):
        ClassifierChoice.objects.create(**scope._asdict(), method=method or "", created_by=user)
