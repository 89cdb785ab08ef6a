"""Registering, activating and rolling back models."""

from functools import lru_cache
from pathlib import Path

from django.db import transaction

from classifiers.errors import InputError
from classifiers.model import Model
from coding_assistant.accounts.models import User
from coding_assistant.registry.models import Activation, ModelVersion, Scope


def current_activation(scope: Scope) -> Activation | None:
    return Activation.objects.filter(**scope._asdict()).select_related("version", "returns_to__version").first()


def live_version(scope: Scope) -> ModelVersion | None:
    """None while the shipped model serves."""
    activation = current_activation(scope)
    return activation.version if activation else None


def name_of(version: ModelVersion | None) -> str:
    return str(version or "the shipped model")


def register(
    *, user: User | None, model: Model, draft: Path, baseline: ModelVersion | None, verdict: str
) -> ModelVersion:
    """Moves a saved bundle into the registry. The row comes last, so every version has its whole bundle."""
    Model.load(draft)
    scope = Scope.of(model.code_set, model.policy)._asdict()
    version = ModelVersion(
        **scope, digest=model.version, baseline=baseline, verdict=verdict, card=model.card, created_by=user
    )
    version.folder.parent.mkdir(mode=0o700, exist_ok=True)
    draft.rename(version.folder)
    version.save()
    return version


def damage(version: ModelVersion) -> str:
    """What is wrong with the bundle on disk, if anything."""
    stamps = tuple((path.name, path.stat().st_mtime_ns) for path in sorted(version.folder.glob("*")))
    if _digest(version.folder, stamps) == version.digest:
        return ""
    return f"The files of {version} are missing or do not match their checksums. Restore them from a backup."


@lru_cache(maxsize=16)
def _digest(folder: Path, _stamps: object) -> str:
    try:
        return Model.load(folder).version
    except InputError:
        return ""


def obstacle(version: ModelVersion) -> str:
    """Why it cannot be activated; empty if it can."""
    live = live_version(version.scope)
    if version.verdict == ModelVersion.Verdict.WORSE:
        return f"{version} cannot be activated. {version.card['comparison']['summary']}"
    if live and live.pk > version.pk and not version.activations.exists():
        return f"{version} is older than the live {live} and was never compared with it. Retrain instead."
    return damage(version)


@transaction.atomic
def activate(*, user: User | None, version: ModelVersion) -> None:
    """Charts that already have suggestions keep them."""
    if reason := obstacle(version):
        raise InputError(reason)
    current = current_activation(version.scope)
    if current is None or current.version != version:
        Activation.objects.create(**version.scope._asdict(), version=version, returns_to=current, created_by=user)


@transaction.atomic
def roll_back(*, user: User | None, scope: Scope | None = None, leaving: int | None = None) -> ModelVersion | None:
    """Undoes a scope's last activation, by default the newest of all, and returns what is then live.

    `leaving` is the version that the admin saw live, so that a second click does not go back twice.
    """
    current = current_activation(scope) if scope else Activation.objects.first()
    if current is None or current.version is None:
        raise InputError("The shipped model is live, so there is nothing to roll back.")
    if leaving not in (None, current.version.pk):
        raise InputError(f"Nothing was rolled back: {current.version} is live now.")
    earlier = current.returns_to
    while earlier and earlier.version and damage(earlier.version):
        earlier = earlier.returns_to
    restored = {"version": earlier.version, "returns_to": earlier.returns_to} if earlier else {}
    return Activation.objects.create(**current.scope._asdict(), **restored, is_rollback=True, created_by=user).version
