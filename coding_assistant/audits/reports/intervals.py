"""Estimates with 95% confidence intervals."""

from collections.abc import Sequence
from math import hypot, sqrt
from typing import NamedTuple


class Estimate(NamedTuple):
    value: float | None = None
    low: float | None = None
    high: float | None = None


def _student(charts: int) -> float:
    from scipy.special import stdtrit  # Here, or every command would wait for it to load.

    return float(stdtrit(charts - 1, 0.975))


def share_of_codes(charts: Sequence[tuple[int, int]]) -> Estimate:
    """From each chart's (correct, all) counts.

    Errors come in clusters, since a hard chart has several. So this is Wilson's interval, for as many independent
    codes as the spread between the charts is worth, and with Student's t on the number of charts.
    """
    count, codes = len(charts), sum(whole for _, whole in charts)
    if not codes:
        return Estimate()
    value = sum(part for part, _ in charts) / codes
    if count < 2:
        return Estimate(value)
    variance = count / (count - 1) * sum((part - value * whole) ** 2 for part, whole in charts) / codes**2
    worth = min(codes, value * (1 - value) / variance) if variance else codes
    pull = _student(count) ** 2 / worth
    middle, reach = value + pull / 2, sqrt(pull * (value * (1 - value) + pull / 4))
    return Estimate(value, max((middle - reach) / (1 + pull), 0.0), min((middle + reach) / (1 + pull), 1.0))


def mean(count: int, total: float, total_of_squares: float) -> Estimate:
    """Of values that cannot be negative."""
    if count < 2:
        return Estimate(total if count else None)
    value = total / count
    reach = _student(count) * sqrt(max(total_of_squares - total * value, 0) / (count - 1) / count)
    return Estimate(value, max(value - reach, 0.0), value + reach)


def difference(one: Estimate, other: Estimate) -> Estimate:
    """Of independent estimates, by Newcombe's method, which keeps the lopsidedness of their intervals."""
    if one.value is None or other.value is None:
        return Estimate()
    value = one.value - other.value
    if one.low is None or one.high is None or other.low is None or other.high is None:
        return Estimate(value)
    below, above = (
        hypot(one.value - one.low, other.high - other.value),
        hypot(one.high - one.value, other.value - other.low),
    )
    return Estimate(value, value - below, value + above)
