"""Until a blind auditor has given their own answer, the coder's codes and the suggestions are kept from them."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin

from classifiers.errors import InputError
from coding_assistant.accounts.models import User
from coding_assistant.charts.models import Sheet

SHOW_NO_CODES = ("uploads:original", "charts:query", "api:original")


def hidden_from(user: User) -> dict[int, int]:
    """The charts that the user is auditing blind, each with their own sheet."""
    sheets = Sheet.objects.filter(owner=user, blind=True, audit__status="started", finalisations=None)
    return dict(sheets.values_list("chart", "id"))


def refuse_if_hidden(user: User, chart_ids: Iterable[int]) -> None:
    """For a file or a feed, which must not quietly lack a chart."""
    if hidden := hidden_from(user).keys() & set(chart_ids):
        raise InputError(why_hidden(min(hidden)))


def why_hidden(chart_id: int) -> str:
    return f"You are auditing chart {chart_id} blind, so its codes are hidden from you until you finish your own."


class BlindAuditMiddleware(MiddlewareMixin):
    """Guards every page that has a chart in its address. api.access does so for the API."""

    def process_view(self, request: HttpRequest, view: Any, args: Any, named: dict[str, Any]) -> HttpResponse | None:
        assert request.resolver_match
        name, chart = request.resolver_match.view_name, named.get("chart_id")
        if chart is None or name in SHOW_NO_CODES or not request.user.is_authenticated or name.startswith("api:"):
            return None
        own_sheet = hidden_from(request.user).get(chart)
        if own_sheet in (None, named.get("sheet_id")):
            return None
        if name == "charts:chart":
            return redirect("charts:sheet", chart, own_sheet)
        raise PermissionDenied(why_hidden(chart))
