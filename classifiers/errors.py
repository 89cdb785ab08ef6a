class InputError(ValueError):
    """Something the user can put right. The message is shown to them, so it never quotes patient text."""
