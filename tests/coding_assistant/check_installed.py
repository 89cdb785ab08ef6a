"""Checks an installed `coding-assistant` on an empty data folder, away from the checkout.

python -m tests.coding_assistant.check_installed PATH/TO/bin/coding-assistant
"""

import json
import re
import sys
import tempfile
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from tests.coding_assistant.running_app import RunningApp

NOTE = "DISCHARGE DIAGNOSES:\nEssential hypertension."


def check_pages(app):
    """Follows the printed link, which needs the wheel's templates, static files and samples."""
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
    link = re.search(r"http\S+/setup/\S+", app.log.read_text())[0]
    csrf = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.open(link).read().decode())[1]
    password = "a long pass phrase"
    form = {"csrfmiddlewaretoken": csrf, "username": "robin", "password": password, "password_again": password}
    page = browser.open(link, urlencode(form).encode()).read().decode()
    assert "/charts/samples/" in page
    for path in re.findall(r'"(/static/[^"]+)"', page):
        assert browser.open(app.url + path).status == 200


def main(command):
    with tempfile.TemporaryDirectory() as folder, RunningApp(Path(folder) / "home", [command]) as app:
        check_pages(app)
        token = app.new_token()
        assert app.finished(token, app.submit(token, NOTE))["diagnoses"][0]["code"] == "I10"
        (note := Path(folder) / "note.txt").write_text(NOTE)
        assert json.loads(app.run("suggest", str(note), "--json"))["diagnoses"][0]["code"] == "I10"
    print("The installed command serves pages, codes a chart, and suggests.")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).absolute()))
