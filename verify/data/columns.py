"""Which column holds the labels, which are features, and which only name the rows."""

import re
from itertools import takewhile

import numpy as np

from ..errors import BadInput
from .table import LABEL_TITLES, SAMPLE, Reading, Table, class_name, is_word

ID_TITLE = re.compile(r"(.*[ _.-])?id|unnamed: 0|index|row ?names")


def assign(table: Table, reading: Reading, with_features: bool) -> tuple[np.ndarray, list[int]]:
    """The labels and the features' indices. Raises BadInput if a column's role is unclear."""
    dropped = {_find(table, name) for name in reading.drop}
    table.notes += [f"{table.name(k)} dropped" for k in sorted(dropped)]
    columns = [k for k in range(table.cells.shape[1]) if k not in dropped]
    if table.labels is not None:
        if reading.label is not None:
            raise BadInput("its labels are not in a column, so --label has no use")
        return table.labels, columns

    chosen = [] if reading.label is None else [_find(table, reading.label)]
    settled = chosen + [_find(table, name) for name in reading.keep]
    unused = [k for k in columns if k not in settled and _holds_no_data(table, k)]
    table.notes += [f"{table.name(k)} left out, as ids or empty" for k in unused]
    unsettled = [k for k in columns if k not in settled + unused]
    label, *others = chosen or _label_columns(table, unsettled)
    if others:
        names = " or ".join(map(table.name, [label, *others[:4]]))
        raise BadInput(f"the labels could be in {names}; say which with --label")
    for k in unsettled:
        if with_features and k != label and _may_be_ids(table, k):
            advice = f"say --keep {k + 1} or --drop {k + 1}"
            raise BadInput(f"{table.name(k)} could be a feature or an identifier; {advice}")
    table.notes.append(f"labels in {table.name(label)}")
    return table.cells[:, label], [k for k in columns if k != label and k not in unused]


def _find(table: Table, name: str) -> int:
    """The index of the column at this position or, failing that, with this title."""
    width = table.cells.shape[1]
    if re.fullmatch(r"[0-9]{1,9}", name) and 1 <= int(name) <= width:
        return int(name) - 1
    found = [k for k in range(width) if table.title(k) == name.strip().casefold()]
    if len(found) != 1:
        known = ", ".join([f"positions 1 to {width}", *table.header[:40]])
        raise BadInput(f"{len(found) or 'no'} columns are called {name!r}; it has {known}")
    return found[0]


def _has_fractions(cells: np.ndarray) -> bool:
    return any(re.fullmatch(r"-?[0-9]+\.[0-9]+", class_name(cell)) for cell in cells[:SAMPLE])


def _holds_no_data(table: Table, k: int) -> bool:
    cells = table.cells[:, k]
    if all(cell == "" for cell in cells):
        return table.title(k) not in LABEL_TITLES
    is_id = ID_TITLE.fullmatch(table.title(k)) or (k == 0 and table.header[:1] == [""])
    return bool(is_id) and len(set(cells)) > 2 and not _has_fractions(cells)


def _may_be_ids(table: Table, k: int) -> bool:
    """By its title; or its whole numbers count the rows, or lead them and are long or rising."""
    cells = table.cells[:SAMPLE, k]
    ids = list(map(float, takewhile(str.isdecimal, map(class_name, cells))))
    if len(ids) < len(cells) or len(set(ids)) <= 0.8 * len(ids):
        return bool(ID_TITLE.fullmatch(table.title(k)))
    counts = len(ids) > 4 and set(np.diff(sorted(ids))) == {1}
    is_serial = ids == sorted(set(ids)) or (not table.header and min(ids) >= 1000)
    is_from_r = table.header[:1] == [""] and table.header[k] == "X"
    is_titled = is_from_r or table.title(k) in ("row", "row names?")
    return counts or is_titled or (k == 0 and len(ids) > 10 and is_serial)


def _label_columns(table: Table, columns: list[int]) -> list[int]:
    """The columns that could hold the labels."""
    if not columns:
        raise BadInput("no column is left for the labels")
    if titled := [k for k in columns if table.title(k) in LABEL_TITLES]:
        return titled
    first, last, cells = columns[0], columns[-1], table.cells.T
    discrete = [k for k in columns if k == last or not _has_fractions(cells[k])]
    classes = {k: set(map(class_name, set(cells[k]))) - {""} for k in discrete}
    binary = [k for k in discrete if len(classes[k]) == 2]
    words = [k for k in discrete if classes[k] and all(map(is_word, classes[k] - {"none"}))]
    if last in binary:  # numbers can be features, so they yield to words
        return [k for k in binary if k in words or (k in (first, last) and last not in words)]
    if set(binary) & set(words) or (binary == [first] and _has_fractions(cells[last])):
        return binary
    return binary + (words[-1:] or [last])
