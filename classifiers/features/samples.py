"""A document as features see it."""

from functools import cached_property

from classifiers.candidates.mentions import Mention
from classifiers.candidates.proposer import proposer_for
from classifiers.candidates.units import Units
from classifiers.reading import Document, read
from classifiers.terminology import CodeSet, open_code_set


class Sample:
    """It is read and matched once, however many features and folds ask, and only as far as they do."""

    def __init__(self, document: Document | str, code_set: CodeSet | None = None) -> None:
        self.document = read(document) if isinstance(document, str) else document
        self._code_set = code_set

    @cached_property
    def code_set(self) -> CodeSet:
        return self._code_set or open_code_set()

    @cached_property
    def units(self) -> Units:
        return proposer_for(self.code_set).units(self.document)

    @cached_property
    def mentions(self) -> list[Mention]:
        return proposer_for(self.code_set).propose(self.document, self.units)
