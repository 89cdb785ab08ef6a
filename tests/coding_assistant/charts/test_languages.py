"""French and Chinese, from paste to highlighted codes. The notes and the lists' titles are model-written."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from coding_assistant.charts.models import Chart
from coding_assistant.registry import releases
from coding_assistant.uploads.models import Upload

LANGUAGES = {
    "fr": (
        "Diagnostic principal : hypertension artérielle.\nLe patient est sorti et il ne présente pas de goutte.",
        "hypertension artérielle",
        "code;libellé\nI10;Hypertension artérielle essentielle\nM10;Goutte\nM10.9;Goutte, sans précision\n",
    ),
    "zh": (
        "出院诊断：原发性高血压。\n患者否认痛风。",
        "原发性高血压",
        "code,disease\nI10,原发性高血压\nM10,痛风\nM10.9,未特指的痛风\n",
    ),
}


@pytest.fixture
def national_list(make_user, client_for, run_jobs):
    admin, names = make_user("admin"), []

    def imported(language):
        file = SimpleUploadedFile("list.csv", LANGUAGES[language][2].encode())
        client_for(admin).post("/releases/", {"file": file, "name": (name := f"web-{language}")})
        assert run_jobs().error == ""
        names.append(name)
        return name

    yield imported
    for release in releases.list_releases():
        if release.name in names:
            Chart.objects.update(code_set="icd10cm")
            releases.remove(user=admin, release=release)
            assert run_jobs().error == ""


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("national", [False, True])
def test_a_pasted_note_gets_highlighted_codes(web, work, national_list, language, national):
    text, wording, titles = LANGUAGES[language]
    chosen = {"code_set": national_list(language)} if national else {}
    assert f'<option value="{chosen.get("code_set", "icd10cm")}"' in web.get("/charts/new/").text
    address = web.post("/charts/new/", {"text": text, "policy": "inpatient"} | chosen)["Location"]
    work()
    page = web.get(address).text
    start, end = re.search(r'data-code="I10"[^>]* data-evidence="(\d+)-(\d+)"', page).groups()
    assert text[int(start) : int(end)] == wording  # The page's script marks this span.
    assert (titles.split("\n")[1][4:] if national else "Essential (primary) hypertension") in page
    suggestions = Chart.objects.get().runs.get().suggestions
    assert [each.code for each in suggestions.filter(recommended=True)] == ["I10"]
    assert web.get("/charts/new/").context["form"]["code_set"].value() == chosen.get("code_set", "icd10cm")


def test_a_batch_takes_a_code_set(web, national_list):
    file = SimpleUploadedFile("note.txt", LANGUAGES["fr"][0].encode())
    web.post("/uploads/", {"file": file, "policy": "inpatient", "code_set": national_list("fr")})
    assert Upload.objects.get().code_set == "web-fr"
