"""From a file to a table, in the format that its extension names."""

import io
import re
import zipfile
from pathlib import Path

import arff  # type: ignore[import-untyped]
import chardet
import numpy as np

from ..errors import BadInput
from . import delimited
from .table import SAMPLE, Cells, Reading, check_size

MAX_TEXT_BYTES = 500 << 20
MAX_ARRAY_BYTES = 2 << 30
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
EXTENSIONS = {".csv": "csv", ".tsv": "csv", ".arff": "arff", ".svm": "libsvm", ".libsvm": "libsvm"}
ARRAY_NAMES = ["x", "data", "features", "y", "labels", "label", "target"]
ARFF_SCALAR = re.compile(r"""(?i)^\s*@attribute\s+('.*'|".*"|\S+)\s+(numeric|real|int|date).*""")
# A line that no table of numbers holds, for a file whose extension says nothing.
SIGNATURES = {
    "arff": re.compile(r"(?i)\s*@relation\s.*"),
    "libsvm": re.compile(r"\s*[-+.0-9eE]+(\s+(qid|[0-9]+):[-+.\w]+)+\s*(#.*)?"),
}


def read(path: Path, reading: Reading) -> Cells:
    """The table in a file, read as `reading` says."""
    with path.open("rb") as file:
        if file.peek().startswith((b"\x93NUMPY", b"PK\3\4")):
            return _numpy(path)
        if len(raw := file.read(MAX_TEXT_BYTES + 1)) > MAX_TEXT_BYTES:
            raise BadInput(f"it is larger than {MAX_TEXT_BYTES >> 20} MiB")
    for count, _ in enumerate(re.finditer(rb"\w[^\r\n]*", raw)):
        check_size(count // 2, 0)  # not every line is a row, so allow for as many others
    encoding = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None or "\0" in (text := raw.decode(encoding, "backslashreplace")):
        raise BadInput("it is not text, nor a NumPy file; if it is compressed, unpack it first")
    if not (is_unicode := encoding.lower().startswith("utf")):
        text = text.replace("\xa0", r"\xa0")  # a space here, but a letter in other code pages
    lines = [line.rstrip(" ") for line in re.split(r"\r\n?|\n", text.replace("−", "-"))]

    found = (name for name, sign in SIGNATURES.items() if any(map(sign.fullmatch, lines[:1000])))
    shown = next(found, "csv")
    chosen = reading.format or EXTENSIONS.get(path.suffix.lower(), shown)
    if chosen == "csv" != shown and not reading.format:
        raise BadInput(f"it is named as CSV, but reads as {shown}; say which with --format")
    table = {"csv": delimited.read, "arff": _arff, "libsvm": _libsvm}[chosen](lines, reading)
    table.is_unicode = is_unicode
    return table


def _numpy(path: Path) -> Cells:
    try:
        loaded = np.load(path, mmap_mode="r", allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            arrays = {"x": np.asarray(loaded)}
        elif sum(member.file_size for member in loaded.zip.infolist()) > MAX_ARRAY_BYTES:
            raise ValueError(f"it holds more than {MAX_ARRAY_BYTES >> 30} GiB")
        else:
            arrays = {name.lower(): np.asarray(loaded[name]) for name in loaded}
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise BadInput(f"NumPy cannot read it safely: {error}") from error
    if len(found := [arrays[name] for name in ARRAY_NAMES if name in arrays]) != 2:
        found = sorted(arrays.values(), key=np.ndim, reverse=True)
        if list(map(np.ndim, found)) not in ([1], [2], [2, 1]):
            raise BadInput("it must hold a table, or arrays X and y; save a workbook as CSV")
    cells, labels = found[0], found[1].ravel() if found[1:] else None
    if cells.ndim not in (1, 2) or cells.dtype.kind not in "biufU" or not cells.size:
        raise BadInput(f"it should hold real numbers, not {cells.dtype} of shape {cells.shape}")
    if labels is not None and len(labels) != len(cells):
        raise BadInput(f"there are {len(cells)} rows of data but {len(labels)} labels")
    cells = (cells.astype(object) if cells.dtype.kind == "U" else cells).reshape(len(cells), -1)
    return Cells(cells, range(1, len(cells) + 1), ["a NumPy array"], labels=labels)


def _arff(lines: list[str], _: Reading) -> Cells:
    rows = [k for k, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "%", "@")]
    check_size(len(rows), sum(line[:2].lower() == "@a" for line in lines) - 1)
    try:  # declared as a string, a number comes back as it was typed
        loaded = arff.load(ARFF_SCALAR.sub(r"@attribute \1 string", line) for line in lines)
    except (arff.ArffException, ValueError, IndexError) as error:
        place = f"row {error.line}" if isinstance(error, arff.ArffException) else "it"
        raise BadInput(f"{place} is not valid ARFF ({type(error).__name__})") from error
    cells = np.array([["?" if x is None else x for x in row] for row in loaded["data"]], object)
    titles = {k: attribute[0] for k, attribute in enumerate(loaded["attributes"])}
    return Cells(cells.reshape(-1, len(titles)), rows[len(rows) - len(cells) :], ["ARFF"], titles)


def _libsvm(lines: list[str], reading: Reading) -> Cells:
    from sklearn.datasets import load_svmlight_file  # slow to import

    words = [line.partition("#")[0].split() for line in lines]
    stream = io.BytesIO("".join(" ".join(row) + "\n" for row in words).encode())
    try:
        matrix, _ = load_svmlight_file(stream)
    except (ValueError, OverflowError) as error:
        number = stream.getvalue().count(b"\n", 0, stream.tell())
        raise BadInput(f"row {number} is not in LIBSVM's format: {error}") from error
    check_size(*matrix.shape)

    # scikit-learn says where each value goes; the value itself is the decimal that was typed.
    pairs = [word.split(":", 1) for row in words for word in row[1:] if word[:4] != "qid:"]
    cells = np.full(matrix.shape, "0", object)
    cells[matrix.tocoo().coords] = [value for _, value in pairs]
    rows = [number for number, row in enumerate(words, 1) if row]
    labels = np.array([row[0] for row in words if row], object)

    # In the precomputed form each row starts with 0:id, and id is the index of its own column.
    ids = matrix[:, [0]].toarray().ravel()
    has_ids = pairs and pairs[0][0] == "0" and np.isin(ids, np.arange(max(cells.shape)) + 1).all()
    if has_ids and np.ptp(ids) and not reading.keep:
        own = np.minimum(ids.astype(int), cells.shape[1] - 1)
        corner = cells[:SAMPLE, own[:SAMPLE]].astype(float).clip(-1e300, 1e300)  # inf - inf warns
        if (own == ids).all() and abs(corner - corner.T).max() < 1e-4 * abs(corner).max():
            check_size(len(ids), len(ids))
            return Cells(cells[:, own], rows, ["a precomputed kernel"], labels=labels, is_gram=True)
        if len(set(ids)) == len(ids) and (matrix.nnz == cells.size or max(ids) == len(ids)):
            raise BadInput("as a precomputed kernel it is not symmetric; for features say --keep 1")
    first = min([1, *(int(index) for index, _ in pairs)])
    return Cells(cells, rows, ["LIBSVM's format"], labels=labels, first_index=first)
