"""A hierarchy of codes, read lazily from a compiled code set."""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from classifiers.terminology.cache import Database
from classifiers.terminology.codes import Axis, Code, Group, add_seventh, bare
from classifiers.terminology.notes import Note, parse_note

_COLUMNS = "code, title, parent, billable, extended"
_MEMOISED = "canonical get with_seventh _children _ancestors _groups _notes _notes_on _exclusions _sevenths"


def _code(row: Any) -> Code:
    return Code(row[0], row[1], row[2], bool(row[3]), bool(row[4]))


class CodeTree:
    """Every method takes a code in any case, with or without its dot, and answers for unknown codes with nothing."""

    def __init__(self, database: Database, table: str, spelling: Callable[[str], str]) -> None:
        self._database = database
        self._table = table
        self._spelling = spelling
        # Bounded, since the codes asked for are whatever users type.
        for method in _MEMOISED.split():
            setattr(self, method, lru_cache(maxsize=1 << 16)(getattr(self, method)))

    def canonical(self, code: str) -> str:
        return self._spelling(code)

    def get(self, code: str) -> Code | None:
        found = self._select("code = ?", self._spelling(code)) if bare(code).isascii() else []
        return found[0] if found else None

    def __contains__(self, code: str) -> bool:
        return self.get(code) is not None

    def __iter__(self) -> Iterator[Code]:
        return map(_code, self._database.scan(self._table, _COLUMNS))

    def roots(self) -> list[Code]:
        return self._select("parent IS NULL")

    def children(self, code: str) -> list[Code]:
        return list(self._children(code))

    def ancestors(self, code: str) -> list[Code]:
        """Nearest first, up to the category."""
        return list(self._ancestors(code))

    def starting_with(self, prefix: str, limit: int) -> list[Code]:
        """In the order of their codes."""
        prefix = self._spelling(prefix)
        query = f"SELECT {_COLUMNS} FROM {self._table} WHERE code >= ? AND code < ? ORDER BY code LIMIT ?"
        return [_code(row) for row in self._database.rows(query, prefix, prefix + "~", limit)]

    def chapter(self, code: str) -> Group | None:
        return self._groups(code)[0]

    def block(self, code: str) -> Group | None:
        return self._groups(code)[1]

    def notes(self, code: str) -> list[Note]:
        """The code's own notes, then those of its ancestors, its block and its chapter."""
        return list(self._notes(code))

    def excludes1(self, a: str, b: str) -> Note | None:
        """The note, on either code, that forbids reporting the two together."""
        return next((note for _, _, note in self.excluded_pairs([b, a])), None)

    def excluded_pairs(self, codes: Sequence[str]) -> list[tuple[str, str, Note]]:
        """The pairs that an Excludes1 note forbids, in the order given. Of two notes, that of the later code."""
        keys = sorted((bare(code), position) for position, code in enumerate(codes))
        found: dict[tuple[int, int], Note] = {}
        for own in reversed(range(len(codes))):
            for first, beyond, note in self._exclusions(codes[own]):
                for key, other in keys[bisect_left(keys, first) : bisect_left(keys, beyond)]:
                    if note.covers(key):
                        found.setdefault((min(own, other), max(own, other)), note)
        return [(codes[one], codes[other], found[one, other]) for one, other in sorted(found)]

    def seventh_characters(self, code: str) -> dict[str, str]:
        """The seventh characters that the code takes, and what each means."""
        return dict(self._sevenths(code))

    def with_seventh(self, code: str, char: str) -> str | None:
        """The code padded with X and given this seventh character, in place of any that it has."""
        found = self.get(code)
        if found is None:
            return None
        extended = self.get(add_seventh(self._stem(found), char))
        return extended.code if extended and extended.extended else None

    def axes(self, prefix: str = "") -> Axis | None:
        """What may follow the start of an ICD-10-PCS code; None once it is complete, or if nothing starts so."""
        query = "SELECT axis, character, meaning FROM axes WHERE tree = ? AND prefix = ? ORDER BY character"
        rows = self._database.rows(query, self._table, bare(prefix))
        return Axis(rows[0][0], {character: meaning for _, character, meaning in rows}) if rows else None

    def _select(self, condition: str, *values: str) -> list[Code]:
        query = f"SELECT {_COLUMNS} FROM {self._table} WHERE {condition} ORDER BY rowid"
        return [_code(row) for row in self._database.rows(query, *values)]

    def _children(self, code: str) -> list[Code]:
        found = self.get(code)
        return self._select("parent = ?", found.code) if found and not found.billable else []

    def _ancestors(self, code: str) -> list[Code]:
        found = self.get(code)
        return self._lineage(found.parent) if found and found.parent else []

    def _lineage(self, code: str) -> list[Code]:
        found = self.get(code)
        return [found, *self._ancestors(found.code)] if found else []

    @staticmethod
    def _stem(code: Code) -> str:
        return code.parent if code.extended and code.parent else code.code

    def _groups(self, code: str) -> tuple[Group | None, Group | None]:
        query = "SELECT chapter, chapter_title, block, block_title FROM categories WHERE tree = ? AND code = ?"
        for category in self._lineage(code)[-1:]:
            for chapter, chapter_title, block, block_title in self._database.rows(query, self._table, category.code):
                return Group(chapter, chapter_title), Group(block, block_title) if block else None
        return None, None

    def _notes(self, code: str) -> list[Note]:
        chapter, block = self._groups(code)
        places = [(found.code, "code") for found in self._lineage(code)]
        places += [(block.name, "block")] if block else []
        places += [(f"Chapter {chapter.name}", "chapter")] if chapter else []
        return [note for place in places for note in self._notes_on(*place)]

    def _notes_on(self, place: str, level: str) -> list[Note]:
        query = "SELECT kind, text FROM notes WHERE tree = ? AND place = ? AND level = ? ORDER BY rowid"
        return [parse_note(kind, text, place) for kind, text in self._database.rows(query, self._table, place, level)]

    def _exclusions(self, code: str) -> list[tuple[tuple[str], tuple[str], Note]]:
        """Its Excludes1 notes, once for each range, with bounds to bisect by."""
        # A range that takes in the code itself cannot be meant to part it from its neighbours.
        notes = (note for note in self._notes(code) if note.kind == "excludes1" and not note.covers(code))
        return [((bare(first),), (bare(last) + "~",), note) for note in notes for first, last in note.ranges]

    def _sevenths(self, code: str) -> dict[str, str]:
        lineage = [found for found in self._lineage(code) if not found.extended]
        query = "SELECT meanings FROM sevenths WHERE tree = ? AND code = ?"
        defined = (row[0] for found in lineage for row in self._database.rows(query, self._table, found.code))
        meanings: dict[str, str] = json.loads(next(defined, "{}"))
        forms = [child for child in self._children(lineage[0].code) if child.extended] if lineage else []
        if forms:
            return {form.code[-1]: meanings.get(form.code[-1], form.title.rpartition(", ")[2]) for form in forms}
        return {} if lineage and lineage[0].billable else meanings
