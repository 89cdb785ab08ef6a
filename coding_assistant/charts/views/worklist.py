"""The worklist."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, F, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from classifiers.errors import InputError
from classifiers.terminology.codes import bare, icd10_diagnosis
from coding_assistant.accounts.access import CODING_ROLES, SignedInRequest, allow
from coding_assistant.accounts.models import User
from coding_assistant.charts import actions
from coding_assistant.charts.forms import WorklistFilter
from coding_assistant.charts.models import Chart, Entry, Sheet, Suggestion

PAGE_SIZE = 50


def _tabs(user: User) -> dict[str, tuple[str, Q]]:
    original = Q(duplicate_of=None)
    to_do = original & ~Q(status__in=[Chart.Status.FINAL, Chart.Status.HELD])
    return {
        "mine": ("Mine", to_do & Q(assigned_to=user)),
        "unassigned": ("Unassigned", to_do & Q(assigned_to=None)),
        "held": ("On hold", Q(status=Chart.Status.HELD)),
        "returned": ("Returned", Q(status=Chart.Status.RETURNED)),
        "final": ("Final", Q(status=Chart.Status.FINAL)),
        "all": ("All", Q()),
    }


@allow(CODING_ROLES)
def chart_list(request: SignedInRequest) -> HttpResponse:
    form, tabs = WorklistFilter(request.GET), _tabs(request.user)
    form.is_valid()
    charts = Chart.objects.filter(_wanted(form.cleaned_data), purpose__in=[Chart.Purpose.REAL, Chart.Purpose.SAMPLE])
    counts = charts.aggregate(**{name: Count("id", filter=rule or None) for name, (_, rule) in tabs.items()})
    is_filtered = any(form.cleaned_data.values())
    tab = request.GET.get("tab", "")
    if tab not in tabs:
        tab = next((name for name in ("mine", "unassigned") if counts[name] and not is_filtered), "all")
    listed = charts.filter(tabs[tab][1]).select_related("assigned_to", "run", "finalisation")
    paginator = Paginator(listed.order_by("-id") if tab in ("final", "all") else listed.oldest_first(), PAGE_SIZE)
    paginator.count = counts[tab]
    page = paginator.get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": _rows(list(page)),
        "form": form,
        "is_filtered": is_filtered,
        "tab": tab,
        "tabs": [(name, label, counts[name]) for name, (label, _) in tabs.items()],
        "any_queued": any(chart.status == Chart.Status.QUEUED for chart in page),
    }
    return render(request, "charts/list.html", context)


def _wanted(given: dict[str, Any]) -> Q:
    lookups = {
        "since": "discharge_date__gte",
        "until": "discharge_date__lte",
        "policy": "policy",
        "coder": "assigned_to",
    }
    wanted = Q(**{lookup: given[name] for name, lookup in lookups.items() if given.get(name)})
    if not (words := given.get("q")):
        return wanted
    codes = {words.upper(), bare(words), icd10_diagnosis(words)}
    coded = Entry.objects.filter(sheet__kind=Sheet.Kind.CODER, code__in=codes).values("sheet__chart")
    found = Q(account_number__icontains=words) | Q(patient_reference__icontains=words) | Q(title__icontains=words)
    if words.isascii() and words.isdigit():
        found |= Q(pk=int(words))
    return wanted & (found | Q(pk__in=coded))


def _rows(charts: list[Chart]) -> list[dict[str, Any]]:
    entries = Entry.objects.filter(sheet__chart__in=charts, sheet__kind=Sheet.Kind.CODER)
    assigned = dict(entries.values_list("sheet__chart").annotate(Count("id")))
    principals = entries.filter(code=F("sheet__principal")).values_list("sheet__chart", "code", "title")
    chosen = {chart: (code, title) for chart, code, title in principals}
    runs = [chart.run_id for chart in charts if not chart.suggestions_withheld]
    suggestions = Suggestion.objects.filter(run__in=runs, code=F("run__principal"))
    suggested = {run: (code, title) for run, code, title in suggestions.values_list("run", "code", "title")}
    return [
        {
            "chart": chart,
            "assigned": assigned.get(chart.pk, 0),
            "principal": chosen.get(chart.pk) or suggested.get(chart.run_id or 0),
            "is_chosen": chart.pk in chosen,
        }
        for chart in charts
    ]


@allow(CODING_ROLES)
@require_POST
def next_chart(request: SignedInRequest) -> HttpResponse:
    after = request.POST.get("after", "")
    if chart := actions.claim_next(user=request.user, after=int(after) if after.isdecimal() else None):
        return redirect(chart)
    messages.success(request, "No other chart is waiting for you.")
    return redirect("charts:list")


@allow(CODING_ROLES)
@require_POST
def claim(request: SignedInRequest, chart_id: int) -> HttpResponse:
    chart = get_object_or_404(Chart, pk=chart_id)
    try:
        actions.claim(user=request.user, chart=chart)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("charts:list")
    return redirect(chart)
