"""A file's cells, and what the text of a cell means."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from ..errors import BadInput
from ..svm.api import MAX_CELLS, MAX_ROWS
from ..svm.numbers import Numbers

MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
TRUTH_VALUES = {"true": "1", "false": "0"}
LABEL_TITLES = {"label", "labels", "class", "target", "outcome"}
NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,3})?")
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")
SAMPLE = 200  # the rows that show what a column holds


@dataclass(frozen=True)
class Reading:
    """What the user said about a file, by the names of the options. None leaves it to the file."""

    format: str | None = None
    header: bool | None = None
    decimal: str | None = None
    label: str | None = None
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    skip_incomplete: bool = False
    classes: Sequence[str] = ()


@dataclass
class Cells:
    """A file's cells: text, or an array's numbers."""

    cells: np.ndarray
    rows: Sequence[int]  # the number of each in its file
    notes: list[str]
    header: dict[int, str] = field(default_factory=dict)  # each title, by its column's index
    labels: np.ndarray | None = None  # if the format keeps them apart from the columns
    is_gram: bool = False
    first_index: int | None = None  # what a sparse format calls the first column
    is_unicode: bool = True  # if not, its letters beyond ASCII may be another code page's

    def name(self, column: int) -> str:
        """The column at this index, as a message names it."""
        return f"column {column + 1} ({self.header.get(column, '')})".removesuffix(" ()")


def check_size(rows: int, features: int) -> None:
    """Raise BadInput if a table of this shape is past the limits."""
    if rows > MAX_ROWS or rows * features > MAX_CELLS:
        raise BadInput(f"it is too large: the limit is {MAX_ROWS:,} rows and {MAX_CELLS:,} numbers")


def is_number(cell: str) -> bool:
    """Whether the cell is a decimal, with a point or a comma, or a truth value."""
    return bool(NUMBER.fullmatch(cell)) or cell.lower() in TRUTH_VALUES


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor a missing value."""
    return not is_number(cell) and cell.lower() not in MISSING


def class_name(label: object) -> str:
    """The class of a label, or "" if it is missing. Yes and yes are one; so are 1, +1 and 1.0."""
    text = unicodedata.normalize("NFKC", str(label)).strip().casefold()
    if NUMBER.fullmatch(text):
        return f"{Decimal(text.replace(',', '.')).normalize() + 0:f}"
    return "" if text in MISSING and text != "none" else text


def numbers_in(table: Cells, columns: list[int], mark: str | None = None) -> Numbers:
    """These columns, under this decimal mark. Raises BadInput at a cell that is no number."""
    cells = table.cells if columns == list(range(table.cells.shape[1])) else table.cells[:, columns]
    if cells.dtype == object:
        distinct = set(cells.flat)
        commas = {cell for cell in distinct if "," in cell and NUMBER.match(cell)}
        is_unclear = all(map(THOUSANDS.fullmatch, commas)) or any("." in cell for cell in distinct)
        if commas and is_unclear and not mark:
            advice = "write decimal points alone; or say --decimal comma or --decimal point"
            raise BadInput(f"the comma in {min(commas)} may mark decimals or thousands; {advice}")
        mark = mark or ("comma" if commas else "point")
        table.notes += ["with decimal commas"] * (mark == "comma")
        cells = np.frompyfunc({cell: _decimal(cell, mark) for cell in distinct}.get, 1, 1)(cells)
    numbers = Numbers(cells)
    for row, at in np.argwhere(~np.isfinite(numbers.floats))[:1].tolist():
        place = f"row {table.rows[row]}, {table.name(columns[at])}"
        if (cell := str(table.cells[row, columns[at]])[:40]).lower() in MISSING:
            raise BadInput(f"{place} has no value; mend it, or say --skip-incomplete")
        advice = f"mend it, or say --drop {columns[at] + 1}"
        raise BadInput(f"{place} is {cell!r}, not a finite number; {advice}")
    return numbers


def _decimal(cell: str, mark: str | None) -> str:
    """The cell with a decimal point and no thousands marks; "nan" if it is no number."""
    text = cell.translate(str.maketrans(".,", ",.")) if mark == "comma" else cell
    if ("," not in text and NUMBER.fullmatch(text)) or THOUSANDS.fullmatch(text):
        return text.replace(",", "")
    return TRUTH_VALUES.get(text.lower(), "nan")
