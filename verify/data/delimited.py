"""Tables in text: CSV, TSV and their kin, as spreadsheets and people save them."""

import csv
import re
from itertools import chain, zip_longest
from statistics import multimode

import numpy as np

from ..errors import BadInput
from .table import LABEL_TITLES, SAMPLE, Cells, Reading, check_size, class_name, is_number, is_word

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}


def read(lines: list[str], reading: Reading) -> Cells:
    """The table in these lines. Unless `reading` says, the first row must show what it is."""
    filled = [line.strip().replace('"', "") for line in lines if line.strip()]
    separator = max(SEPARATORS, key=lambda mark: _fit(mark, filled[-20:]))
    tabs, words = {line.count("\t") for line in lines if line}, {len(x.split()) for x in filled}
    if separator == "\t" and len(tabs) > len(words) == 1:  # the tabs only align
        separator = " "
    rows = _rows(lines, separator)
    if len(rows) < 2 and (reading.header or not any(map(is_number, chain(*rows.values())))):
        raise BadInput("it has no rows of data, or only one")
    width = max(multimode(map(len, rows.values())))
    top = _top_row(rows, width)
    if (header := reading.header) is None:
        below = (cells for number, cells in rows.items() if number >= top)
        header = len(rows) > 1 and _is_header(top, *below)
    titles = [title.lstrip("# ") for title in rows.pop(top)] if header else []
    if header and len(titles) == width - 1 and not lines[top - 1].endswith(separator):
        # R writes no title for its row names, and puts them in quotes.
        titles.insert(0, "row names" if lines[max(rows) - 1][0] == '"' else "row names?")

    notes = [f"separated by {SEPARATORS[separator]}"] * (width > 1)
    starts = {cells[0] for cells in rows.values() if len(cells) == width}
    for number, cells in list(rows.items()):
        is_text = is_word(cells[0]) and cells[0] not in starts and not any(map(is_number, cells))
        is_comment = lines[number - 1][:2] == "# " and any(map(is_number, starts))
        if is_text or is_comment or (header and number < top):
            notes.append(f"row {number} is a remark")
            del rows[number]
        elif len(cells) > max(width, len(titles)):
            raise BadInput(f"row {number} has {len(cells)} columns, where most have {width}")
    width = max(width, len(titles))
    check_size(len(rows), width - 1)
    padded = np.array([cells + [""] * (width - len(cells)) for cells in rows.values()], object)
    return Cells(padded.reshape(-1, width), list(rows), notes, dict(enumerate(titles)))


def _fit(mark: str, lines: list[str]) -> tuple[bool, int, bool]:
    """Commas and spaces also occur within cells, so they must show that they set numbers apart."""
    is_common = sum(mark in line for line in lines) > len(lines) / 2
    numbers = sum(is_number(cell.strip()) for line in lines for cell in line.split(mark))
    return is_common and mark not in ", ", numbers, is_common and mark == ","


def _rows(lines: list[str], separator: str) -> dict[int, list[str]]:
    """The cells of each line that has any, by its number, without the empty ones at its end."""
    if separator == " ":
        lines = [" ".join(line.replace("# ", "#").split()) for line in lines]
    check_size(1, sum(line.count(separator) for line in lines[1:]))
    ended = (re.sub(f'" +(?=[{separator}])', '"', line) + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    rows = {}
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            if filled := [k for k, cell in enumerate(cells) if cell]:
                rows[reader.line_num] = cells[: filled[-1] + 1]
    except csv.Error as error:
        raise BadInput(f"row {max(rows, default=0) + 1} cannot be read: {error}") from error
    return rows


def _top_row(rows: dict[int, list[str]], width: int) -> int:
    """Of the rows of text above the numbers, the one that best fits the table; else the next."""
    misfit = {}
    for number, cells in rows.items():
        if is_number(cells[0]) or (len(cells) == width and any(map(is_number, cells))):
            break
        if len(cells) == width or (len(cells) >= max(2, width - 1) and cells[0][:1] != "#"):
            misfit[number] = abs(len(cells) - width), cells.count("")
    return min(misfit, key=misfit.__getitem__, default=number)


def _is_header(number: int, first: list[str], *rest: list[str]) -> bool:
    """Whether the first row holds titles. Raises BadInput if it could be titles or a point."""
    sample = zip_longest(*rest[:SAMPLE], *rest[-SAMPLE:], fillvalue="")
    classes = [set(map(class_name, cells)) - {""} for cells in sample]
    columns = list(zip(first, classes, strict=False))
    has_label = any(is_word(cell) and class_name(cell) in below for cell, below in columns)
    fits = {class_name(cell) in below for cell, below in columns if len(below) == 2}
    titles = sum(is_word(cell) and not any(map(is_word, below)) for cell, below in columns)
    values = [cell for cell in first if is_number(cell)]
    counts = any(map(_counts_up, (values, values[1:], values[:-1]))) or values == ["0", "1", "0"]
    if has_label:  # only a row of distinct words outweighs that
        is_titled = titles > 1 and not values and len(set(first)) == len(first)
    else:
        is_titled = titles > len(values) or any(cell.lower() in LABEL_TITLES for cell in first)
        is_titled |= bool(titles and counts) or (fits == {False} and (counts or not values))
    if not is_titled and (titles or (counts and not any(map(is_word, first)))):
        raise BadInput(f"row {number} could be titles or a point; say --header or --no-header")
    return is_titled


def _counts_up(cells: list[str]) -> bool:
    steps = np.diff([float(cell) for cell in cells if cell.isdecimal()])
    return len(steps) == len(cells) - 1 > 1 and 0 < min(steps) == max(steps)
