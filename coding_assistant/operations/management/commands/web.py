import os
import socket
from argparse import SUPPRESS, ArgumentParser
from functools import partial
from typing import Any

from coding_assistant.operations import webserver
from coding_assistant.operations.supervision import Service, say_ready

MAX_DEFAULT_PROCESSES = 4


class Command(Service):
    help = "Migrates, then runs the web server alone. Workers and a scheduler must run elsewhere."
    serves_pages = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--host", default=webserver.LOOPBACK, help="the address to listen on; default: %(default)s")
        webserver.add_arguments(parser, processes=min(os.cpu_count() or 1, MAX_DEFAULT_PROCESSES))
        parser.add_argument("--socket", type=int, help=SUPPRESS)

    def run(self, **options: Any) -> None:
        shared = options["socket"]
        with (
            socket.socket(fileno=shared) if shared else webserver.reserve(options["host"], options["port"]) as listener
        ):
            webserver.load_code_search()
            webserver.run(listener, say_ready if shared else partial(webserver.announce, listener), **options)
