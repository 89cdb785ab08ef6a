"""Builds sections and sentences from what the layout finds, in reading order."""

from classifiers.reading.headings import Heading
from classifiers.reading.segmentation import HAN_RUN
from classifiers.reading.structure import LISTS, Section, SectionKind, Sentence
from classifiers.reading.tokens import Tokens

_BY_PROBLEM = frozenset({SectionKind.COURSE, SectionKind.ASSESSMENT})
_NARRATIVE = _BY_PROBLEM | {SectionKind.PRESENT_ILLNESS}
_SUBDIVIDED = _NARRATIVE | {SectionKind.EXAMINATION, SectionKind.REVIEW_OF_SYSTEMS, SectionKind.RESULTS}
_ASIDES = frozenset({SectionKind.INSTRUCTIONS, SectionKind.RESULTS, SectionKind.EXAMINATION, SectionKind.PATHOLOGY})
# These hide what they hold from coding, so they must not swallow an unheaded paragraph that follows.
_SHORT = frozenset({SectionKind.FAMILY_HISTORY, SectionKind.ALLERGIES})
_DIAGNOSES = frozenset({SectionKind.PRINCIPAL, SectionKind.DIAGNOSES, SectionKind.SECONDARY, SectionKind.ADMISSION})
_FEW_TOKENS = 6
_DECORATION = "#*_=:-.,[] \t\u00a0：、【】"


class Outline:
    def __init__(self, text: str, tokens: Tokens) -> None:
        self._text, self._tokens = text, tokens
        self.section = Section(SectionKind.OTHER, "", 0, len(text))
        self._sections = [self.section]
        self._sentences: list[Sentence] = []
        self._interrupted: Section | None = None  # resumes after an aside, such as one problem's "Plan:"
        self._place = -1, 0  # the item and the list number at which it resumes
        self._governing = SectionKind.OTHER  # the last heading's kind that did not depend on an earlier one
        self._mostly_lower = not text.isupper()
        self.first = 0
        """The first token of the sentence being read."""
        self._reset_items()

    def _reset_items(self) -> None:
        self._item, self._new_item, self._listed, self._indented = -1, True, False, False
        self.marked = False
        """Inside an item that has a number or a bullet."""
        self.number = 0

    def cut(self, stop: int, heading: bool = False) -> None:
        """Ends the sentence being read before the token `stop`."""
        first = self.first
        if stop <= first:
            return
        item = self._item + (self._new_item or not self._listed)
        if not heading:
            self._item, self._new_item = item, False
        shouted = self._capitals(first, stop) and not self._only_abbreviations(first, stop)
        index = len(self._sentences)
        self._sentences.append(Sentence(index, first, stop, self.section, item, self._listed, heading, shouted))
        self.first = stop

    def open_heading(
        self, first: int, stop: int, heading: Heading, *, inline: bool, alone: bool, paragraph: bool
    ) -> None:
        self.cut(first)
        if heading.kind is None:
            self._new_item, self._listed, self.marked = True, False, False
        else:
            parent = self._interrupted or self.section
            kind = dict(heading.after).get(self._governing, heading.kind)
            if not heading.after:
                self._governing = kind
            lesser = inline or (parent.heading.isupper() and not self._capitals(first, stop))
            aside = parent.kind in _NARRATIVE and not alone and (kind in _ASIDES or kind in LISTS) and lesser
            in_problem = parent.kind in _BY_PROBLEM and (self._interrupted is not None or self._listed)
            aside |= in_problem and kind is SectionKind.INSTRUCTIONS and (lesser or not alone or not paragraph)
            if not self._interrupted:
                self._place = self._item, self.number
            self._open_section(first, kind, self._written(first, stop).lstrip("0123456789)").strip(_DECORATION))
            self._interrupted = parent if aside else None
        self.cut(stop, heading=True)

    def open_item(self, first: int, body: int, indented: bool) -> None:
        """Opens an item whose marker runs from `first` to `body`."""
        self.cut(first)
        marker = self._tokens.lower[first:body]
        number = next((int(word) for word in marker if word.isdecimal()), None)
        if "#" in marker or (number and number != self.number + 1):
            self._resume(first)
        # Bullets and letters under a numbered or "#" item are details of that item.
        detail = self.marked and number is None and "#" not in marker and (self.number or indented > self._indented)
        if not detail:
            self._new_item, self._indented = True, indented
            self.number = number or int("#" in marker)
        self._listed = self.marked = True
        self.cut(body, heading=True)

    def open_label(self, first: int, colon: int, paragraph: bool) -> None:
        """Opens a line such as "Pneumonia: treated with...", whose label is no known heading."""
        self.cut(first)
        self._resume(first)
        filled = self._item >= 0
        if paragraph and filled and self.section.kind not in _SUBDIVIDED and self._capitals(first, colon):
            self._open_section(first, SectionKind.OTHER, self._written(first, colon))
        elif paragraph or not self.marked:
            self._new_item, self._listed, self.marked = True, True, False

    def open_inline_label(self) -> None:
        if self.section.kind in _BY_PROBLEM and not self.marked:
            self._new_item = self._listed = True

    def open_line(self, first: int, paragraph: bool, entry: bool) -> None:
        """Opens a plain line. `entry` says that it looks like one entry of an unnumbered list."""
        if entry and not self.marked and self.first < first:
            self._listed = True  # only now does the line above show itself as an entry
        self.cut(first)
        if paragraph:
            self._resume(first)
            ends_a_list = self.section.kind in _DIAGNOSES and not entry
            if (self.section.kind in _SHORT or ends_a_list) and self._item >= 0:
                self._open_section(first, SectionKind.OTHER, "")
        if paragraph or not self.marked:
            self._new_item, self._listed, self.marked = True, entry, False

    def close(self) -> tuple[list[Section], list[Sentence]]:
        self.cut(len(self._tokens.words))
        return self._sections, self._sentences

    def _resume(self, first: int) -> None:
        if parent := self._interrupted:
            self._open_section(first, parent.kind, parent.heading)
            self._interrupted, self._governing = None, parent.kind
            self._item, self.number = self._place

    def _open_section(self, first: int, kind: SectionKind, heading: str) -> None:
        start = self._tokens.starts[first] if first else 0
        self.section.end = start
        if not first:
            self._sections.clear()
        self.section = Section(kind, heading, start, len(self._text))
        self._sections.append(self.section)
        self._reset_items()

    def _only_abbreviations(self, first: int, stop: int) -> bool:
        """In an ordinary document, "COPD." or "CAD, HTN" is not shouting."""
        words = self._tokens.words
        return self._mostly_lower and stop - first <= _FEW_TOKENS and max(map(len, words[first:stop])) <= 4

    def _capitals(self, first: int, stop: int) -> bool:
        written = self._written(first, stop)
        return written.isupper() and (written.isascii() or not HAN_RUN.search(written))

    def _written(self, first: int, stop: int) -> str:
        return self._text[self._tokens.starts[first] : self._tokens.ends[stop - 1]]
