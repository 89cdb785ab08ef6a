"""Code sets: their codes, notes and wordings, and their releases."""

from classifiers.terminology.code_set import CODE_SETS, CodeSet, open_code_set
from classifiers.terminology.codes import Axis, Code, Group, Wording
from classifiers.terminology.notes import CodeRange, Note
from classifiers.terminology.tree import CodeTree

__all__ = ["CODE_SETS", "Axis", "Code", "CodeRange", "CodeSet", "CodeTree", "Group", "Note", "Wording", "open_code_set"]
