"""The ICD-10-CM Official Guidelines: `interpret` reads mentions before ranking; `settle` picks codes after it."""

from classifiers.guidelines.case import Case
from classifiers.guidelines.interpretation import interpret
from classifiers.guidelines.settlement import settle, stands_for
from classifiers.guidelines.symptoms import explained_symptoms

__all__ = ["Case", "explained_symptoms", "interpret", "settle", "stands_for"]
