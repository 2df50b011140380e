"""A kernel matrix that the user supplies. Rounding may have left it a little short of PSD."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq_mat
from scipy.linalg import eigh, issymmetric

from ..errors import BadInput
from ..numerics.rationals import as_fmpq
from . import rounding
from .numbers import Numbers

ROUNDING = 2e-6  # of the largest entry: what single precision, or six decimals, may have cost
MAX_EXACT_RANK = 250


class FromGram:
    """The sum of some Gram matrices, exactly as given. Only its symmetric part matters to q."""

    def __init__(self, grams: Sequence[Numbers], name: str = "the Gram matrix") -> None:
        self.grams, self.name = grams, name
        self.matrix = reduce(add, (gram.floats for gram in grams))
        self.size = len(self.matrix)
        extremes = [abs(end(gram.floats)) for gram in grams for end in (np.min, np.max)]
        if not np.isfinite(sum(extremes)):
            row, column = np.argwhere(~np.isfinite(self.matrix) | (abs(self.matrix) > 1e307))[0] + 1
            raise BadInput(f"{name} has no usable number in row {row}, column {column}")
        self.largest = sum(map(max, extremes[::2], extremes[1::2])) or 1.0
        self.symmetric = all(gram.is_binary and issymmetric(gram.floats) for gram in grams)
        if not self.symmetric:
            self._refuse_asymmetry()
            self.matrix = self.matrix / 2 + self.matrix.T / 2
        self.error = 2 * (len(grams) + 3) * rounding.U + rounding.TINY / self.largest
        scale = Fraction(self.largest)
        self.parts = [
            rounding.Approximation(lambda at: self.matrix[at] / self.largest, scale, self.error)
        ]
        self.supplied, self.radius = self, arb(max(self.matrix.diagonal().max(), 0)).sqrt()
        self.tolerance = ROUNDING * np.sqrt(self.size)  # on eigenvalues

    def _refuse_asymmetry(self) -> None:
        skew = np.abs(self.matrix - self.matrix.T)
        if skew.max() > ROUNDING * self.largest:
            i, j = divmod(int(skew.argmax()), self.size)
            raise BadInput(
                f"{self.name} is not symmetric: row {i + 1}, column {j + 1} is {self.matrix[i, j]:g}, "
                f"but row {j + 1}, column {i + 1} is {self.matrix[j, i]:g}"
            )

    def prepare(self, rows: np.ndarray) -> np.ndarray:
        return rows

    def _block(self, read: Any, left: np.ndarray, right: np.ndarray) -> Any:
        block = reduce(add, (read(gram, np.ix_(left, right)) for gram in self.grams))
        if self.symmetric:
            return block
        mirror = reduce(add, (read(gram, np.ix_(right, left)) for gram in self.grams))
        return (block + mirror.transpose()) / 2

    def balls(self, left: np.ndarray, right: np.ndarray) -> arb_mat:
        return self._block(Numbers.balls, left, right)

    def rationals(self, rows: np.ndarray) -> fmpq_mat:
        return self._block(Numbers.rationals, rows, rows)

    def twins(self, labels: np.ndarray) -> tuple[int, int] | None:
        sides = [np.flatnonzero(labels == sign) for sign in (1, -1)]
        diagonal = self.matrix.diagonal()
        distances = diagonal[sides[0], None] + diagonal[sides[1]] - 2 * self.matrix[np.ix_(*sides)]
        for a, b in np.argwhere(distances <= 0)[:100]:
            pair = np.sort([sides[0][a], sides[1][b]])
            exact = self.rationals(pair)
            if exact[0, 0] + exact[1, 1] <= 2 * exact[0, 1]:
                return int(pair[0]), int(pair[1])
        return None

    @cached_property
    def deficit(self) -> Fraction:
        """A small ε for which K + εI is surely PSD. A matrix with no such ε is refused."""
        least = 8 * self.size**2 * rounding.U
        for shift in (least, np.sqrt(least * self.tolerance), self.tolerance):
            if rounding.is_positive_definite(self.matrix / self.largest, shift, self.error):
                return Fraction(shift) * Fraction(self.largest)
        if not self.matrix.diagonal().any():
            raise BadInput(
                f"{self.name} has zeros on its diagonal, as a matrix of distances does. "
                "It is not positive semidefinite."
            )
        lowest = eigh(self.matrix, eigvals_only=True, subset_by_index=[0, 0])[0]
        raise BadInput(
            f"{self.name} is not positive semidefinite: it has the eigenvalue {lowest:.3g}, which is "
            "more than rounding explains. Sigmoid kernels, and matrices of distances, are like this."
        )

    def is_psd_with(self, shifts: np.ndarray) -> bool:
        """Is K + largest·diag(shifts) surely PSD? No shift beyond the tolerance is used."""
        shifts = np.minimum(shifts, self.tolerance)
        rows = self._without_repeats(np.flatnonzero(shifts == 0))
        floats = self.matrix if len(rows) == self.size else self.matrix[np.ix_(rows, rows)]
        if rounding.is_positive_definite(floats / self.largest, shifts[rows], self.error):
            return True
        _ = self.deficit
        if len(rows) <= MAX_EXACT_RANK:
            exact = self.rationals(rows)
            for k, shift in enumerate(shifts[rows]):
                exact[k, k] += as_fmpq(Fraction(shift) * Fraction(self.largest))
            return _is_psd(exact)
        sample = self.rationals(rows[:MAX_EXACT_RANK])  # is the rank low, exactly?
        return sample.rank() < MAX_EXACT_RANK and _is_psd(self.rationals(rows))

    def _without_repeats(self, among: np.ndarray) -> np.ndarray:
        """All rows but those that repeat an earlier one among these; repeats cannot spoil PSD."""
        block = self.matrix[np.ix_(among, among)]
        alike = np.triu((block == block.diagonal()) & (block == block.diagonal()[:, None]), 1)
        kept = np.ones(self.size, bool)
        for second in np.flatnonzero(alike.any(axis=0)):
            pair = among[[alike[:, second].argmax(), second]]
            sources = [side for gram in self.grams for side in (gram.source, gram.source.T)]
            kept[pair[1]] = not all(np.array_equal(*side[pair]) for side in sources)
        return np.flatnonzero(kept)


def _is_psd(matrix: fmpq_mat) -> bool:
    """Exactly. A symmetric matrix is PSD just when the block on its pivot columns is definite."""
    reduced, rank = matrix.rref()
    if rank > MAX_EXACT_RANK:
        return False
    pivots = [next(j for j in range(i, matrix.ncols()) if reduced[i, j]) for i in range(rank)]
    block = fmpq_mat(rank, rank, [-matrix[i, j] for i in pivots for j in pivots])
    return all(c > 0 for c in block.charpoly().coeffs())  # its roots are real, so all are negative
