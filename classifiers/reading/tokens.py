"""Text to tokens, with offsets into the untouched text."""

import re
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

_LETTERS = r"[^\W_]+(?:[\u00ad\u0300-\u036f]+[^\W_]*)*"
# A decimal comma needs a plain number before it, so that "L4,5" splits and "37,5" does not.
_TOKEN = re.compile(rf"(?:\d+,(?=\d))*{_LETTERS}(?:(?<=\d)\.(?=\d){_LETTERS})*|\S")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
_PLAIN = str.maketrans({"œ": "oe", "æ": "ae", "\u00ad": ""} | dict.fromkeys("‘’´`", "'") | dict.fromkeys("‐‑‒–—−", "-"))
_MOST_WORDS = 100_000


class Tokens(NamedTuple):
    """Parallel lists with one entry a token."""

    words: list[str]
    lower: list[str]
    starts: list[int]
    ends: list[int]


@lru_cache(maxsize=_MOST_WORDS)
def fold(word: str) -> str:
    """Lower case without accents, ligatures or typographic dashes and quotes."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.translate(_PLAIN)).casefold().translate(_PLAIN)
    return "".join(c for c in letters if not unicodedata.combining(c)).strip() or word


def split(phrase: str) -> list[str]:
    """A phrase's tokens as `Document.lower` would hold them, without loading spaCy."""
    return list(map(fold, _TOKEN.findall(_INVISIBLE.sub(" ", phrase))))


def tokenize(text: str) -> Tokens:
    tokenizer = _tokenizer()
    table = tokenizer(_INVISIBLE.sub(" ", text)).to_array(["IDX", "LENGTH", "IS_SPACE"])
    if len(tokenizer.vocab) > _MOST_WORDS:  # spaCy never forgets a word
        _tokenizer.cache_clear()
    table = table[table[:, 2] == 0]
    starts, ends = table[:, 0].tolist(), (table[:, 0] + table[:, 1]).tolist()
    words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    return Tokens(words, list(map(fold, words)), starts, ends)


@lru_cache(maxsize=1)
def _tokenizer() -> Any:
    # Imported here: spaCy takes most of a second to load, and many commands read no text.
    from spacy.attrs import IS_SPACE
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    # Infixes alone, because stripping affixes is quadratic in a run of punctuation.
    vocab = Vocab(lex_attr_getters={IS_SPACE: str.isspace})
    return Tokenizer(vocab, infix_finditer=_TOKEN.finditer, max_cache_size=_MOST_WORDS)
