"""The options that say how to read a data file."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..data.datasets import Dataset


def add_file_options(command: ArgumentParser) -> None:
    """Add to a command the options that `load_dataset` reads."""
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
        "--skip-incomplete", action="store_true", help="leave out rows with a missing value"
    )


def load_dataset(options: Namespace) -> Dataset:
    """Read the file that the options name, as they say."""
    from ..data.datasets import load  # NumPy is too slow to import for --help
    from ..data.table import Reading

    reading = Reading(**{field.name: getattr(options, field.name) for field in fields(Reading)})
    return load(options.file, reading, with_features=bool(options.kernel) or not options.gram)
