"""How the suggestions fare against the final codes, over time and by model."""

from collections import Counter
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, Min, OuterRef, Q, Sum
from django.utils import timezone

from coding_assistant.audits.models import Audit
from coding_assistant.charts.models import Chart
from coding_assistant.registry.models import ModelVersion
from coding_assistant.retraining.feedback import Feedback, feedback_in_batches, final_charts
from coding_assistant.retraining.models import Outcome

CAUGHT_UP_AT_ONCE = 1000
COUNTS = ("recommended", "kept", "assigned", "added")
SUMS = {"charts": Count("pk")} | {f"all_{name}": Sum(name) for name in COUNTS}
CODES_SHOWN = 15


class Rates(NamedTuple):
    label: str
    charts: int
    acceptance: float | None
    """Of the recommended codes, the share that is final."""
    recall: float | None
    """Of the final codes, the share that was recommended."""
    added: float | None
    """Codes a chart that were not suggested at all."""

    @classmethod
    def of(cls, label: str, sums: Any) -> "Rates":
        ratios = (("all_kept", "all_recommended"), ("all_kept", "all_assigned"), ("all_added", "charts"))
        return cls(
            label, sums["charts"], *(sums[part] / sums[whole] if sums[whole] else None for part, whole in ratios)
        )


class Overview(NamedTuple):
    over_time: list[Rates]
    by_model: list[Rates]
    rejected: list[tuple[str, int]]
    missed: list[tuple[str, int]]


def catch_up() -> None:
    """Derives the outcomes of charts that were finalised, corrected or reopened since the last call, newest first."""
    counted = final_charts().filter(suggestions_withheld=False, finalisation__run__isnull=False)
    Outcome.objects.filter(pk__in=_outdated()).delete()
    for batch in feedback_in_batches(counted.filter(outcome=None).order_by("-pk")[:CAUGHT_UP_AT_ONCE]):
        Outcome.objects.bulk_create(map(_outcome, batch), ignore_conflicts=True)


def _outdated() -> list[int]:
    """Put so that audits are looked up for few outcomes: working out every chart's `effective` is much slower."""
    closed = Audit.objects.filter(status=Audit.Status.CLOSED)
    is_settled = Exists(closed.filter(original=OuterRef("chart__finalisation"), settled=OuterRef("finalisation")))
    is_coders = Q(finalisation=F("chart__finalisation"), chart__finalisation__isnull=False)
    counts = Q(chart__status=Chart.Status.FINAL, chart__duplicate_of=None)
    changed = Outcome.objects.exclude(counts & (is_coders | Q(is_settled))).values_list("pk", flat=True)
    corrected = closed.filter(original=F("chart__outcome__finalisation")).exclude(settled=F("original"))
    return [*changed[:CAUGHT_UP_AT_ONCE], *corrected.values_list("chart", flat=True)[:CAUGHT_UP_AT_ONCE]]


def overview(days: int) -> Overview:
    """For charts finalised in the last so many days: by day up to a month, by week up to half a year, then by month."""
    catch_up()
    today = timezone.localdate()
    recent = Outcome.objects.filter(day__gt=today - timedelta(days))
    daily = {day: dict(zip(SUMS, sums, strict=True)) for day, *sums in recent.values_list("day").annotate(**SUMS)}
    periods: dict[str, Counter[str]] = {}
    for back in range((today - min(daily)).days, -1, -1) if daily else ():
        day = today - timedelta(back)
        periods.setdefault(_period(day, days), Counter()).update(daily.get(day, {}))
    names = {digest: f"Model {pk}" for pk, digest in ModelVersion.objects.values_list("pk", "digest")}
    models: dict[str, Counter[str]] = {}
    by_version = recent.values_list("model_version").annotate(first=Min("chart"), **SUMS).order_by("first")
    for digest, _, *sums in by_version:
        models.setdefault(names.get(digest, "Shipped"), Counter()).update(dict(zip(SUMS, sums, strict=True)))
    rejected, missed = (
        Counter(" ".join(recent.values_list(name, flat=True)).split()).most_common(CODES_SHOWN)
        for name in ("rejected", "missed")
    )
    over_time, by_model = ([Rates.of(*item) for item in groups.items()] for groups in (periods, models))
    return Overview(over_time, by_model, rejected, missed)


def _period(day: date, days: int) -> str:
    if days > 183:
        return f"{day:%b %Y}"
    start = day - timedelta(day.weekday()) if days > 31 else day
    return f"{start:%b} {start.day}"


def _outcome(feedback: Feedback) -> Outcome:
    coders: Any = feedback.chart.finalisation
    assigned, recommended = feedback.assigned.keys(), feedback.recommended
    return Outcome(
        chart=feedback.chart,
        finalisation=feedback.final,
        day=timezone.localdate(coders.created_at),
        model_version=coders.run.model_version,
        recommended=len(recommended),
        kept=len(assigned & recommended),
        assigned=len(assigned),
        added=len(assigned - feedback.suggested.keys()),
        rejected=" ".join(sorted(recommended & feedback.ruled_out)),
        missed=" ".join(sorted(assigned - recommended)),
    )
