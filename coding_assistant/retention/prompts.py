"""Reading an identifier for a command, without leaving it in the shell's history or the list of processes."""

import sys


def typed_number(by: str, given: str) -> str:
    if given:
        return given
    print(f"The {by} number: ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()
