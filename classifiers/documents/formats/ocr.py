"""A scanned page, read by Tesseract."""

import os
import shutil
import subprocess
from itertools import groupby

import pypdfium2

from classifiers.documents.formats.reflow import Line, Page
from classifiers.errors import InputError

DOTS_PER_POINT = 300 / 72
LONGEST_SIDE = 4200
SECONDS_A_PAGE = 120
LEAST_CONFIDENCE = 50


def recognise(page: pypdfium2.PdfPage, name: str) -> Page:
    if not (tesseract := shutil.which("tesseract")):
        raise InputError(f"{name} is a scanned PDF, and reading scans needs Tesseract, which is not installed.")
    scale = min(DOTS_PER_POINT, LONGEST_SIDE / max(page.get_size()))
    bitmap = page.render(scale=scale, grayscale=True)
    picture = b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)
    try:
        # Mode 1 also turns a page that was scanned sideways or upside down.
        table = subprocess.run(
            [tesseract, "stdin", "stdout", "--dpi", str(round(72 * scale)), "--psm", "1", "tsv"],
            input=picture,
            capture_output=True,
            check=True,
            timeout=SECONDS_A_PAGE,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        ).stdout.decode()
    except subprocess.SubprocessError:
        raise InputError(f"{name} is a scanned PDF, and Tesseract failed to read it.") from None
    words = [cells for row in table.split("\n")[1:] if len(cells := row.split("\t")) == 12 and cells[11].strip()]
    if words and sum(float(word[10]) for word in words) / len(words) < LEAST_CONFIDENCE:
        raise InputError(f"{name} has a scanned page that is not legible. Scan it again, or leave it out.")
    return Page(_lines(words), page.get_width())


def _lines(words: list[list[str]]) -> list[Line]:
    """Tesseract has found the paragraphs, so each line only needs a place that says as much."""
    lines, top = [], 0
    for _, paragraph in groupby(words, lambda word: word[2:4]):
        for _, line in groupby(paragraph, lambda word: word[4]):
            lines.append(Line(" ".join(word[11].strip() for word in line), 0, 0, top, top + 1, 1, 0))
            top += 1
        top += 1
    return lines
