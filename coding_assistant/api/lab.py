"""The lab's calls: comparing methods, and choosing the next training run's document classifier."""

from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from classifiers.documents.export import MEDIA_TYPES
from classifiers.results import Policy
from coding_assistant.accounts.access import ADMINS, allow
from coding_assistant.api.access import caller
from coding_assistant.api.jobs import JobOut
from coding_assistant.api.shapes import body_of, documented, query_of
from coding_assistant.lab import comparing
from coding_assistant.lab.models import Comparison
from coding_assistant.registry.classifier_choice import choose_classifier, chosen_classifiers
from coding_assistant.registry.models import ClassifierChoice, Scope


def texts(help_text: str) -> serializers.ListField:
    child = serializers.CharField(max_length=300)
    return serializers.ListField(child=child, required=False, max_length=50, help_text=help_text)


class ClassifierScope(serializers.Serializer):
    code_set = serializers.CharField(default=Scope().code_set, max_length=100)
    policy = serializers.ChoiceField([policy.value for policy in Policy], default=Scope().policy)


class NewComparison(ClassifierScope):
    source = serializers.ChoiceField(Comparison.Source.choices)  # type: ignore[assignment]
    file = serializers.FileField(required=False)
    features = texts("Such as `tfidf:ngrams=2`.")
    models = texts("Such as `svm:C=1`; or a whole method, `engine` or `shipped`.")
    levels = texts("`chapter`, `category` or `code`. The first decides the winner.")
    sweeps = texts("Such as `topics=100,120,140`.")
    min_frequency = serializers.IntegerField(required=False, min_value=1, max_value=10**6)
    folds = serializers.IntegerField(required=False)
    seed = serializers.IntegerField(required=False)
    metric = serializers.CharField(required=False, max_length=50)

    def validate_sweeps(self, given: list[str]) -> dict[str, list[str]]:
        return {option: values.split(",") for option, _, values in (each.partition("=") for each in given)}


class ComparisonSummary(serializers.ModelSerializer):
    job = JobOut()

    class Meta:
        model = Comparison
        fields = ["id", "source", "name", "plan", "winner", "job"]


class ComparisonOut(ComparisonSummary):
    class Meta(ComparisonSummary.Meta):
        fields = [*ComparisonSummary.Meta.fields, "result"]


class TableQuery(serializers.Serializer):
    table = serializers.ChoiceField(["metrics", "confusion"], default="metrics")


class ClassifierOut(serializers.ModelSerializer):
    class Meta:
        model = ClassifierChoice
        fields = ["code_set", "policy", "method", "created_at"]


class ClassifiersInForce(serializers.Serializer):
    results = ClassifierOut(many=True, help_text="A scope that is not listed uses the default.")


def _in_force() -> Response:
    return Response(ClassifiersInForce({"results": chosen_classifiers()}).data)


@allow(ADMINS)
class Methods(APIView):
    @documented("The features and models that can be compared, with their options")
    def get(self, request: Request) -> Response:
        from coding_assistant.lab.offer import offered  # It loads scikit-learn.

        return Response(offered())


@allow(ADMINS)
class Comparisons(ListAPIView):
    queryset = Comparison.objects.select_related("job__created_by").defer("result")
    serializer_class = ComparisonSummary

    @documented("Compare methods", body=NewComparison, answer=ComparisonOut, status=201)
    def post(self, request: Request) -> Response:
        made = comparing.start_comparison(user=caller(request), **body_of(request, NewComparison))
        return Response(ComparisonOut(made).data, 201, headers={"Location": reverse("api:comparison", args=[made.pk])})


@allow(ADMINS)
class OneComparison(APIView):
    @documented("A comparison, with its progress or results", answer=ComparisonOut)
    def get(self, request: Request, comparison_id: int) -> Response:
        return Response(ComparisonOut(get_object_or_404(Comparison, pk=comparison_id)).data)

    @documented("Cancel and remove a comparison", answer=None, status=204)
    def delete(self, request: Request, comparison_id: int) -> Response:
        comparing.remove(user=caller(request), work=get_object_or_404(Comparison, pk=comparison_id))
        return Response(status=204)


@allow(ADMINS)
class ComparisonFile(APIView):
    @documented("A comparison as CSV", query=[TableQuery], answer=Any, media=[MEDIA_TYPES["csv"]])
    def get(self, request: Request, comparison_id: int) -> HttpResponseBase:
        from coding_assistant.lab.results import csv_file  # It loads scikit-learn.

        return csv_file(get_object_or_404(Comparison, pk=comparison_id), **query_of(request, TableQuery))


@allow(ADMINS)
class Adopt(APIView):
    @documented("Use the winner in the next training run", answer=ClassifiersInForce)
    def post(self, request: Request, comparison_id: int) -> Response:
        comparing.adopt_winner(user=caller(request), comparison=get_object_or_404(Comparison, pk=comparison_id))
        return _in_force()


@allow(ADMINS)
class Classifiers(APIView):
    @documented("The document classifiers chosen for training", answer=ClassifiersInForce)
    def get(self, request: Request) -> Response:
        return _in_force()


@allow(ADMINS)
class ResetClassifier(APIView):
    @documented("Go back to the default document classifier", body=ClassifierScope, answer=ClassifiersInForce)
    def post(self, request: Request) -> Response:
        choose_classifier(user=caller(request), scope=Scope.of(**body_of(request, ClassifierScope)))
        return _in_force()
