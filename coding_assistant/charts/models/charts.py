from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse

from classifiers.results import Policy
from coding_assistant.append_only import AppendOnly
from coding_assistant.intake.documents import MAX_NAME_LENGTH, Source

POLICY_CHOICES = [(policy.value, policy.value.capitalize()) for policy in Policy]
DOCUMENT_SEPARATOR = "\n\n"


class Chart(models.Model):
    """One stay. Its text is its documents end to end, and every offset counts code points of that text.

    Documents are only ever appended, so a late one moves no stored evidence.
    """

    class Status(models.TextChoices):
        QUEUED = "queued"
        READY = "ready"
        FAILED = "failed"

    title = models.CharField(max_length=MAX_NAME_LENGTH)
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    policy = models.CharField(max_length=20, choices=POLICY_CHOICES, default=Policy.INPATIENT.value)
    discharge_date = models.DateField(null=True, blank=True)
    is_sample = models.BooleanField(default=False)
    run = models.ForeignKey(
        "charts.Run", models.SET_NULL, null=True, related_name="+", help_text="The run whose suggestions are shown."
    )
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["status", "id"])]

    def get_absolute_url(self) -> str:
        return reverse("charts:chart", args=[self.pk])

    @cached_property
    def text(self) -> str:
        return DOCUMENT_SEPARATOR.join(document.text for document in self.documents.all())

    @property
    def failure(self) -> str:
        """Why the last run failed."""
        return self.runs.latest("id").error if self.status == self.Status.FAILED else ""


class Document(AppendOnly):
    chart = models.ForeignKey(Chart, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    source = models.CharField(max_length=20, choices=Source)
    text = models.TextField()
    start = models.PositiveIntegerField(help_text="Where it begins in the chart's text.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["start"]
        constraints = [models.UniqueConstraint(fields=["chart", "start"], name="one_document_at_each_offset")]
