"""The diagnosis hierarchy with each title's stems, as flat arrays. A code's descendants follow it directly."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from classifiers.candidates.terms import essential_stems
from classifiers.terminology import Code, CodeTree

NO_SCOPE = -1


@dataclass(frozen=True)
class Outline:
    codes: np.ndarray
    stems: np.ndarray
    """Each title's stems, as UTF-8 with spaces between."""
    ends: np.ndarray
    """The position after each code's last descendant."""
    scopes: np.ndarray
    """The widest subcategory in which each code leaves a choice open, if there is one."""

    @classmethod
    def build(cls, tree: CodeTree) -> "Outline":
        children: dict[str | None, list[Code]] = defaultdict(list)
        for code in tree:
            if not code.extended:
                children[code.parent].append(code)
        codes: list[str] = []
        stems, ends, scopes = [], [], []

        def add(code: Code, widest: int) -> None:
            """`widest` is the scope that an unspecified child of the parent has."""
            position = len(codes)
            open_upward = widest != NO_SCOPE and "unspecified" in code.title.lower()
            codes.append(code.code)
            stems.append(" ".join(essential_stems(code.title)).encode())
            scopes.append(widest if open_upward else position if children[code.code] else NO_SCOPE)
            ends.append(position)
            for child in children[code.code]:
                add(child, scopes[position])
            ends[position] = len(codes)

        for root in children[None]:
            add(root, NO_SCOPE)
        return cls(np.array(codes), np.array(stems), np.array(ends, np.int32), np.array(scopes, np.int32))

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(zip(self.codes.tolist(), range(len(self.codes)), strict=True))

    def leaves(self, scope: int) -> list[str]:
        end = self.ends[scope]
        return self.codes[scope:end][self.ends[scope:end] == np.arange(scope + 1, end + 1)].tolist()

    def stems_of(self, code: str) -> frozenset[str]:
        return frozenset(self.stems[self.positions[code]].decode().split())
