"""PDF: the text of each page, or what Tesseract sees on a scanned one."""

import re

import pypdfium2
from pypdfium2 import raw

from classifiers.documents.formats.layout import tidy
from classifiers.documents.formats.ocr import recognise
from classifiers.documents.formats.reflow import Line, Page, reflow
from classifiers.documents.results import Document, Embedded, Format
from classifiers.errors import InputError
from classifiers.limits import MAX_CHARACTERS, MAX_PAGES, MAX_SCANNED_PAGES

STAMP_CHARACTERS = 250
"""A fax header or print stamp on a scanned page is shorter than this."""
LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
# PDFium marks a hyphen at the end of a line; Word draws bullets from a symbol font.
REPAIRS = str.maketrans(
    {"\ufffe": "-", "\x02": "-", "\uf0b7": "-", "\uf0a7": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)


def read(data: bytes, name: str, embedded: Embedded) -> Document:
    with _open(data, name) as pdf:
        if len(pdf) > MAX_PAGES:
            raise InputError(f"{name} has {len(pdf):,} pages; the limit is {MAX_PAGES:,}.")
        pdf.init_forms()
        pages, scanned, characters = [], [], 0
        for index in range(len(pdf)):
            page = _flattened(pdf, index)
            lines = _lines(page, name, MAX_CHARACTERS - characters)
            length = sum(len(line.text) for line in lines)
            characters += length
            pages.append(Page(lines, page.get_width()))
            if length < STAMP_CHARACTERS and _is_scan(page, blank=not lines):
                scanned.append(index)
            page.close()
        if len(scanned) > MAX_SCANNED_PAGES:
            raise InputError(f"{name} has {len(scanned):,} scanned pages; the limit is {MAX_SCANNED_PAGES}.")
        for index in scanned:
            pages[index] = recognise(pdf[index], name)
    text = tidy(reflow(pages))
    if scanned and not text:
        raise InputError(f"{name} is a scan in which no text could be recognised.")
    warning = f"{len(scanned)} of {len(pages)} pages were scanned and read by OCR. Check them against the original."
    return Document(text, Format.PDF, [warning] if scanned else [])


def _open(data: bytes, name: str) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError(f"{name} is protected by a password. Save it without one.") from None
        raise


def _flattened(pdf: pypdfium2.PdfDocument, index: int) -> pypdfium2.PdfPage:
    """What was typed into a form's fields becomes part of the page."""
    page = pdf[index]
    if pdf.formenv and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        page.close()
        return pdf[index]
    return page


def _lines(page: pypdfium2.PdfPage, name: str, room: int) -> list[Line]:
    characters = page.get_textpage()
    if characters.count_chars() > room:
        raise InputError(f"{name} has more than the limit of {MAX_CHARACTERS:,} characters.")

    def box(offset: int) -> tuple[float, float, float, float]:
        return characters.get_charbox(max(raw.FPDFText_GetCharIndexFromTextIndex(characters, offset), 0), loose=True)

    lines = []
    for match in LINE.finditer(characters.get_text_range()):
        (left, _, _, top), (_, bottom, right, last_top) = box(match.start()), box(match.end() - 1)
        text = match[0].translate(REPAIRS)
        first_word = re.split(r"\s|(?<=-)", text, maxsplit=1)[0]
        opening = box(match.start() + min(len(first_word), len(match[0])) - 1)[2] - left
        lines.append(Line(text, left, right, -top, -bottom, last_top - bottom, opening))
    return lines


def _is_scan(page: pypdfium2.PdfPage, blank: bool) -> bool:
    """Mostly picture; or without text though something is drawn, as when letters were printed as outlines."""
    if blank:
        return _draws_more_than_rules(page)
    bounds = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return area > page.get_width() * page.get_height() / 3


def _draws_more_than_rules(page: pypdfium2.PdfPage) -> bool:
    kinds = [drawn.type for drawn in page.get_objects()]
    return raw.FPDF_PAGEOBJ_IMAGE in kinds or kinds.count(raw.FPDF_PAGEOBJ_PATH) > 50
