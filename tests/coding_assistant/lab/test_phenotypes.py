import csv
import io

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from coding_assistant.charts.actions import create_chart
from coding_assistant.charts.models import Flag, Sheet
from coding_assistant.charts.workbench import Workbench
from coding_assistant.intake.documents import read_submission
from coding_assistant.jobs.models import Job
from coding_assistant.lab import publishing
from coding_assistant.lab.models import PhenotypeStudy, StudiedText
from coding_assistant.registry.models import PhenotypeClassifier
from coding_assistant.registry.phenotypes import _loaded

SMOKING = {"current": "She smokes daily", "former": "She quit tobacco", "never": "Lifelong nonsmoker"}
OBESITY = {"Y": "She has obesity", "N": "No obesity"}
ROWS = [
    f"{day}{status}{answer};{smoking}. {obesity}. Seen on day {day}.;{answer};{status if day else ''}"
    for day in range(6)
    for status, smoking in SMOKING.items()
    for answer, obesity in OBESITY.items()
]
FORM = {"models": ["svm", "tree"], "features": ["glosses"], "folds": 2}
API = "/api/v1/lab/"


def sheet(header="Id;Text;Obesity;<b>Smoking"):
    return SimpleUploadedFile("ward.csv", "\n".join([header, *ROWS]).encode())


@pytest.fixture
def web(client_for, admin):
    return client_for(admin)


@pytest.fixture
def study(web, run_jobs):
    web.post("/phenotypes/", FORM | {"file": sheet()})
    assert run_jobs().error == ""
    return PhenotypeStudy.objects.get()


@pytest.fixture
def publish(web, study, run_jobs):
    def published(condition="Obesity", method=""):
        web.post(f"/phenotypes/{study.pk}/publish/", {"condition": condition, "method": method})
        assert run_jobs().error == ""
        return PhenotypeClassifier.objects.get(condition=condition)

    return published


@pytest.fixture
def chart_of(coder, scripted_engine, work):
    def ready(text):
        chart = create_chart(user=coder, document=read_submission(text, None))
        work()
        chart.refresh_from_db()
        return chart

    return ready


@pytest.fixture
def flags(api):
    return lambda chart: {f["condition"]: f["value"] for f in api.get(f"/api/v1/charts/{chart.pk}/").json()["flags"]}


def test_the_page_and_its_files_show_each_conditions_matrices(web, study):
    page = web.get(study.get_absolute_url())
    obesity, smoking = page.context["conditions"]
    assert (obesity["counts"], smoking["documents"]) == ([("no", 18), ("yes", 18)], 30)
    assert (page.text.count('class="matrix"'), page.text.count(">Winner<")) == (4, 2)
    assert "<b>Smoking" not in page.text
    assert "Id</strong>: it has more than 12" in page.text
    for table, count in {"metrics": 4, "confusion": 2 * (4 + 9)}.items():
        file = b"".join(web.get(study.get_absolute_url(), {"export": table}).streaming_content)
        assert len(list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"))))) == count


def test_a_published_flag_reaches_earlier_and_later_charts(web, study, publish, chart_of, flags):
    earlier = chart_of("She has obesity. She quit tobacco.")
    assert flags(earlier) == {}
    classifier = publish()
    publish("<b>Smoking")
    assert flags(earlier) == {"Obesity": "yes", "<b>Smoking": "former"}
    assert flags(chart_of("No obesity. She smokes daily.")) == {"Obesity": "no", "<b>Smoking": "current"}
    assert flags(chart_of("La patiente est hospitalisée pour une obésité et elle ne fume pas.")) == {}
    page = web.get(f"/charts/{earlier.pk}/", follow=True).text
    assert "Obesity: yes" in page
    assert "&lt;b&gt;Smoking: former" in page
    assert web.get(study.get_absolute_url()).text.count(">Published<") == 2
    with np.load(io.BytesIO(classifier.arrays), allow_pickle=False) as arrays:
        assert arrays["classes"].tolist() == ["no", "yes"]


def test_flags_are_hidden_with_the_suggestions(publish, chart_of, coder, monkeypatch, flags):
    publish()
    chart = chart_of("She has obesity.")
    assert Workbench(chart.sheet, coder).flags
    monkeypatch.setattr(Sheet, "shows_suggestions", False)
    assert (Workbench(chart.sheet, coder).flags, flags(chart)) == ([], {})


def test_replacing_removing_the_study_and_withdrawing(web, study, publish, chart_of, flags):
    chart = chart_of("She has obesity.")
    publish(method="glosses+tree")
    classifier = publish(method="glosses+svm")
    assert (classifier.method, Flag.objects.get().classifier) == ("glosses+svm", classifier)
    web.post(f"/phenotypes/{study.pk}/remove/")
    assert (StudiedText.objects.count(), flags(chart)) == (0, {"Obesity": "yes"})
    assert "glosses+svm" in web.get("/phenotypes/").text
    web.post(f"/phenotypes/published/{classifier.pk}/withdraw/")
    assert (PhenotypeClassifier.objects.count(), Flag.objects.count()) == (0, 0)


def test_a_damaged_classifier_costs_a_chart_only_its_flag(publish, chart_of, flags):
    publish()
    PhenotypeClassifier.objects.update(arrays=b"damaged")
    _loaded.cache_clear()
    chart = chart_of("Gout. She has obesity.")
    assert (chart.status, flags(chart)) == ("ready", {})


def test_a_second_click_waits_and_removal_cancels(web, study):
    for _ in range(2):
        web.post(f"/phenotypes/{study.pk}/publish/", {"condition": "obesity"})
    assert "Publish Obesity" in web.get(study.get_absolute_url()).text
    web.post(f"/phenotypes/{study.pk}/remove/")
    assert Job.objects.get(kind=publishing.KIND).cancelled


def test_a_sheet_without_texts_says_so_and_keeps_nothing(web, run_jobs):
    page = web.post("/phenotypes/", FORM | {"file": sheet("Id;Words;Obesity;Smoking")})
    assert not run_jobs().folder.exists()
    assert "needs a header with a column called" in web.get(page.url).text
    assert not StudiedText.objects.exists()


@pytest.mark.parametrize(
    ("given", "message"), [({"models": ["shipped"]}, "assigns codes"), ({"folds": 1}, "number of folds")]
)
def test_a_bad_plan_is_refused_at_once(api_for, admin, given, message):
    answer = api_for(admin).post(API + "phenotype-studies/", {"file": sheet(), **given}, format="multipart")
    assert (answer.status_code, Job.objects.count()) == (400, 0)
    assert message in answer.json()["error"]["message"]


def test_the_api_compares_publishes_and_withdraws(api_for, admin, run_jobs, monkeypatch):
    api, body = api_for(admin), {"file": sheet("Id;Words;Obesity;Smoking"), "text_column": "words", "folds": 2}
    url = api.post(API + "phenotype-studies/", body, format="multipart")["Location"]

    def publish(**chosen):
        return api.post(url + "publish/", chosen, format="json")

    assert "no results" in publish(condition="Obesity").text
    run_jobs()
    methods = {row["method"] for row in api.get(url).json()["result"]["conditions"][0]["rows"]}
    assert methods == {"glosses+svm", "glosses+forest", "glosses+tree"}
    assert api.get(url + "csv/").status_code == 200
    assert "Choose from: Obesity, Smoking" in publish(condition="Gout").text
    assert "did not try" in publish(condition="Obesity", method="tfidf+svm").text
    assert publish(condition="Obesity", method="glosses+forest").status_code == 202
    assert run_jobs().error == ""
    monkeypatch.setattr(publishing, "MOST_PUBLISHED", 1)
    assert "Withdraw one first" in publish(condition="Smoking").text
    (live,) = api.get(API + "phenotypes/").json()["results"]
    assert (live["classes"], live["documents"], live["languages"]) == (["no", "yes"], 36, ["en"])
    assert api.delete(f"{API}phenotypes/{live['id']}/").status_code == api.delete(url).status_code == 204
