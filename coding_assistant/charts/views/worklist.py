"""The list of charts."""

from django.core.paginator import Paginator
from django.db.models import Count, Prefetch
from django.http import HttpResponse
from django.shortcuts import render

from coding_assistant.accounts.access import CODING_ROLES, SignedInRequest, allow
from coding_assistant.charts.models import Chart, Suggestion

PAGE_SIZE = 50


@allow(CODING_ROLES)
def chart_list(request: SignedInRequest) -> HttpResponse:
    counts = dict(Chart.objects.values_list("status").annotate(Count("id")))
    status = request.GET.get("status", "")
    charts = Chart.objects.filter(status=status) if status in Chart.Status.values else Chart.objects.all()
    charts = charts.select_related("created_by", "run").prefetch_related(
        "sheets__decisions",
        Prefetch("run__suggestions", Suggestion.objects.filter(recommended=True).only("run", "code", "title")),
    )
    page = Paginator(charts.order_by("-id"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": [_summary(chart) for chart in page],
        "status": status,
        "tabs": [("", "All", sum(counts.values()))]
        + [(value, label, counts.get(value, 0)) for value, label in Chart.Status.choices],
        "any_queued": any(chart.status == Chart.Status.QUEUED for chart in page),
    }
    return render(request, "charts/list.html", context)


def _summary(chart: Chart) -> dict[str, object]:
    decisions = next(sheet for sheet in chart.sheets.all() if sheet.is_coders).in_force()
    recommended = {found.code: found for found in chart.run.suggestions.all()} if chart.run else {}
    return {
        "chart": chart,
        "principal": recommended.get(chart.run.principal) if chart.run else None,
        "assigned": sum(decision.assigns for decision in decisions.values()),
        "left_to_review": len(recommended.keys() - decisions.keys()),
    }
