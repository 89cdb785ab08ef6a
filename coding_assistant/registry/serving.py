"""The one place that picks the engine and the code release for a discharge date."""

from datetime import date

import classifiers
from classifiers.terminology import CodeSet, open_code_set


def engine_for(discharge_date: date | None, code_set: str = "icd10cm") -> "classifiers.Engine":
    """For workers only: the first call imports spaCy and loads the model."""
    return classifiers.Engine.default(code_set, on=discharge_date)


def code_set_for(discharge_date: date | None, code_set: str = "icd10cm") -> CodeSet:
    return open_code_set(code_set, on=discharge_date)
