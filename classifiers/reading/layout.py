"""Walks the lines once and finds the headings, list items and sentence ends in them."""

from bisect import bisect_left
from itertools import compress, count

from classifiers.reading.headings import headings_of
from classifiers.reading.language import words_of
from classifiers.reading.lines import Line, continues, lines_of, wrap_width
from classifiers.reading.outline import Outline
from classifiers.reading.punctuation import inline_marker, marker_stop, sentence_stop
from classifiers.reading.segmentation import is_han
from classifiers.reading.structure import LISTS, Section, Sentence
from classifiers.reading.tokens import Tokens

_MARKS = frozenset(".!?:)#、")
_EMPHASIS = frozenset("*_=#-[]")
_LONGEST_HEADING = 14


def lay_out(text: str, tokens: Tokens, language: str) -> tuple[list[Section], list[Sentence]]:
    return _Layout(text, tokens, language).run()


class _Layout:
    def __init__(self, text: str, tokens: Tokens, language: str) -> None:
        self.text, self.tokens = text, tokens
        self.rules, self.headings = words_of(language), headings_of(language)
        self.outline = Outline(text, tokens)
        self.marks = list(compress(count(), map(_MARKS.__contains__, tokens.lower)))
        self.colons = False  # whether the last heading had one

    def run(self) -> tuple[list[Section], list[Sentence]]:
        lines = lines_of(self.text, self.tokens)
        width = wrap_width(lines, self.tokens.lower)
        above = None
        for line in lines:
            self._read_marks(self._open_line(above, line, width), line.stop)
            above = line
        return self.outline.close()

    def _open_line(self, above: Line | None, line: Line, width: int | None) -> int:
        """Handles whatever opens the line, and returns the first token after it."""
        outline, lower, first = self.outline, self.tokens.lower, line.first
        entries = outline.section.kind in LISTS and not outline.marked
        unfinished = above is not None and outline.first < first
        wrapped = above is not None and unfinished and continues(self.tokens, above, line, width, entries, self.rules)
        body = marker_stop(self.tokens, first, line.stop, self.rules)
        if wrapped and lower[first - 1] in self.rules.counted and lower[first].isdigit():
            body = first  # "diabetes type" / "2. She was..."
        colon = self._colon(body, line.stop)
        if stop := self._heading(line, body, colon, wrapped):
            return stop
        if body > first:
            outline.open_item(first, body, line.indented)
        elif colon and self.tokens.words[first][0].isupper() and not (wrapped and colon - first > 3):
            outline.open_label(first, colon, line.paragraph)
            return colon + 1
        elif not wrapped:
            is_prose = line.paragraph and lower[first] in self.rules.openers
            outline.open_line(first, line.paragraph, (entries and not is_prose) or (unfinished and not line.paragraph))
        return body

    def _colon(self, first: int, limit: int) -> int | None:
        """The colon of a label that starts at `first`."""
        lower = self.tokens.lower
        for index in range(first + 1, min(limit, first + _LONGEST_HEADING + 1)):
            if lower[index] == ":":
                return None if self._in_time(index) else index
            if lower[index] == "." and len(lower[index - 1]) > 2:
                break
        return None

    def _in_time(self, colon: int) -> bool:
        _, lower, starts, ends = self.tokens
        return lower[colon - 1].isdigit() and colon + 1 < len(lower) and starts[colon + 1] == ends[colon]

    def _heading(self, line: Line, body: int, colon: int | None, wrapped: bool) -> int | None:
        """Opens the heading that starts the line, if one does, and returns the token after it."""
        words, lower = self.tokens.words, self.tokens.lower
        end = colon or self._bare_heading_end(body, line.stop)
        if not body < end <= body + _LONGEST_HEADING:
            return None
        heading = self.headings.classify(tuple(lower[body:end]))
        if heading is None:
            return None
        capitals = self.text[self.tokens.starts[body] : self.tokens.ends[end - 1]].isupper()
        if wrapped and (words[body].islower() or not (colon or capitals) or lower[end - 1] == "."):
            return None
        if not heading.familiar and not (colon and (capitals or end - body <= 4)):
            return None
        marked = body > line.first and lower[line.first] not in "#*"
        if marked and not (heading.familiar and (capitals or line.paragraph) and (colon or capitals)):
            return None
        # A bare "Allergies" directly under "Past history:" is an entry.
        like_entry = lower[end - 1] == "." or heading.kind is None or (self.colons and end - body == 1)
        if like_entry and not (colon or capitals or line.paragraph):
            return None
        self.colons = colon is not None
        stop = min(end + 1, line.stop)
        while stop < line.stop and lower[stop] in "*_,":
            stop += 1
        self.outline.open_heading(
            line.first, stop, heading, inline=False, alone=stop == line.stop, paragraph=line.paragraph
        )
        return stop

    def _bare_heading_end(self, first: int, limit: int) -> int:
        """Without a colon, a heading takes the whole line, or ends at a dash or full stop followed by a space."""
        _, lower, starts, ends = self.tokens
        for index in range(first, min(limit - 1, first + _LONGEST_HEADING)):
            if lower[index] in "-." and index > first and starts[index + 1] > ends[index]:
                return index if lower[index - 1] not in _EMPHASIS else limit
            if lower[index][0].isalpha() and lower[index] not in self.headings.vocabulary:
                break
        return limit

    def _read_marks(self, first: int, limit: int) -> None:
        outline, tokens, lower = self.outline, self.tokens, self.tokens.lower
        for at in self.marks[bisect_left(self.marks, first) : bisect_left(self.marks, limit)]:
            mark = lower[at]
            if at < outline.first:
                continue
            if mark == ":":
                self._inline_heading(max(first, outline.first), at)
            elif mark == "#":
                if at == outline.first and at + 1 < limit:
                    outline.open_item(at, marker_stop(tokens, at, limit, self.rules), False)
            elif (
                lower[at - 1].isdigit()
                and (marker := inline_marker(tokens, at, outline.number + 1, self.rules)) is not None
                and marker >= outline.first
            ):
                outline.open_item(marker, at + 1, False)
            elif mark not in ")、" and (stop := sentence_stop(tokens, at, self.rules)):
                outline.cut(stop)

    def _inline_heading(self, earliest: int, colon: int) -> None:
        """Opens a heading that ends at a colon in the middle of a line."""
        words, lower, starts, ends = self.tokens
        first = colon
        while first > max(earliest, colon - _LONGEST_HEADING) and (
            lower[first - 1] in self.headings.vocabulary or lower[first - 1] in "/-()&"
        ):
            first -= 1
        for start in range(first, colon):
            # Chinese has no capitals to show a heading, so a space or a comma before it must do.
            opens_sentence = start == self.outline.first or (
                is_han(words[start]) and (starts[start] > ends[start - 1] or lower[start - 1] in ",;#")
            )
            if not (opens_sentence or words[start][0].isupper()) or not words[start][0].isalpha():
                continue
            heading = self.headings.classify(tuple(lower[start:colon]))
            capitals = words[start].isupper() and words[colon - 1].upper() == words[colon - 1]
            set_off = opens_sentence or starts[start] - ends[start - 1] > 1
            if heading and (set_off or capitals or words[start].istitle()):
                self.outline.open_heading(start, colon + 1, heading, inline=True, alone=False, paragraph=False)
                return
        if self.outline.first < colon <= self.outline.first + 5 and not self._in_time(colon):
            self.outline.open_inline_label()
