import pytest

from coding_assistant.audits import actions as audits
from coding_assistant.charts import actions

CODE = "M10.9"


@pytest.fixture
def audit(chart, coder, supervisor):
    actions.decide(user=coder, sheet=chart.sheet, action="accept", code=CODE, poa="Y")
    actions.finalise(user=coder, sheet=chart.sheet, principal=CODE)
    chart.refresh_from_db()
    return audits.audit_chart(user=supervisor, chart=chart, blind=True)


def showing_the_code(audit, web, api):
    chart = f"/charts/{audit.chart_id}/"
    sheet = f"{chart}sheets/{audit.chart.sheet.pk}/"
    pages = [chart, sheet, f"{sheet}parts/", f"{sheet}summary/", f"{sheet}dialogs/history/", f"{chart}fhir/"]
    pages += ["/?tab=final", "/audits/final-charts/", "/exports/final-codes/?format=csv&by=finalised"]
    calls = [f"/api/v1{path}" for path in (chart, f"{chart}codes/", f"{chart}history/", f"{chart}fhir/")]
    calls += ["/api/v1/exports/feed/", "/api/v1/exports/final-codes/"]
    answers = {page: web.get(page, follow=True) for page in pages} | {call: api.get(call) for call in calls}
    return {address: CODE in answer.getvalue().decode() for address, answer in answers.items()}


def test_a_blind_auditor_reads_the_text_but_finds_the_codes_nowhere(audit, supervisor, client_for, api_for):
    web, api = client_for(supervisor), api_for(supervisor)
    assert [address for address, shows in showing_the_code(audit, web, api).items() if shows] == []
    assert web.get(f"/charts/{audit.chart_id}/").url == audit.sheet.get_absolute_url()
    assert "Gout" in api.get(f"/api/v1/charts/{audit.chart_id}/").json()["text"]
    assert api.get(f"/api/v1/charts/?code={CODE}").json()["results"] == []


@pytest.mark.parametrize("ending", ["answered", "cancelled", "someone else"])
def test_they_are_hidden_no_longer_and_from_nobody_else(audit, supervisor, make_user, client_for, api_for, ending):
    user = make_user("admin") if ending == "someone else" else supervisor
    if ending == "answered":
        actions.decide(user=user, sheet=audit.sheet, action="add", code="E03.9", poa="Y")
        actions.finalise(user=user, sheet=audit.sheet, principal="E03.9")
    elif ending == "cancelled":
        audits.cancel(user=user, audit=audit, reason="Drawn by mistake.")
    shown = showing_the_code(audit, client_for(user), api_for(user))
    assert [address for address, shows in shown.items() if not shows] == []
