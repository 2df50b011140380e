"""The LDLᵀ factorisation, in any arithmetic. The checker keeps a plain one of its own."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq


class Square[Scalar: fmpq](NamedTuple):
    """The term pivot·vvᵀ. The vector v is 0 before `row`, and 1 there."""

    row: int
    pivot: Scalar
    vector: list[Scalar]


def ldl[Scalar: fmpq](
    matrix: Sequence[Sequence[Scalar]], tolerance: Scalar | int = 0
) -> list[Square[Scalar]] | None:
    """A symmetric matrix as a sum of squares, one for each independent row; None if it is not PSD.

    Entries are rationals, or mpmath numbers, which have the same operators. For those give a
    `tolerance`: a row whose pivot falls to that share of its diagonal entry is taken to depend on
    the earlier rows, and is passed over.
    """
    squares, rest = [], [list(row) for row in matrix]
    for k, row in enumerate(rest):
        if row[k] > max(tolerance * matrix[k][k], 0):
            vector = [entry / row[k] if j >= k else entry * 0 for j, entry in enumerate(row)]
            for i in range(k + 1, len(rest)):
                rest[i][i:] = [a - row[i] * b for a, b in zip(rest[i][i:], vector[i:], strict=True)]
            squares.append(Square(k, row[k], vector))
        elif not tolerance and any(row[k:]):
            return None
    return squares


def negative_direction(matrix: Sequence[Sequence[fmpq]]) -> list[fmpq]:
    """For a symmetric matrix that is not PSD, a vector at which its form is negative."""
    (pivot, *row), *others = matrix
    vector = [fmpq(0)] * len(row)
    if pivot < 0:
        return [fmpq(1), *vector]
    if pivot == 0 and any(row):
        k = next(k for k, entry in enumerate(row) if entry)
        vector[k] = fmpq(1)
        return [-(others[k][k + 1] + 1) / (2 * row[k]), *vector]
    ratios = [entry / (pivot or 1) for entry in row]
    vector = negative_direction(
        [[a - x[0] * b for a, b in zip(x[1:], ratios, strict=True)] for x in others]
    )
    return [-sum(map(fmpq.__mul__, ratios, vector, strict=True)), *vector]
