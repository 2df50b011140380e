"""The exact tests behind a result: a bracket round q, and a proof that no margin exists."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

from flint import fmpq, fmpq_mat

from ..numerics.rationals import as_fraction

Exact = TypeVar("Exact", Fraction, fmpq)


class NotSeparable(Exception):
    """`weights` maps rows to u ≥ 0 with Σu = 1 and uᵀKu ≤ 0, so the dual is unbounded along u."""

    def __init__(self, weights: dict[int, Fraction]) -> None:
        super().__init__("the kernel cannot separate the data")
        self.weights = weights


def bracket(total: Exact, quadratic: Exact, least_margin: Exact) -> tuple[Exact, Exact | None]:
    """Bounds on q from any a ≥ 0, given Σa, aᵀKa and min Ka, for a PSD matrix K.

    The best multiple of a is feasible in the dual, and a/min Ka gives a feasible primal point.
    There is no upper bound unless the least margin is positive.
    """
    return total**2 / quadratic, quadratic / least_margin**2 if least_margin > 0 else None


def refute_separability(block: fmpq_mat, rows: Sequence[int], guess: Sequence[fmpq] = ()) -> None:
    """Raise NotSeparable if these rows, with this exact Gram matrix, hold a certificate.

    It is sought as a solution of (K + 11ᵀ)u = 1, which keeps to the guess where it has a choice.
    """
    size = block.nrows()
    ones, u = fmpq_mat(size, 1, [1] * size), fmpq_mat(size, 1, list(guess) or [0] * size)
    shifted = block + ones * ones.transpose()
    u += _any_solution(shifted, ones - shifted * u)
    total = sum(u.entries())
    if min(u.entries()) >= 0 and total > 0 and (u.transpose() * (block * u))[0, 0] <= 0:
        weights = zip(rows, u.entries(), strict=True)
        raise NotSeparable({int(row): as_fraction(w / total) for row, w in weights if w})


def _any_solution(matrix: fmpq_mat, right: fmpq_mat) -> fmpq_mat:
    with suppress(ZeroDivisionError):  # it is singular
        return matrix.solve(right, algorithm="dixon")
    size, pairs = matrix.nrows(), zip(matrix.tolist(), right.entries(), strict=True)
    reduced, rank = fmpq_mat([[*row, entry] for row, entry in pairs]).rref()
    values = {pivot: reduced[i, size] for i, pivot in enumerate(_pivots(reduced, rank))}
    return fmpq_mat(size, 1, [values.get(j, 0) for j in range(size)])


def _pivots(reduced: fmpq_mat, rank: int) -> list[int]:
    return [next(j for j in range(i, reduced.ncols()) if reduced[i, j]) for i in range(rank)]


def is_psd(matrix: fmpq_mat, most_rank: int) -> bool:
    """Is this symmetric matrix PSD, and of at most this rank? Its pivot columns' block decides."""
    for size in range(8, min(matrix.nrows(), 100), 3):  # a quick way to find most that are not
        if fmpq_mat([[matrix[i, j] for j in range(size)] for i in range(size)]).det() < 0:
            return False
    reduced, rank = matrix.rref()
    if rank > most_rank:
        return False
    pivots = _pivots(reduced, rank)
    block = fmpq_mat(rank, rank, [-matrix[i, j] for i in pivots for j in pivots])
    return all(c > 0 for c in block.charpoly().coeffs())  # its roots are real, so all are negative


def height(matrix: fmpq_mat) -> int:
    """The bits in the longest entry over a common denominator, which set the cost of exact work."""
    return max(entry.bit_length() for entry in matrix.numer_denom()[0].entries())
