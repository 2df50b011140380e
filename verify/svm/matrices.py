"""A kernel matrix computed from data: in floats for the search, and in balls for the certificate."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any, NamedTuple, Protocol

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz_mat

from ..errors import BadInput
from ..numerics.rationals import as_fmpq
from . import rounding
from .kernels import Kernel
from .numbers import Numbers


class Matrix(Protocol):
    """A kernel matrix, without its labels."""

    parts: list[rounding.Approximation]
    supplied: Any  # the part that the user gave as numbers, and that may not be PSD; or None

    @property
    def radius(self) -> Any:
        """The largest √k(x, x), or a millionth more."""

    def prepare(self, rows: np.ndarray) -> Any:
        """What `balls` needs to know of these rows."""

    def balls(self, left: Any, right: Any) -> arb_mat:
        """A block, at the working precision."""

    def rationals(self, rows: np.ndarray) -> fmpq_mat | None:
        """An exact Gram matrix that separates these rows just when this one does."""

    def twins(self, labels: np.ndarray) -> tuple[int, int] | None:
        """Two rows with opposite labels that the kernel cannot tell apart."""


class Points(NamedTuple):
    """Some rows of the data, as integers, in the forms that their products need."""

    rows: fmpz_mat
    transposed: fmpz_mat
    norms: list[int]
    norms_then_ones: fmpz_mat
    ones_then_norms: fmpz_mat

    @staticmethod
    def of(x: np.ndarray) -> Points:
        # FLINT takes in a one-word integer ten times faster than a longer one.
        rows = fmpz_mat((x >> 60).tolist()) * (1 << 60) + fmpz_mat((x & ((1 << 60) - 1)).tolist())
        norms, ones = (x * x).sum(axis=1).tolist(), [1] * len(x)
        return Points(
            rows,
            rows.transpose(),
            norms,
            fmpz_mat([norms, ones]).transpose(),
            fmpz_mat([ones, norms]),
        )


class FromData:
    """The sum of some kernels on the rows of an array. It is PSD by construction."""

    def __init__(
        self, data: Numbers, kernels: Sequence[Kernel], rows: Sequence[int] | None = None
    ) -> None:
        """`rows` are the numbers by which a message should call the rows."""
        self.data, self.kernels = data, kernels
        self.parts, self.supplied = [], None
        self._distinct = {kernel.columns: kernel for kernel in kernels}.values()
        for kernel in kernels:
            floats = data.floats[:, _columns(kernel)]
            if kernel.kind == "cosine" and len(zero := np.flatnonzero(~floats.any(axis=1))):
                row = zero[0] + 1 if rows is None else rows[zero[0]]
                raise BadInput(f"row {row} is all zeros, so the cosine kernel is undefined on it")
            self.parts.append(rounding.approximate(kernel, floats))

    @property
    def radius(self) -> Any:
        return arb(as_fmpq(sum((part.scale for part in self.parts), Fraction(0)))).sqrt()

    def prepare(self, rows: np.ndarray) -> dict[Any, Points]:
        whole = self.data.integers(rows)
        return {kernel.columns: Points.of(whole[:, _columns(kernel)]) for kernel in self._distinct}

    def balls(self, left: dict[Any, Points], right: dict[Any, Points]) -> arb_mat:
        products = {columns: left[columns].rows * right[columns].transposed for columns in left}
        unit, blocks = fmpq(1, self.data.denominator**2), []
        for kernel in self.kernels:
            mine, theirs, exact = (
                left[kernel.columns],
                right[kernel.columns],
                products[kernel.columns],
            )
            if kernel.kind == "rbf":  # −‖x − x′‖², with no cancellation
                exact = exact * 2 - mine.norms_then_ones * theirs.ones_then_norms
            product, slope = arb_mat(exact), arb(unit * as_fmpq(kernel.gamma))
            match kernel.kind:
                case "linear":
                    blocks.append(product * arb(unit))
                    continue
                case "rbf":
                    entries = list(map(arb.exp, (product * slope).entries()))
                case "poly":
                    offset = arb(as_fmpq(kernel.coef0))
                    entries = [(x + offset) ** kernel.degree for x in (product * slope).entries()]
                case _:
                    down, across = (
                        [arb(norm).rsqrt() for norm in side.norms] for side in (mine, theirs)
                    )
                    entries = list(np.outer(down, across).ravel() * product.entries())
            blocks.append(arb_mat(product.nrows(), product.ncols(), entries))
        return reduce(add, blocks)

    def rationals(self, rows: np.ndarray) -> fmpq_mat | None:
        """Cosine separates just when linear does, and its certificate is given as linear's."""
        kinds = {kernel.kind for kernel in self.kernels}
        if not kinds <= {"linear", "poly"} and (kinds != {"cosine"} or len(self.kernels) > 1):
            return None
        points, total = self.data.fractions(rows), np.zeros((len(rows), len(rows)), object)
        for kernel in self.kernels:
            products = points[:, _columns(kernel)] @ points[:, _columns(kernel)].T
            is_poly = kernel.kind == "poly"
            total += (
                (kernel.gamma * products + kernel.coef0) ** kernel.degree if is_poly else products
            )
        return fmpq_mat(len(rows), len(rows), list(map(as_fmpq, np.ravel(total))))

    def twins(self, labels: np.ndarray) -> tuple[int, int] | None:
        everything = np.arange(self.data.floats.shape[1])
        used = np.unique(np.concatenate([everything[_columns(kernel)] for kernel in self.kernels]))
        seen: dict[tuple[bytes, Any], int] = {}
        for row, (point, label) in enumerate(
            zip(self.data.floats[:, used] + 0.0, labels, strict=True)
        ):
            other = seen.get((point.tobytes(), -label))
            if (
                other is not None
                and np.equal(*self.data.fractions(np.ix_(np.array([other, row]), used))).all()
            ):
                return other, row
            seen.setdefault((point.tobytes(), label), row)
        return None


class Mixed:
    """Kernels on data, plus supplied Gram matrices."""

    def __init__(self, computed: Matrix, supplied: Matrix) -> None:
        self.both, self.supplied = (computed, supplied), supplied
        self.parts = computed.parts + supplied.parts
        self.radius = (computed.radius**2 + supplied.radius**2).sqrt()

    def prepare(self, rows: np.ndarray) -> Any:
        return [each.prepare(rows) for each in self.both]

    def balls(self, left: Any, right: Any) -> arb_mat:
        return reduce(
            add, (each.balls(a, b) for each, a, b in zip(self.both, left, right, strict=True))
        )

    def rationals(self, rows: np.ndarray) -> fmpq_mat | None:
        return None

    def twins(self, labels: np.ndarray) -> tuple[int, int] | None:
        pair, other = (each.twins(labels) for each in self.both)
        return pair if pair == other else None


def _columns(kernel: Kernel) -> Any:
    return slice(None) if kernel.columns is None else list(kernel.columns)
