"""Codes from an authenticator app (TOTP), and the recovery codes that stand in for a lost one."""

import secrets

import segno
from django.conf import settings
from django.db import transaction
from django_otp.plugins.otp_totp.models import TOTPDevice

from coding_assistant.accounts.models import RecoveryCode, Token, User

RECOVERY_CODES = 10


def is_on(user: User) -> bool:
    return TOTPDevice.objects.filter(user=user, confirmed=True).exists()


def ids_of_users() -> set[int]:
    return set(TOTPDevice.objects.filter(confirmed=True).values_list("user", flat=True))


def is_required(user: User) -> bool:
    return bool({"all", user.role} & settings.TOTP_REQUIRED_OF)


def proposed_device(user: User, key: str) -> TOTPDevice:
    """Stored only once a code from it has been accepted."""
    return TOTPDevice(user=user, name="Authenticator app", key=key)


def qr_code(device: TOTPDevice) -> str:
    return segno.make(device.config_url).svg_inline(scale=4, light="white", title="QR code for an authenticator app")


@transaction.atomic
def accepts(user: User, typed: str) -> bool:
    """Each code works once, even if two requests bring it together."""
    device = TOTPDevice.objects.select_for_update().filter(user=user, confirmed=True).first()
    if device is None:
        return False
    return device.verify_token(plain(typed)) or user.recovery_codes.filter(digest=_digest(typed)).delete()[0] > 0


def new_recovery_codes(user: User) -> list[str]:
    codes = ["-".join(secrets.token_hex(2) for _ in range(5)) for _ in range(RECOVERY_CODES)]
    user.recovery_codes.all().delete()
    RecoveryCode.objects.bulk_create(RecoveryCode(user=user, digest=_digest(code)) for code in codes)
    return codes


def remove(user: User) -> None:
    TOTPDevice.objects.filter(user=user).delete()
    user.recovery_codes.all().delete()


def plain(typed: str) -> str:
    """Apps show a code in groups, and people type it so."""
    return "".join(filter(str.isalnum, typed)).lower()


def _digest(code: str) -> str:
    return Token.digest_of(plain(code))
