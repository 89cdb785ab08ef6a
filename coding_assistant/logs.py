"""Logs that hold no patient text."""

import logging
import traceback
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Shows an exception's type and where it arose, but not its message, which may quote a document."""

    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        return f"Traceback (most recent call last):\n{''.join(traceback.format_tb(trace))}{kind.__qualname__}"
