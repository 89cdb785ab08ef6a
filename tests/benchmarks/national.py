"""How often a national list's own title, written as a diagnosis, gives its code; and how long a note takes.

Usage: python tests/benchmarks/national.py NAME...   (of imported lists)
"""

import random
import sys
import time

from classifiers import Engine
from classifiers.terminology.national.hierarchy import is_morphology
from classifiers.terminology.national.titles import plain

HEADINGS = {"en": "Diagnoses:", "es": "Diagnósticos:", "fr": "Diagnostics :", "zh": "出院诊断："}
LONGEST = {"zh": 13}
SAMPLE = 500


def measure(name):
    started = time.process_time()
    engine = Engine.default(name)
    opening, language = time.process_time() - started, engine.code_set.language
    codes = [
        code
        for code in engine.code_set.diagnoses
        if code.billable and code.code[0] in "ABCDEFGHIJKLMNQR" and not is_morphology(code.code)
        if len(plain(code.title)) <= LONGEST.get(language, 45)
    ]
    sample = random.Random(7).sample(codes, min(SAMPLE, len(codes)))
    lines = [f"{HEADINGS[language]}\n1. {plain(code.title)}" for code in sample]
    first = 0
    for code, line in zip(sample, lines, strict=True):
        first += [each.code for each in engine.suggest(line, language=language, top=1).diagnoses] == [code.code]
    started = time.process_time()
    engine.suggest("\n".join(lines)[:2700], language=language)
    print(
        f"{name}: first {first / len(sample):.2f}, opening {opening:.0f} s, note {time.process_time() - started:.3f} s"
    )


if __name__ == "__main__":
    for each in sys.argv[1:]:
        measure(each)
