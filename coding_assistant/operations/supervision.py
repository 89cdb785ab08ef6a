"""`serve`'s workers: child processes that are restarted when they die."""

import logging
import subprocess
import threading
from functools import partial
from typing import Self

from django.core.management import CommandError

from coding_assistant.children import spawn

log = logging.getLogger(__name__)

READY = "ready"
RESTART_SECONDS = 1
STOP_SECONDS = 5


class SupervisedWorker:
    def __init__(self, *options: str) -> None:
        self._stopping = threading.Event()
        self._changing = threading.Lock()
        self._spawn = partial(spawn, "worker", "--supervised", *options)
        self._process = self._spawn()

    def __enter__(self) -> Self:
        return self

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

    def __exit__(self, *_: object) -> None:
        with self._changing:
            self._stopping.set()
        self._process.terminate()
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()  # Its run is repeated after the next start.
            self._process.wait()
