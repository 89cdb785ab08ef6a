"""The chart page and the pieces that htmx swaps into it."""

from contextlib import suppress
from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from classifiers.errors import InputError
from classifiers.terminology.search import search
from coding_assistant.accounts.access import CODING_ROLES, SignedInRequest, allow
from coding_assistant.charts import actions
from coding_assistant.charts.forms import DecisionForm
from coding_assistant.charts.models import Chart, Run
from coding_assistant.charts.workbench import Workbench, in_force
from coding_assistant.htmx import refusal
from coding_assistant.registry.serving import code_set_for

USUAL_WAIT = timedelta(seconds=5)


def _chart(chart_id: int) -> Chart:
    return get_object_or_404(Chart.objects.select_related("run"), pk=chart_id)


def _stage(chart: Chart) -> str:
    run = chart.runs.latest("id")
    if timezone.now() - run.created_at < USUAL_WAIT:
        return "starting"
    return "waiting" if run.state == Run.State.QUEUED else "reading"


@allow(CODING_ROLES)
def chart_page(request: SignedInRequest, chart_id: int) -> HttpResponse:
    chart = _chart(chart_id)
    return render(request, "charts/chart.html", {"chart": chart, "bench": Workbench(chart), "stage": "starting"})


@allow(CODING_ROLES)
def progress(request: SignedInRequest, chart_id: int) -> HttpResponse:
    """Polled while the chart is queued. Answers with the whole workbench once it no longer is."""
    chart = _chart(chart_id)
    if chart.status != Chart.Status.QUEUED:
        response = render(request, "charts/_workbench.html", {"chart": chart, "bench": Workbench(chart)})
        response["HX-Retarget"] = "#workbench"
        return response
    stage = _stage(chart)
    if stage == request.GET.get("stage"):
        return HttpResponse(status=204)
    return render(request, "charts/_progress.html", {"chart": chart, "stage": stage})


@allow(CODING_ROLES)
@require_POST
def retry(request: SignedInRequest, chart_id: int) -> HttpResponse:
    chart = _chart(chart_id)
    with suppress(InputError):  # Someone was quicker, and the chart's page shows the outcome.
        actions.retry_chart(chart=chart)
    return redirect(chart)


@allow(CODING_ROLES)
@require_POST
def decide(request: SignedInRequest, chart_id: int) -> HttpResponse:
    chart = _chart(chart_id)
    form = DecisionForm(request.POST)
    if not form.is_valid():
        return refusal("A decision needs a code and an action.")
    try:
        decision = actions.decide(user=request.user, sheet=chart.sheet, **form.cleaned_data)
    except InputError as error:
        return refusal(str(error))
    bench = Workbench(chart)
    row = bench.row(decision.code) if decision.code in bench.suggestions else None
    return render(request, "charts/_decided.html", {"chart": chart, "bench": bench, "row": row, "decision": decision})


@allow(CODING_ROLES)
def search_codes(request: SignedInRequest, chart_id: int) -> HttpResponse:
    chart = _chart(chart_id)
    query = request.GET.get("q", "").strip()
    procedures = request.GET.get("kind") == "procedures"
    day = chart.discharge_date
    code_set = code_set_for(day)
    found = search(code_set, query, procedures=procedures, on=day) if query else []
    context = {
        "chart": chart,
        "query": query,
        "results": [(code, code_set.assignable(code.code, day, procedures)) for code in found],
        "assigned": {code for code, decision in in_force(chart.sheet.decisions.all()).items() if decision.assigns},
    }
    return render(request, "charts/_search_results.html", context)
