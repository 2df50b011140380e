"""From a file to features and two classes, or to a Gram matrix."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import BadInput
from ..svm.api import features_of, gram_of, signs
from ..svm.numbers import Numbers
from . import formats
from .columns import assign
from .table import MISSING, Cells, Reading, check_size, class_name, is_number, numbers_in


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
        dataset = _labelled(table, labels, columns if with_features else [], reading)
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
    with _naming(path, has_options=False):
        table = formats.read(path, Reading(header=False))
        height, width = table.cells.shape
        is_text = table.cells.dtype == object
        is_titled = is_text and height > size and not all(map(is_number, table.cells[0]))
        if is_titled or (is_text and height == width + 1):
            table.cells, table.rows = table.cells[1:], table.rows[1:]
        has_names = is_text and width == len(table.rows) + 1
        return gram_of(numbers_in(table, list(range(has_names, width))), size, "the matrix")


@contextmanager
def _naming(path: Path, has_options: bool = True) -> Iterator[None]:
    """Name the file in its errors. A clause that advises an option is left off if it has none."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"{path}: {str(error.strerror).lower()}") from error
    except BadInput as error:
        message = error if has_options else re.sub(r"; [^;]* --[a-z].*", "", str(error))
        raise BadInput(f"{path}: {message}") from error


def _labelled(table: Cells, labels: np.ndarray, columns: list[int], reading: Reading) -> Dataset:
    """The rows in their two classes, each called by its first spelling. Skipped rows leave `table`."""
    texts = list(map(str, labels.tolist()))
    names = [class_name(text) if table.is_unicode or text.isascii() else text for text in texts]
    spelling = dict(zip(names[::-1], texts[::-1], strict=True))
    if reading.skip_incomplete:
        rows = ({str(cell).lower() for cell in row} for row in table.cells[:, columns])
        kept = [k for k, row in enumerate(rows) if names[k] and not row & MISSING]
        table.notes.append(f"{len(names) - len(kept)} incomplete rows skipped")
        table.cells, table.rows = table.cells[kept], [table.rows[k] for k in kept]
        names = [names[k] for k in kept]
    if "" in names:
        row = table.rows[names.index("")]
        raise BadInput(f"row {row} has no label. --skip-incomplete leaves such rows out.")
    if len(counts := Counter(names)) > 2:
        rarest = counts.most_common()[-1][0]
        table.notes.append(f"{rarest} is first in row {table.rows[names.index(rarest)]}")
    classes = {spelling[name]: counts[name] for name in sorted(counts)}
    try:
        return Dataset(signs(np.array(names, object)), list(table.rows), classes, table.notes)
    except BadInput as error:
        advice = "; see --label and --header" * (table.labels is None)
        raise BadInput(f"{error} ({'; '.join(table.notes[-3:])}{advice})") from error
