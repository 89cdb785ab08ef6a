import re
from datetime import timedelta

from django.utils import timezone

from coding_assistant.charts.actions import create_chart, decide
from coding_assistant.charts.models import Chart, Document, Run
from coding_assistant.charts.workbench import Workbench
from coding_assistant.intake.documents import Incoming, Source


def test_progress_waits_then_explains_then_gives_the_workbench(web, queued_chart, work):
    url = f"/charts/{queued_chart.pk}/progress/?stage=starting"
    assert url in web.get(queued_chart.get_absolute_url()).text
    assert web.get(url).status_code == 204
    Run.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    assert "Waiting for a worker" in web.get(url).text
    work()
    response = web.get(url)
    assert (response["HX-Retarget"], "Accept M10.9" in response.text) == ("#workbench", True)


def test_suggestions_are_grouped_by_how_likely_they_are(chart):
    assert [(group.name, [row.code for row in group.rows], group.is_open) for group in Workbench(chart).groups] == [
        ("Recommended diagnoses", ["M10.9", "E03.9"], True),
        ("Recommended procedures", ["0DTJ4ZZ"], True),
        ("Less likely", ["E87.6"], False),
        ("Mentioned but not coded", ["R50.9"], False),
    ]


def test_a_documents_text_and_name_stay_text(web, coder, scripted_engine, work):
    chart = create_chart(user=coder, document=Incoming("<img src=x>", Source.FILE, "Gout <img src=x>"))
    work()
    for url in (chart.get_absolute_url(), "/"):
        assert "&lt;img src=x&gt;" in (page := web.get(url).text)
        assert "<img src=x>" not in page


def test_evidence_lands_in_the_right_document(web, coder, queued_chart, work):
    start = len(queued_chart.text) + 2
    Document.objects.create(chart=queued_chart, name="Addendum", text="More GOUT.", start=start, created_by=coder)
    work()
    page = web.get(queued_chart.get_absolute_url()).text
    assert f'More <mark data-start="{start + 5}" data-end="{start + 9}" data-codes="M10.9">GOUT</mark>.' in page


def test_a_decision_answers_with_its_row_and_the_tally(web, chart):
    page = web.post(f"/charts/{chart.pk}/decisions/", {"code": "M10.9", "action": "accept"}).text
    assert "Undo M10.9" in page
    assert "2 recommended left to review" in page


def test_a_refused_decision_is_a_plain_sentence(web, chart):
    response = web.post(f"/charts/{chart.pk}/decisions/", {"code": "<b>", "action": "add"})
    assert (response.status_code, response["Content-Type"]) == (400, "text/plain; charset=utf-8")
    assert "is not a code" in response.text


def test_search_offers_only_complete_codes_for_adding(web, chart):
    def addable(**query):
        return re.findall(r'name="code" value="([^"]+)"', web.get(f"/charts/{chart.pk}/search/", query).text)

    assert "W19.XXXA" in addable(q="W19")
    assert "W19" not in addable(q="W19")
    assert addable(q="s72141a") == ["S72.141A"]
    assert addable(q="027034Z", kind="procedures") == ["027034Z"]
    assert addable(q=" ") == addable(q="\0") == []


def test_the_list_shows_progress_filters_by_status_and_takes_few_queries(
    web, coder, chart, work, django_assert_max_num_queries
):
    decide(user=coder, sheet=chart.sheet, code="M10.9", action="accept")
    for _ in range(10):
        create_chart(user=coder, document=Incoming("Note", Source.TEXT, "Gout"))
    work()
    Chart.objects.exclude(pk=chart.pk).update(status="failed")
    with django_assert_max_num_queries(8):
        assert len(web.get("/").context["rows"]) == 11
    (row,) = web.get("/?status=ready").context["rows"]
    assert (row["principal"].code, row["assigned"], row["left_to_review"]) == ("M10.9", 1, 2)
