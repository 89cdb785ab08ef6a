"""Identifiers with a shape: dates, great ages, phone and record numbers, and online addresses."""

import re
from collections.abc import Iterator

from classifiers.deidentification.spans import Kind, Span, matches

MONTH_NAME = "January|February|March|April|June|July|August|September|October|November|December"
MONTH = rf"(?:(?i:{MONTH_NAME}|Jan|Feb|Apr|Jun|Jul|Aug|Sept?|Oct|Nov)|May|MAY|Mar|MAR|Dec|DEC)(?![a-zA-Z])"
DAY = r"(?:[0-2]?\d|3[01])(?:st|nd|rd|th)?"
YEAR = r"(?:(?:19|20)\d\d|'\d\d)"
UNIT = r" ?(?i:mg|mcg|g|ml|cc|units?|iu|%|mm|cm|meq|tab\w*|days?|weeks?|hours?|times|copies|cfu|col\w+|cells)(?![a-z])"
SCORED = r" ?(?i:pain|strength|murmur|systolic|diastolic|bottles|sets|nodes|lymph|power|in |of |ns\b|normal|pack|ppd)"
START, END = r"(?<![\w/.])", rf"(?![\w/]|\.\d|{UNIT})"
DATE_CUE = r"(?i:on|since|from|until|till|through|by|dated?|dob|admit|admitted|discharged?|for|to|of|lmp|edd)"
GREAT_AGE = r"(?P<it>9\d|1[01]\d|(?i:ninety(?:[- ](?:one|two|three|four|five|six|seven|eight|nine))?))"
LABEL = (
    r"(?i:mrn?|medical record|record|chart|acct|account|encounter|visit|csn|fin|ssn|social security|npi|dea|nhs|"
    r"member|subscriber|policy|group|medicare|medicaid|mbi|insurance|claim|licen[cs]e|plate|serial|s/n|sn|accession|"
    r"case|specimen|job|id|identifier|unit|hospital|dictation|confirmation|authorization|auth|ref|reference|passport|"
    r"docket|subject|ends in|ending in)"
)
PATTERNS = {
    Kind.ONLINE: [
        r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+",
        r"\b(?:https?://|www\.)[^\s<>]*[^\s<>.,;)]",
        r"(?<![\w.-])(?:[\w-]++\.)+(?:com|org|net|edu|gov)\b(?:/[^\s<>]*[^\s<>.,;)])?",
        rf"{START}(?:\d{{1,3}}\.){{3}}\d{{1,3}}{END}",
    ],
    Kind.PHONE: [
        rf"{START}(?:0\d{{2,4}} \d{{3,4}} ?\d{{3,4}}|x\d{{4,5}}){END}",
        r"(?<![\w.])(?:\+?1[-. ]?)?(?:\(\d{3}\) ?|\d{3}[-./ ])\d{3}[-. ]\d{4}(?!\d)(?:,? ?(?:x|ext\.?) ?\d+)?",
        r"(?<!\w)\+\d{1,3}(?:[-. ]?\(?\d\)?){7,12}(?!\d)",
        rf"{START}(?<!-)[2-9]\d\d-\d{{4}}(?<!00){END}",
        r"\b(?i:phone|call|page|tel|telephone|fax|pager|beeper|cell|mobile|ext|extension)\b"
        r"[ .:#]{1,4}(?P<it>\d[\d -]{2,14}\d)",
    ],
    Kind.DATE: [
        rf"{START}(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d(?!\d)",
        rf"{START}(?:[0-2]?\d|3[01])([-/])(?:[0-2]?\d|3[01])\1(?:19|20)?\d\d{END}",
        rf"{START}[0-3]?\d\.[0-3]?\d\.(?:19|20)?\d\d{END}",
        rf"{START}(?:0?[1-9]|1[0-2])/(?:19|20)\d\d{END}",
        rf"{START}(?:0[1-9]/\d\d|1[0-2]/0[1-9]|(?:[1-9]|1[0-2])/(?:1[1-9]|2[1-9]|3[01])){END}(?!{SCORED})",
        rf"\b{DATE_CUE}:? (?P<it>(?:[1-9]|1[0-2])/(?:[1-9]|10|20))"
        rf"(?<!of \d/\d)(?<!to \d/\d)(?<![fo] \d/10){END}(?!{SCORED})",
        rf"{START}{DAY}(?:[- ]| of )?{MONTH}(?:\.?,?[- ]?(?:{YEAR}|(?<![ ])\d\d)(?!\d))?",
        rf"\b{MONTH}\.?[- ](?:the )?{DAY}(?:[-–]{DAY})?{END}(?:,?\s{YEAR})?",
        rf"\b{MONTH}\.?,?[- ](?:of )?{YEAR}(?!\d)",
        rf"\b(?:{MONTH_NAME}|Christmas|Thanksgiving|Halloween|Easter|New Year's)\b",
        r"\b(?i:in|last|since|until|early|late|mid|this|next)[- ](?P<it>May)\b",
        r"\b(?i:on the) (?P<it>[0-3]?\d(?:st|nd|rd|th))(?= ?[.,;)]| and | at )",
    ],
    Kind.AGE: [
        rf"\b{GREAT_AGE}(?=(?:st|nd|rd|th) birthday)",
        rf"(?<![\w.]){GREAT_AGE}(?=[- ]?(?i:years?[- ](?:old|of age)|yrs?\b|y/?\.?o(?:[mf]|\b)))",
        rf"\b(?i:age|aged|age of)[: ]{{1,3}}{GREAT_AGE}\b",
    ],
    Kind.IDENTIFIER: [
        rf"{START}\d{{3}}([- ])\d\d\1\d{{4}}\b",
        rf"\b{LABEL}\b(?:[ .]{{0,2}}(?i:number|num|no|id)\b)?(?:[ \t.:#]| is ){{1,6}}"
        rf"(?P<it>(?=[A-Z\d-]{{0,20}}(?:\d{{3}}|\d[A-Z]+\d))[A-Z\d]++(?:-[A-Z\d]++| \d{{3,}}+)*+){END}",
        rf"{START}(?:[A-Z]{{1,5}}-?)?(?:\d{{2,4}}-)?\d{{6,}}+(?<!000)[A-Z]{{0,2}}{END}",
        rf"{START}[A-Z]{{1,4}}-?(?:\d\d-\d{{4,5}}|\d{{5}}){END}",
        r"\b(?i:room|rm|bed)\.?[ :#]{1,3}(?P<it>\d{2,4}(?:-?[A-Z])?)\b",
    ],
}
COMPILED = [(kind, re.compile(pattern)) for kind, patterns in PATTERNS.items() for pattern in patterns]


def number_spans(text: str) -> Iterator[Span]:
    for kind, pattern in COMPILED:
        yield from matches(pattern, text, kind)
