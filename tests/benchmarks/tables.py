"""Figures as Markdown."""

import math
import os
import statistics
import time


def percentile(values, share):
    return sorted(values)[math.ceil(share * len(values)) - 1]


def duration(seconds):
    return f"{1000 * seconds:.0f} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def print_table(headers, rows):
    print(f"\n| {' | '.join(headers)} |\n|{'---|' * len(headers)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def print_machine():
    print(f"{os.cpu_count()} cores; load average before starting {os.getloadavg()[0]:.1f}", flush=True)


def median_seconds(job, repeats=3):
    """Of elapsed time. One that takes over two seconds is not repeated."""
    times = []
    while len(times) < repeats and sum(times) < 2:
        started = time.monotonic()
        job()
        times.append(time.monotonic() - started)
    return statistics.median_low(times)


def print_columns(headers, columns):
    """Each column maps a row's first cells to its seconds, or to its text."""
    cells = [{row: held if isinstance(held, str) else duration(held) for row, held in each.items()} for each in columns]
    print_table(headers, ([*row, *(each[row] for each in cells)] for row in cells[0]))
