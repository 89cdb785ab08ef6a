"""The real `serve` command as a child process, for the end-to-end tests and the benchmarks."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import psutil

CHECKOUT_COMMAND = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
_direct = build_opener(ProxyHandler({}))


def isolating_variables():
    """Keeps tests away from an installation that the shell points at. The TEST_ names choose PostgreSQL and Redis."""
    chosen = {name: os.environ.get(f"TEST_{name}", "") for name in ("DATABASE_URL", "CELERY_BROKER_URL")}
    return chosen | {"CODING_ASSISTANT_URL": "", "CODING_ASSISTANT_STORAGE_URL": ""}


def wait_for(condition, seconds=60, every=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s"
        time.sleep(every)
    return result


class RunningApp:
    def __init__(self, home, command=CHECKOUT_COMMAND, cache_from=None):
        """`cache_from` is another data folder, whose compiled code sets are reused."""
        self.home, self.command, self.process, self.port = Path(home), command, None, 0
        self.log = self.home.with_suffix(".log")
        self.environment = os.environ | isolating_variables() | {"CODING_ASSISTANT_HOME": str(self.home)}
        self.home.mkdir(exist_ok=True)
        if cache_from:
            (cache := Path(cache_from) / "cache").mkdir(parents=True, exist_ok=True)
            (self.home / "cache").symlink_to(cache)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        """On a free port the first time, and on the same one after that."""
        with self.log.open("w") as log:
            arguments = [*self.command, "serve", "--port", str(self.port)]
            self.process = subprocess.Popen(arguments, cwd=self.home, env=self.environment, stdout=log, stderr=log)
        try:
            self.port = int(wait_for(self._printed_port, seconds=300))
        except BaseException:
            self.process.kill()
            raise
        self.url = f"http://127.0.0.1:{self.port}"
        assert self.call("GET", "/healthz")[0] == 200

    def _printed_port(self):
        assert self.process.poll() is None, self.log.read_text()
        match = re.search(r"running at http://127\.0\.0\.1:(\d+)/", self.log.read_text())
        return match and match[1]

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def worker(self):
        """The one that reads charts."""
        children = psutil.Process(self.process.pid).children()
        (child,) = (each for each in children if each.cmdline()[-2:] == ["worker", "--supervised"])
        return child

    def run(self, *arguments, stdin=""):
        done = subprocess.run(
            [*self.command, *arguments],
            cwd=self.home,
            env=self.environment,
            input=stdin,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def new_token(self, role="coder"):
        return self.run("adduser", f"{role}-{time.time_ns()}", "--role", role, "--token").splitlines()[-1]

    def call(self, method, path, token=None, body=None, media_type="application/json"):
        """The status and the JSON body."""
        headers = {"Content-Type": media_type} | ({"Authorization": f"Token {token}"} if token else {})
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        try:
            response = _direct.open(Request(self.url + path, data, headers, method=method), timeout=60)
        except HTTPError as error:
            response = error
        with response:
            return response.status, json.load(response)

    def submit(self, token, text):
        status, chart = self.call("POST", "/api/v1/charts/", token, {"text": text})
        assert status == 201, chart
        return chart["id"]

    def finished(self, token, chart_id):
        def unless_queued():
            chart = self.call("GET", f"/api/v1/charts/{chart_id}/", token)[1]
            return chart["status"] != "queued" and chart

        return wait_for(unless_queued, seconds=300)
