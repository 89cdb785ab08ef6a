"""The link that makes the first admin. Only someone who sees the server's console has it."""

from datetime import timedelta

from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse

from coding_assistant.accounts.models import Role, User

LIFETIME = timedelta(days=1)
SALT = "first-admin"


def is_needed() -> bool:
    return not User.objects.filter(role=Role.ADMIN).exists()


def link_path() -> str:
    return reverse("accounts:first_admin", args=[TimestampSigner(salt=SALT).sign("admin")])


def link_works(key: str) -> bool:
    try:
        TimestampSigner(salt=SALT).unsign(key, max_age=LIFETIME)
    except BadSignature:
        return False
    return is_needed()
