"""Which column holds the labels, which are features, and which only name the rows."""

import re
from itertools import takewhile

import numpy as np

from ..errors import BadInput
from .table import LABEL_TITLES, SAMPLE, Reading, Table, class_name, is_word

ID_TITLE = re.compile(r"(.*[ _.-])?id")
ROW_TITLE = re.compile(r"unnamed: 0|index|row ?names")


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


def _title(table: Table, k: int) -> str:
    """In lower case. An untitled first column has the title that pandas gives it."""
    return (table.header[k].casefold() or "unnamed: 0" * (k == 0)) if table.header else ""


def _find(table: Table, name: str) -> int:
    """The index of the one column with this title or position. +3 is a position only."""
    width, key = table.cells.shape[1], name.strip().casefold()
    found = [k for k in range(width) if key in (_title(table, k), f"{k + 1}", f"+{k + 1}")]
    if not found:
        known = ", ".join([f"positions 1 to {width}", *table.header[:40]])
        raise BadInput(f"no columns are called {name!r}; it has {known}")
    if len(found) > 1:
        choices = " or ".join(f"+{k + 1} for {table.name(k)}" for k in found[:5])
        raise BadInput(f"{len(found)} columns are called {name!r}; say {choices}")
    return found[0]


def _has_fractions(cells: np.ndarray) -> bool:
    return any(re.fullmatch(r"-?[0-9]+\.[0-9]+", class_name(cell)) for cell in cells[:SAMPLE])


def _holds_no_data(table: Table, k: int) -> bool:
    cells, title = table.cells[:, k], _title(table, k)
    if all(cell == "" for cell in cells):
        return title not in LABEL_TITLES
    is_id = ID_TITLE.fullmatch(title) or (
        ROW_TITLE.fullmatch(title) and len(set(cells)) == len(cells)
    )
    return bool(is_id) and len(set(cells)) > 2 and not _has_fractions(cells)


def _may_be_ids(table: Table, k: int) -> bool:
    """By its title; or its whole numbers count the rows, or lead them and are long or rising."""
    cells, title = table.cells[:SAMPLE, k], _title(table, k)
    if ID_TITLE.fullmatch(title) or ROW_TITLE.fullmatch(title):
        return True
    ids = list(map(float, takewhile(str.isdecimal, map(class_name, cells))))
    if len(ids) < len(cells) or len(set(ids)) <= 0.8 * len(ids):
        return False
    counts = len(ids) > 4 and set(np.diff(sorted(ids))) == {1}
    is_serial = ids == sorted(set(ids)) or (not table.header and min(ids) >= 1000)
    is_from_r = _title(table, 0) == "unnamed: 0" and table.header[k] == "X"
    is_titled = is_from_r or title in ("row", "row names?")
    return counts or is_titled or (k == 0 and len(ids) > 10 and is_serial)


def _label_columns(table: Table, columns: list[int]) -> list[int]:
    """The columns that could hold the labels."""
    if not columns:
        raise BadInput("no column is left for the labels")
    if titled := [k for k in columns if _title(table, k) in LABEL_TITLES]:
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
