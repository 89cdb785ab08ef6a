"""ICD-9-CM from CMS's lists, which hold complete codes only."""

from collections import defaultdict
from collections.abc import Callable

from classifiers.terminology.codes import Code, icd9_diagnosis, icd9_procedure
from classifiers.terminology.compiler.draft import Draft
from classifiers.terminology.compiler.listings import read_listing, shared_title

_CHAPTERS = {
    "001": ("1", "Infectious and parasitic diseases"),
    "140": ("2", "Neoplasms"),
    "240": ("3", "Endocrine, nutritional and metabolic diseases, and immunity disorders"),
    "280": ("4", "Diseases of the blood and blood-forming organs"),
    "290": ("5", "Mental disorders"),
    "320": ("6", "Diseases of the nervous system and sense organs"),
    "390": ("7", "Diseases of the circulatory system"),
    "460": ("8", "Diseases of the respiratory system"),
    "520": ("9", "Diseases of the digestive system"),
    "580": ("10", "Diseases of the genitourinary system"),
    "630": ("11", "Complications of pregnancy, childbirth, and the puerperium"),
    "680": ("12", "Diseases of the skin and subcutaneous tissue"),
    "710": ("13", "Diseases of the musculoskeletal system and connective tissue"),
    "740": ("14", "Congenital anomalies"),
    "760": ("15", "Certain conditions originating in the perinatal period"),
    "780": ("16", "Symptoms, signs, and ill-defined conditions"),
    "800": ("17", "Injury and poisoning"),
    "E": ("E", "External causes of injury and poisoning"),
    "V": ("V", "Factors influencing health status and contact with health services"),
}


def read_icd9_diagnoses(content: bytes) -> Draft:
    draft = _read(content, icd9_diagnosis)
    for code in draft.codes.values():
        if code.parent is None:
            start = max((first for first in _CHAPTERS if first <= code.code), default="001")
            draft.categories[code.code] = (*_CHAPTERS[start], "", "")
    return draft


def read_icd9_procedures(content: bytes) -> Draft:
    return _read(content, icd9_procedure)


def _read(content: bytes, spelling: Callable[[str], str]) -> Draft:
    titles = {spelling(key): title for key, title, _ in read_listing(content)}
    beneath = defaultdict(list)
    for code, title in titles.items():
        heading = _parent(code)
        while heading:
            beneath[heading].append(title[0].lower() + title[1:])
            heading = _parent(heading)
    draft = Draft()
    for code in sorted(titles.keys() | beneath.keys()):
        title = titles.get(code) or _heading_title(beneath[code])
        draft.codes[code] = Code(code, title, _parent(code), billable=code in titles)
    return draft


def _parent(code: str) -> str | None:
    return code[:-1].rstrip(".") if "." in code else None


def _heading_title(titles: list[str]) -> str:
    title = shared_title(titles)
    if len(title) < len("other specified"):
        title = f"{titles[0]}, and related codes"
    return title[0].upper() + title[1:]
