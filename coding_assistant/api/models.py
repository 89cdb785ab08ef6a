from django.conf import settings
from django.db import models


class StoredAnswer(models.Model):
    """The answer to a call that came with an Idempotency-Key."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    key = models.CharField(max_length=255, help_text="Its SHA-256 digest, since a client may use an account number.")
    chart = models.ForeignKey(
        "charts.Chart", models.SET_NULL, null=True, related_name="+", help_text="Whose details the answer may hold."
    )
    request_digest = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField()
    body = models.JSONField()
    location = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="each_key_once_a_user")]
