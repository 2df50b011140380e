"""A file of test rows, read so that its columns and classes are those of the training file."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import BadInput
from . import formats
from .datasets import Dataset, Layout, class_names, kept_labels, naming
from .table import Cells, Reading, check_size, class_name, numbers_in


class HeldOut(NamedTuple):
    """Any features that the training file lacks, as a sparse one may, come last."""

    points: np.ndarray
    labels: np.ndarray
    notes: list[str]


def load_held_out(path: Path, reading: Reading, training: Dataset) -> HeldOut:
    """The rows of the file, standardised as the training rows were. Raises BadInput."""
    layout, classes = training.layout, {class_name(x): x for x in training.classes}
    with naming(path, without="drop"):  # which counts the training file's columns
        table = formats.read(path, replace(reading, keep=["1"]))  # it is no precomputed kernel
        check_size(len(table.rows), table.cells.shape[1] - 1)
        if _form(table.labels is None, table.first_index) != (
            form := _form(layout.label is not None, layout.first_index)
        ):
            raise BadInput(f"it must be {form}, as the training file is")
        label, columns = (
            _by_index(table, layout) if table.first_index is not None else _by_title(table, layout)
        )
        labels = table.cells[:, label] if table.labels is None else table.labels
        _check_classes(table, labels, layout, reading)
        names, _ = kept_labels(table, labels, columns, reading)
        if not names:
            raise BadInput("none of its rows is left to test on: " + table.notes[-1])
        _check_decimal_mark(table, columns, reading, training)
        points = numbers_in(table, columns, reading.decimal).floats
    counts = " and ".join(
        f"{classes[name]} ({count:,})"
        for name, count in sorted(Counter(map(class_name, names)).items())
    )
    signs = np.where(np.array(list(map(class_name, names))) == next(iter(classes)), -1.0, 1.0)
    size = f"{len(names):,} row{'s' * (len(names) > 1)}, of {counts}"
    return HeldOut(training.transform(points), signs, [size, *table.notes])


def _form(has_label_column: bool, first_index: int | None) -> str:
    if has_label_column:
        return "a table with a column of labels"
    return "an .npz with its labels apart" if first_index is None else "in LIBSVM's format"


def _by_index(table: Cells, layout: Layout) -> tuple[None, list[int]]:
    """Widen a sparse table to every index of either file, and give the features' columns."""
    assert table.first_index is not None and layout.first_index is not None
    own = range(layout.first_index, layout.first_index + layout.width)
    mine = range(table.first_index, table.first_index + table.cells.shape[1])
    if mine.start < own.start or (mine.start > own.start and mine.stop > own.stop):
        raise BadInput(
            f"its indices run from {mine.start} to {mine[-1]}, and the training file's from {own.start} to "
            f"{own[-1]}; number the features alike in both"
        )
    check_size(len(table.rows), end := max(own.stop, mine.stop))
    table.cells = np.pad(table.cells, [(0, 0), (mine.start, end - mine.stop)], constant_values="0")
    table.notes.append("features matched by index")
    return None, [*(own[k] for k in layout.features), *range(own.stop, end)]


def _by_title(table: Cells, layout: Layout) -> tuple[int | None, list[int]]:
    """The labels' column and the features'. They go by position unless both files have titles."""
    titles, wanted = ([x.casefold() for x in each.header.values()] for each in (table, layout))

    def place(k: int) -> int:
        title = layout.header.get(k, "")
        if (count := titles.count(title.casefold())) != 1 or wanted.count(title.casefold()) != 1:
            role = "labels" if k == layout.label else "features"
            raise BadInput(
                f"it needs the training file's {role}, but {count or 'no'} columns are called {title!r}"
            )
        return titles.index(title.casefold())

    label, columns, width = layout.label, layout.features, table.cells.shape[1]
    if titles and wanted and titles != wanted:
        label, columns = None if label is None else place(label), list(map(place, columns))
    elif width != layout.width:
        raise BadInput(f"it has {width} columns, but the training file has {layout.width}")
    table.notes.append(
        f"columns matched by {'title' if titles and wanted else 'position, as a file has no titles'}"
    )
    table.notes += [] if label is None else [f"labels in {table.name(label)}"]
    return label, columns


def _check_classes(table: Cells, labels: np.ndarray, layout: Layout, reading: Reading) -> None:
    """A label that the training file never has may be a misspelling, so its row is not left out."""
    for row, name in zip(table.rows, class_names(table, labels), strict=True):
        if name and name not in layout.classes:
            is_first = reading.header is False and row == table.rows[0]
            advice = "; --no-header applies to both files" if is_first else ""
            raise BadInput(
                f"row {row} is in the class {name}, which the training file does not have{advice}"
            )


def _check_decimal_mark(
    table: Cells, columns: list[int], reading: Reading, training: Dataset
) -> None:
    """--decimal may be meant for the training file alone, if this one was saved in another way."""
    if reading.decimal and table.notes[0] != training.notes[0]:
        text = "".join(map(str, table.cells[:, columns].flat))
        mark, other = ",." if reading.decimal == "comma" else ".,"
        if other in text and mark not in text:
            raise BadInput(
                "--decimal applies to both files, but this one has no such mark; save both alike"
            )
