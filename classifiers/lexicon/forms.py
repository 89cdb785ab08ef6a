"""Reduces a word to one form for all its inflections and spellings. Derived words are a matter for synonyms.txt."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

Rules = list[tuple[re.Pattern[str], str]]


def _rules(*pairs: tuple[str, str]) -> Rules:
    return [(re.compile(pattern, re.MULTILINE), replacement) for pattern, replacement in pairs]


ENGLISH = _rules(
    (r"(?<=..)ies$", "y"),
    (r"(?<=...)(?:oses|osis)$", "osis"),
    (r"(?<=ss|sh)es$|(?<=[^a]ch)es$|(?<=x)es$", ""),
    (r"(?<=..[^sui])s$", ""),
    (r"ae(?=.)|oe(?=[dsa].|a$|t.)", "e"),
    (r"(?<=...)our$", "or"),
    (r"(?<=...)is(?=ation$|ed$)", "iz"),
    (r"leuc", "leuk"),
)
SPANISH = _rules(
    (r"(?<=..)ces$", "z"),
    (r"(?<=...)[aeo]s$|(?<=....)[aeo]$", ""),
    (r"(?<=^...)[aeo]$", ""),
)
FRENCH = _rules(
    (r"(?<=..)eaux$", "eau"),
    (r"(?<=..)aux$", "al"),
    (r"(?<=..)eu(?:x|ses?)$", "eu"),
    (r"(?<=...)s$", ""),
    (r"(?<=...)ive$", "if"),
    (r"(?<=..)(el|en)[ln]e$", r"\1"),
    (r"(?<=....)e$", ""),
    (r"(?<=....)e$", ""),
    (r"oe(?=[dsl])", "e"),
)
# What is left of a word of Greek or Latin descent once English and Spanish spelling and endings are set aside.
SKELETON = _rules(
    (r"ph", "f"),
    (r"^pseud", "seud"),
    (r"(?<=o)e(?=s[ctpf])", ""),
    (r"plas[ts]ic", "plasic"),
    (r"ch|qu|k", "c"),
    (r"h", ""),
    (r"y", "i"),
    (r"z", "s"),
    (r"j", "i"),
    (r"mm", "nm"),
    (r"m(?=[fpb])|(?<=p)n(?=eu)", "n"),
    (r"^pn", "n"),
    (r"^e(?=s[ctpf])", ""),
    (r"(.)\1", r"\1"),
    (r"c?[ct]ion$", "cion"),
    (r"(?<=n)[ct]i?[ae]?$|ncy$", "c"),
    (r"(?:iti|idad)$", "it"),
    (r"(?<=...)(?:ous|os)$", "os"),
    (r"(?<=..a)(?:ted|d|te)$", "t"),
    (r"(?<=...ic)al$", ""),
    (r"(?<=....)(?:us|um|[aeio]+)$", ""),
)


def _applying(rules: Rules) -> Callable[[str], str]:
    return lru_cache(maxsize=200_000)(partial(_reduced, rules))


def _reduced(rules: Rules, word: str) -> str:
    for pattern, replacement in rules:
        word = pattern.sub(replacement, word)
    return word


def skeletons(words: list[str]) -> list[str]:
    """As `skeleton` of each, but many times as fast."""
    return _reduced(SKELETON, "\n".join(words)).split("\n")


FORM_OF = {"en": _applying(ENGLISH), "es": _applying(SPANISH), "fr": _applying(FRENCH), "zh": _applying([])}
skeleton = _applying(SKELETON)
