"""Runs web, workers and scheduler on data folders of their own, sharing PostgreSQL, Redis and a mock S3 bucket.

    TEST_DATABASE_URL=... TEST_CELERY_BROKER_URL=... python -m tests.coding_assistant.storage.check_machines

The database must be empty. It is filled from the format-1 backup.
"""

import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from moto.server import ThreadedMotoServer

from classifiers.home import home
from tests.coding_assistant.running_app import CHECKOUT_COMMAND, RunningApp, wait_for

BACKUP = Path(__file__).parents[1] / "backups" / "format-1.tar.gz"
KEY = subprocess.check_output(["tar", "-xzOf", BACKUP, "secret-key"], text=True)
PATIENCE = 600
direct = build_opener(ProxyHandler({}))


class Machine(RunningApp):
    def __init__(self, folder, storage_url):
        super().__init__(folder, cache_from=home())
        self.environment |= {"CODING_ASSISTANT_STORAGE_URL": storage_url, "CODING_ASSISTANT_SECRET_KEY": KEY}

    def launch(self, stack, *arguments):
        process = stack.enter_context(subprocess.Popen([*CHECKOUT_COMMAND, *arguments], env=self.environment))
        stack.callback(process.terminate)

    def holds(self, pattern):
        return list(self.home.glob(pattern))


def check(folder, storage_url, stack):
    names = ("console", "web", "reader", "trainer", "scheduler")
    console, web, reader, trainer, scheduler = (Machine(folder / name, storage_url) for name in names)
    print(console.run("restore", BACKUP), flush=True)
    token = console.new_token("admin")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    web.url = f"http://127.0.0.1:{port}"
    web.launch(stack, "web", "--port", str(port), "--processes", "1")
    reader.launch(stack, "worker"), trainer.launch(stack, "worker", "--queue", "training")
    scheduler.launch(stack, "scheduler")

    def call(method, path, body=None):
        return web.call(method, f"/api/v1/{path}", token, body)[1]

    def is_up():
        with suppress(OSError):
            return call("GET", "models/")

    def coded(text, **fields):
        return web.finished(token, call("POST", "charts/", {"text": text, **fields})["id"])

    def ended(path):
        wait_for(lambda: call("GET", path)["status"] in ("succeeded", "failed"), PATIENCE, 1)
        job = call("GET", path)
        assert not job["error"], job
        return job

    def done(what):
        print("ok:", what, flush=True)

    wait_for(is_up, PATIENCE, 1)
    assert coded("ZQX syndrome.")["diagnoses"][0]["code"] == "E03.9"
    done("the restored model serves")
    request = Request(f"{web.url}/api/v1/charts/1/documents/1/original/", headers={"Authorization": f"Token {token}"})
    assert b"number 0" in direct.open(request).read()
    done("an original downloads")

    call("POST", "history-imports/1/", {"commit": True})
    wait_for(lambda: call("GET", "history-imports/1/")["imported_at"], PATIENCE, 1)
    done("a waiting upload is imported")
    model = ended(f"training-runs/{call('POST', 'training-runs/')['id']}/")["model"]
    digest = call("POST", f"models/{model}/activate/")["digest"]
    assert coded("Gout.")["status"] == "ready" and reader.holds(f"copies/models/{digest}/model.json")
    done("a model trained on one machine serves on another")

    (table := folder / "other.csv").write_text(
        "code;title\n" + "".join(f"M10.{n};Gout of kind {n}\n" for n in range(10))
    )
    console.run("codes", "import", table, "--language", "en")
    wait_for(lambda: web.holds("code-sets/lists-v1/other.*"), PATIENCE, 1)
    assert coded("Gout of kind 3.", code_set="other")["status"] == "ready"
    done("a list imported by command reaches every machine")
    release = web.holds("code-sets/lists-v1/tiny.*")[0].name.split(".")[1]
    ended(f"jobs/{call('DELETE', f'releases/tiny/{release}/')['id']}/")
    wait_for(lambda: not any(each.holds("code-sets/*/tiny.*") for each in (web, reader, trainer, scheduler)))
    done("a removed one leaves them")

    console.run("backup", folder / "backup.tar.gz")
    again = [*CHECKOUT_COMMAND, "restore", "--replace", folder / "backup.tar.gz"]
    assert "in use" in subprocess.run(again, env=console.environment, capture_output=True, text=True).stderr
    single = RunningApp(folder / "single", cache_from=home())
    single.environment |= {"DATABASE_URL": "", "CODING_ASSISTANT_STORAGE_URL": ""}
    single.run("restore", folder / "backup.tar.gz")
    assert (
        "intact" in single.run("checklog") and digest in single.run("models") and "other" in single.run("codes", "list")
    )
    done("a backup of the running app opens on a single machine, on SQLite")


def main():
    assert os.environ.get("TEST_DATABASE_URL") and os.environ.get("TEST_CELERY_BROKER_URL"), __doc__
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        (server := ThreadedMotoServer("127.0.0.1", 0, verbose=False)).start()
        stack.callback(server.stop)
        address = "{}:{}".format(*server.get_host_and_port())
        direct.open(Request(f"http://{address}/coding", method="PUT"))
        check(Path(folder), f"s3+http://key:secret@{address}/coding", stack)


if __name__ == "__main__":
    main()
