"""`verify.dual_svm`, and the checks on its input."""

import math
from collections.abc import Sequence
from fractions import Fraction
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import BadInput
from .clock import Clock
from .gram import FromGram
from .kernels import parse
from .matrices import Features, FromData, KernelSource
from .numbers import Numbers, number
from .solution import CertifiedSolve
from .solver import Solver

MAX_ROWS = 100_000
MAX_FEATURES = 1_000_000
MAX_GRAM_ROWS = 15_000
MAX_CELLS = 50_000_000
MAX_KERNELS = 100
MAX_DIGITS = 10_000


def dual_svm(
    X: ArrayLike,
    y: ArrayLike,
    kernel: str | Sequence[str] = "rbf",
    C: float | Fraction | str | None = None,
    digits: int = 50,
    time_limit: float | None = 300,
) -> CertifiedSolve:
    """Solve the dual SVM with no bias term, and enclose q = αᵀKα rigorously to so many `digits`.

    `X` has a row per point; with kernel="precomputed" it is the Gram matrix, without labels. A list
    of kernels means their sum. `y` holds any two distinct labels. `C` gives ℓ₂ slack (the true dual).
    After `time_limit` seconds (None for no limit) the CertifiedSolve is "undecided", and its enclosure is
    the bracket so far. Raises NotSeparable, which carries its certificate, and BadInput.

    >>> solution = dual_svm([[2, 0], [0, 1]], ["yes", "no"], kernel="linear")
    >>> solution.status, float(solution.q), solution.support
    ('optimal', 1.25, [0, 1])
    """
    digits, clock = checked_digits(digits), clock_for(time_limit)
    labels, ridge = signs(y), ridge_of(C)
    specs = list(kernel) if isinstance(kernel, list | tuple) else [kernel]
    if not specs or not all(isinstance(spec, str) for spec in specs):
        raise BadInput(
            'a kernel is text such as "rbf:gamma=0.1"; for your own, pass its matrix as "precomputed"'
        )
    if len(specs) > MAX_KERNELS:
        raise BadInput(f"the limit is {MAX_KERNELS} kernels")
    matrix: KernelSource
    if specs == ["precomputed"]:
        matrix = FromGram([gram_of(X, len(labels))])
    else:
        data = features_of(X, len(labels))
        matrix = FromData(Features(data), [parse(str(spec), data.floats) for spec in specs])
    return Solver(matrix, labels, ridge, digits, clock).solve()


def checked_digits(digits: object) -> int:
    """The digits that a caller asks for. Raises BadInput."""
    if not isinstance(digits, int | np.integer) or not 1 <= digits <= MAX_DIGITS:
        raise BadInput(f"digits must be a whole number from 1 to {MAX_DIGITS:,}")
    return int(digits)


def clock_for(time_limit: float | None) -> Clock:
    """A clock that allows so many seconds from now. Raises BadInput."""
    if time_limit is None or (isinstance(time_limit, float) and time_limit == math.inf):
        return Clock(math.inf)
    if (seconds := number(time_limit, "time_limit")) < 0:
        raise BadInput("time_limit must be a number of seconds from 0, or None for no limit")
    return Clock(monotonic() + float(min(seconds, Fraction(10**9))))


def check_labels(y: ArrayLike) -> tuple[list[Any], list[Any]]:
    """The labels as a list, and their classes. A missing label is BadInput that names its row."""
    array: np.ndarray = np.ma.asarray(y, dtype=object)
    if array.ndim != 1 and array.shape[1:] != (1,):
        raise BadInput(f"the labels must be a vector, not an array of shape {array.shape}")
    labels = array.ravel().tolist()  # masked entries become None
    is_text = isinstance(y, np.ndarray) and y.dtype.kind == "U"  # where NumPy stores NaN as "nan"
    try:
        classes = sorted(set(labels), key=str)
    except TypeError as error:
        raise BadInput(f"each label must be a single value ({error})") from error
    if missing := {each for each in classes if _is_missing(each) or (is_text and each == "nan")}:
        row = next(row for row, label in enumerate(labels, 1) if label in missing)
        raise BadInput(f"row {row} has no label")
    return labels, classes


def signs(y: ArrayLike) -> np.ndarray:
    """A vector of labels in two classes, as ±1. Raises BadInput."""
    labels, classes = check_labels(y)
    if len(classes) != 2:
        listed = ", ".join(map(str, classes[:10])) + ", …" * (len(classes) > 10)
        raise BadInput(f"there must be two classes, but the labels found are: {listed or 'none'}")
    return np.array([-1.0 if label == classes[0] else 1.0 for label in labels])


def _is_missing(label: object) -> bool:
    try:
        return label is None or bool(label != label) or label in (math.inf, -math.inf)
    except TypeError:  # pandas' NA is neither equal nor unequal to itself
        return True


def ridge_of(C: object) -> Fraction:
    """What slack adds to the kernel's diagonal: 1/C, or 0 for the hard margin of C = None."""
    if C is not None and number(C, "C") <= 0:
        raise BadInput("C must be positive; for a hard margin give no -C, or C=None in Python")
    return Fraction(0) if C is None else 1 / number(C, "C")


def features_of(X: ArrayLike | Numbers, size: int) -> Numbers:
    """The data for `size` labels, checked to be a finite table within the limits."""
    if size > MAX_ROWS:
        raise BadInput(f"the limit is {MAX_ROWS:,} rows")
    data = _table(X, "the data", MAX_CELLS)
    if len(data.floats) != size:
        raise BadInput(f"there are {len(data.floats)} rows of data but {size} labels")
    if data.floats.shape[1] > MAX_FEATURES:
        raise BadInput(f"the limit is {MAX_FEATURES:,} features")
    return data


def check_gram_size(size: int) -> None:
    """Raise BadInput if a Gram matrix of so many rows is past the limit."""
    if size > MAX_GRAM_ROWS:
        raise BadInput(f"the limit for a Gram matrix is {MAX_GRAM_ROWS:,} rows")


def gram_of(values: ArrayLike | Numbers, size: int, name: str = "the Gram matrix") -> Numbers:
    """A Gram matrix for `size` labels, checked likewise. Messages call it `name`."""
    check_gram_size(size)
    gram = _table(values, name, MAX_GRAM_ROWS**2)
    if gram.floats.shape != (size, size):
        shape = " × ".join(map(str, gram.floats.shape))
        raise BadInput(f"{name} is {shape}, but there are {size} labels")
    return gram


def _table(values: Any, what: str, most: int) -> Numbers:
    too_many = BadInput(f"the limit for {what} is {most:,} numbers")
    if math.prod(getattr(values, "shape", ())) > most:  # before any copy is made
        raise too_many
    if np.ma.is_masked(values):
        raise BadInput("some values are masked; leave those rows out, or fill them in")
    try:
        dense = values.toarray() if hasattr(values, "toarray") else values
        table = dense if isinstance(dense, Numbers) else Numbers(dense)
    except (TypeError, ValueError, OverflowError) as error:
        raise BadInput(f"{what} must be a table of real numbers ({error})") from error
    if table.floats.ndim != 2 or not table.floats.size:
        raise BadInput(f"{what} must have rows and columns, not the shape {table.floats.shape}")
    if table.floats.size > most:
        raise too_many
    if not math.isfinite(table.largest):
        row, column = divmod(int(np.isfinite(table.floats).argmin()), table.floats.shape[1])
        place = f"row {row + 1}, column {column + 1}"
        raise BadInput(f"in {what}, {place} is {table.source[row, column]}, not a finite number")
    return table
