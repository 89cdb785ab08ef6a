from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from coding_assistant.demo.place import PASSWORD, USERS
from coding_assistant.demo.story import populate
from coding_assistant.jobs import tasks as jobs
from coding_assistant.operations import webserver
from coding_assistant.operations.supervision import Service, supervised
from coding_assistant.uploads import tasks as uploads

CHILDREN = [["worker"], ["worker", "--queue", uploads.QUEUE], ["worker", "--queue", jobs.QUEUE], ["scheduler"]]


class Command(Service):
    help = "Migrates, then runs the web server, its Celery workers and the scheduler until stopped."
    serves_pages = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        webserver.add_arguments(parser, processes=1)
        parser.add_argument("--demo", action="store_true", help="a separate, made-up department to try things in")
        parser.allow_abbrev = False  # cli.py looks for --demo before Django starts.

    def handle(self, *_: Any, **options: Any) -> None:
        if options["demo"] and not settings.IS_DEMO:
            raise CommandError("The demo needs a folder of its own. Start it with: coding-assistant serve --demo")
        with webserver.reserve(webserver.LOOPBACK, options["port"]) as self.listener:
            self._progress(f"Data folder: {settings.HOME}")
            super().handle(**options)
        self._progress("Stopped.")

    def run(self, **options: Any) -> None:
        self._progress("Loading the code set. The first start compiles it, which can take a minute.")
        webserver.load_code_search()  # Before the worker starts, so that the two do not both build its cache.
        if options["demo"]:
            populate(self._progress)
        users = ", ".join(f"{name} ({role})" for name, role in USERS.items())
        welcome = [f"This is the demo. Sign in as {users}. The password is: {PASSWORD}"] if settings.IS_DEMO else []
        self._progress("Starting the workers.")
        with supervised(CHILDREN):
            webserver.run(self.listener, partial(webserver.announce, self.listener, *welcome), **options)

    def _progress(self, message: str) -> None:
        self.stderr.write(message, style_func=str)
