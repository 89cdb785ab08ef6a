"""How tables, sections and lists are written as plain text, the same in every format."""

import re

LONGEST_LABEL = 60
ROMAN = list(zip((100, 90, 50, 40, 10, 9, 5, 4, 1), ("c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"), strict=True))


def table_row(cells: list[str], header: bool = False) -> str:
    """A label beside its value reads "Label: value". Cells of several lines keep their lines."""
    pair = len(cells) == 2 and not header
    cells = [cell.strip() for cell in cells if cell.strip()]
    if pair and len(cells) == 2 and _is_label(cells[0]):
        label = cells[0].removesuffix(":")
        return f"{label}:\n{cells[1]}" if "\n" in cells[1] else f"{label}: {cells[1]}"
    return ("\n" if any("\n" in cell for cell in cells) else "\t").join(cells)


def _is_label(cell: str) -> bool:
    return len(cell) <= LONGEST_LABEL and cell[0].isalpha() and not re.search(r"\n|:.", cell)


def section(title: str, body: str) -> str:
    title = " ".join(title.split()).removesuffix(":")
    return f"{title}:\n{body.strip()}\n\n" if title else f"{body.strip()}\n\n"


def tidy(text: str) -> str:
    lines = (line.rstrip() for line in text.replace("\xa0", " ").replace("\xad", "").splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def letters(number: int) -> str:
    return chr(ord("a") + (number - 1) % 26) * min((number - 1) // 26 + 1, 5)


def roman(number: int) -> str:
    written, number = "", number % 400
    for value, digits in ROMAN:
        count, number = divmod(number, value)
        written += digits * count
    return written
