"""What every call shares."""

import re
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from drf_spectacular.validation import validate_schema

from coding_assistant.api import throttling
from coding_assistant.api.models import StoredAnswer
from coding_assistant.charts import actions
from coding_assistant.charts.models import Chart
from coding_assistant.uploads.models import Upload

CHARTS = "/api/v1/charts/"


@pytest.mark.parametrize(("address", "model"), [(CHARTS, Chart), ("/api/v1/uploads/", Upload)])
def test_a_repeated_key_gets_the_first_answer_and_makes_nothing(api, api_for, make_user, address, model):
    def send(client, data):
        return client.post(address, {"file": SimpleUploadedFile("a.txt", data)}, HTTP_IDEMPOTENCY_KEY="stay-7")

    first, again, other = send(api, b"Gout."), send(api, b"Gout."), send(api, b"Fever")
    assert (again.status_code, again.json(), again["Location"]) == (201, first.json(), first["Location"])
    assert (other.status_code, other.json()["error"]["code"], model.objects.count()) == (409, "key_reused", 1)
    assert send(api_for(make_user("coder")), b"Fever").status_code == 201


def test_a_refused_call_does_not_use_up_its_key(api, chart):
    def decide(code):
        return api.post(f"{CHARTS}{chart.pk}/decisions/", {"code": code, "action": "add"}, HTTP_IDEMPOTENCY_KEY="k")

    assert [decide(code).status_code for code in ("nope", "I10", "I10")] == [400, 201, 201]
    assert chart.sheet.decisions.count() == 1


def test_a_stored_answer_names_its_chart_and_hides_its_key_as_do_those_of_an_earlier_release(api):
    def post(address, key, body):
        return api.post(address, body, HTTP_IDEMPOTENCY_KEY=key).json()

    chart = post(CHARTS, "AC-1", {"text": "Gout."})["id"]
    post(f"{CHARTS}{chart}/decisions/", "AC-2", {"code": "I10", "action": "add"})
    post(f"{CHARTS}{chart}/documents/", "AC-3", {"text": "Fever."})
    post("/api/v1/uploads/", "AC-4", {"file": SimpleUploadedFile("a.txt", b"Gout.")})
    rows = StoredAnswer.objects.order_by("id")
    stored = list(rows.values_list("chart", "key"))
    assert [(named, len(key)) for named, key in stored] == [(chart, 64)] * 3 + [(None, 64)]
    for number, row in enumerate(rows, 1):
        rows.filter(pk=row.pk).update(chart=None, key=f"AC-{number}")
    import_module("coding_assistant.api.migrations.0003_charts_and_digests").name_charts_and_hash_keys(apps, None)
    assert list(rows.values_list("chart", "key")) == stored


def test_a_runaway_token_is_slowed_and_others_are_not(api, api_for, coder, settings, monkeypatch):
    settings.API_CALLS_A_MINUTE = 2
    monkeypatch.setattr(throttling, "time", lambda: 45)
    *allowed, refused = (api.get(CHARTS) for _ in range(3))
    assert [answer.status_code for answer in (*allowed, api_for(coder).get(CHARTS))] == [200] * 3
    assert (refused.status_code, refused.json()["error"]["code"], refused["Retry-After"]) == (429, "throttled", "15")


def test_pages_hold_still_while_charts_arrive(api):
    made = [api.post(CHARTS, {"text": f"Gout {number}"}).json()["id"] for number in range(3)]
    first = api.get(CHARTS, {"limit": 2}).json()
    api.post(CHARTS, {"text": "Fever"})
    assert [chart["id"] for chart in first["results"] + api.get(first["next"]).json()["results"]] == made[::-1]


@pytest.mark.parametrize(
    "query",
    [{"status": "ready"}, {"code": "m109"}, {"assigned_to": "CASEY"}, {"account_number": "A9"}, {"end": "2026-03-25"}],
)
def test_charts_can_be_filtered(api, chart, coder, query):
    actions.decide(user=coder, sheet=chart.sheet, code="M10.9", action="accept")
    Chart.objects.update(account_number="A9", discharge_date="2026-03-25")
    api.post(CHARTS, {"text": "Fever"})
    assert [found["id"] for found in api.get(CHARTS, query).json()["results"]] == [chart.pk]


def test_the_schema_is_valid_and_describes_every_call(api):
    schema = api.get("/api/v1/schema/").json()
    validate_schema(schema)
    calls = {(method, path): call for path, methods in schema["paths"].items() for method, call in methods.items()}
    assert [key for key, call in calls.items() if not (call.get("summary") and call["x-roles"])] == []
    assert "text" in schema["components"]["schemas"]["NewChartRequest"]["properties"]


def test_the_reference_page_loads_nothing_from_elsewhere(web):
    page = web.get("/api-reference/").text
    assert "diagnoses[].evidence[].start" in page
    assert not re.search(r'(?:src|href)="(?:https?:)?//', page)


@pytest.mark.parametrize("address", ["https://coding.example.org", "http://127.0.0.1:8000"])
def test_the_next_page_is_at_the_address_that_was_called(api, scripted_engine, settings, address):
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = "https://coding.example.org", ["*"]
    for text in ("Gout.", "Asthma."):
        api.post("/api/v1/charts/", {"text": text})
    page = api.get("/api/v1/charts/?limit=1", secure=True, HTTP_HOST=address.partition("//")[2]).json()
    assert page["next"].startswith(f"{address}/api/v1/charts/?")
