"""From a file to features and two classes, or to a Gram matrix."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..errors import BadInput
from ..svm.api import features_of, gram_of, signs
from ..svm.numbers import Numbers
from . import formats
from .columns import assign
from .table import MISSING, Reading, Table, check_size, class_name, is_number, numbers_in


@dataclass
class Dataset:
    """`features` is None if only the labels were wanted. `gram` is the file's own matrix, if it is one."""

    labels: np.ndarray
    rows: list[int]
    classes: dict[str, int]
    notes: list[str]
    features: Numbers | None = None
    gram: Numbers | None = None

    def standardise(self) -> None:
        """Give each feature mean 0 and variance 1. The resulting floats are then the data."""
        assert self.features
        x = self.features.floats
        x = x / np.where(x.any(axis=0), np.abs(x).max(axis=0), 1)
        varies = np.ptp(x, axis=0) > 0
        self.features = Numbers((x - x.mean(axis=0)) * varies / np.where(varies, x.std(axis=0), 1))
        self.notes.append("each feature standardised to mean 0 and variance 1")


def load(path: Path, reading: Reading, with_features: bool = True) -> Dataset:
    """The data set in a file, read as `reading` says. Raises BadInput where that is unclear."""
    with _naming(path):
        table = formats.read(path, reading)
        check_size(len(table.rows), table.cells.shape[1] - 1)
        labels, columns = assign(table, reading, with_features)
        names = np.array([class_name(label) for label in labels.tolist()], object)
        spellings = dict(zip(names[::-1], map(str, labels[::-1].tolist()), strict=True))
        if reading.skip_incomplete:
            missing = np.frompyfunc(lambda cell: str(cell).lower() in MISSING, 1, 1)
            used = table.cells[:, columns if with_features else []]
            complete = (names != "") & ~missing(used).astype(bool).any(axis=1)
            table.notes.append(f"{np.sum(~complete)} incomplete rows skipped")
            table.cells, names = table.cells[complete], names[complete]
            table.rows = np.array(table.rows)[complete].tolist()
        classes = {spellings[name]: count for name, count in sorted(Counter(names).items())}
        dataset = Dataset(_signs(names.tolist(), table), table.rows, classes, table.notes)
        if table.is_gram:
            dataset.gram = gram_of(numbers_in(table, columns), len(names))
        elif with_features and not columns:
            raise BadInput("it has labels but no features; to use a Gram matrix, add --gram FILE")
        elif with_features:
            dataset.features = features_of(numbers_in(table, columns, reading.decimal), len(names))
        return dataset


def load_gram(path: Path, size: int) -> Numbers:
    """The `size` × `size` matrix in a file, without any titles of its rows and columns."""
    with _naming(path):
        table = replace(formats.read(path, Reading(header=False)), is_gram=True)
        height, width = table.cells.shape
        is_text = table.cells.dtype == object
        is_titled = is_text and height > size and not all(map(is_number, table.cells[0]))
        if is_titled or (is_text and height == width + 1):
            table.cells, table.rows = table.cells[1:], table.rows[1:]
        has_names = is_text and width == len(table.rows) + 1
        return gram_of(numbers_in(table, list(range(has_names, width))), size, "the matrix")


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{path}: {str(error.strerror).lower()}") from error
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error


def _signs(names: list[str], table: Table) -> np.ndarray:
    if "" in names:
        row = table.rows[names.index("")]
        raise BadInput(f"row {row} has no label. --skip-incomplete leaves such rows out.")
    if len(counts := Counter(names)) > 2:
        rarest = counts.most_common()[-1][0]
        table.notes.append(f"{rarest} is first in row {table.rows[names.index(rarest)]}")
    try:
        return signs(np.array(names, object))
    except BadInput as error:
        advice = "; see --label and --header" * (table.labels is None)
        raise BadInput(f"{error} ({'; '.join(table.notes[-3:])}{advice})") from error
