"""`verify.dual_svm`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ..errors import BadInput
from .gram import FromGram
from .kernels import parse
from .matrices import FromData, Matrix
from .numbers import Numbers, number
from .solver import Solution, Solver

MAX_ROWS = 100_000
MAX_GRAM_ROWS = 15_000
MAX_CELLS = 50_000_000
MAX_DIGITS = 10_000
SECONDS = 300


def dual_svm(
    X: Any,
    y: Any,
    kernel: str | Sequence[str] = "rbf",
    C: Any = None,
    digits: int = 50,
    time_limit: float = SECONDS,
) -> Solution:
    """Solve the dual SVM with no bias term, and enclose q = αᵀKα rigorously.

    `X` has a row per point; with kernel="precomputed" it is the Gram matrix, without labels. A list
    of kernels means their sum. `y` holds any two distinct labels. `C` gives ℓ₂ slack (the true dual).
    Raises NotSeparable, which carries its certificate. After `time_limit` seconds the result's
    status is "undecided", and its enclosure is the bracket so far.
    """
    if not isinstance(digits, int | np.integer) or not 1 <= digits <= MAX_DIGITS:
        raise BadInput(f"digits must be a whole number from 1 to {MAX_DIGITS:,}")
    labels, ridge = signs(y), ridge_of(C)
    specs = list(kernel) if isinstance(kernel, list | tuple) else [kernel]
    if not specs or not all(isinstance(spec, str) for spec in specs):
        raise BadInput(
            'a kernel is text such as "rbf:gamma=0.1"; for your own, pass its matrix as "precomputed"'
        )
    if np.ma.is_masked(X) or np.ma.is_masked(y):
        raise BadInput("some values are masked; leave those rows out, or fill them in")
    matrix: Matrix
    if specs == ["precomputed"]:
        matrix = FromGram([gram_of(X, len(labels))])
    else:
        data = features_of(X, len(labels))
        matrix = FromData(data, [parse(str(spec), data.floats) for spec in specs])
    return Solver(matrix, labels, ridge, int(digits), time_limit).solve()


def signs(y: Any) -> np.ndarray:
    """Two classes, as ±1."""
    labels = np.asarray(y)
    if labels.ndim != 1 and labels.shape[1:] != (1,):
        raise BadInput(f"the labels must be a vector, not an array of shape {labels.shape}")
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise BadInput(f"row {np.argmin(np.isfinite(labels)) + 1} has no label")
    classes, which = np.unique(
        labels.astype(str) if labels.dtype == object else labels, return_inverse=True
    )
    if len(classes) != 2:
        listed = ", ".join(map(str, classes[:10])) + ", …" * (len(classes) > 10)
        raise BadInput(f"there must be two classes, but the labels found are: {listed or 'none'}")
    return 2.0 * which.ravel() - 1


def ridge_of(C: Any) -> Fraction:
    if C is not None and number(C, "C") <= 0:
        raise BadInput("C must be positive; leave it out for a hard margin")
    return Fraction(0) if C is None else 1 / number(C, "C")


def _table(values: Any, what: str) -> Numbers:
    if hasattr(values, "toarray"):
        if values.shape[0] * values.shape[1] > MAX_CELLS:
            raise BadInput(f"{what} would have more than {MAX_CELLS:,} entries when made dense")
        values = values.toarray()
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        table = values if isinstance(values, Numbers) else Numbers(values)
    except (TypeError, ValueError, OverflowError) as error:
        raise BadInput(f"{what} must be a table of real numbers ({error})") from error
    if table.floats.ndim != 2 or not table.floats.size:
        raise BadInput(f"{what} must have rows and columns, not the shape {table.floats.shape}")
    return table


def features_of(X: Any, size: int) -> Numbers:
    data = _table(X, "the data")
    if len(data.floats) != size:
        raise BadInput(f"there are {len(data.floats)} rows of data but {size} labels")
    if size > MAX_ROWS or data.floats.size > MAX_CELLS:
        raise BadInput(
            f"the limit is {MAX_ROWS:,} rows and {MAX_CELLS:,} numbers, since the solver "
            "keeps a kernel row for each support vector"
        )
    if not np.isfinite(data.floats).all():
        row, column = np.argwhere(~np.isfinite(data.floats))[0]
        raise BadInput(
            f"row {row + 1}, column {column + 1} is {data.source[row, column]}, not a finite number"
        )
    return data


def gram_of(values: Any, size: int, name: str = "the Gram matrix") -> Numbers:
    if size > MAX_GRAM_ROWS:
        raise BadInput(
            f"a Gram matrix may have {MAX_GRAM_ROWS:,} rows, since it is factorised whole"
        )
    gram = _table(values, name)
    if gram.floats.shape != (size, size):
        raise BadInput(
            f"{name} is {' × '.join(map(str, gram.floats.shape))}, but there are {size} labels"
        )
    return gram
