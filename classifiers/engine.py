"""The engine: text in, ranked codes with their evidence out."""

from datetime import date
from functools import lru_cache
from pathlib import Path

from classifiers.documents import check_length
from classifiers.errors import InputError
from classifiers.explaining import coding_of, findings_with
from classifiers.guidelines import Case
from classifiers.model import MANIFEST, Model, shipped_model
from classifiers.pipeline import Pipeline
from classifiers.reading import Document, Finding, read
from classifiers.results import Coding, Policy
from classifiers.terminology import CodeSet, open_code_set
from classifiers.vocabulary import NO_VOCABULARY, Vocabulary


class Engine:
    """A model on a code-set release. Without a model, the shipped one for each policy serves."""

    def __init__(self, code_set: CodeSet, model: Model | None = None, vocabulary: Vocabulary = NO_VOCABULARY) -> None:
        self.code_set = code_set
        self._trained = bool(model and model.fitted)
        self.policy = model.policy if model else Policy.INPATIENT
        self._pipelines = {policy: _pipeline(model or shipped_model(policy), code_set, vocabulary) for policy in Policy}
        self.version = model.version if model else f"shipped-{shipped_model(self.policy).version}"

    @staticmethod
    def default(code_set: str = "icd10cm", on: date | None = None, vocabulary: Vocabulary = NO_VOCABULARY) -> "Engine":
        """The shipped model, on the release in force on that day."""
        return _engine(open_code_set(code_set, on), None, vocabulary)

    @staticmethod
    def load(bundle: Path | str, on: date | None = None, vocabulary: Vocabulary = NO_VOCABULARY) -> "Engine":
        manifest = Path(bundle).resolve() / MANIFEST
        model = _model(manifest.parent, manifest.is_file() and manifest.stat().st_mtime_ns)
        return _engine(open_code_set(model.code_set, on), model, vocabulary)

    def read(self, text: str, language: str | None = None) -> Document:
        """For a caller of both `suggest` and `findings`, which take this in place of the text and so read it once."""
        check_length(text)
        return read(text, language, self.code_set.terms)

    def suggest(
        self,
        text: str | Document,
        policy: Policy | str | None = None,
        language: str | None = None,
        discharge_date: date | None = None,
        top: int | None = None,
    ) -> Coding:
        case = self._case(text, policy, language, discharge_date)
        candidates, principal = self._pipelines[case.policy].code(case)
        return coding_of(candidates, principal, case, top)

    def findings(self, text: str | Document, language: str | None = None) -> list[Finding]:
        """The reading aid: every typed finding, with its context, in the order of the text."""
        case = self._case(text, Policy.MENTION, language, None)
        proposer = self._pipelines[self.policy].proposer
        return findings_with(proposer.propose(case.document, proposer.units(case.document)), case.document)

    def _case(
        self, text: str | Document, policy: Policy | str | None, language: str | None, discharge_date: date | None
    ) -> Case:
        if policy and policy not in self._pipelines:
            raise InputError(f"There is no policy called {policy!r}. Choose from: {', '.join(Policy)}.")
        return Case(
            text if isinstance(text, Document) else self.read(text, language),
            self.code_set,
            Policy(policy or self.policy),
            discharge_date,
            self._trained,
        )


_engine = lru_cache(maxsize=6)(Engine)
_pipeline = lru_cache(maxsize=6)(Pipeline)


@lru_cache(maxsize=2)
def _model(folder: Path, _written: int) -> Model:
    return Model.load(folder)
