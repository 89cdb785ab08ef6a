"""XML parsed safely, and the text of HTML or of C-CDA's narrative, which differ only in their tags."""

import re
from typing import TypeAlias

from lxml import etree

from classifiers.documents.formats.layout import table_row, tidy
from classifiers.errors import InputError

Element: TypeAlias = etree._Element
UNSEEN = {"head", "script", "style", "template", "noscript", "svg", "del", "s", "strike", "select"}
PARAGRAPHS = {"p", "paragraph", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote", "section", "hr"}
LINES = {"div", "table", "ul", "ol", "list", "dl", "dt", "dd", "caption", "header", "footer", "article", "address"}
HIDDEN = re.compile(r"display\s*:\s*none|line-through", re.I)
PREFORMATTED = re.compile(r"white-space\s*:\s*pre|xPre", re.I)
# Marks for "a line ends here" and "a paragraph ends here", however many elements say so. XML allows neither.
LINE, PARAGRAPH = "\x1e", "\x1d"
BREAKS = re.compile(f" ?\n?[{LINE}{PARAGRAPH}][ {LINE}{PARAGRAPH}]*")


def parse_xml(source: bytes | str, name: str) -> Element:
    """No entity is expanded and nothing is fetched."""
    encoding = "utf-8" if isinstance(source, str) else None
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True
    )
    try:
        root = etree.fromstring(source.lstrip().encode() if isinstance(source, str) else source, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML, or too large a tree (line {error.lineno}).") from None
    if next(root.iter(etree.Entity), None) is not None:
        raise InputError(f"{name} uses XML entities, which are never expanded. Export it without them.")
    return root


def html_text(source: str) -> str:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True)
    root = etree.fromstring(source.encode(errors="replace"), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise MemoryError  # The parser gave up part-way, and half a summary must not pass for the whole.
    return "" if root is None else narrative(root)


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def narrative(element: Element) -> str:
    return tidy(_with_breaks(_inside(element, False)))


def _with_breaks(text: str) -> str:
    return BREAKS.sub(lambda breaks: "\n\n" if PARAGRAPH in breaks[0] else "\n", text).replace("\n ", "\n").strip()


def _inside(element: Element, verbatim: bool) -> str:
    parts = [_spaced(element.text, verbatim)]
    ordered = tag_of(element) == "ol" or element.get("listType") == "ordered"
    number = int(start) if (start := element.get("start", "")).isdecimal() else 1
    for child in element:
        text = _element(child, verbatim)
        if tag_of(child) in ("li", "item") and (entry := _with_breaks(text)):
            text = f"{LINE}{f'{number}.' if ordered else '-'} {entry}{LINE}"
            number += 1
        parts += [text, _spaced(child.tail, verbatim)]
    return "".join(parts)


def _element(element: Element, verbatim: bool) -> str:
    tag, style = tag_of(element), element.get("style") or element.get("styleCode") or ""
    if not tag or tag in UNSEEN or HIDDEN.search(style) or element.get("revised") == "delete":
        return ""
    if tag == "br":
        return "\n"
    if tag == "tr":
        cells = [re.sub(r"\n+", "\n", _with_breaks(_element(cell, verbatim))) for cell in element]
        header = tag_of(element.getparent()) == "thead" or all(tag_of(cell) == "th" for cell in element)
        return LINE + table_row(cells, header) + LINE
    text = _inside(element, verbatim or tag in ("pre", "textarea") or bool(PREFORMATTED.search(style)))
    edge = PARAGRAPH if tag in PARAGRAPHS else LINE if tag in LINES else ""
    return edge + text + edge


def _spaced(text: str | None, verbatim: bool) -> str:
    if verbatim:
        return (text or "").replace(" ", "\xa0")
    return re.sub(r"[ \t\r\n]+", " ", text or "")
