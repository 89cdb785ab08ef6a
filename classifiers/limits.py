"""Sizes past which input is refused. All lie well above real use."""

MAX_CHARACTERS = 2_000_000
MAX_FILE_BYTES = 50 * 1024 * 1024
