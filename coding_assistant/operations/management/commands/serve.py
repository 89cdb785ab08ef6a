import signal
import socket
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.core.wsgi import get_wsgi_application
from waitress import create_server

from classifiers.limits import MAX_FILE_BYTES
from classifiers.terminology.search import search
from coding_assistant.accounts import first_admin
from coding_assistant.database import migrate
from coding_assistant.demo.place import PASSWORD, USERS
from coding_assistant.demo.story import populate
from coding_assistant.jobs import tasks as jobs
from coding_assistant.operations.supervision import SupervisedWorker
from coding_assistant.registry.serving import code_set_for
from coding_assistant.uploads import tasks as uploads

HOST = "127.0.0.1"
THREADS = 8


class Command(BaseCommand):
    help = "Migrates, then runs the web server and its Celery workers until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")
        parser.add_argument("--demo", action="store_true", help="a separate, made-up department to try things in")
        parser.allow_abbrev = False  # cli.py looks for --demo before Django starts.

    def handle(self, *_: Any, port: int, demo: bool, **__: Any) -> None:
        if demo and not settings.IS_DEMO:
            raise CommandError("The demo needs a folder of its own. Start it with: coding-assistant serve --demo")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), _reserve(port) as listener:
            self._progress(f"Data folder: {settings.HOME}")
            migrate()
            self._progress("Loading the code set and the engine. The first start takes longer.")
            # Before the worker starts, so that the two do not both build the code set's cache.
            for procedures in (False, True):
                search(code_set_for(None), "heart", procedures=procedures)
            if demo:
                populate(self._progress)
            with (
                SupervisedWorker() as reader,
                SupervisedWorker("--queue", uploads.QUEUE) as importer,
                SupervisedWorker("--queue", jobs.QUEUE) as trainer,
            ):
                for worker in (reader, importer, trainer):
                    worker.wait_until_ready()
                self._serve(listener)
        self._progress("Stopped.")

    def _serve(self, listener: socket.socket) -> None:
        server = create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=THREADS,
            ident="",
            # Files a few times too large still reach the app, which explains the limit.
            max_request_body_size=4 * MAX_FILE_BYTES,
        )
        address = settings.PUBLIC_URL or f"http://{HOST}:{listener.getsockname()[1]}"
        self.stdout.write(f"Coding Assistant is running at {address}/ (Ctrl-C stops it)")
        if settings.IS_DEMO:
            users = ", ".join(f"{name} ({role})" for name, role in USERS.items())
            self.stdout.write(f"This is the demo. Sign in as {users}. The password is: {PASSWORD}")
        if first_admin.is_needed():
            self.stdout.write(f"Create the first admin with this one-time link: {address}{first_admin.link_path()}")
        self.stdout.flush()
        server.run()

    def _progress(self, message: str) -> None:
        self.stderr.write(message, style_func=str)


def _reserve(port: int) -> socket.socket:
    """Bound but not listening: a taken port is reported at once, and nobody connects before the app is ready."""
    listener = socket.socket()
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((HOST, port))
    except (OSError, OverflowError) as error:
        listener.close()
        raise CommandError(f"Cannot use port {port}: {error}. Choose another with --port.") from error
    return listener
