"""What the API takes and gives."""

from typing import Any

from rest_framework import serializers

from classifiers.results import Policy
from coding_assistant.charts.models import Chart, Decision, PresentOnAdmission, Suggestion
from coding_assistant.charts.models.charts import POLICY_CHOICES
from coding_assistant.charts.workbench import quoted


class DocumentText(serializers.CharField):
    """Untrimmed and unchecked, because intake judges it as it does a file."""

    def __init__(self) -> None:
        super().__init__(default="", allow_blank=True, trim_whitespace=False)
        self.validators = []


class NewChart(serializers.Serializer):
    text = DocumentText()
    file = serializers.FileField(default=None, allow_empty_file=True)
    policy = serializers.ChoiceField(POLICY_CHOICES, default=Policy.INPATIENT.value)
    discharge_date = serializers.DateField(default=None, allow_null=True)


class Span(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class Spans(serializers.ListField):
    """One span, or a list of them."""

    child = Span()

    def to_internal_value(self, data: Any) -> list[Any]:
        spans = super().to_internal_value([data] if isinstance(data, dict) else data)
        return [(span["start"], span["end"]) for span in spans]


class NewDecision(serializers.Serializer):
    code = serializers.CharField(max_length=20)
    action = serializers.ChoiceField(Decision.Action.values)
    evidence = Spans(required=False, allow_null=True, max_length=1000)
    poa = serializers.ChoiceField(PresentOnAdmission.values, required=False, allow_blank=True, allow_null=True)
    reason = serializers.ChoiceField(Decision.Reason.values, required=False, allow_blank=True, allow_null=True)
    performed_on = serializers.DateField(required=False, allow_null=True)
    revision = serializers.IntegerField(source="seen", required=False, allow_null=True, min_value=0)


class Finalising(serializers.Serializer):
    principal = serializers.CharField(max_length=20, required=False)
    admitting = serializers.CharField(max_length=20, required=False)
    override_reason = serializers.CharField(max_length=2000, required=False)
    revision = serializers.IntegerField(source="seen", required=False, min_value=0)


class Quotes(serializers.ListField):
    """Stored offsets, with the words that they cover in the context's chart."""

    def to_representation(self, data: Any) -> list[Any]:
        return [span._asdict() for span in quoted(self.context["chart"].text, data)]


class SuggestionOut(serializers.ModelSerializer):
    evidence = Quotes()

    class Meta:
        model = Suggestion
        fields = ["code", "title", "score", "recommended", "evidence", "reasons", "set_aside", "uncertain"]


class DecisionOut(serializers.ModelSerializer):
    user = serializers.CharField(source="user.username")
    evidence = Quotes()

    class Meta:
        model = Decision
        fields = [
            *("id", "code", "title", "action", "reason", "poa", "evidence", "user", "created_at"),
            *("rank", "score", "recommended", "model_version", "code_release"),
        ]


class ChartSummary(serializers.ModelSerializer):
    created_by = serializers.CharField(source="created_by.username")

    class Meta:
        model = Chart
        fields = ["id", "status", "title", "policy", "discharge_date", "created_by", "created_at"]


class ChartOut(ChartSummary):
    text = serializers.CharField()
    failure = serializers.CharField()
    model_version = serializers.CharField(source="run.model_version", allow_null=True)
    code_release = serializers.CharField(source="run.code_release", allow_null=True)
    principal = serializers.SerializerMethodField()
    diagnoses = serializers.SerializerMethodField()
    procedures = serializers.SerializerMethodField()
    decisions = DecisionOut(many=True, source="sheet.decisions")

    class Meta(ChartSummary.Meta):
        fields = [
            *ChartSummary.Meta.fields,
            *("failure", "text", "model_version", "code_release", "principal", "diagnoses", "procedures", "decisions"),
        ]

    def get_principal(self, chart: Chart) -> str | None:
        return (chart.run and chart.run.principal) or None

    def get_diagnoses(self, chart: Chart) -> Any:
        return self._suggestions(chart, is_procedure=False)

    def get_procedures(self, chart: Chart) -> Any:
        return self._suggestions(chart, is_procedure=True)

    def _suggestions(self, chart: Chart, is_procedure: bool) -> Any:
        found = chart.run.suggestions.filter(is_procedure=is_procedure) if chart.run else []
        return SuggestionOut(found, many=True, context=self.context).data
