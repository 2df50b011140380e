"""Exact linear algebra, for the test of PSD and the certificate that no margin exists."""

from contextlib import suppress

from flint import fmpq_mat

from ..numerics.rationals import pivot_columns


def any_solution(matrix: fmpq_mat, right: fmpq_mat) -> fmpq_mat:
    """A column x with matrix·x = right, if there is one. Its free entries are 0."""
    with suppress(ZeroDivisionError):  # it is singular
        return matrix.solve(right, algorithm="dixon")
    size, pairs = matrix.nrows(), zip(matrix.tolist(), right.entries(), strict=True)
    reduced, rank = fmpq_mat([[*row, entry] for row, entry in pairs]).rref()
    values = {pivot: reduced[i, size] for i, pivot in enumerate(pivot_columns(reduced, rank))}
    return fmpq_mat(size, 1, [values.get(j, 0) for j in range(size)])


def is_psd(matrix: fmpq_mat, most_rank: int) -> bool:
    """Is this symmetric matrix PSD, and of at most this rank? Its pivot columns' block decides."""
    for size in range(8, min(matrix.nrows(), 100), 3):  # a quick way to find most that are not
        if fmpq_mat([[matrix[i, j] for j in range(size)] for i in range(size)]).det() < 0:
            return False
    reduced, rank = matrix.rref()
    if rank > most_rank:
        return False
    pivots = pivot_columns(reduced, rank)
    block = fmpq_mat(rank, rank, [-matrix[i, j] for i in pivots for j in pivots])
    return all(c > 0 for c in block.charpoly().coeffs())  # its roots are real, so all are negative


def height(matrix: fmpq_mat) -> int:
    """The bits in the longest entry over a common denominator, which set the cost of exact work."""
    return max(entry.bit_length() for entry in matrix.numer_denom()[0].entries())
