"""Inputs that nothing in the product was fitted on."""

import json
from itertools import count, cycle
from threading import Lock

from classifiers.terminology import open_code_set


class Notes:
    def __init__(self, data):
        lines = (data / "outpatient" / "notes.jsonl").read_bytes().splitlines()
        self.texts, self.numbers, self.lock = cycle([json.loads(line)["text"] for line in lines]), count(), Lock()

    def one(self):
        """Numbered, or a note that comes round again would be a duplicate and go unread."""
        with self.lock:
            return f"Note {next(self.numbers)}\n{next(self.texts)}"

    def of_length(self, characters):
        text = ""
        while len(text) < characters:
            text += self.one() + "\n\n"
        return text[:characters]


def injury_codes(count):
    """Any number of these can be on one claim."""
    injuries = open_code_set().diagnoses.starting_with("S", 50_000)
    return [each.code for each in injuries if each.billable and each.code.endswith("A")][::50][:count]
