from django.conf import settings
from django.db import models
from django.urls import reverse

from coding_assistant.audits.comparison import Comparison
from coding_assistant.charts.models import Chart, Finalisation, Sheet


class Exercise(models.Model):
    """Its chart is a masked copy. Nothing that a learner opens leads to the source."""

    chart = models.OneToOneField(Chart, models.CASCADE, related_name="exercise")
    answer = models.OneToOneField(Finalisation, models.CASCADE, related_name="+")
    source = models.ForeignKey(Chart, models.SET_NULL, null=True, related_name="exercises")
    lesson = models.TextField(blank=True, help_text="Shown with the answer.")
    published_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    published_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("practice:exercise", args=[self.pk])


class Attempt(models.Model):
    exercise = models.ForeignKey(Exercise, models.CASCADE, related_name="attempts")
    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    sheet = models.OneToOneField(Sheet, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField(help_text="From 1. A later one was made knowing the answer.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["exercise", "learner", "number"], name="attempts_are_numbered")]

    def get_absolute_url(self) -> str:
        return reverse("practice:result", args=[self.exercise_id, self.sheet_id])

    @property
    def result(self) -> Comparison | None:
        """None until it is finished."""
        codes = self.sheet.finalisation
        return Comparison(codes, self.exercise.answer, blind=True) if codes else None


def with_results(attempts: models.QuerySet[Attempt]) -> models.QuerySet[Attempt]:
    related = attempts.select_related("learner", "sheet__finalisation", "exercise__answer")
    return related.prefetch_related("sheet__finalisation__codes", "exercise__answer__codes")
