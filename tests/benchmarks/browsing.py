"""A signed-in person's requests, as their browser sends them, each with its time."""

import time
from typing import NamedTuple

import requests

PASSWORD = "a long pass phrase"
HTMX = {"HX-Request": "true"}


class Timing(NamedTuple):
    kind: str
    started: float
    seconds: float
    error: str


class WrongAnswerError(Exception):
    pass


class Browser:
    """It follows no redirect, so that each request is timed alone."""

    def __init__(self, url, timings):
        self.url, self.timings, self.session = url, timings, requests.Session()
        self.session.trust_env = False

    def sign_in(self, name):
        self.get("Sign-in page", "/login/")
        self.post("Sign in", "/login/", {"username": name, "password": PASSWORD}, expect=[302])
        return self

    def get(self, kind, path, query=None, **options):
        return self.send(kind, "GET", path, params=query, **options)

    def post(self, kind, path, data=None, headers=None, **options):
        token = {"X-CSRFToken": self.session.cookies.get("csrftoken", "")}
        return self.send(kind, "POST", path, data=data, headers=token | (headers or {}), **options)

    def send(self, kind, method, path, expect=(200,), **options):
        started, error = time.monotonic(), ""
        try:
            answer = self.session.request(method, self.url + path, allow_redirects=False, timeout=300, **options)
            if answer.status_code not in expect:
                error = f"{method} {path}: {answer.status_code}"
        except requests.RequestException as fault:
            error = f"{method} {path}: {type(fault).__name__}"
        self.timings.append(Timing(kind, started, time.monotonic() - started, error))
        if error:
            raise WrongAnswerError(error)
        return answer


class Api(Browser):
    def __init__(self, url, token):
        super().__init__(url, [])
        self.session.headers["Authorization"] = f"Token {token}"

    def read(self, path):
        return self.get("", f"/api/v1/{path}").json()

    def call(self, path, body=None, **options):
        return self.send("", "POST", f"/api/v1/{path}", expect=(200, 201, 202), json=body, **options).json()
