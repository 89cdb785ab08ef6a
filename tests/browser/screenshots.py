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
    undecided = page.locator('.code-row[data-state="open"]')
    for count in (1, 2, 3):
        undecided.locator(".accept").first.click()
        expect(page.locator("#assigned .chip")).to_have_count(count)
    page.locator("[data-select]").first.click()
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
