import os
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from celery.signals import worker_ready
from django.conf import settings
from django.core.management import BaseCommand
from threadpoolctl import threadpool_limits

from coding_assistant.accounts.seals import seal_if_due
from coding_assistant.celery import app
from coding_assistant.charts.sweep import sweep, sweep_forever
from coding_assistant.children import exit_with_parent
from coding_assistant.jobs import actions as jobs
from coding_assistant.jobs.tasks import QUEUE as TRAINING
from coding_assistant.operations.supervision import READY
from coding_assistant.registry.serving import engine_for
from coding_assistant.retraining.tasks import housekeeping
from coding_assistant.uploads.sweep import sweep as sweep_uploads
from coding_assistant.uploads.tasks import QUEUE as UPLOADS

SUGGESTIONS = settings.CELERY_TASK_DEFAULT_QUEUE
SWEEPS = {SUGGESTIONS: [seal_if_due, sweep], UPLOADS: [sweep, sweep_uploads], TRAINING: [jobs.sweep, housekeeping]}


class Command(BaseCommand):
    help = "Runs a Celery worker on one core. Start more of them to read more charts at once."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue", choices=list(SWEEPS), default=SUGGESTIONS, help="training also imports history and releases"
        )
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *_: Any, queue: str, supervised: bool, **__: Any) -> None:
        if supervised:
            exit_with_parent()
        threadpool_limits(1)  # A chart's matrices are small: more threads would only spin on another worker's core.
        if queue == SUGGESTIONS:
            engine_for(None).suggest("Acute pancreatitis.")  # So that the first coder does not wait for it to load.

        def on_ready(**_: Any) -> None:
            threading.Thread(target=sweep_forever, args=SWEEPS[queue], daemon=True).start()
            print(READY, flush=True)

        worker_ready.connect(on_ready, weak=False)
        # The solo pool keeps the job and its heartbeat in one process, so they die together.
        options = ["--pool=solo", f"--queues={queue}", "--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(["--quiet", "worker", f"--hostname=worker-{os.getpid()}@%h", *options])
