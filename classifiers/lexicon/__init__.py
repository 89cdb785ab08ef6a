"""Clinicians' wordings for the codes that inpatient coders assign most. The tables are model-written."""

from classifiers.lexicon.entries import Course, Entry, admission_rank, diagnoses, entry_for, fingerprint, procedures

__all__ = ["Course", "Entry", "admission_rank", "diagnoses", "entry_for", "fingerprint", "procedures"]
