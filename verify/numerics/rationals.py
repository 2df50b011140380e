"""Exact conversions between the rationals of Python, FLINT and mpmath."""

from fractions import Fraction
from typing import Any

from flint import arb, fmpq, fmpq_mat, nmod_mat


def as_fraction(value: Any) -> Fraction:
    """The exact value of an integer, a rational, a float, an mpmath number or a ball's midpoint."""
    if isinstance(value, arb):
        value = value.mid().fmpq()
    if hasattr(value, "_mpf_"):
        sign, mantissa, exponent, _ = value._mpf_
        return (-1) ** sign * int(mantissa) * Fraction(2) ** exponent
    if hasattr(value, "denominator"):
        return Fraction(int(value.numerator), int(value.denominator))
    return Fraction(*value.as_integer_ratio())


def as_fmpq(value: Any) -> fmpq:
    """The same as FLINT's rational, for anything that `as_fraction` takes."""
    exact = value if hasattr(value, "denominator") else as_fraction(value)
    return fmpq(int(exact.numerator), int(exact.denominator))


def simplest(low: fmpq | float, high: fmpq | float) -> fmpq:
    """The rational with the least denominator from `low` to `high`."""
    low, high = as_fmpq(low), as_fmpq(high)
    if high < 0:
        return -simplest(-high, -low)
    if (whole := max(low.ceil(), 0)) <= high:
        return fmpq(whole)
    return whole - 1 + 1 / simplest(1 / (high - whole + 1), 1 / (low - whole + 1))


def pivot_columns(reduced: fmpq_mat | nmod_mat, rank: int) -> list[int]:
    """The column of each row's first entry, in a matrix in row echelon form."""
    return [next(j for j in range(i, reduced.ncols()) if reduced[i, j] != 0) for i in range(rank)]
