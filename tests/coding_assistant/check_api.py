"""Runs schemathesis against a server of its own, in a throwaway data folder.

python -m tests.coding_assistant.check_api [schemathesis options, such as --phases coverage]
"""

import json
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from classifiers.home import home
from tests.coding_assistant.running_app import RunningApp

QUICK = ["--phases", "fuzzing", "--max-examples", "5"]


class NoReleases(BaseHTTPRequestHandler):
    """Stands in for CDC, because one of the calls downloads a release."""

    def do_GET(self):
        self.send_error(404)

    def log_message(self, *_):
        pass


def prepare(app, token):
    """The rows that schemathesis.toml names: an open chart, an audit of a final one, and a second user."""

    def post(path, body):
        status, answer = app.call("POST", f"/api/v1/{path}", coder if path.startswith("charts") else token, body)
        assert status < 300, answer
        return answer

    user = post("users/", {"username": "casey", "role": "coder"})
    coder = post(f"users/{user['id']}/tokens/", {})["secret"]
    for text in ("DISCHARGE DIAGNOSES: Gout. Hypothyroidism.", "DISCHARGE DIAGNOSES: Gout."):
        chart = app.finished(coder, app.submit(coder, text))["id"]
        post(f"charts/{chart}/decisions/", {"code": "M10.9", "action": "accept", "poa": "Y"})
    post(f"charts/{chart}/finalize/", {"principal": "M10.9"})
    post("audits/", {"chart": chart})


def main(options):
    with tempfile.TemporaryDirectory() as folder, HTTPServer(("127.0.0.1", 0), NoReleases) as cdc:
        threading.Thread(target=cdc.serve_forever, daemon=True).start()
        app = RunningApp(Path(folder) / "home", cache_from=home())
        app.environment |= {"CODING_ASSISTANT_CDC_URL": f"http://127.0.0.1:{cdc.server_port}/", "no_proxy": "*"}
        with app:
            prepare(app, token := app.new_token("admin"))
            (schema := Path(folder) / "openapi.json").write_text(
                json.dumps(app.call("GET", "/api/v1/schema/", token)[1])
            )
            command = [
                sys.executable,
                "-m",
                "schemathesis.cli",
                "--config-file",
                Path(__file__).with_name("schemathesis.toml"),
            ]
            command += ["run", schema, "--url", app.url, "--header", f"Authorization: Token {token}", *options]
            status = subprocess.run(command, cwd=folder, env=app.environment).returncode
        if status:
            print(app.log.read_text()[-20_000:])
        return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or QUICK))
