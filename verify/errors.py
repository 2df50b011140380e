"""The error that users are meant to see, and how their own text is quoted back to them."""


class BadInput(ValueError):
    """Bad usage or input. The message names the cause; the command line exits with 2."""


def printable(value: object) -> str:
    """A user's text, without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else "?" for letter in str(value))
