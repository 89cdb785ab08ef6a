"""The one place that picks the engine and the code release for a chart.

Workers ask for every chart, so an activation or a ruling reaches them all without a restart.
"""

import logging
from datetime import date

import classifiers
from classifiers.errors import InputError
from classifiers.results import Policy
from classifiers.terminology import CodeSet, open_code_set
from coding_assistant.registry import release_files
from coding_assistant.registry.models import Scope
from coding_assistant.registry.versions import live_version
from coding_assistant.registry.vocabulary import vocabulary_of

log = logging.getLogger(__name__)


def engine_for(
    discharge_date: date | None, code_set: str = "icd10cm", policy: str = Policy.INPATIENT
) -> "classifiers.Engine":
    """For workers only: the first call imports spaCy and loads the model."""
    release_files.catch_up()
    vocabulary = vocabulary_of(code_set)
    if version := live_version(Scope.of(code_set, policy)):
        bundle = version.folder  # If the storage is out of reach, the chart must not pass to another model.
        try:
            return classifiers.Engine.load(bundle, discharge_date, vocabulary)
        except InputError:
            log.error("%s cannot be loaded, so the shipped model serves. Roll back, or restore it.", version)
    return classifiers.Engine.default(code_set, discharge_date, vocabulary)


def code_set_for(discharge_date: date | None, code_set: str = "icd10cm") -> CodeSet:
    return open_code_set(code_set, on=discharge_date)
