"""Tables in text: CSV, TSV and their kin, as spreadsheets and people save them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ..errors import BadInput

NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
WITH_COMMA = re.compile(r"[-+]?[0-9]*,[0-9]+([eE][-+]?[0-9]{1,3})?")
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
Row = tuple[int, list[str]]  # its line in the file, and its cells


@dataclass
class Table:
    """`cells` holds text or, from an array, numbers. `rows` has the number of each in its file."""

    cells: np.ndarray
    rows: list[int]
    header: list[str] | None = None
    notes: list[str] = field(default_factory=list)

    def name(self, column: int) -> str:
        title = self.header[column] if self.header else ""
        return f"column {column + 1}" + f" ({title})" * bool(title)


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or WITH_COMMA.fullmatch(cell))


def read(text: str) -> Table:
    separator = max(SEPARATORS, key=lambda each: _fit(text, each))
    rows = list(_rows(text, separator))
    width = _usual_width(rows)
    notes = [f"separated by {SEPARATORS[separator]}"] * (width > 1)

    for end in (0, -1):  # titles above the table, and remarks below it
        while len(rows) > 1 and _is_remark(rows[end][1], width, at_top=end == 0):
            notes.append(f"row {rows.pop(end)[0]} is taken for a remark")
    rows = [
        row
        for place, row in enumerate(rows)
        if place == 0 or not row[1][0].startswith("#") or len(row[1]) == width
    ]
    header = None
    if len(rows) > 1 and _is_header(rows[0][1], [cells for _, cells in rows[1:50]]):
        header = [title.lstrip("# ") for title in rows.pop(0)[1]]
        header = header[1:] if len(header) > width and not header[0] else header
        header = [""] * (
            len(header) == width - 1
        ) + header  # as R writes it, with no title for the names
        width = max(width, len(header))
        header += [""] * (width - len(header))
    for line, cells in rows:
        if len(cells) > width:
            raise BadInput(f"row {line} has {len(cells)} columns, where most have {width}")
    if not rows:
        raise BadInput("it has no rows")
    padded = np.array([cells + [""] * (width - len(cells)) for _, cells in rows], object)
    return Table(padded, [line for line, _ in rows], header, notes)


def _rows(text: str, separator: str) -> Iterator[Row]:
    if separator == " ":
        text = re.sub(r"(?m)^ +", "", text.replace("\t", " "))
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise BadInput(f"row {reader.line_num} cannot be read: {error}") from error


def _usual_width(rows: list[Row]) -> int:
    counts = Counter(len(cells) for _, cells in rows)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _fit(text: str, separator: str) -> tuple[bool, float]:
    """A good separator splits the rows, and leaves their cells looking like numbers."""
    try:
        rows = list(islice(_rows(text[:1_000_000], separator), 60))
    except BadInput:
        return False, 0
    cells = [cell for _, row in rows for cell in row]
    return _usual_width(rows) > 1, sum(map(is_number, cells)) / (len(cells) or 1)


def _is_remark(cells: list[str], width: int, at_top: bool) -> bool:
    if width == 1:
        return cells[0].startswith("#")
    wordy = not is_number(cells[0]) and sum(map(is_number, cells)) <= len(cells) / 2
    return wordy and (len(cells) == 1 or (at_top and len(cells) < width - 1))


def _is_header(first: list[str], rest: list[list[str]]) -> bool:
    """Titles stand over most columns of numbers; or they count 0, 1, 2, … as pandas writes them."""
    if len(first) == 1 == max(map(len, rest)):
        return not is_number(first[0]) and first not in rest and len(set(map(tuple, rest))) > 1
    numeric = [
        k
        for k in range(len(first))
        if sum(k < len(row) and is_number(row[k]) for row in rest) > len(rest) / 2
    ]
    titled = [k for k in numeric if not is_number(first[k]) and first[k].lower() not in MISSING]
    counted = [cell for cell in first if is_number(cell)]
    counting = len(counted) > 2 and counted == list(map(str, range(len(counted))))
    return counting or (len(titled) > len(numeric) / 2 if numeric else first not in rest)


def decimals(table: Table, columns: list[int]) -> np.ndarray:
    """These columns, as decimal text with points. Raises BadInput at the first cell that is no number."""
    cells = table.cells[:, columns]
    distinct = set(cells.ravel().tolist())
    odd = {cell for cell in distinct if not NUMBER.fullmatch(cell)}
    commas = {cell for cell in odd if WITH_COMMA.fullmatch(cell)}
    ambiguous = all(map(THOUSANDS.fullmatch, commas)) or any("." in cell for cell in distinct - odd)
    if wrong := odd if ambiguous else odd - commas:
        row, column = next(at for at, found in np.ndenumerate(cells) if found in wrong)
        cell, place = (
            str(cells[row, column]),
            f"row {table.rows[row]}, {table.name(columns[column])}",
        )
        if cell.lower() in MISSING:
            raise BadInput(
                f"{place} has no value ({cell or 'it is empty'}). --skip-incomplete leaves such rows out."
            )
        if cell in commas:
            raise BadInput(
                f"{place} is {cell}, whose comma may mark decimals or thousands. "
                "Save the file with decimal points and no thousands marks."
            )
        raise BadInput(
            f"{place} is {cell[:40]!r}, not a number. --drop {columns[column] + 1} leaves the column out."
        )
    if commas:
        table.notes.append("with decimal commas")
        return np.char.replace(cells.astype(str), ",", ".").astype(object)
    return cells
