"""The syntax of HL7 v2: segments, fields, components and escapes."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

SEGMENT_END = re.compile(r"[\r\n\x0b\x1c]+")
MESSAGE_START = re.compile(r"(?<![^\r\n\x0b])MSH[^\w\s]{5}")
NEW_LINES = re.compile(r"\.(?:br|sp|ce)\s*\d*")


def messages(source: str) -> Iterator[str]:
    starts = (match.start() for match in MESSAGE_START.finditer(source))
    return (source[start:end] for start, end in pairwise(chain(starts, [len(source)])))


class Segment(list[str]):
    def field(self, number: int) -> str:
        return self[number] if number < len(self) and self[number] != '""' else ""


class Message:
    def __init__(self, source: str) -> None:
        source = source[source.index("MSH") :]
        separator, self.component, self.repetition, self.escape, self.subcomponent = list(source[3:8])
        self.escapes = dict(zip("FSRET", source[3:8], strict=True))
        self.segments: list[Segment] = []
        for line in filter(str.strip, SEGMENT_END.split(source)):
            cells = line.split(separator)
            if re.fullmatch(r"[A-Z][A-Z0-9]{2}", cells[0]) and len(cells) > 1:
                # In MSH the separator itself counts as the first field.
                self.segments.append(Segment(["MSH", separator, *cells[1:]] if cells[0] == "MSH" else cells))
            else:  # A line break that the sender should have escaped.
                self.segments[-1][-1] += "\n" + cells[0]
                self.segments[-1] += cells[1:]

    def all(self, kind: str) -> list[Segment]:
        return [segment for segment in self.segments if segment[0] == kind]

    def repeats(self, kind: str, field: int) -> list[list[str]]:
        """The components of each repetition of a field."""
        return [
            [self.unescape(part.partition(self.subcomponent)[0]).strip() for part in value.split(self.component)]
            for segment in self.all(kind)
            for value in segment.field(field).split(self.repetition)
            if value
        ]

    def get(self, kind: str, field: int, component: int = 1) -> str:
        return next(("".join(parts[component - 1 : component]) for parts in self.repeats(kind, field)), "")

    def unescape(self, value: str) -> str:
        mark = re.escape(self.escape)
        return re.sub(rf"{mark}([FSRETHN]|X(?:[0-9A-Fa-f]{{2}})+|\.[a-z]{{2}}[ +\d-]*){mark}", self._meaning, value)

    def _meaning(self, escape: re.Match[str]) -> str:
        code = escape[1]
        if code.startswith("X"):
            data = bytes.fromhex(code[1:])
            return data.decode("latin-1" if len(data) == 1 else "utf-8", "replace")
        return "\n" if NEW_LINES.fullmatch(code) else " " if code.startswith(".sk") else self.escapes.get(code, "")
