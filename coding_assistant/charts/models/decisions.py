from django.conf import settings
from django.db import models

from coding_assistant.append_only import AppendOnly
from coding_assistant.charts.models.charts import Chart
from coding_assistant.charts.models.suggestions import Run


class Decision(AppendOnly):
    """What a person did with a code, and what they were shown at the time. A code's newest row is the one in force."""

    class Action(models.TextChoices):
        ACCEPT = "accept", "Accepted"
        REJECT = "reject", "Rejected"
        ADD = "add", "Added"
        UNDO = "undo", "Undone"

    class PresentOnAdmission(models.TextChoices):
        YES = "Y"
        NO = "N"
        UNDOCUMENTED = "U"
        UNDETERMINED = "W"
        EXEMPT = "1"

    chart = models.ForeignKey(Chart, models.CASCADE, related_name="decisions")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="decisions")
    created_at = models.DateTimeField(auto_now_add=True)
    action = models.CharField(max_length=20, choices=Action)
    code = models.CharField(max_length=20)
    title = models.TextField()
    is_procedure = models.BooleanField()
    poa = models.CharField("present on admission", max_length=1, choices=PresentOnAdmission, blank=True)
    evidence = models.JSONField(default=list, help_text="[start, end] pairs in the chart's text.")

    run = models.ForeignKey(Run, models.RESTRICT, null=True, related_name="+")
    rank = models.PositiveIntegerField(null=True, help_text="Empty, like the score, for a code that was not suggested.")
    score = models.FloatField(null=True)
    recommended = models.BooleanField(default=False)
    model_version = models.CharField(max_length=200, blank=True)
    code_release = models.CharField(max_length=200)

    class Meta:
        ordering = ["id"]

    @property
    def assigns(self) -> bool:
        return self.action in (self.Action.ACCEPT, self.Action.ADD)
