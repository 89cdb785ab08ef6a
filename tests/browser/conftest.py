"""Chromium against the real server and worker."""

import pytest
from playwright.sync_api import sync_playwright

from classifiers.home import home
from tests.browser.steps import PASSWORD, launch, sign_in
from tests.coding_assistant.running_app import RunningApp


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    with RunningApp(tmp_path_factory.mktemp("app") / "home", cache_from=home()) as app:
        app.run("adduser", "casey", "--role", "coder", stdin=PASSWORD)
        yield app


@pytest.fixture(scope="session")
def token(app):
    return app.new_token()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visitor(app, browser):
    """A page with nobody signed in. A script error or a breach of the security policy fails the test."""
    context = browser.new_context(base_url=app.url, viewport={"width": 1280, "height": 720})
    context.set_default_timeout(15_000)
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def page(visitor):
    sign_in(visitor, "casey")
    return visitor
