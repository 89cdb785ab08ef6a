"""The whole way from a read document to codes: propose, interpret, rank, settle."""

import numpy as np

from classifiers.candidates.mentions import Candidate
from classifiers.candidates.proposer import proposer_for
from classifiers.guidelines import Case, interpret, settle
from classifiers.model import Model
from classifiers.ranking.ranker import Ranker
from classifiers.results import Policy
from classifiers.terminology import CodeSet


class Pipeline:
    """One model on one code set. Training runs the same steps, and stops after `candidates`."""

    def __init__(self, model: Model, code_set: CodeSet) -> None:
        self.proposer = proposer_for(code_set).taught(model.memory.phrases)
        self.ranker = Ranker(model, code_set)

    def candidates(self, case: Case) -> tuple[list[Candidate], np.ndarray]:
        units = self.proposer.units(case.document)
        mentions = self.proposer.propose(case.document, units, nested=case.policy is Policy.MENTION)
        if case.policy is not Policy.MENTION:
            mentions = interpret(mentions, case)
        return self.ranker.candidates(mentions, case, units)

    def code(self, case: Case) -> tuple[list[Candidate], str | None]:
        """The scored candidates and the principal diagnosis."""
        candidates, rows = self.candidates(case)
        self.ranker.rank(candidates, rows)
        return candidates, None if case.policy is Policy.MENTION else settle(candidates, case)
