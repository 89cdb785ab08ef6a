"""Runs the pipeline over coded documents, and tabulates each candidate's features with whether it was right."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from classifiers.candidates.mentions import Candidate
from classifiers.guidelines import Case, stands_for
from classifiers.model import Model
from classifiers.pipeline import Pipeline
from classifiers.ranking.memory import category_key, context_key, term_keys, word_keys, wording_key
from classifiers.results import Policy
from classifiers.terminology import CodeSet
from classifiers.training.examples import Example

FOLD_CYCLE = 3


class Table(NamedTuple):
    rows: np.ndarray
    right: np.ndarray
    principal: np.ndarray
    """1 for the principal diagnosis, 0 for another, -1 where the question does not arise."""
    document: np.ndarray

    @classmethod
    def join(cls, tables: list["Table"]) -> "Table":
        return cls(*map(np.concatenate, zip(*tables, strict=True)))

    @classmethod
    def apart(cls, tables: list["Table"]) -> "Table":
        """Joins tables that number their documents independently. Copies of a document stay in one fold."""
        starts = np.cumsum([0, *(FOLD_CYCLE * (table.document.max() // FOLD_CYCLE + 1) for table in tables)])
        return cls.join([t._replace(document=t.document + start) for t, start in zip(tables, starts, strict=False)])

    def where(self, kept: np.ndarray) -> "Table":
        return Table(*(column[kept] for column in self))


def _judged(
    examples: list[Example], model: Model, code_set: CodeSet
) -> Iterator[tuple[Example, list[Candidate], np.ndarray, list[bool]]]:
    pipeline = Pipeline(model, code_set)
    for example in examples:
        candidates, rows = pipeline.candidates(Case(example.document, code_set, model.policy, None))
        yield (
            example,
            candidates,
            rows,
            [_is_right(candidate, example, model.policy, code_set) for candidate in candidates],
        )


def _is_right(candidate: Candidate, example: Example, policy: Policy, code_set: CodeSet) -> bool:
    if candidate.procedure:
        return candidate.code in example.procedures
    if policy is Policy.MENTION or candidate.set_aside:
        return candidate.code in example.diagnoses
    return stands_for(candidate.code, example.diagnoses, code_set)


def tabulate(examples: list[Example], model: Model, code_set: CodeSet) -> Table:
    """A corpus that lists no procedures says nothing about them, so their candidates are left out."""
    procedures = any(example.procedures for example in examples)
    tables = []
    for example, candidates, rows, right in _judged(examples, model, code_set):
        leads = [
            stands_for(candidate.code, {example.principal}, code_set)
            if example.principal and not (candidate.procedure or candidate.set_aside)
            else -1
            for candidate in candidates
        ]
        table = Table(rows, np.array(right, bool), np.array(leads, np.int8), np.full(len(rows), example.number))
        tables.append(table.where(np.array([procedures or not candidate.procedure for candidate in candidates], bool)))
    return Table.join(tables)


def count_outcomes(examples: list[Example], model: Model, code_set: CodeSet) -> dict[str, tuple[int, int]]:
    proposed: Counter[str] = Counter()
    confirmed: Counter[str] = Counter()
    procedures = any(example.procedures for example in examples)
    for _, candidates, _, right in _judged(examples, model, code_set):
        wordings = list(map(wording_key, candidates))
        proposed.update(set(wordings))
        confirmed.update(set(compress(wordings, right)))
        for candidate, hit in zip(candidates, right, strict=True):
            if procedures or not candidate.procedure:
                keys = (
                    candidate.code,
                    category_key(candidate),
                    context_key(candidate),
                    *term_keys(candidate.mentions),
                    *word_keys(candidate.mentions),
                )
                proposed.update(keys)
                confirmed.update(keys if hit else ())
    return {key: (count, confirmed[key]) for key, count in proposed.items()}
