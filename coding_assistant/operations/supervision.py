"""`serve`'s worker: a child process that is restarted when it dies and never outlives its parent."""

import logging
import os
import subprocess
import sys
import threading
from pathlib import Path

from django.core.management import CommandError

import coding_assistant
from classifiers.home import home

log = logging.getLogger(__name__)

READY = "ready"
RESTART_SECONDS = 1
STOP_SECONDS = 5


class SupervisedWorker:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._changing = threading.Lock()
        self._process = self._spawn()

    @staticmethod
    def _spawn() -> subprocess.Popen[str]:
        return subprocess.Popen(
            [sys.executable, "-m", "coding_assistant", "worker", "--supervised"],
            cwd=Path(coding_assistant.__file__).parent.parent,  # So that a checkout finds itself.
            env=os.environ | {"CODING_ASSISTANT_HOME": str(home())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,  # Ctrl-C reaches only the parent, which then stops the worker in order.
        )

    def wait_until_ready(self) -> None:
        if READY not in map(str.strip, self._process.stdout or ()):
            raise CommandError("The worker could not start. The reason is above.")
        threading.Thread(target=self._keep_alive, daemon=True).start()

    def _keep_alive(self) -> None:
        while True:
            status = self._process.wait()
            if self._stopping.wait(RESTART_SECONDS):
                return
            log.warning("The worker stopped with status %d; starting another", status)
            with self._changing:
                if not self._stopping.is_set():
                    self._process = self._spawn()

    def stop(self) -> None:
        with self._changing:
            self._stopping.set()
        self._process.terminate()
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()  # Its run is repeated after the next start.
            self._process.wait()


def exit_with_parent() -> None:
    """Called in the worker. Its standard input closes when the parent goes, even by SIGKILL."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
