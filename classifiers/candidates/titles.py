"""Terms for a national list: its titles read in their own language, and the lexicon where the codes correspond."""

from collections import defaultdict
from collections.abc import Iterator

from classifiers.candidates.glosses import Glossary
from classifiers.candidates.index import MOST_STEMS, TermIndex
from classifiers.candidates.mentions import Source
from classifiers.candidates.terms import SOURCE_OF_KIND, Term, lexicon_terms
from classifiers.candidates.units import UnitReader
from classifiers.lexicon.words import Stems
from classifiers.reading.document import tokens_of
from classifiers.reading.segmentation import is_han
from classifiers.terminology import CodeSet

SHORTEST_DISTINCTIVE = (9, 3)
"""In letters, and in Chinese characters."""


def national_terms(code_set: CodeSet) -> Iterator[Term]:
    usual = list(lexicon_terms(code_set))
    index = TermIndex.build(usual)
    reader = UnitReader(Glossary(index, code_set.language, frozenset(index.numbers)))
    lexical = {frozenset(term.stems) for term in usual}
    titled: dict[frozenset[str], list[str]] = defaultdict(list)
    for wording in sorted(code_set.wordings(), key=lambda wording: len(wording.text)):
        literal, meant = _stems(wording.text, reader, code_set)
        # With its own words beside its meaning, a title outweighs its synonyms' titles wherever it is written.
        exact = tuple(dict.fromkeys(literal + meant))
        exact = exact if len(exact) <= MOST_STEMS else literal
        source = SOURCE_OF_KIND[wording.kind]
        yield Term(exact, wording.code, False, source)
        yield Term(meant, wording.code, False, source)
        if code_set.assignable(wording.code):
            titled[frozenset(meant)].append(wording.code)
            # The lexicon is English, so in the list's own language a distinctive title is the usual wording.
            if frozenset(meant) in lexical or len(wording.text) >= SHORTEST_DISTINCTIVE[is_han(wording.text)]:
                yield Term(exact, wording.code, False, Source.LEXICON)
    for term in usual:
        yield term._replace(code=_preferred(term.code, titled.get(frozenset(term.stems), [])))


def _stems(title: str, reader: UnitReader, code_set: CodeSet) -> tuple[Stems, Stems]:
    """A title word for word, and by its meaning. Nothing if it turns on a quantity, which matching does not see."""
    words = tokens_of(title, code_set.language, code_set.terms).words
    glosses = reader.phrase(words)
    literal = tuple(dict.fromkeys(gloss.literal for gloss in glosses))
    if any(word.isdecimal() and word not in "".join(literal) for word in words):
        return (), ()
    return literal, tuple(dict.fromkeys(stem for gloss in glosses for stem in gloss.meaning or (gloss.literal,)))


def _preferred(corresponding: str, titled: list[str]) -> str:
    """A code whose title says just what a lexicon wording says has the better claim to it."""
    if not titled or corresponding in titled:
        return corresponding
    return next((code for code in titled if code[:3] == corresponding[:3]), titled[0])
