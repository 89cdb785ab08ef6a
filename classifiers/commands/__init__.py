"""The engine's commands. Each is a module with `add_arguments` and `run`, imported only when it is called."""

import argparse
import os
import sys
from importlib import import_module

from classifiers.errors import InputError

COMMANDS = {
    "suggest": "Suggest codes for documents or corpus files",
    "train": "Train a model bundle on coded documents",
    "evaluate": "Measure a model against coded documents",
    "compare": "Cross-validate features and models on coded documents or ARFF",
    "codes": "Import, download or list code-set releases",
}


def main(argv: list[str]) -> int:
    """Runs the command that `argv` opens with, and returns the exit status."""
    name, *arguments = argv
    command = import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(prog=f"coding-assistant {name}", description=COMMANDS[name])
    command.add_arguments(parser)
    try:
        command.run(parser.parse_args(arguments))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would complain again when it closes the stream.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    return 0
