"""The options that say how to read a data file."""

from __future__ import annotations

import csv
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..data.table import Reading


def add_file_options(command: ArgumentParser) -> None:
    """Add to a command the options that `reading_of` reads."""
    group = command.add_argument_group("reading the file")
    group.add_argument(
        "--format", choices=["csv", "libsvm", "arff"], help="default: by the extension"
    )
    group.add_argument(
        "--header", action=BooleanOptionalAction, help="whether the first row holds titles"
    )
    group.add_argument(
        "--decimal",
        choices=["point", "comma"],
        help="the decimal mark; the other one may then mark thousands",
    )
    group.add_argument(
        "--label", metavar="COL", help="the labels' column: a title, or a position from 1 (3 or +3)"
    )
    group.add_argument(
        "--drop", action="append", default=[], metavar="COL", help="leave a column out; repeatable"
    )
    group.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="COL",
        help="a column is a feature, though it looks like ids or labels; repeatable",
    )
    group.add_argument(
        "--classes",
        type=_two_classes,
        default=(),
        metavar="A,B",
        help="use only the rows of these two classes; write --classes=-1,1 if A starts with a minus",
    )
    group.add_argument(
        "--skip-incomplete", action="store_true", help="leave out rows with a missing value"
    )


def _two_classes(text: str) -> list[str]:
    classes = [name.strip() for row in csv.reader(text.splitlines()) for name in row]
    if len(classes) != 2 or not all(classes) or classes[0].casefold() == classes[1].casefold():
        raise ArgumentTypeError(f"{text!r} is not two different classes, with a comma between")
    return classes


def reading_of(options: Namespace) -> Reading:
    """What the options say about the file."""
    from ..data.table import Reading  # NumPy is too slow to import for --help

    return Reading(**{field.name: getattr(options, field.name) for field in fields(Reading)})
