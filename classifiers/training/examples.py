"""A coded document, read once for all the passes that training makes."""

from functools import cached_property

from classifiers.corpus import Record
from classifiers.features import Sample
from classifiers.terminology import CodeSet

GRAM_SHAPES = ((0,), (0, 3), (0, 2), (0, 1), (0, 1, 2))


class Example(Sample):
    def __init__(self, number: int, record: Record, code_set: CodeSet) -> None:
        super().__init__(record.text, code_set, record.language)
        self.number = number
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
    def grams(self) -> dict[str, list[int]]:
        """Its words, nearby pairs and runs of three, whatever their order, and the units of each."""
        units = self.units
        literals = [gloss.literal for gloss in units.glosses]
        return {
            " ".join(sorted([literals[first + offset] for offset in shape])): [first + offset for offset in shape]
            for shape in GRAM_SHAPES
            for first in range(len(literals) - shape[-1])
            if units.pauses[first + shape[-1]] - units.pauses[first] <= (len(shape) == 2)
        }

    def words_of(self, gram: str) -> str:
        firsts, stops = self.units.firsts, self.units.stops
        return " ".join(word for unit in self.grams[gram] for word in self.document.words[firsts[unit] : stops[unit]])
