"""What the scheduler does for this app."""


def apply_if_due() -> None:
    """Called every few seconds."""
