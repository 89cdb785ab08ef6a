"""A comparison as CSV, and as a table for people."""

from collections.abc import Sequence
from typing import Any

from classifiers.documents.export import write_csv
from classifiers.evaluation.multilabel import METRICS

Json = dict[str, Any]
KEYS = ("method", "level", "min_frequency")
SHOWN = ("average_precision", "hamming_loss", "one_error", "coverage", "ranking_loss", "micro_f1", "macro_f1")


def metrics_csv(result: Json) -> bytes:
    keys = (*KEYS, "labels", "seconds")
    header = [*keys, *(f"{name}{ending}" for name in METRICS for ending in ("", "_sd"))]
    rows = (
        [*map(row.get, keys), *(row["metrics"].get(name, {}).get(part) for name in METRICS for part in ("mean", "sd"))]
        for row in result["rows"]
    )
    return b"".join(write_csv(header, rows))


def confusion_csv(result: Json) -> bytes:
    header = [*KEYS, "label", "true_negatives", "false_positives", "false_negatives", "true_positives"]
    rows = (
        [*map(row.get, KEYS), label, *absent, *present]
        for row in result["rows"]
        for label, (absent, present) in row["confusion"].items()
    )
    return b"".join(write_csv(header, rows))


def table(result: Json) -> str:
    shown = list(dict.fromkeys((result["plan"]["metric"], *SHOWN)))
    lines = [["method", "level", "min", "labels", *(name.replace("_", " ") for name in shown)]]
    for row in result["rows"]:
        figures = (_figure(row["metrics"].get(name), name) for name in shown)
        lines.append([*(str(row[key]) for key in (*KEYS, "labels")), *figures])
    folds = f"mean ± sd of {result['folds']} folds" if result["folds"] > 1 else "one test set"
    closing = f"{result['documents']:,} documents, {folds}."
    if result["winner"]:
        closing += f" Best {shown[0].replace('_', ' ')}: {result['winner']}"
    return "\n".join([*_aligned(lines), closing])


def phenotype_table(result: Json) -> str:
    lines = []
    for condition in result["conditions"]:
        lines.append(f"{condition['name']}: {condition['documents']:,} documents. Best: {condition['winner']}")
        for row in condition["rows"]:
            figures = (f"{name.replace('_', ' ')} {_figure(value, name)}" for name, value in row["metrics"].items())
            counts = zip(condition["classes"], row["confusion"], strict=True)
            matrix = [["true \\ predicted", *condition["classes"]], *([name, *map(str, own)] for name, own in counts)]
            lines += [f"  {row['method']}: {', '.join(figures)}", *(f"    {line}" for line in _aligned(matrix))]
    return "\n".join([*lines, *(f"Skipped {name}: {why}" for name, why in result["skipped"].items())])


def _figure(figure: Json | None, name: str) -> str:
    digits = {"hamming_loss": 4, "coverage": 1}.get(name, 3)
    return " ± ".join(f"{value:.{digits}f}" for value in (figure or {}).values() if value is not None)


def _aligned(lines: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
