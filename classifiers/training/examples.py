"""A coded document, read once for all the passes that training makes."""

from functools import cached_property

from classifiers.candidates.proposer import proposer_for
from classifiers.corpus import Record
from classifiers.ranking.classifier import bag_of
from classifiers.reading import read
from classifiers.terminology import CodeSet

LONGEST_GRAM = 3


class Example:
    def __init__(self, number: int, record: Record, code_set: CodeSet) -> None:
        self.number = number
        self.document = read(record.text, record.language, code_set.terms)
        self.units = proposer_for(code_set).units(self.document)
        self.principal = record.principal and code_set.diagnoses.canonical(record.principal)
        self.diagnoses = frozenset(
            map(code_set.diagnoses.canonical, [*record.diagnoses, *filter(None, [self.principal])])
        )
        self.procedures = frozenset(map(code_set.procedures.canonical, record.procedures))
        self.codes = self.diagnoses | self.procedures
        self.evidence = {
            code: mentions
            for given, mentions in record.evidence.items()
            for code in (code_set.diagnoses.canonical(given), code_set.procedures.canonical(given))
            if code in self.codes and mentions
        }

    @cached_property
    def bag(self) -> set[str]:
        return bag_of(self.document, self.units)

    @cached_property
    def grams(self) -> dict[str, slice]:
        """Its runs of up to three units within a clause, whatever their order, and the tokens of each."""
        units = self.units
        literals = [gloss.literal for gloss in units.glosses]
        return {
            " ".join(sorted(literals[first : last + 1])): slice(units.firsts[first], units.stops[last])
            for first in range(len(literals))
            for last in range(first, min(first + LONGEST_GRAM, len(literals)))
            if units.pauses[first] == units.pauses[last]
        }
