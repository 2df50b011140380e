"""The options that say how to read a data file."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..data.datasets import Dataset


def add_file_options(command: ArgumentParser) -> None:
    group = command.add_argument_group("reading the file")
    group.add_argument(
        "--label", metavar="COL", help="the labels' column: a title, or a position from 1"
    )
    group.add_argument(
        "--drop", action="append", default=[], metavar="COL", help="leave a column out; repeatable"
    )
    group.add_argument(
        "--skip-incomplete", action="store_true", help="leave out rows with a missing value"
    )


def load_dataset(options: Namespace) -> Dataset:
    """Read the file that the options name, as they say."""
    from ..data.datasets import load  # NumPy is too slow to import for --help

    with_features = bool(options.kernel) or not options.gram
    return load(options.file, options.label, options.drop, options.skip_incomplete, with_features)
