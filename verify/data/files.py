"""From a file to a table, whatever its format."""

from __future__ import annotations

import io
import json
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import BadInput
from ..svm.api import MAX_CELLS
from . import delimited
from .delimited import Table

MAX_TEXT_BYTES = 500 << 20
MAX_ARRAY_BYTES = 2 << 30
LIBSVM_ROW = re.compile(
    r"(?m)^[ \t]*[-+]?[0-9][0-9.eE+-]*[ \t]+(qid:[0-9]+[ \t]+)?[0-9]+:[-+.0-9ni]"
)


@dataclass
class Contents:
    """`labels` is None where they are one of the table's columns."""

    table: Table
    labels: np.ndarray | None = None
    is_gram: bool = False


def read(path: Path) -> Contents:
    try:
        with path.open("rb") as file:
            start = file.read(6)
            if start.startswith((b"\x93NUMPY", b"PK")):
                return _arrays(path)
            if len(raw := start + file.read(MAX_TEXT_BYTES)) > MAX_TEXT_BYTES:
                raise BadInput(f"it is larger than {MAX_TEXT_BYTES >> 20} MiB")
    except OSError as error:
        raise BadInput(str(error.strerror).lower()) from error
    text = raw.decode(json.detect_encoding(raw), "backslashreplace").replace("−", "-")
    if "\0" in text:
        raise BadInput("it is not text, nor a NumPy file; if it is compressed, unpack it first")
    return _libsvm(text) if LIBSVM_ROW.search(text[:1_000_000]) else Contents(delimited.read(text))


def _numbered(cells: np.ndarray, note: str) -> Table:
    return Table(cells, list(range(1, len(cells) + 1)), notes=[note])


def _arrays(path: Path) -> Contents:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                members = archive.infolist()
            if not all(member.filename.endswith(".npy") for member in members):
                raise BadInput("it is a workbook or an archive; save the table as CSV")
            if sum(member.file_size for member in members) > MAX_ARRAY_BYTES:
                raise BadInput(f"it holds more than {MAX_ARRAY_BYTES >> 30} GiB")
            with np.load(path, allow_pickle=False) as loaded:
                arrays = {name.lower(): loaded[name] for name in loaded}
        else:
            arrays = {"x": np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))}
    except BadInput:
        raise
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise BadInput(f"NumPy cannot read it safely: {error}") from error

    def pick(names: tuple[str, ...], dimensions: int) -> np.ndarray | None:
        shaped = [each for each in arrays.values() if each.ndim == dimensions]
        return next(
            (arrays[name] for name in names if name in arrays),
            shaped[0] if len(shaped) == 1 else None,
        )

    cells, labels = pick(("x", "data", "features"), 2), pick(("y", "labels", "label", "target"), 1)
    if len(arrays) == 1:
        cells, labels = next(iter(arrays.values())), None
    elif cells is None or labels is None:
        raise BadInput(
            f"it should hold arrays named X and y, and holds: {', '.join(arrays) or 'none'}"
        )
    if cells.ndim not in (1, 2) or cells.dtype.kind not in "biufU" or not cells.size:
        raise BadInput(
            f"it should hold a table of real numbers, not {cells.dtype} of shape {cells.shape}"
        )
    cells = cells.reshape(len(cells), -1)
    return Contents(
        _numbered(cells.astype(object) if cells.dtype.kind == "U" else cells, "a NumPy array"),
        labels,
    )


def _libsvm(text: str) -> Contents:
    from sklearn.datasets import load_svmlight_file  # slow to import

    lines = [line.partition("#")[0].strip() for line in text.splitlines()]
    try:
        matrix, _ = load_svmlight_file(io.BytesIO("\n".join(lines).encode()))
    except (ValueError, OverflowError) as error:
        raise BadInput(f"it looks like LIBSVM's format, but: {error}") from error
    if matrix.shape[0] * matrix.shape[1] > MAX_CELLS:
        raise BadInput(
            f"it has {matrix.shape[1]:,} features, and the limit is {MAX_CELLS:,} numbers in all"
        )

    # scikit-learn says where each value goes; the value itself is the decimal that was typed.
    words = [line.split() for line in lines if line]
    cells = np.full(matrix.shape, "0", object)
    typed = [
        word.partition(":")[2] for row in words for word in row[1:] if not word.startswith("qid:")
    ]
    cells[np.repeat(np.arange(len(cells)), np.diff(matrix.indptr)), matrix.indices] = typed
    table = Table(
        cells, [number for number, line in enumerate(lines, 1) if line], notes=["LIBSVM's format"]
    )
    labels = np.array([row[0] for row in words], object)

    serials = matrix[:, [0]].toarray().ravel()
    if (
        not all(len(row) > 1 and row[1].startswith("0:") for row in words)
        or (serials % 1).any()
        or serials.min() < 1
    ):
        return Contents(table, labels)
    if sorted(serials) == list(range(1, len(cells) + 1)) and cells.shape[1] == len(cells) + 1:
        table.cells, table.notes = (
            cells[:, serials.astype(int)],
            ["LIBSVM's form for a precomputed kernel"],
        )
        return Contents(table, labels, is_gram=True)
    if len(set(serials)) == len(serials) and serials.max() < max(cells.shape[1], len(cells) + 1):
        raise BadInput(
            "its rows start with 0:id, as a precomputed kernel's do, but it is not square"
        )
    return Contents(table, labels)
