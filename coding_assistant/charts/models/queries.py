from django.conf import settings
from django.db import models

from coding_assistant.charts.models.charts import Chart


class Query(models.Model):
    """A question to the physician. The chart is on hold until it is answered."""

    chart = models.ForeignKey(Chart, models.CASCADE, related_name="queries")
    physician = models.CharField(max_length=200, blank=True)
    question = models.TextField()
    options = models.JSONField(default=list)
    evidence = models.JSONField(default=list, help_text="[start, end] pairs in the chart's text.")
    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    asked_at = models.DateTimeField(auto_now_add=True)
    answer = models.TextField(blank=True)
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
