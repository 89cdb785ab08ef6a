"""All terms as flat arrays, so that they load at once and match without a Python loop."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classifiers.candidates.mentions import Source
from classifiers.candidates.terms import Term

MOST_STEMS = 8
MIN_COVERAGE = 0.7
LEAST_WEIGHT = 0.1
FEWEST_TERMS = 50_000
"""A short code list weighs its words as if it were this long, so that the ranker meets the weights that it knows."""
INDIVISIBLE = 1 << Source.LEXICON | 1 << Source.MORPHEMES | 1 << Source.VARIANT
MOST_CODES = 6
"""A term that names more codes than this keeps those of its best sources."""


class Target(NamedTuple):
    code: str
    procedure: bool
    sources: int
    """One bit for each Source that gives the term this code."""


@dataclass(frozen=True)
class TermIndex:
    stems: np.ndarray
    """The vocabulary. Stem 0 is padding."""
    weights: np.ndarray
    """Each stem's inverse frequency among the terms."""
    term_stems: np.ndarray
    """A row of stem numbers a term, rarest first."""
    target_starts: np.ndarray
    target_rows: np.ndarray
    """Code number, whether a procedure, and source bits."""
    codes: np.ndarray

    @classmethod
    def build(cls, terms: Iterable[Term], base: "TermIndex | None" = None) -> "TermIndex":
        """Index the terms, after those of `base`, whose stems keep their numbers and weights."""
        targets: dict[frozenset[str], dict[tuple[str, bool], int]] = defaultdict(lambda: defaultdict(int))
        for term in terms:
            if 0 < len(term.stems) <= MOST_STEMS:
                targets[frozenset(term.stems)][term.code, term.procedure] |= 1 << term.source
        numbers = dict(base.numbers) if base else {"": 0}
        term_stems = np.zeros((len(targets), MOST_STEMS), np.int32)
        for row, stems in zip(term_stems, targets, strict=True):
            row[: len(stems)] = [numbers.setdefault(stem, len(numbers)) for stem in sorted(stems)]
        frequency = np.bincount(term_stems.ravel(), minlength=len(numbers))
        # Capped, or one rare word would make up most of a long term on its own.
        total = max(len(base.term_stems) if base else len(targets), FEWEST_TERMS)
        weights = np.log(total / (frequency + 20.0)).astype(np.float32).clip(LEAST_WEIGHT)
        weights[0] = 0
        if base:
            weights[: len(base.weights)] = base.weights
        term_stems = np.take_along_axis(term_stems, np.argsort(-weights[term_stems], axis=1, kind="stable"), axis=1)

        codes = {code: number for number, code in enumerate(base.codes.tolist())} if base else {}
        kept = [sorted(found.items(), key=lambda item: item[1] & -item[1])[:MOST_CODES] for found in targets.values()]
        rows = [(codes.setdefault(code, len(codes)), kind, bits) for found in kept for (code, kind), bits in found]
        target_rows = np.array(rows, np.int32).reshape(-1, 3)
        starts = np.cumsum([0, *map(len, kept)])
        if base:
            term_stems = np.concatenate([base.term_stems, term_stems])
            starts = np.concatenate([base.target_starts[:-1], starts + len(base.target_rows)])
            target_rows = np.concatenate([base.target_rows, target_rows])
        return cls(np.array(list(numbers)), weights, term_stems, starts, target_rows, np.array(list(codes)))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {stem: number for number, stem in enumerate(self.stems.tolist())}

    @cached_property
    def term_weights(self) -> np.ndarray:
        return self.weights[self.term_stems] @ np.ones(MOST_STEMS, np.float32)

    @cached_property
    def slack(self) -> np.ndarray:
        """How much of each term's weight may be missing. The lexicon's wordings have no word to spare."""
        sources = np.bitwise_or.reduceat(self.target_rows[:, 2], self.target_starts[:-1])
        return np.where(sources & INDIVISIBLE, 0, (1 - MIN_COVERAGE) * self.term_weights) + np.float32(0.001)

    @cached_property
    def postings(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Where each stem's terms start; the terms; and for each another stem that it cannot do without, or 0.

        A term is listed under its rarest stem, and under the next one too if it can match without the rarest.
        """
        rarest, second, third = self.term_stems[:, :3].T
        spare = np.flatnonzero(self.weights[rarest] <= self.slack)
        stems = np.concatenate([rarest, second[spare]])
        terms = np.concatenate([np.arange(len(rarest), dtype=np.int32), spare])
        left = self.slack[spare] - self.weights[rarest[spare]]
        partners = np.concatenate(
            [second * (self.weights[second] > self.slack), third[spare] * (self.weights[third[spare]] > left)]
        )
        order = np.argsort(stems.astype(np.min_scalar_type(len(self.stems))), kind="stable")
        starts = np.concatenate([[0], np.cumsum(np.bincount(stems, minlength=len(self.stems)))])
        return starts, terms[order], partners[order]

    def words(self, term: int) -> frozenset[str]:
        return frozenset(self.stems[self.term_stems[term]].tolist()) - {""}

    def targets(self, term: int) -> list[Target]:
        rows = self.target_rows[self.target_starts[term] : self.target_starts[term + 1]].tolist()
        return [Target(str(self.codes[code]), bool(procedure), sources) for code, procedure, sources in rows]
