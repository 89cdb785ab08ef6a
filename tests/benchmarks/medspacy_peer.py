"""Times medspaCy, in an environment of its own: `PYTHON medspacy_peer.py TERMS.json WARM_UP.json TEXTS.json`.

It gets its sectionizer and ConText, and the tabular's titles and inclusion terms as rules.
"""

import json
import sys
import time
from pathlib import Path

import medspacy
from loguru import logger
from medspacy.ner import TargetRule

logger.remove()
terms, warm_up, texts = (json.loads(Path(name).read_text()) for name in sys.argv[1:])
nlp = medspacy.load()
nlp.add_pipe("medspacy_sectionizer")
nlp.get_pipe("medspacy_target_matcher").add([TargetRule(text, code) for text, code in terms])
for text in warm_up:
    nlp(text)
started = time.process_time()
for text in texts:
    nlp(text)
print(len(texts) / (time.process_time() - started))
