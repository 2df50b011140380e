"""A kernel matrix that the user supplies. Rounding may have left it a little short of PSD."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import reduce
from operator import add

import numpy as np
from flint import arb_mat, fmpq_mat

from ..errors import BadInput
from ..numerics.rationals import as_fmpq
from . import rounding
from .clock import Clock
from .numbers import Index, Numbers, Place
from .rational_matrices import height, is_psd

ROUNDING = 2e-6  # of the largest entry: what single precision, or six decimals, may have cost
MAX_EXACT_RANK, MAX_EXACT_ROWS = 250, 2000  # for a test of PSD in rationals


class FromGram:
    """The sum of some Gram matrices, exactly as given. Only its symmetric part matters to q.

    `summands` may hold each of them by itself, so that what is proved of one serves every sum.
    """

    def __init__(
        self,
        grams: Sequence[Numbers],
        name: str = "the Gram matrix",
        summands: Sequence[FromGram] = (),
    ) -> None:
        self.summands = summands
        self.grams, self.name, self.size, self.width = grams, name, len(grams[0].floats), 1
        self.supplied: FromGram | None = self
        self.largest = sum(gram.largest for gram in grams) or 1.0
        if self.largest > 1e307:
            raise BadInput(f"{name} has entries beyond 1e307; scale it down")
        if self.largest < 1e-290:  # underflow would defeat the test of PSD
            raise BadInput(f"{name} has only entries below 1e-290; scale it up")
        for gram in grams:
            gap, i, j = gram.asymmetry
            if gap > _rounding(gram):
                raise BadInput(
                    f"{name} is not symmetric: row {i + 1}, column {j + 1} is {gram.floats[i, j]:g}, "
                    f"but row {j + 1}, column {i + 1} is {gram.floats[j, i]:g}"
                )
        self.symmetric = all(gram.is_binary and not gram.asymmetry[0] for gram in grams)
        self.error = 2 * (2 * len(grams) + 2) * rounding.U + rounding.TINY / self.largest
        self.parts = [rounding.Approximation(self._floats, Fraction(self.largest), self.error)]
        self.diagonal = reduce(add, (gram.floats.diagonal() for gram in grams))
        self.squared_radius = Fraction(max(self.diagonal.max(), 0))
        self.tolerance = sum(map(_rounding, grams)) / self.largest * self.size**0.5 or ROUNDING
        self._deficit: Fraction | None = None
        self._is_plainly_psd: bool | None = None
        self._proved = np.full(self.size, np.inf)  # shifts with which it is known to be PSD

    def _block[Entries: (np.ndarray, arb_mat, fmpq_mat)](
        self, read: Callable[[Numbers, Place], Entries], down: Index, across: Index
    ) -> Entries:
        def total(rows: Index, columns: Index) -> Entries:
            sliced = isinstance(rows, slice) or isinstance(columns, slice)
            at = (rows, columns) if sliced else (np.reshape(rows, (-1, 1)), columns)  # type: ignore[arg-type]
            return reduce(add, (read(gram, at) for gram in self.grams))

        if self.symmetric:
            return total(down, across)
        return (total(down, across) + total(across, down).transpose()) / 2

    def _floats(self, rows: Index, columns: Index) -> np.ndarray:
        return self._block(lambda gram, at: gram.floats[at], rows, columns) / self.largest

    def balls(self, rows: np.ndarray, columns: np.ndarray) -> arb_mat:
        """A block, at the working precision."""
        return self._block(Numbers.balls, rows, columns)

    def rationals(self, rows: np.ndarray, columns: np.ndarray) -> fmpq_mat:
        """A block, exactly."""
        return self._block(Numbers.rationals, rows, columns)

    def fingerprint(self, row: int) -> Hashable:
        """A value that equal rows share."""
        return tuple(gram.fingerprint(row) for gram in self.grams)

    def are_equal(self, first: int, second: int) -> bool:
        """Are these two rows, and these two columns, exactly the same?"""
        left, right = (slice(None), first), (slice(None), second)
        return all(
            each.are_equal(first, second) and each.are_equal(left, right) for each in self.grams
        )

    def deficit(self, clock: Clock) -> Fraction:
        """A small ε for which K + εI is surely PSD. A matrix with no such ε is BadInput."""
        for shift in np.geomspace(8 * self.size**2 * rounding.U, self.tolerance, 8):
            if not self._deficit and self._is_definite(np.full(self.size, shift), clock):
                self._deficit = Fraction(shift) * Fraction(self.largest)
        if self._deficit:
            return self._deficit
        if not self.diagonal.any():
            raise BadInput(
                f"{self.name} has zeros on its diagonal, as a matrix of distances does. "
                "It is not positive semidefinite."
            )
        raise BadInput(
            f"{self.name} is not positive semidefinite: it has an eigenvalue below about "
            f"{-self.tolerance * self.largest:.1g}, which is more than rounding explains. "
            "Sigmoid kernels, and matrices of distances, are like this."
        )

    def deficit_with(self, shifts: np.ndarray, clock: Clock) -> Fraction:
        """The same for K + largest·diag(shifts), where the shifts are nonnegative."""
        plain = self.deficit(clock)
        for shift in float(plain) / self.largest * 4.0 ** np.arange(-5, 0):
            if self._is_definite(shifts + shift, clock):
                return Fraction(shift) * Fraction(self.largest)
        return plain

    def is_psd_with(self, shifts: np.ndarray, clock: Clock) -> bool:
        """Is K + largest·diag(shifts) surely PSD? BadInput if K is further from PSD than rounding."""
        if (shifts >= self._proved).all() or self._follows_from_summands(shifts.min(), clock):
            return True
        less = shifts * 0.99  # so that the proof serves again for nearly the same shifts
        # Success with small shifts shows at the same time that K is PSD up to rounding.
        if not self._is_definite(np.minimum(less, self.tolerance), clock):
            self.deficit(clock)
            if not (self._is_definite(less, clock) or self._is_exactly_psd(less, clock)):
                return False
        self._proved = less
        return True

    def _follows_from_summands(self, shift: float, clock: Clock) -> bool:
        """Is K + largest·shift·I PSD because each summand is, or lacks only its share of that?"""
        lacking = [each for each in self.summands if not each.is_plainly_psd(clock)]
        if not self.summands or (lacking and shift <= 0):
            return False
        deficit = sum(each.deficit(clock) for each in lacking)
        return deficit <= Fraction(shift) * Fraction(self.largest)

    def is_plainly_psd(self, clock: Clock) -> bool:
        """Does one factorisation show that it is PSD as it stands?"""
        if self._is_plainly_psd is None:
            self._is_plainly_psd = self._is_definite(np.zeros(self.size), clock)
        return self._is_plainly_psd

    def _is_definite(self, shifts: np.ndarray, clock: Clock) -> bool:
        """By Cholesky in floats, with a repeated row counted once, since it cannot spoil PSD."""
        kept, seen = np.ones(self.size, bool), dict[Hashable, int]()
        for row in np.flatnonzero(shifts == 0).tolist():
            clock.tick()
            first = seen.setdefault(self.fingerprint(row), row)
            kept[row] = first == row or not self.are_equal(first, row)
        rows = np.flatnonzero(kept)

        def block(down: Index, across: Index) -> np.ndarray:
            clock.tick("checking that the Gram matrix is positive semidefinite")
            return self._floats(*((down, across) if kept.all() else (rows[down], rows[across])))

        diagonal = self.diagonal / self.largest + shifts
        return rounding.is_positive_definite(block, diagonal[rows], self.error)

    def _is_exactly_psd(self, shifts: np.ndarray, clock: Clock) -> bool:
        """In rationals, if the matrix is small or its rank is exactly low, and there is time."""
        rows = np.argsort(shifts, kind="stable")
        exact = self.rationals(rows[:MAX_EXACT_RANK], rows[:MAX_EXACT_RANK])
        rank, bits = exact.rank(), height(exact)
        seconds = self.size**2 * (1e-6 if self.symmetric else 5e-6) + 2e-11 * rank**4 * bits
        if self.size > MAX_EXACT_ROWS or not clock.allows(seconds):
            return False
        if self.size > MAX_EXACT_RANK:
            return rank < MAX_EXACT_RANK and is_psd(self.rationals(rows, rows), MAX_EXACT_RANK)
        if rank < self.size and is_psd(exact, MAX_EXACT_RANK):
            return True
        for k, shift in enumerate(shifts[rows]):
            exact[k, k] += as_fmpq(shift) * as_fmpq(self.largest)
        return clock.allows(2e-11 * self.size**4 * height(exact)) and is_psd(exact, MAX_EXACT_RANK)


def _rounding(gram: Numbers) -> float:
    """How far rounding may have moved an entry. Six decimals cost small entries as much as 1."""
    sample = gram.floats.diagonal()
    has_six_decimals = 1e-3 < gram.largest < 1 and np.array_equal(sample, sample.round(6))
    return ROUNDING * (1 if has_six_decimals else gram.largest)
