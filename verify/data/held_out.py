"""A file of test rows, read so that its columns and classes are those of the training file."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import BadInput
from . import formats
from .datasets import Dataset, Layout, kept_labels, naming
from .table import Cells, Reading, check_size, class_name, numbers_in


class HeldOut(NamedTuple):
    """Any features that the training file lacks, as a sparse one may, come last."""

    points: np.ndarray
    labels: np.ndarray
    notes: list[str]


def load_held_out(path: Path, reading: Reading, training: Dataset) -> HeldOut:
    """The rows of the file, standardised as the training rows were. Raises BadInput."""
    layout = training.layout
    with naming(path):
        table = formats.read(path, replace(reading, keep=["1"]))  # it is no precomputed kernel
        check_size(len(table.rows), table.cells.shape[1] - 1)
        if (table.labels is None, table.first_index is None) != (
            layout.label is not None,
            layout.first_index is None,
        ):
            raise BadInput("it is not in the format of the training file")
        label, columns = _matched(table, layout)
        found = table.labels if label is None else table.cells[:, label]
        assert found is not None
        names, _ = kept_labels(table, found, columns, reading)
        classes = sorted(map(class_name, training.classes))
        for row, name in zip(table.rows, names, strict=True):
            if name not in classes:
                raise BadInput(
                    f"row {row} is in the class {name}, which the training file does not have"
                )
        if not names:
            raise BadInput("none of its rows is left to test on")
        points = numbers_in(table, columns, reading.decimal).floats
    signs = np.where(np.array(names) == classes[0], -1.0, 1.0)
    return HeldOut(training.transform(points), signs, table.notes)


def _matched(table: Cells, layout: Layout) -> tuple[int | None, list[int]]:
    """The label's column and the features': by index, by title, or failing those by position."""
    width = table.cells.shape[1]
    if table.first_index is not None and layout.first_index is not None:
        own = range(layout.first_index, layout.first_index + layout.width)
        end = max(own.stop, table.first_index + width)
        check_size(len(table.rows), end)
        margins = table.first_index, end - table.first_index - width
        table.cells = np.pad(table.cells, [(0, 0), margins], constant_values="0")
        return None, [*(own[k] for k in layout.features), *(k for k in range(end) if k not in own)]
    titles, wanted = ([x.casefold() for x in each.header.values()] for each in (table, layout))
    if not (titles and wanted) or titles == wanted:
        if width != layout.width:
            raise BadInput(f"it has {width} columns, but the training file has {layout.width}")
        return layout.label, layout.features

    def place(k: int) -> int:
        title = layout.header.get(k, "")
        if (count := titles.count(title.casefold())) != 1 or wanted.count(title.casefold()) != 1:
            raise BadInput(
                f"its titles are not the training file's: {count or 'no'} columns are called {title!r}"
            )
        return titles.index(title.casefold())

    return None if layout.label is None else place(layout.label), list(map(place, layout.features))
