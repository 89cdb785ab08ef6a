"""How a report writes its figures. A column's style is a format string, or else the CSS class of its cells."""

from typing import Any

PERCENT, COUNT, DECIMAL, TEXT, CODE, VERDICT = "{:.1%}", "{:,}", "{:,.1f}", "text", "code", "verdict"


def is_number(style: str) -> bool:
    return "{" in style


def shown(value: Any, style: str) -> str:
    if value is None:
        return "–"
    return style.format(value) if is_number(style) else str(value)
