"""What the chart page shows: each code with its evidence and the decision in force."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.safestring import SafeString

from classifiers.results import Evidence
from coding_assistant.charts.highlights import Highlight, marked_up
from coding_assistant.charts.models import Chart, Decision, Document, Suggestion

MAX_QUOTES = 4


def in_force(decisions: Iterable[Decision]) -> dict[str, Decision]:
    """Each code's newest decision, unless that is an undo. Takes them oldest first."""
    newest = {decision.code: decision for decision in decisions}
    return {code: decision for code, decision in newest.items() if decision.action != Decision.Action.UNDO}


def quoted(text: str, spans: Iterable[Sequence[int]]) -> list[Evidence]:
    return [Evidence(start, end, text[start:end]) for start, end in spans]


@dataclass(slots=True)
class Row:
    code: str
    title: str
    evidence: list[Evidence]
    suggestion: Suggestion | None
    decision: Decision | None
    is_principal: bool = False

    @property
    def state(self) -> str:
        if self.decision is None:
            return "open"
        return "assigned" if self.decision.assigns else "rejected"

    @property
    def percent(self) -> int:
        """Never rounded up to a certainty that the engine does not have."""
        return min(99, round(100 * self.suggestion.score)) if self.suggestion else 0

    @property
    def quotes(self) -> list[Evidence]:
        """The first few different wordings."""
        wordings: dict[str, Evidence] = {}
        for span in self.evidence:
            wordings.setdefault(span.text.casefold(), span)
        return list(wordings.values())[:MAX_QUOTES]


class Group(NamedTuple):
    name: str
    rows: list[Row]
    is_open: bool


class Workbench:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.history = list(chart.sheet.decisions.select_related("user"))
        self.decisions = in_force(self.history)
        self.suggestions = {found.code: found for found in chart.run.suggestions.all()} if chart.run else {}

    def row(self, code: str) -> Row:
        suggestion, decision = self.suggestions.get(code), self.decisions.get(code)
        sources = [source for source in (decision, suggestion) if source]
        spans = dict.fromkeys(tuple(span) for source in sources for span in source.evidence)
        is_principal = self.chart.run is not None and self.chart.run.principal == code
        return Row(code, sources[0].title, quoted(self.chart.text, spans), suggestion, decision, is_principal)

    @cached_property
    def added(self) -> list[Row]:
        return [self.row(code) for code in self.decisions if code not in self.suggestions]

    @cached_property
    def groups(self) -> list[Group]:
        found = self.suggestions.values()
        recommended = [each for each in found if each.recommended]
        others = [each for each in found if not each.recommended]
        groups = [
            self._group("Recommended diagnoses", [each for each in recommended if not each.is_procedure], True),
            self._group("Recommended procedures", [each for each in recommended if each.is_procedure], True),
            self._group("Less likely", [each for each in others if not each.set_aside], not recommended),
            self._group("Mentioned but not coded", [each for each in others if each.set_aside], False),
        ]
        return [group for group in groups if group.rows]

    def _group(self, name: str, suggestions: list[Suggestion], is_open: bool) -> Group:
        rows = sorted((self.row(found.code) for found in suggestions), key=lambda row: not row.is_principal)
        return Group(name, rows, is_open or any(row.decision for row in rows))

    @property
    def assigned(self) -> list[Decision]:
        return [decision for decision in self.decisions.values() if decision.assigns]

    @property
    def left_to_review(self) -> int:
        return sum(found.recommended and code not in self.decisions for code, found in self.suggestions.items())

    @property
    def documents(self) -> list[tuple[Document, SafeString]]:
        rows = self.added + [row for group in self.groups for row in group.rows]
        highlights = [Highlight(span.start, span.end, row.code) for row in rows for span in row.evidence]
        return [(each, marked_up(each.text, each.start, highlights)) for each in self.chart.documents.all()]
