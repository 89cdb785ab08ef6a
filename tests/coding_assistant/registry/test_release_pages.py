from classifiers.terminology import Changes, Code
from coding_assistant.registry import releases


def test_the_pages_list_releases_and_what_changed(make_user, client_for, api_for, monkeypatch):
    web, api = client_for(admin := make_user("admin")), api_for(admin)
    assert "icd10cm 2026-04" in web.get("/releases/").text
    assert "Nothing to compare with" in web.get("/releases/icd10cm/2026-04/").text
    assert web.get("/releases/icd10cm/1999-01/").status_code == 404

    old, new = Code("A00.0", "Old title", "A00", True), Code("A00.0", "New title", "A00", True)
    monkeypatch.setattr(releases, "changes_in", lambda release: Changes([], [old], [(old, new)]))
    assert "New title" in web.get("/releases/icd10cm/2026-04/?show=retitled").text
    changes = api.get("/api/v1/releases/icd10cm/2026-04/").json()["changes"]
    assert changes["retitled"] == [{"code": "A00.0", "title": "New title", "was": "Old title"}]
