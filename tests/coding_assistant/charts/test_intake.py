import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from classifiers.limits import MAX_CHARACTERS
from coding_assistant.charts.models import Chart
from coding_assistant.intake.samples import samples


def submit(web, text="", file=None, **fields):
    upload = {} if file is None else {"file": SimpleUploadedFile("note.txt", file)}
    return web.post("/charts/new/", {"text": text, "policy": "inpatient", **upload, **fields})


def test_pasted_text_is_stored_untouched_and_queued_after_commit(web, sent, django_capture_on_commit_callbacks):
    text = "\r\n  Gout 🙂\r\n"
    with django_capture_on_commit_callbacks(execute=True):
        response = submit(web, text, policy="outpatient", discharge_date="2026-05-04")
        assert sent == []
    chart = Chart.objects.get()
    assert response.url == f"/charts/{chart.pk}/"
    assert (chart.text, chart.status, chart.policy, str(chart.discharge_date)) == (
        text,
        "queued",
        "outpatient",
        "2026-05-04",
    )
    assert sent == [chart.runs.get().pk]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_upload_gives_the_same_text_in_any_usual_encoding(web, encoding):
    text = "DISCHARGE DIAGNOSES:\nMénière’s disease, left ear."
    submit(web, file=text.encode(encoding))
    assert (Chart.objects.get().text, Chart.objects.get().title) == (text, "note.txt")


def test_a_nul_is_replaced_so_that_any_database_takes_the_text(web):
    submit(web, "Gout.\0\nHypothyroidism.")
    assert Chart.objects.get().text == "Gout. \nHypothyroidism."


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"text": " \n"}, "is empty"),
        ({"file": b""}, "note.txt is empty"),
        ({"file": b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4}, "note.txt is not"),
        ({"text": "a" * (MAX_CHARACTERS + 1)}, "the limit is 2,000,000"),
        ({"text": "<b>Gout", "file": b"Gout"}, "both text and a file"),
        ({"text": "Gout", "discharge_date": "2026-02-30"}, "valid date"),
    ],
    ids=["blank", "empty file", "binary", "too long", "both", "date"],
)
def test_bad_input_is_explained_and_the_form_keeps_the_text(web, given, message):
    response = submit(web, policy="outpatient", **given)
    assert response.status_code == 400
    assert message in response.text
    assert given.get("text", "").replace("<", "&lt;").replace(">", "&gt;") + "</textarea>" in response.text
    assert 'value="outpatient" selected' in response.text
    assert not Chart.objects.exists()


def test_a_request_too_large_to_read_names_the_limit(web, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    response = submit(web, "a" * 2000)
    assert (response.status_code, "2,000,000 characters" in response.text) == (413, True)


def test_an_unknown_sample_is_not_found(web):
    assert web.post("/charts/samples/missing/").status_code == 404


@pytest.mark.parametrize("name", samples())
def test_each_sample_is_coded_by_the_real_engine(web, work, name):
    page = web.post(f"/charts/samples/{name}/").url
    work()
    chart = Chart.objects.get()
    assert (chart.status, chart.is_sample) == ("ready", True)
    assert chart.run.suggestions.filter(recommended=True).count() >= 3
    assert "data-recommended" in web.get(page).text
