"""Every change to users and tokens."""

import secrets

from django.contrib.auth.password_validation import validate_password
from django.db import transaction

from coding_assistant.accounts.models import Token, User


@transaction.atomic
def create_user(*, username: str, role: str, password: str | None) -> User:
    """Without a password the user can use only the API. Raises ValidationError."""
    user = User(username=username, role=role)
    user.full_clean(exclude=["password"])
    if password is not None:
        validate_password(password, user)
    user.set_password(password)
    user.save()
    return user


def issue_token(*, user: User) -> str:
    """Returns the secret, which cannot be shown again."""
    secret = f"ca_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, digest=Token.digest_of(secret), prefix=secret[:9])
    return secret
