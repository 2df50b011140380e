"""A kernel matrix computed from data: in floats for the search, and in balls for the certificate."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import reduce
from math import lcm
from operator import add
from typing import NamedTuple

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz_mat

from ..errors import BadInput
from ..numerics.rationals import as_fmpq
from .gram import FromGram
from .kernels import Columns, Kernel, selector
from .numbers import Numbers
from .rounding import ScaledPoints, approximate

COPIED_FLOATS = 30_000_000  # of the scaled data, over all the kernels of a sum
KEPT_INTEGERS = 1_000_000  # of the exact data


class IntegerRows(NamedTuple):
    """Some rows of the data, times a common denominator."""

    rows: fmpz_mat
    transposed: fmpz_mat
    norms: list[int]  # squared
    denominator: int


class Features:
    """A data set, with what its kernels share. A message calls the rows by their `row_numbers`."""

    def __init__(self, data: Numbers, row_numbers: Sequence[int] | None = None) -> None:
        self.data, self.row_numbers = data, row_numbers or range(1, len(data.floats) + 1)
        self._scaled: dict[Columns, ScaledPoints] = {}
        self._exact: dict[tuple[bytes, Columns], IntegerRows] = {}
        self._kept = 0

    def scaled(self, kernel: Kernel) -> ScaledPoints:
        """The columns that the kernel reads, in floats. BadInput if it is undefined on a row."""
        if kernel.columns not in self._scaled:
            self._scaled[kernel.columns] = ScaledPoints(self.data.floats, selector(kernel.columns))
        points = self._scaled[kernel.columns]
        if kernel.kind == "cosine" and not points.sizes.all():
            row = self.row_numbers[int(points.sizes.argmin())]
            raise BadInput(f"row {row} is all zeros, so the cosine kernel is undefined on it")
        return points

    def exact(self, rows: np.ndarray, columns: Columns) -> IntegerRows:
        """These rows and columns, as integers."""
        if (key := (rows.tobytes(), columns)) not in self._exact:
            x, denominator = self.data.integers(rows)
            x = x[:, selector(columns)]
            # FLINT takes in a one-word integer ten times faster than a longer one.
            whole = fmpz_mat((x >> 60).tolist()) * 2**60 + fmpz_mat((x & (2**60 - 1)).tolist())
            if self._kept > KEPT_INTEGERS:
                self._exact, self._kept = {}, 0
            norms, self._kept = (x * x).sum(axis=1).tolist(), self._kept + x.size
            self._exact[key] = IntegerRows(whole, whole.transpose(), norms, denominator)
        return self._exact[key]


class FromData:
    """The sum of some kernels on the rows of an array, which is PSD, and of any `supplied` matrix.

    It has no labels. In floats it is the sum of its `parts`, each of which reads `width` numbers of
    a row. Its `squared_radius` is the largest k(x, x), or a millionth more.
    """

    def __init__(
        self, features: Features, kernels: Sequence[Kernel], supplied: FromGram | None = None
    ) -> None:
        self.features, self.kernels, self.supplied = features, kernels, supplied
        self.width = features.data.floats.shape[1]
        copy = features.data.floats.size * len(kernels) <= COPIED_FLOATS
        self.parts = [approximate(kernel, features.scaled(kernel), copy) for kernel in kernels]
        self.squared_radius = sum((part.scale for part in self.parts), Fraction(0))
        if supplied:
            self.parts += supplied.parts
            self.squared_radius += supplied.squared_radius
        self._groups = {kernel.columns for kernel in kernels}
        self._used = np.zeros(self.width, bool)
        for group in self._groups:
            self._used[selector(group)] = True

    def balls(self, rows: np.ndarray, columns: np.ndarray) -> arb_mat:
        """A block, at the working precision."""
        blocks = [self.supplied.balls(rows, columns)] if self.supplied else []
        for group in self._groups:
            left, right = self.features.exact(rows, group), self.features.exact(columns, group)
            products = left.rows * right.transposed
            kernels = [kernel for kernel in self.kernels if kernel.columns == group]
            blocks += [_in_balls(kernel, left, right, products) for kernel in kernels]
        return reduce(add, blocks)

    def rationals(self, rows: np.ndarray, columns: np.ndarray) -> fmpq_mat | None:
        """A block of an exact matrix that separates just what this one does, if there is one.

        Cosine separates just when linear does, and its certificate is given as linear's.
        """
        kinds = [kernel.kind for kernel in self.kernels]
        if self.supplied or not (set(kinds) <= {"linear", "poly"} or kinds == ["cosine"]):
            return None
        return reduce(add, (self._exactly(kernel, rows, columns) for kernel in self.kernels))

    def _exactly(self, kernel: Kernel, rows: np.ndarray, columns: np.ndarray) -> fmpq_mat:
        left, right = (self.features.exact(side, kernel.columns) for side in (rows, columns))
        products = fmpq_mat(left.rows * right.transposed) / (left.denominator * right.denominator)
        if kernel.kind != "poly":
            return products
        gamma, offset = as_fmpq(kernel.gamma), as_fmpq(kernel.coef0)
        entries = [(gamma * x + offset) ** kernel.degree for x in products.entries()]
        return fmpq_mat(len(rows), len(columns), entries)

    def fingerprint(self, row: int) -> Hashable:
        """A value that equal rows share."""
        own = self.features.data.fingerprint((row, self._used))
        return own, self.supplied and self.supplied.fingerprint(row)

    def are_equal(self, first: int, second: int) -> bool:
        """Are these two rows exactly the same to every kernel?"""
        if self.supplied and not self.supplied.are_equal(first, second):
            return False
        return self.features.data.are_equal((first, self._used), (second, self._used))


def _in_balls(kernel: Kernel, left: IntegerRows, right: IntegerRows, products: fmpz_mat) -> arb_mat:
    unit, gamma = fmpq(1, left.denominator * right.denominator), as_fmpq(kernel.gamma)
    match kernel.kind:
        case "linear":
            return arb_mat(products) * arb(unit)
        case "rbf":  # ‖x − x′‖² is found in integers, so nothing cancels
            common = lcm(left.denominator, right.denominator)
            a, b = common // left.denominator, common // right.denominator
            norms = fmpz_mat([[norm * a * a, 1] for norm in left.norms])
            norms *= fmpz_mat([[1] * len(right.norms), [norm * b * b for norm in right.norms]])
            exponents = arb_mat(products * (2 * a * b) - norms) * arb(gamma / common**2)
            entries = list(map(arb.exp, exponents.entries()))
        case "poly":
            offset, scaled = arb(as_fmpq(kernel.coef0)), arb_mat(products) * arb(unit * gamma)
            entries = [(x + offset) ** kernel.degree for x in scaled.entries()]
        case _:
            down, across = ([arb(norm).rsqrt() for norm in side.norms] for side in (left, right))
            entries = list(np.outer(down, across).ravel() * products.entries())
    return arb_mat(products.nrows(), products.ncols(), entries)


KernelSource = FromData | FromGram
