"""An index as a tree of terms, and how its titles and cross-references are read."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice, product
from xml.etree.ElementTree import Element

from rapidfuzz.distance import Prefix

from classifiers.terminology.compiler.tabular import text_of
from classifiers.terminology.compiler.wordings import essential

_CODE_TAGS = {"code", "manif", "subcat", "seecat", "codes", "tab"}
_MAX_ALTERNATIVES = 4
_MAX_HOPS = 4
_EITHER_WAY = re.compile(r"\bwith or without [^,]*")
# Neighbours in a title that mean the same, though they do not look alike.
_SYNONYMS = """arm/upper limb; leg/lower limb; arm/upper extremity; leg/lower extremity; due to/caused by;
    kidney/renal; liver/hepatic; heart/cardiac; lung/pulmonary; brain/cerebral; stomach/gastric; skin/cutaneous;
    eye/ocular; nose/nasal; mouth/oral; neck/cervical; bone/osseous; joint/articular; tooth/teeth; tooth/dental;
    foot/feet; vein/venous; chest/thorax; bladder/vesical; tongue/lingual; jaw/maxilla; nerve/nervous;
    breast/mammary; infant/newborn; bowel/intestine; anus/anal; uterus/womb; spine/vertebra"""
_SYNONYM_PAIRS = {frozenset(pair.strip().split("/")) for pair in _SYNONYMS.split(";")}
_PHRASES = re.compile(r"\b(?:(?:upper|lower) (?:limb|extremity)|due to|caused by)\b|,|[^\s,]+")


@dataclass
class Term:
    title: str
    optional: str = ""
    codes: list[str] = field(default_factory=list)
    see: str = ""
    children: list["Term"] = field(default_factory=list)

    @cached_property
    def _children_by_name(self) -> dict[str, "Term"]:
        by_name: dict[str, Term] = {}
        for child in self.children:
            by_name.setdefault(_name(child.title), child)
        for child in self.children:
            for name in (*alternatives(child.title), child.title.partition(",")[0]):
                by_name.setdefault(_name(name), child)
        return by_name

    @cached_property
    def size(self) -> int:
        return sum(1 + child.size for child in self.children)

    def resolve(self, reference: str, hops: int = 0) -> "Term | None":
        """The term beneath this root that "Pain, abdominal" leads to, after any further cross-references."""
        steps = [step for step in essential(reference)[0].split(",") if not step.strip().startswith("by ")]
        term: Term | None = self if steps else None
        while term and steps:
            # A title may hold commas of its own, so the longest run of steps that names a subterm wins.
            names = {_name(" ".join(steps[:length])): length for length in range(len(steps), 0, -1)}
            name = next((name for name in names if name in term._children_by_name), None)
            if name is None:
                return None
            term, steps = term._children_by_name[name], steps[names[name] :]
            if term.see and not term.codes and not term.children:
                term = self.resolve(term.see, hops + 1) if hops < _MAX_HOPS else None
        return term


def read_terms(document: Element, column: str | None = None) -> Term:
    """The root of an index, or of one column of the neoplasm or drug table."""
    return Term("", children=[_read_term(main, column) for main in document.iter("mainTerm")])


def _read_term(element: Element, column: str | None) -> Term:
    title = element.find("title")
    term = Term(*essential(" ".join(" ".join(title.itertext()).split()) if title is not None else ""))
    for child in element:
        if child.tag == "term":
            term.children.append(_read_term(child, column))
        elif child.tag == "see":
            term.see = (child.text or "").strip()
            term.codes += [_code(inner) for inner in child if inner.tag in _CODE_TAGS]
        elif child.tag in _CODE_TAGS or (child.tag == "cell" and child.get("col") == column):
            term.codes.append(_code(child))
    term.codes = [code for code in term.codes if code]
    return term


def _code(element: Element) -> str:
    """A trailing dash says that more characters follow: the code stands for its subcategory."""
    return text_of(element).strip("[]").rstrip("-. ")


def _name(title: str) -> str:
    return " ".join(word.removesuffix("s") for word in re.findall(r"\w+", title.lower().replace("'s", "")))


@lru_cache(maxsize=1 << 16)
def alternatives(title: str) -> tuple[str, ...]:
    """The ways to read a title. "Anemia, anemic" and "hand or foot" offer a choice; "lung, congenital" does not."""
    slots: list[list[str]] = []
    joint = ""
    for word in _PHRASES.findall(_EITHER_WAY.sub("", title)):
        if word in (",", "or"):
            joint = word
            continue
        if slots and (joint == "or" or (joint and any(_alike(word.lower(), other.lower()) for other in slots[-1]))):
            slots[-1].append(word)
        else:
            slots.append([word])
        joint = ""
    return tuple(" ".join(choice) for choice in islice(product(*slots), _MAX_ALTERNATIVES))


def _alike(one: str, other: str) -> bool:
    shared = Prefix.similarity(one, other)
    return shared >= max(3, min(5, len(one) - 1, len(other) - 1)) or frozenset((one, other)) in _SYNONYM_PAIRS
