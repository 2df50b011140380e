"""The error that users are meant to see."""


class BadInput(ValueError):
    """Bad usage or input. The message names the cause; the command line exits with 2."""
