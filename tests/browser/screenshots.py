"""Takes the picture in docs/images from the running app: python -m tests.browser.screenshots"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from classifiers.home import home
from tests.browser import steps
from tests.coding_assistant.running_app import RunningApp

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def workbench(page):
    page.goto("/charts/new/")
    page.get_by_role("button", name="Heart failure").click()
    page.locator(".code-row.selected").wait_for()
    steps.keys(page, "y y y y e")
    page.get_by_label("Discharge date").fill("2026-09-14")
    page.get_by_label("Disposition").select_option("01")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#drg strong")).to_be_visible()
    expect(page.locator("#state")).to_have_attribute("data-stage", "")
    page.mouse.move(0, 0)
    page.screenshot(path=IMAGES / "workbench.png")


def main():
    with tempfile.TemporaryDirectory() as folder, RunningApp(Path(folder) / "home", cache_from=home()) as app:
        app.run("adduser", "casey", "--role", "coder", stdin=steps.PASSWORD)
        with sync_playwright() as playwright:
            window = {"viewport": {"width": 1400, "height": 840}, "device_scale_factor": 1.5}
            page = steps.launch(playwright).new_page(base_url=app.url, **window)
            steps.sign_in(page, "casey")
            workbench(page)


if __name__ == "__main__":
    main()
