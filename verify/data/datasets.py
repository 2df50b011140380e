"""From a file to features and two classes, or to a Gram matrix."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import BadInput
from ..svm.api import features_of, gram_of, signs
from ..svm.numbers import Numbers
from . import formats
from .columns import assign
from .table import MISSING, Cells, Reading, check_size, class_name, is_number, numbers_in


class Layout(NamedTuple):
    """Where a file keeps its labels and its features. `classes` has every label in it, used or not."""

    label: int | None
    features: list[int]
    width: int
    header: dict[int, str]
    first_index: int | None
    classes: set[str]


@dataclass
class Dataset:
    """`features` is None if only the labels were wanted. `gram` is the file's own matrix, if it is one."""

    labels: np.ndarray
    rows: list[int]
    classes: dict[str, int]
    notes: list[str]
    layout: Layout
    features: Numbers | None = None
    gram: Numbers | None = None
    transform: Callable[[np.ndarray], np.ndarray] = np.asarray  # what was done to the features

    def standardise(self) -> None:
        """Give each feature mean 0 and variance 1. The resulting floats are then the data."""
        assert self.features
        x = self.features.floats
        x = x / (size := np.where(x.any(axis=0), np.abs(x).max(axis=0), 1))
        varies, mean = np.ptp(x, axis=0) > 0, x.mean(axis=0)
        spread = np.where(varies, x.std(axis=0), 1)
        self.transform = lambda rows: (rows[:, : len(size)] / size - mean) * varies / spread
        self.features = Numbers(self.transform(self.features.floats))
        self.notes.append("each feature standardised to mean 0 and variance 1")


def load(path: Path, reading: Reading, with_features: bool = True) -> Dataset:
    """The data set in a file, read as `reading` says. Raises BadInput where that is unclear."""
    with naming(path):
        table = formats.read(path, reading)
        check_size(len(table.rows), table.cells.shape[1] - 1)
        label, columns = assign(table, reading, with_features)
        labels = table.cells[:, label] if table.labels is None else table.labels
        every = set(class_names(table, labels))
        layout = Layout(
            label, columns, table.cells.shape[1], table.header, table.first_index, every
        )
        dataset = _labelled(table, labels, layout, with_features, reading)
        if reading.classes and table.is_gram:
            raise BadInput("--classes needs features, not a Gram matrix")
        size = len(dataset.rows)
        if table.is_gram:
            dataset.gram = gram_of(numbers_in(table, columns), size)
        elif with_features and not columns:
            raise BadInput("it has labels but no features; to use a Gram matrix, add --gram FILE")
        elif with_features:
            dataset.features = features_of(numbers_in(table, columns, reading.decimal), size)
        return dataset


def load_gram(path: Path, size: int) -> Numbers:
    """The `size` × `size` matrix in a file, without any titles of its rows and columns."""
    with naming(path, without=""):
        table = formats.read(path, Reading(header=False))
        height, width = table.cells.shape
        is_text = table.cells.dtype == object
        is_titled = is_text and height > size and not all(map(is_number, table.cells[0]))
        if is_titled or (is_text and height == width + 1):
            table.cells, table.rows = table.cells[1:], table.rows[1:]
        has_names = is_text and width == len(table.rows) + 1
        return gram_of(numbers_in(table, list(range(has_names, width))), size, "the matrix")


@contextmanager
def naming(path: Path, without: str | None = None) -> Iterator[None]:
    """Name the file in its errors. Advice is left off if its option starts with `without`."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"{path}: {str(error.strerror).lower()}") from error
    except BadInput as error:
        message = error if without is None else re.sub(rf"; [^;]* --{without}.*", "", str(error))
        raise BadInput(f"{path}: {message}") from error


def class_names(table: Cells, labels: np.ndarray) -> list[str]:
    """Each row's class, or "" if it has none."""
    texts = map(str, labels.tolist())
    return [class_name(text) if table.is_unicode or text.isascii() else text for text in texts]


def kept_labels(
    table: Cells, labels: np.ndarray, columns: list[int], reading: Reading
) -> tuple[list[str], dict[str, str]]:
    """Each row's class, and each class's first spelling. Rows that `reading` leaves out leave `table`."""
    texts, names = list(map(str, labels.tolist())), class_names(table, labels)
    spelling = dict(zip(names[::-1], texts[::-1], strict=True))

    def keep(kept: list[int], others: str) -> list[str]:
        table.notes.append(f"{len(names) - len(kept)} {others}")
        table.cells, table.rows = table.cells[kept], [table.rows[k] for k in kept]
        return [names[k] for k in kept]

    if reading.classes:
        wanted = {"", *map(class_name, reading.classes)}
        others = Counter(name for name in names if class_name(name) not in wanted)
        rarest = sorted(others, key=others.__getitem__)  # a misspelling is rare
        listed = ", ".join(f"{spelling[x]} ({others[x]:,})" for x in rarest[:10])
        listed += ", …" if len(others) > 10 else ""
        if others:
            names = keep(
                [k for k, x in enumerate(names) if x not in others],
                f"rows of other classes left out: {listed}",
            )
    if reading.skip_incomplete:
        rows = ({str(cell).lower() for cell in row} for row in table.cells[:, columns])
        names = keep(
            [k for k, row in enumerate(rows) if names[k] and not row & MISSING],
            "incomplete rows skipped",
        )
    if "" in names:
        row = table.rows[names.index("")]
        raise BadInput(f"row {row} has no label. --skip-incomplete leaves such rows out.")
    return names, spelling


def _labelled(
    table: Cells, labels: np.ndarray, layout: Layout, with_features: bool, reading: Reading
) -> Dataset:
    """The rows in their two classes, each called by its first spelling."""
    names, spelling = kept_labels(table, labels, layout.features if with_features else [], reading)
    for absent in (x for x in reading.classes if class_name(x) not in map(class_name, set(names))):
        found = ", ".join(list(spelling.values())[:10])
        raise BadInput(f"no row is in the class {absent}; the labels found are: {found}")
    if len(counts := Counter(names)) > 2:
        rarest = counts.most_common()[-1][0]
        table.notes.append(f"{rarest} is first in row {table.rows[names.index(rarest)]}")
    classes = {spelling[name]: counts[name] for name in sorted(counts)}
    try:
        return Dataset(
            signs(np.array(names, object)), list(table.rows), classes, table.notes, layout
        )
    except BadInput as error:
        advice = "; see --label and --header" * (table.labels is None)
        picking = "; --classes A,B picks two" * (len(counts) > 2)
        raise BadInput(f"{error}{picking} ({'; '.join(table.notes[-3:])}{advice})") from error
