"""A table as a file to save."""

from collections.abc import Iterable, Sequence

from django.conf import settings
from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from classifiers.documents.export import MEDIA_TYPES, Cell, write_csv, write_xlsx


def table_download(name: str, kind: str, headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> HttpResponse:
    if kind not in MEDIA_TYPES:
        raise Http404
    content = write_csv(headers, rows) if kind == "csv" else write_xlsx(headers, rows)
    response = HttpResponse(content, content_type=MEDIA_TYPES[kind])
    name = f"demo-{name}" if settings.IS_DEMO else name  # A file has no banner to say so.
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.{kind}") or ""
    return response
