"""The whole way from a read document to codes: propose, interpret, rank, settle."""

import numpy as np

from classifiers.candidates.mentions import Candidate, Mention
from classifiers.candidates.proposer import proposer_for
from classifiers.candidates.units import Units
from classifiers.guidelines import Case, interpret, settle
from classifiers.model import Model
from classifiers.ranker import Ranker
from classifiers.results import Policy
from classifiers.terminology import CodeSet
from classifiers.vocabulary import NO_VOCABULARY, Rulings, Vocabulary


class Pipeline:
    """One model on one code set. Training runs the same steps, and stops after `candidates`."""

    def __init__(self, model: Model, code_set: CodeSet, vocabulary: Vocabulary = NO_VOCABULARY) -> None:
        self.rulings = Rulings(vocabulary, proposer_for(code_set))
        self.proposer = proposer_for(code_set).taught(self.rulings.phrases(model.memory.phrases))
        self.ranker = Ranker(model, code_set)

    def _mentions(self, case: Case, units: Units) -> list[Mention]:
        mentions = self.proposer.propose(case.document, units, nested=case.policy is Policy.MENTION)
        mentions = self.rulings.on_mentions(mentions, units)
        return mentions if case.policy is Policy.MENTION else self.rulings.on_mentions(interpret(mentions, case), units)

    def candidates(self, case: Case, units: Units) -> tuple[list[Candidate], np.ndarray]:
        return self.ranker.candidates(self._mentions(case, units), case, units)

    def code(self, case: Case) -> tuple[list[Candidate], str | None]:
        """The scored candidates and the principal diagnosis."""
        units = self.proposer.units(case.document)
        candidates, rows = self.candidates(case, units)
        self.ranker.rank(candidates, rows)
        candidates = self.rulings.on_candidates(candidates, units)
        principal = None if case.policy is Policy.MENTION else settle(candidates, case)
        self.ranker.calibrate(candidates)
        return candidates, principal
