"""Text to tokens, with offsets into the untouched text."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from classifiers.reading.memo import MOST_WORDS, Memo

_LETTERS = r"[^\W_]+(?:[\u00ad\u0300-\u036f]+[^\W_]*)*"
# A decimal comma needs a plain number before it, so that "L4,5" splits and "37,5" does not.
_TOKEN = re.compile(rf"(?:\d+,(?=\d))*{_LETTERS}(?:(?<=\d)\.(?=\d){_LETTERS})*|\S")
INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
_PLAIN = str.maketrans({"œ": "oe", "æ": "ae", "\u00ad": ""} | dict.fromkeys("‘’´`", "'") | dict.fromkeys("‐‑‒–—−", "-"))
_MOST_CHARACTERS = 50_000_000


class Tokens(NamedTuple):
    """Parallel lists with one entry a token."""

    words: list[str]
    lower: list[str]
    starts: list[int]
    ends: list[int]


def fold(word: str) -> str:
    """Lower case without accents, ligatures or typographic dashes and quotes."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.translate(_PLAIN)).casefold().translate(_PLAIN)
    return "".join(c for c in letters if not unicodedata.combining(c)).strip() or word


def split(phrase: str) -> list[str]:
    """A phrase's tokens as `Document.lower` would hold them, without loading spaCy."""
    return list(map(fold, _TOKEN.findall(INVISIBLE.sub(" ", phrase))))


def tokenize(text: str) -> Tokens:
    tokenizer = _tokenizer()
    tokens = tokenizer(text)
    if tokenizer.worn_out:  # spaCy never forgets a word
        _tokenizer.cache_clear()
    return tokens


class _Tokenizer:
    def __init__(self) -> None:
        # Imported here: spaCy takes most of a second to load, and many commands read no text.
        from spacy.attrs import IDX, IS_SPACE, LENGTH, ORTH
        from spacy.tokenizer import Tokenizer
        from spacy.vocab import Vocab

        self._vocab = Vocab(lex_attr_getters={IS_SPACE: str.isspace})
        # Infixes alone, because stripping affixes is quadratic in a run of punctuation.
        self._spacy = Tokenizer(self._vocab, infix_finditer=_TOKEN.finditer, max_cache_size=MOST_WORDS)
        self._columns = [ORTH, IDX, LENGTH, IS_SPACE]
        self._spellings: Memo[int, str] = Memo(self._vocab.strings.__getitem__)
        self._folded = Memo(fold)
        self._characters = 0

    def __call__(self, text: str) -> Tokens:
        self._characters += len(text)
        table = self._spacy(INVISIBLE.sub(" ", text)).to_array(self._columns)
        orths, starts, lengths, _ = table[table[:, 3] == 0].T
        words = self._spellings.of_each(orths.tolist())
        return Tokens(words, self._folded.of_each(words), starts.tolist(), (starts + lengths).tolist())

    @property
    def worn_out(self) -> bool:
        return len(self._vocab) > MOST_WORDS or self._characters > _MOST_CHARACTERS


_tokenizer = cache(_Tokenizer)
