"""From a table to features and two classes. Nothing is guessed without being said."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import BadInput
from ..svm.api import features_of, gram_of, signs
from ..svm.numbers import Numbers
from . import files
from .delimited import MISSING, Table, decimals, is_number

LABEL_NAMES = {"label", "labels", "class", "target", "outcome"}
IDENTIFIER, ROW_NUMBER_NAMES = re.compile(r"(.*[ _.-])?id"), {"index", "row", "unnamed: 0"}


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
        """The results are floats, and those floats are then the data."""
        assert self.features
        x = self.features.floats
        x = x / np.where(x.any(axis=0), np.abs(x).max(axis=0), 1)
        varies = np.ptp(x, axis=0) > 0
        self.features = Numbers((x - x.mean(axis=0)) * varies / np.where(varies, x.std(axis=0), 1))
        self.notes.append("each feature standardised to mean 0 and variance 1")


@contextmanager
def _about(path: Path) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error


def load(
    path: Path,
    label: str | None = None,
    drop: Sequence[str] = (),
    skip_incomplete: bool = False,
    with_features: bool = True,
) -> Dataset:
    with _about(path):
        contents = files.read(path)
        table, labels = contents.table, contents.labels
        left_out = {_column(table, name) for name in drop}
        notes = table.notes + [f"{table.name(k)} dropped" for k in sorted(left_out)]
        left_out |= {
            k for k, cells in enumerate(table.cells.T) if all(cell == "" for cell in cells)
        }
        if labels is None:
            column = _column(table, label) if label is not None else _label_column(table, left_out)
            labels, left_out = table.cells[:, column], left_out | {column}
            notes.append(f"labels in {table.name(column)}")
        elif label is not None:
            raise BadInput("its labels are not in a column, so --label has no use")
        if labels.size != len(table.cells):
            raise BadInput(f"there are {len(table.cells)} rows of data but {labels.size} labels")
        columns = [k for k in range(table.cells.shape[1]) if k not in left_out and with_features]
        columns = columns if contents.is_gram else _without_identifiers(table, columns, notes)

        names = np.array([_class_name(each) for each in labels.ravel().tolist()], object)
        spelling = dict(zip(names[::-1], map(str, labels.ravel().tolist()[::-1]), strict=True))
        complete = ~np.isin(names, list(MISSING - {"none"}))
        if skip_incomplete:
            complete &= ~_missing(table.cells[:, columns]).any(axis=1)
            notes.append(f"{np.sum(~complete)} incomplete rows skipped")
            table.cells, table.rows = table.cells[complete], np.array(table.rows)[complete].tolist()
            names = names[complete]
        elif not complete.all():
            raise BadInput(
                f"row {table.rows[complete.argmin()]} has no label. --skip-incomplete leaves such rows out."
            )
        try:
            dataset = Dataset(
                signs(names),
                table.rows,
                {spelling[name]: count for name, count in sorted(Counter(names).items())},
                notes,
            )
        except BadInput as error:
            rarest = Counter(names).most_common()[-1][0] if len(names) else ""
            stray = (
                f"; {rarest} is first in row {table.rows[list(names).index(rarest)]}"
                if len(set(names)) > 2
                else ""
            )
            raise BadInput(
                f"{error} ({'; '.join(notes[1:])}{stray}{_other_label_columns(table)})"
            ) from error

        if contents.is_gram:
            dataset.gram = gram_of(_numbers(table, list(range(table.cells.shape[1]))), len(names))
        elif with_features and not columns:
            raise BadInput("it has labels but no features; to use a Gram matrix, add --gram FILE")
        elif with_features:
            dataset.features = features_of(_numbers(table, columns), len(names))
        dataset.notes += [note for note in table.notes if note not in notes]
        return dataset


def load_gram(path: Path, size: int) -> Numbers:
    with _about(path):
        table = files.read(path).table
        width = table.cells.shape[1]
        has_row_names = (
            width == len(table.cells) + 1 and bool(table.header) and not (table.header or [""])[0]
        )
        return gram_of(_numbers(table, list(range(has_row_names, width))), size, "the matrix")


def _numbers(table: Table, columns: list[int]) -> Numbers:
    whole = len(columns) == table.cells.shape[1]
    numbers = Numbers(
        decimals(table, columns)
        if table.cells.dtype == object
        else table.cells
        if whole
        else table.cells[:, columns]
    )
    if not np.isfinite(numbers.floats).all():
        row, column = np.argwhere(~np.isfinite(numbers.floats))[0]
        place = f"row {table.rows[row]}, {table.name(columns[column])}"
        raise BadInput(f"{place} is {numbers.source[row, column]}, not a finite number")
    return numbers


def _missing(cells: np.ndarray) -> np.ndarray:
    if cells.dtype != object:
        return np.isnan(cells.astype(float))
    return np.frompyfunc(lambda cell: cell.lower() in MISSING, 1, 1)(cells).astype(bool)


def _class_name(label: Any) -> str:
    """Yes and yes are one class, and so are 1, +1 and 1.0."""
    text = unicodedata.normalize("NFKC", str(label)).strip().casefold()
    return f"{Decimal(text.replace(',', '.')).normalize() + 0:f}" if is_number(text) else text


def _column(table: Table, name: str) -> int:
    titles = [title.casefold() for title in table.header or []]
    if titles.count(name.strip().casefold()) > 1:
        raise BadInput(f"several columns are called {name!r}; give a position, counted from 1")
    position = int(name) - 1 if re.fullmatch(r"[0-9]{1,9}", name) else -1
    if name.strip().casefold() in titles:
        named = titles.index(name.strip().casefold())
        if 0 <= position < len(titles) and position != named:
            table.notes.append(
                f"{name} is taken for the title of column {named + 1}, not a position"
            )
        return named
    if not 0 <= position < table.cells.shape[1]:
        known = (
            f"its header has {', '.join((table.header or [])[:40])}"
            if titles
            else "it has no header"
        )
        raise BadInput(
            f"there is no column {name!r}: {known}, and positions run from 1 to {table.cells.shape[1]}"
        )
    return position


def _label_column(table: Table, dropped: set[int]) -> int:
    """The one with a label's usual title; else the only one of words, or of two words; else the last."""
    columns = [k for k in range(table.cells.shape[1]) if k not in dropped]
    if not columns:
        raise BadInput("no column is left")
    titled = [k for k in columns if table.header and table.header[k].casefold() in LABEL_NAMES]
    words = {
        k: len(set(map(_class_name, table.cells[:, k])))
        for k in columns
        if _is_words(table.cells[:200, k])
    }
    few = [k for k, count in words.items() if count <= max(2, len(table.cells) / 2)]
    two = [k for k, count in words.items() if count == 2]
    chosen = next((found[0] for found in (titled, few, two) if len(found) == 1), columns[-1])
    last_would_do = len(set(map(_class_name, table.cells[:, columns[-1]]))) == 2
    if chosen != columns[-1] and len(titled) != 1 and last_would_do:
        candidates = f"{table.name(chosen)} or {table.name(columns[-1])}"
        raise BadInput(f"the labels could be in {candidates}; say which with --label")
    return chosen


def _is_words(cells: np.ndarray) -> bool:
    words = [cell for cell in cells if isinstance(cell, str) and cell.lower() not in MISSING]
    return sum(not is_number(cell) for cell in words) > len(cells) / 2


def _other_label_columns(table: Table) -> str:
    binary = [
        table.name(k)
        for k in range(table.cells.shape[1])
        if len(set(table.cells[:, k].tolist())) == 2
    ]
    return f"; --label chooses another, such as {binary[0]}" if binary else ""


def _without_identifiers(table: Table, columns: list[int], notes: list[str]) -> list[int]:
    """A column whose title says so is left out. One that only looks like it is kept, and pointed out."""
    kept = []
    for k in columns:
        title = table.header[k].casefold() if table.header else None
        counts_rows = (k == 0 or title in ROW_NUMBER_NAMES) and _is_serial(
            table.cells[:, k].tolist()
        )
        if (
            IDENTIFIER.fullmatch(title or "")
            or (counts_rows and title in ROW_NUMBER_NAMES)
            or (title, k) == ("", 0)
        ):
            notes.append(f"{table.name(k)} left out as an identifier")
            continue
        if counts_rows and len(table.cells) > 10:
            notes.append(
                f"{table.name(k)} is a feature, but looks like an identifier: --drop 1 leaves it out"
            )
        kept.append(k)
    return kept


def _is_serial(values: list[Any]) -> bool:
    whole = all(re.fullmatch(r"[0-9]+(\.0)?", str(value)) for value in values)
    return whole and len(set(values)) > 0.8 * len(values)
