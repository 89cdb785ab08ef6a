"""Times the code sets in an empty data folder: python -m tests.classifiers.terminology.benchmark [ARCHIVE...]"""

import os
import random
import resource
import sys
import tempfile
import time
from datetime import date

from classifiers.terminology import CodeSet, import_release, open_code_set
from classifiers.terminology.parts import choose_parts
from classifiers.terminology.search import search

QUERIES = ["left hip fracture", "acute on chronic chf", "pnuemonia due to psuedomonas", "S72.141A", "diab neuropathy"]


def seconds(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def main(archives):
    if archives:
        print(f"import: {seconds(import_release, archives):.1f} s")
    print(f"compile: {seconds(open_code_set):.1f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")
    print(f"open: {seconds(CodeSet, 'icd10cm', choose_parts('icd10cm', date.today())) * 1e3:.1f} ms")
    code_set = open_code_set()
    print(f"wordings: {sum(1 for _ in code_set.wordings())}")
    tree = code_set.diagnoses
    codes = random.Random(0).sample([code.code for code in tree], 1000)
    for attempt in ("first", "repeated"):
        print(f"{attempt} look-up: {seconds(list, map(tree.get, codes)) * 1e3:.2f} µs")
        print(f"{attempt} Excludes1: {seconds(list, map(tree.excludes1, codes, codes[1:])) * 1e3:.2f} µs")
    print(f"search index: {seconds(search, code_set, 'cough'):.1f} s")
    keys = [seconds(search, code_set, query[: end + 1]) for query in QUERIES for end in range(len(query))]
    print(f"search, slowest of {len(keys)} keystrokes: {max(keys) * 1e3:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CODING_ASSISTANT_HOME"] = folder
        main(sys.argv[1:])
