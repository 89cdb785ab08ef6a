"""What ICD-10's titles say about what is left unsaid, in the languages that the engine reads."""

import re
import unicodedata

from classifiers.terminology.compiler.wordings import essential

UNSPECIFIED = re.compile(
    r"\b(?:unspecified|(?:ou )?sans (?:autre )?(?:pr[ée]cision|indication)|non pr[ée]cis[ée]+s?|SAI"
    r"|no especificad[oa]s?|sin otra especificaci[oó]n)\b|未特指的?",
    re.IGNORECASE,
)
_RESIDUAL = re.compile(
    r"\bnon class[ée]+s? ailleurs|\bno clasificad[oa]s? en otra parte|不可归类在他处者?", re.IGNORECASE
)
_WITHOUT = re.compile(r"\b(?:without|sans|sin)\b[^,]*|不伴[^,]*", re.IGNORECASE)


def plain(title: str) -> str:
    """The title without its bracketed words, and without "unspecified" and the like."""
    words = essential(unicodedata.normalize("NFKC", title))[0]
    return " ".join(_RESIDUAL.sub("", UNSPECIFIED.sub("", words)).split()).strip(" ,")


def readings(title: str) -> list[str]:
    """What a clinician may write to mean the title. Nobody writes down the complications that are absent."""
    whole = plain(title)
    return [words for words in dict.fromkeys((whole, _WITHOUT.sub("", whole).strip(" ,"))) if words]
