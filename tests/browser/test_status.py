from playwright.sync_api import expect

from tests.browser.steps import accessibility_faults, sign_in


def test_an_admin_with_a_long_name_has_a_bar_of_one_line_and_sees_every_process(app, hire, visitor):
    hire("margaret.thompson-smith", "admin")
    sign_in(visitor, "margaret.thompson-smith")
    links = visitor.get_by_role("navigation", name="Main").get_by_role("link")
    assert abs(links.first.bounding_box()["y"] - links.last.bounding_box()["y"]) < 5
    links.last.click()
    for role in ("Web server", "Scheduler", "Suggestions worker", "Uploads worker", "Training worker"):
        expect(visitor.locator("section", has_text="Running for")).to_contain_text(role)
    assert accessibility_faults(visitor) == []
    assert app.call("GET", "/readyz")[1]["status"] == "ready"
