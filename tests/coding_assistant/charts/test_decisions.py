import pytest

from classifiers.errors import InputError
from coding_assistant.append_only import AppendOnlyError
from coding_assistant.charts.actions import decide
from coding_assistant.charts.models import Decision, Suggestion
from coding_assistant.charts.workbench import Workbench


def assigned(chart):
    return [decision.code for decision in Workbench(chart).assigned]


def test_a_decision_records_what_the_coder_was_shown(coder, chart):
    decide(user=coder, sheet=chart.sheet, code="e039", action="accept")
    stored = Decision.objects.get()
    assert (stored.user, stored.code, stored.rank, stored.score, stored.recommended) == (coder, "E03.9", 2, 0.8, True)
    assert [chart.text[start:end] for start, end in stored.evidence] == ["Hypothyroidism"]
    assert (stored.model_version, stored.code_release) == ("scripted-1", chart.run.code_release)


@pytest.mark.parametrize(
    ("typed", "code", "is_procedure"), [("s72141a", "S72.141A", False), ("027034z", "027034Z", True)]
)
def test_an_added_code_is_spelled_properly_and_has_no_rank(coder, chart, typed, code, is_procedure):
    added = decide(user=coder, sheet=chart.sheet, code=typed, action="add", evidence=[(0, 9)])
    assert (added.code, added.is_procedure, added.rank, added.evidence) == (code, is_procedure, None, [[0, 9]])
    assert added.title


def test_undo_is_one_more_row(coder, chart):
    for action, expected in [("accept", ["M10.9"]), ("undo", []), ("reject", []), ("accept", ["M10.9"])]:
        decide(user=coder, sheet=chart.sheet, code="M10.9", action=action)
        assert assigned(chart) == expected
    assert [decision.action for decision in chart.sheet.decisions.all()] == ["accept", "undo", "reject", "accept"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"code": "M10.99X"}, "not a code"),
        ({"action": "undo"}, "no decision"),
        ({"evidence": [(5, 5)]}, "Evidence"),
        ({"evidence": [(-1, 5)]}, "Evidence"),
        ({"evidence": [(0, 5000)]}, "Evidence"),
    ],
)
def test_a_bad_decision_is_refused(coder, chart, given, message):
    with pytest.raises(InputError, match=message):
        decide(user=coder, sheet=chart.sheet, **{"code": "M10.9", "action": "accept"} | given)
    assert not Decision.objects.exists()


def test_decisions_cannot_be_changed_but_go_with_their_chart(coder, chart):
    decision = decide(user=coder, sheet=chart.sheet, code="M10.9", action="accept")
    for change in (
        decision.save,
        decision.delete,
        chart.sheet.decisions.all().delete,
        lambda: chart.sheet.decisions.update(code="I10"),
    ):
        with pytest.raises(AppendOnlyError):
            change()
    chart.delete()
    assert (Decision.objects.count(), Suggestion.objects.count()) == (0, 0)


def test_two_people_on_one_chart_lose_nothing(web, client_for, make_user, chart):
    url = f"/charts/{chart.pk}/decisions/"
    web.post(url, {"code": "M10.9", "action": "accept"})
    client_for(make_user("supervisor")).post(url, {"code": "E03.9", "action": "reject"})
    assert [(d.user.username, d.action) for d in chart.sheet.decisions.all()] == [
        ("casey", "accept"),
        ("supervisor", "reject"),
    ]


def test_a_code_added_before_the_suggestions_arrive_is_kept(coder, queued_chart, work):
    decide(user=coder, sheet=queued_chart.sheet, code="M10.9", action="add")
    work()
    queued_chart.refresh_from_db()
    assert Workbench(queued_chart).row("M10.9").state == "assigned"
