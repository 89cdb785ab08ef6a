"""Phenotype flags: what the published classifiers make of a chart. Workers compute them; pages only read them."""

from collections.abc import Callable

from coding_assistant.charts.models import Chart, Flag
from coding_assistant.registry.models import PhenotypeClassifier
from coding_assistant.registry.phenotypes import classes_of

BATCH = 50


def new_flags(run_id: int, text: str, classifiers: list[PhenotypeClassifier]) -> list[Flag]:
    classes = classes_of(text, classifiers)
    return [Flag(run_id=run_id, classifier=classifier, value=value) for classifier, value in classes.items()]


def flag_earlier_charts(classifier: PhenotypeClassifier, progress: Callable[[float], None]) -> int:
    """The newest first. Returns how many got a flag."""
    lacking = Chart.objects.filter(run__isnull=False).exclude(run__flags__classifier=classifier)
    ids, flagged = list(lacking.order_by("-id").values_list("pk", flat=True)), 0
    for start in range(0, len(ids), BATCH):
        progress(start / len(ids))
        if not PhenotypeClassifier.objects.filter(pk=classifier.pk).exists():
            break
        charts = Chart.objects.filter(pk__in=ids[start : start + BATCH])
        flags = [flag for c in charts if c.run_id for flag in new_flags(c.run_id, c.text_in_force, [classifier])]
        Flag.objects.bulk_create(flags, ignore_conflicts=True)
        flagged += sum(bool(flag.value) for flag in flags)
    return flagged


def shown_flags(run_id: int | None) -> list[Flag]:
    flags = Flag.objects.filter(run=run_id).exclude(value="").select_related("classifier")
    return list(flags.defer("classifier__arrays").order_by("classifier__key")) if run_id else []
