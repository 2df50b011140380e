"""What a solve is believed on: a bracket round q, or a proof that no margin exists."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat

from ..numerics.rationals import as_fraction


class NotSeparable(Exception):
    """`weights` maps rows to u ≥ 0 with Σu = 1 and uᵀKu ≤ 0, so the dual is unbounded along u."""

    def __init__(self, weights: dict[int, Fraction]) -> None:
        super().__init__("the kernel cannot separate the data")
        self.weights = weights


def bracket(total: Any, quadratic: Any, least_margin: Any) -> tuple[Any, Any]:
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
    errors = (ones - shifted * u).entries()
    reduced, rank = fmpq_mat(
        [[*row, error] for row, error in zip(shifted.tolist(), errors, strict=True)]
    ).rref()
    for row in reduced.tolist()[:rank]:
        if (pivot := next(j for j, entry in enumerate(row) if entry)) < size:
            u[pivot, 0] += row[size]
    total = sum(u.entries())
    if min(u.entries()) >= 0 and total > 0 and (u.transpose() * block * u)[0, 0] <= 0:
        weights = zip(rows, u.entries(), strict=True)
        raise NotSeparable({int(row): as_fraction(w / total) for row, w in weights if w})
