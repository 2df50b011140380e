"""The error that users are meant to see, the exit codes, and how users' text is quoted back."""

from collections.abc import Iterable
from enum import IntEnum


class BadInput(ValueError):
    """Bad usage or input. The message names the cause; the command line exits with 2."""


class Exit(IntEnum):
    """The exit codes. Of the first four, an earlier one that is not 0 outranks a later one."""

    SETTLED = 0
    FALSE = 1  # a claim that was offered as true, or evidence that was offered as sound
    BAD_INPUT = 2
    UNDECIDED = 3
    FAILURE = 4  # a fault in verify itself, or too little memory


def overall(codes: Iterable[Exit]) -> Exit:
    """The one exit code for several results."""
    return min(filter(None, codes), default=Exit.SETTLED)


def printable(value: object) -> str:
    """A user's text on one line, without the control characters that a terminal would obey."""
    if (text := str(value)).isprintable():
        return text
    spaced = (" " if letter.isspace() else letter for letter in text)
    return "".join(letter if letter.isprintable() else "?" for letter in spaced)


def printable_lines(value: object) -> str:
    """The same for a text of several lines."""
    return "\n".join(map(printable, str(value).split("\n")))
