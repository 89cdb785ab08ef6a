import hashlib

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower


class Role(models.TextChoices):
    CODER = "coder"
    SUPERVISOR = "supervisor"
    ADMIN = "admin"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    """Users are deactivated, never deleted, because their decisions name them."""

    username = models.CharField("user name", max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(max_length=20, choices=Role, default=Role.CODER)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="username_unique_in_any_case", violation_error_message="That name is taken."
            )
        ]

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN


class Token(models.Model):
    """An API token. Only its digest is kept, so a copy of the database gives nobody access."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12, help_text="Its first characters, to tell tokens apart.")
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    @staticmethod
    def digest_of(secret: str) -> str:
        # The secret is 256 random bits, so a fast hash is enough.
        return hashlib.sha256(secret.encode()).hexdigest()
