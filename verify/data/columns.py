"""Which column holds the labels, which are features, and which only name the rows."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from ..errors import BadInput
from .table import LABEL_TITLES, SAMPLE, Cells, Reading, class_name, is_word

ID_TITLE = re.compile(r"(.*[ _.-])?id|unnamed: 0|index|row ?names")


def assign(table: Cells, reading: Reading, with_features: bool) -> tuple[int | None, list[int]]:
    """The labels' index, if they have a column, and the features'. BadInput if a role is unclear."""
    dropped = {_find(table, name) for name in reading.drop}
    table.notes += [f"{table.name(k)} dropped" for k in sorted(dropped)]
    columns = [k for k in range(table.cells.shape[1]) if k not in dropped]
    if table.labels is not None:
        if reading.label is not None:
            raise BadInput("its labels are not in a column, so --label has no use")
        return None, columns

    chosen = [] if reading.label is None else [_find(table, reading.label)]
    settled = chosen + [_find(table, name) for name in reading.keep]
    unused = [k for k in columns if k not in settled and _holds_no_data(table, k)]
    table.notes += [f"{table.name(k)} left out, as ids or empty" for k in unused]
    unsettled = [k for k in columns if k not in settled + unused]
    label, *others = chosen or _label_columns(table, unsettled, reading.classes)
    if others:
        shown = others if len(others) < 5 else [*others[:2], others[-1]]
        names = " or ".join(map(table.name, [label, *shown]))
        names += f", or {len(others) - len(shown)} others" * (shown != others)
        raise BadInput(f"the labels could be in {names}; say which with --label")
    for k in unsettled:
        if with_features and k != label and _may_be_ids(table, k):
            advice = f"say --keep {k + 1} or --drop {k + 1}"
            raise BadInput(f"{table.name(k)} could be a feature or an identifier; {advice}")
    table.notes.append(f"labels in {table.name(label)}")
    return label, [k for k in columns if k != label and k not in unused]


def _title(table: Cells, k: int) -> str:
    """In lower case. An untitled first column has the title that pandas gives it."""
    return "unnamed: 0" if k == 0 and table.header.get(0) == "" else table.header.get(k, "").lower()


def _find(table: Cells, name: str) -> int:
    """The index of the one column with this title or position. +3 is a position only."""
    columns, key = range(table.cells.shape[1]), name.strip().lower()
    found = [k for k in columns if key in (_title(table, k), f"{k + 1}", f"+{k + 1}")]
    if len(found) != 1:
        choices = " or ".join(f"+{k + 1} for {table.name(k)}" for k in (found or columns)[:40])
        raise BadInput(f"{len(found) or 'no'} columns are called {name!r}; say {choices}")
    return found[0]


def _has_fractions(cells: np.ndarray) -> bool:
    return any(re.fullmatch(r"-?[0-9]+\.[0-9]+", class_name(cell)) for cell in cells[:SAMPLE])


def _holds_no_data(table: Cells, k: int) -> bool:
    """Whether it is empty, or is titled as ids and holds them. Ids may repeat, but no index does."""
    cells, title = table.cells[:, k], _title(table, k)
    if not ID_TITLE.fullmatch(title):
        return title not in LABEL_TITLES and all(cell == "" for cell in cells)
    fewest = 3 if title.endswith("id") else max(3, len(cells))
    return set(cells) == {""} or (len(set(cells)) >= fewest and not _has_fractions(cells))


def _may_be_ids(table: Cells, k: int) -> bool:
    """By its title; or its whole numbers count the rows, or lead them and are long or rising."""
    cells, title = table.cells[:SAMPLE, k], _title(table, k)
    ids = list(map(float, takewhile(str.isdecimal, map(class_name, cells))))
    if ID_TITLE.fullmatch(title) or len(ids) < len(cells) or len(set(ids)) <= 0.8 * len(ids):
        return bool(ID_TITLE.fullmatch(title))
    counts = len(ids) > 4 and set(np.diff(sorted(ids))) == {1}
    is_serial = ids == sorted(set(ids)) or (not table.header and min(ids) >= 1000)
    is_from_r = (table.header.get(0), table.header.get(k)) == ("", "X")
    is_titled = is_from_r or title in ("row", "row names?")
    return counts or is_titled or (k == 0 and len(ids) > 10 and is_serial)


def _label_columns(table: Cells, columns: list[int], wanted: Sequence[str]) -> list[int]:
    """The columns that could hold the labels."""
    if not columns:
        raise BadInput("no column is left for the labels")
    if titled := [k for k in columns if _title(table, k) in LABEL_TITLES]:
        return titled
    first, last, cells = columns[0], columns[-1], table.cells.T
    discrete = [k for k in columns if k == last or not _has_fractions(cells[k])]
    classes = {k: set(map(class_name, set(cells[k]))) - {""} for k in discrete}
    if wanted:
        if not (holding := [k for k in discrete if classes[k] >= set(map(class_name, wanted))]):
            nearest = max(
                discrete[::-1], key=lambda k: len(classes[k] & set(map(class_name, wanted)))
            )
            found = f"{table.name(nearest)} has {', '.join(sorted(classes[nearest])[:10])}"
            raise BadInput(f"no column holds both of the classes {' and '.join(wanted)}; {found}")
        return holding
    binary = [k for k in discrete if len(classes[k]) == 2]
    words = [k for k in discrete if classes[k] and all(map(is_word, classes[k] - {"none"}))]
    if last in binary:  # numbers can be features, so they yield to words
        return [k for k in binary if k in words or (k in (first, last) and last not in words)]
    if set(binary) & set(words) or (binary == [first] and _has_fractions(cells[last])):
        return binary
    return binary + (words[-1:] or [last])
