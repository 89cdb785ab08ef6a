"""A document as a row of meaningful units: words, phrases and shorthand, without the words that matching skips."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from classifiers.candidates.glosses import REMEMBERED_WORDS, Gloss, Glossary
from classifiers.lexicon.words import Sense
from classifiers.reading import Document, fold, split

WINDOW = 8
"""How many units away from its rarest word the other words of a term may stand."""
CUE_REACH = 15
JOINERS = frozenset("-'’/")
PAUSES = {",": 1, "、": 2, "(": 1, ")": 1, ":": 1, ";": 3}
LINK, BREAK = 1, 2
COMMA, AND = 1, 2
SIDES = frozenset({"left", "right", "bilateral"})


class Word(NamedTuple):
    gloss: Gloss | None
    pause: int = 0
    """How strongly it parts its neighbours."""
    form: str = ""
    senses: list[Sense] = []
    capitals: str = ""
    special: bool = False
    """Whether its meaning depends on its neighbours."""
    joins: int = 0


@dataclass(slots=True)
class Units:
    glosses: list[Gloss] = field(default_factory=list)
    firsts: list[int] = field(default_factory=list)
    stops: list[int] = field(default_factory=list)
    pauses: list[int] = field(default_factory=list)
    """The pauses from the start of the document up to each unit, added up."""
    joins: list[int] = field(default_factory=list)
    """What stands before each unit: COMMA, AND, both or neither."""
    sentences: list[int] = field(default_factory=list)


class UnitReader:
    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        self.tables = glossary.tables
        self._openers = {pair[0] for pair in self.tables.longest_phrase} | self.tables.prefixes
        self._openers |= {split(shorthand)[0] for shorthand in self.tables.punctuated}
        self._word = lru_cache(REMEMBERED_WORDS)(self._describe)

    def _describe(self, written: str, lower: str, shouted: bool) -> Word:
        if not lower[:1].isalnum():
            return Word(None, PAUSES.get(lower, 0), joins=COMMA * (lower in ",、"))
        tables = self.tables
        form, senses = tables.form(lower), self.glossary.senses(written, shouted)
        capitals = self.glossary.capitals(written, shouted)
        special = bool(senses) or form in self._openers or lower in self._openers or lower.isdigit()
        if lower in tables.skipped and not capitals:
            pause = BREAK if lower in tables.breaks else LINK if lower in tables.links else 0
            return Word(None, pause, form, senses, special=special, joins=AND * (lower in tables.joins))
        return Word(self.glossary.of_forms((form,), capitals), 0, form, senses, capitals, special)

    def read(self, document: Document) -> Units:
        units = Units()
        for sentence in document.sentences:
            if not sentence.heading:
                span = slice(sentence.first, sentence.stop)
                self._add(
                    units, document.words[span], document.lower[span], sentence.shouted, sentence.first, sentence.index
                )
        return units

    def phrase(self, written: list[str]) -> list[Gloss]:
        units = Units()
        self._add(units, written, list(map(fold, written)))
        return units.glosses

    def _add(
        self,
        units: Units,
        written: list[str],
        lower: list[str],
        shouted: bool = False,
        first: int = 0,
        sentence: int = 0,
    ) -> None:
        words = list(map(self._word, written, lower, repeat(shouted)))
        pauses = units.pauses[-1] + BREAK if units.pauses else 0
        stop = joined = 0
        for at, word in enumerate(words):
            if at < stop:
                continue
            gloss, stop = self._in_context(words, lower, at) if word.special else (word.gloss, 0)
            if gloss is None:
                pauses += word.pause
                joined |= word.joins
                continue
            units.glosses.append(gloss)
            units.firsts.append(first + at)
            units.stops.append(first + (stop or at + 1))
            units.pauses.append(pauses)
            units.joins.append(joined)
            units.sentences.append(sentence)
            joined = 0

    def _in_context(self, words: list[Word], lower: list[str], at: int) -> tuple[Gloss | None, int]:
        """The unit that starts at this word, and where it stops."""
        word = words[at]
        following = at + 1 + (at + 1 < len(words) and lower[at + 1] in JOINERS)
        for length in (3, 2):
            if expansion := self.tables.punctuated.get("".join(lower[at : at + length])):
                gloss = self.glossary.of_expansion(word.form, expansion, "")
                return gloss if gloss.meaning else None, at + length
        if following < len(words):
            if (word.form, words[following].form) in self.tables.longest_phrase:
                places = [place for place in range(at, min(at + 12, len(words))) if lower[place] not in JOINERS]
                phrase = self.tables.phrase_at(tuple(words[place].form for place in places))
                if len(phrase) > 1:
                    return self.glossary.of_forms(phrase), places[len(phrase) - 1] + 1
            if lower[at] in self.tables.prefixes and words[following].form:
                joined = self.glossary.of_forms((lower[at] + words[following].form,))
                if lower[at] == "non" or not self.glossary.known.isdisjoint(joined.meaning):
                    return joined, following + 1
        if lower[at].isdigit():
            named = at > 0 and (words[at - 1].gloss is not None or (lower[at - 1] == "-" and at > 1))
            counted = at + 1 < len(words) and lower[at + 1] in self.tables.units
            return word.gloss if named and not counted else None, 0
        for sense in word.senses:
            if not sense.cues or _cued(sense, words, at):
                expansion = "" if sense.expansion == "-" else sense.expansion
                return self.glossary.of_expansion(word.form, expansion, word.capitals if expansion else ""), 0
        return word.gloss, 0


def _cued(sense: Sense, words: list[Word], at: int) -> bool:
    # A single letter means something only right beside its cue: "R knee".
    reach = CUE_REACH if len(words[at].form) > 1 else 2
    return any(word.form in sense.cues for word in words[max(0, at - reach) : at + reach + 1])
