#!/usr/bin/env python
"""`coding-assistant`, for a checkout."""

import sys

from coding_assistant.cli import main

if __name__ == "__main__":
    sys.exit(main())
