"""Runs the compose file's services as plain processes, and works through TLS: python -m tests.deployment.check_stack"""

import os
import signal
import time

from tests.classifiers.documents.files import zipped
from tests.coding_assistant.running_app import wait_for
from tests.deployment.client import ADDRESS, Client
from tests.deployment.stack import PATIENCE, Stack

MARKER = "Zzmarker"
NOTE = f"DISCHARGE DIAGNOSES:\nGout. Hypothyroidism.\nSeen by Dr {MARKER}."


def coded(admin, text):
    chart = admin.settled(f"charts/{admin.post('charts/', text=text)['id']}/")
    assert chart["status"] == "ready", chart
    return chart


def a_chart_is_coded_and_finalised(stack, admin):
    chart = coded(admin, NOTE)
    assert chart["model_version"].startswith("shipped")
    for code in ("M10.9", "E03.9"):
        admin.post(f"charts/{chart['id']}/decisions/", code=code, action="accept", poa="Y")
    admin.post(f"charts/{chart['id']}/finalize/", principal="M10.9")


def a_batch_crosses_from_the_web_server_to_a_worker(stack, admin):
    upload = admin.upload("notes.zip", zipped({"a.txt": "Acute pancreatitis.", "b.txt": "Hypokalemia."}))
    assert admin.settled(f"uploads/{upload['id']}/")["coded"] == 2


def another_worker_serves_a_retrained_model(stack, admin):
    run = admin.settled(f"training-runs/{admin.post('training-runs/')['id']}/")
    assert run["status"] == "succeeded", run
    admin.post(f"models/{run['model']}/activate/")
    assert not coded(admin, "DISCHARGE DIAGNOSES:\nGout, left foot.")["model_version"].startswith("shipped")


def only_the_proxy_is_believed(stack, admin):
    forged = {"X-Forwarded-For": "192.0.2.1", "X-Forwarded-Proto": "http"}
    direct = Client(int(stack.ports["8000"]), admin.token)
    for client in (admin, direct):
        status, headers, _ = client.send("GET", "/api/v1/charts/1/", headers=forged)
        assert (status, "Strict-Transport-Security" in headers) == (200, True)
    assert {record["address"] for record in admin.every("access-log/")} - {""} == {ADDRESS}
    status, headers, _ = Client(int(stack.ports["8080"]), "").send("GET", "/login/", headers={"Host": "localhost"})
    assert (status, headers["Location"]) == (308, f"https://localhost:{admin.port}/login/")


def it_is_ready_and_passes_djangos_checks(stack, admin):
    status, _, body = admin.send("GET", "/readyz")
    assert (status, b"degraded" in body) == (200, False), body
    stack.run("web", "coding-assistant", "check", "--deploy", "--fail-level=WARNING")


def a_frozen_worker_is_unhealthy(stack, admin):
    (worker := stack.processes["uploads"]).send_signal(signal.SIGSTOP)
    os.waitpid(worker.pid, os.WUNTRACED)
    os.utime(stack.folder / "uploads" / "uploads.alive", (time.time() - 31,) * 2)
    assert not stack.is_healthy("uploads")
    worker.send_signal(signal.SIGCONT)
    wait_for(lambda: stack.is_healthy("uploads"), PATIENCE, every=0.3)


def services_stop_cleanly_and_no_log_holds_patient_text(stack, admin):
    for name in ("suggestions-1", "scheduler", "web"):
        assert stack.stop(name) == 0, name
    assert admin.send("GET", f"/?q={MARKER}", headers={"Referer": f"https://localhost/?q={MARKER}"})[0] >= 502
    assert "http.log.error" in stack.log("proxy")
    for name in stack.services:
        assert not any(word in stack.log(name) for word in (MARKER, admin.token, "Traceback")), name


STEPS = [
    a_chart_is_coded_and_finalised,
    a_batch_crosses_from_the_web_server_to_a_worker,
    another_worker_serves_a_retrained_model,
    only_the_proxy_is_believed,
    it_is_ready_and_passes_djangos_checks,
    a_frozen_worker_is_unhealthy,
    services_stop_cleanly_and_no_log_holds_patient_text,
]

if __name__ == "__main__":
    started = time.monotonic()
    with Stack() as stack:
        admin = stack.client("admin")
        print(f"{time.monotonic() - started:4.0f} s  every service is healthy", flush=True)
        for step in STEPS:
            step(stack, admin)
            print(f"{time.monotonic() - started:4.0f} s  {step.__name__.replace('_', ' ')}", flush=True)
