"""Every change to users and tokens. `by` is the admin, or None at the server's console."""

import secrets

from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.utils import timezone

from classifiers.errors import InputError
from coding_assistant.accounts import log
from coding_assistant.accounts.models import AccessRecord, Role, Token, User


@transaction.atomic
def create_user(*, username: str, role: str, password: str | None, by: User | None = None) -> User:
    """Without a password the user can use only the API. Raises ValidationError."""
    user = User(username=username, role=role)
    user.full_clean(exclude=["password"])
    if password is not None:
        validate_password(password, user)
    user.set_password(password)
    user.save()
    _note(by, f"Made the {role} {user}")
    return user


@transaction.atomic
def change_user(*, by: User, user: User, role: str | None = None, is_active: bool | None = None) -> None:
    """Takes effect on the user's next request. An inactive user's sessions and tokens stop working."""
    admins = list(User.objects.select_for_update().filter(role=Role.ADMIN, is_active=True).order_by("id"))
    user.refresh_from_db()
    role, is_active = role or user.role, user.is_active if is_active is None else is_active
    can_sign_in = [admin for admin in admins if admin.has_usable_password()]
    if [user] in (admins, can_sign_in) and (role != Role.ADMIN or not is_active):
        raise InputError(f"{user} is the last admin, or the last who can sign in. Make another admin first.")
    if role != user.role:
        _note(by, f"Changed {user} from {user.role} to {role}")
    if is_active != user.is_active:
        _note(by, f"{'Reactivated' if is_active else 'Deactivated'} {user}")
    user.role, user.is_active = role, is_active
    user.save(update_fields=["role", "is_active"])


@transaction.atomic
def reset_password(*, by: User, user: User, password: str) -> None:
    """Also ends the user's sessions. Raises ValidationError."""
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
    _note(by, f"Set a new password for {user}")


@transaction.atomic
def issue_token(*, user: User, name: str = "", by: User | None = None) -> str:
    """Returns the secret, which cannot be shown again."""
    secret = f"ca_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(user=user, name=name, digest=Token.digest_of(secret), prefix=secret[:9])
    _note(by, f"Issued token {token.prefix} to {user}")
    return secret


@transaction.atomic
def revoke_token(*, by: User, token: Token) -> None:
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        _note(by, f"Revoked token {token.prefix} of {token.user}")
    token.refresh_from_db()


def _note(by: User | None, detail: str) -> None:
    log.record(user=by, action=AccessRecord.Action.CHANGE, detail=detail)
