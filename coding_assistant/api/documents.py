"""The calls on a chart's documents."""

from dataclasses import replace

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from coding_assistant.accounts.access import CODING_ROLES, allow
from coding_assistant.api.access import caller
from coding_assistant.api.idempotency import KEY, once
from coding_assistant.api.serializers import ChartSummary, DocumentOut, DocumentText
from coding_assistant.api.shapes import body_of, documented
from coding_assistant.charts import actions
from coding_assistant.charts.models import Chart, Document
from coding_assistant.intake import originals
from coding_assistant.intake.documents import MAX_NAME_LENGTH, read_submission


class NewDocument(serializers.Serializer):
    text = DocumentText()
    file = serializers.FileField(default=None, allow_empty_file=True)
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, default="", allow_blank=True)


@allow(CODING_ROLES)
class Documents(APIView):
    @documented("Add a document to a chart", body=NewDocument, query=[KEY], answer=DocumentOut, status=201)
    def post(self, request: Request, chart_id: int) -> Response:
        chart, given = get_object_or_404(Chart, pk=chart_id), body_of(request, NewDocument)
        document = read_submission(given["text"], given["file"])
        named = replace(document, name=given["name"] or document.name)

        def add() -> Response:
            return Response(
                DocumentOut(actions.add_document(user=caller(request), chart=chart, document=named)).data, 201
            )

        return once(request, add)


@allow(CODING_ROLES)
class Original(APIView):
    @documented("Download a document's file as it was sent", answer=bytes, media=["application/octet-stream"])
    def get(self, request: Request, chart_id: int, document_id: int) -> HttpResponseBase:
        document = get_object_or_404(Document.objects.defer("text"), pk=document_id, chart=chart_id)
        return originals.download(document.original, document.original_name)


@allow(CODING_ROLES)
class DuplicateLink(APIView):
    @documented("Say that a chart is not a duplicate", answer=ChartSummary)
    def delete(self, request: Request, chart_id: int) -> Response:
        actions.unlink_duplicate(user=caller(request), chart=(chart := get_object_or_404(Chart, pk=chart_id)))
        return Response(ChartSummary(chart).data)
