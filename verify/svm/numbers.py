"""An array of numbers as the user meant them, beside the nearest floats."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np
from flint import arb_mat, fmpq, fmpq_mat

from ..errors import BadInput


class Numbers:
    """`source` holds floats, which mean their binary values; or decimal text, integers, fractions."""

    def __init__(self, source: Any) -> None:
        self.source = np.asarray(source)
        self.floats = np.asarray(self.source, dtype=np.float64)
        self.is_binary = self.source.dtype.kind in "fb" and self.source.dtype.itemsize <= 8

    def fractions(self, at: Any) -> np.ndarray:
        return _fractions((self.floats if self.is_binary else self.source)[at].astype(object))

    def rationals(self, at: Any) -> fmpq_mat:
        rows = self.fractions(at)
        return fmpq_mat(*rows.shape, [fmpq(x.numerator, x.denominator) for x in rows.flat])

    def balls(self, at: Any) -> arb_mat:
        return arb_mat(self.floats[at].tolist() if self.is_binary else self.rationals(at))

    @cached_property
    def denominator(self) -> int:
        """One that all the entries share."""
        if self.is_binary:
            return 1 << max(0, 53 - int(np.frexp(self.floats)[1].min()))
        distinct = set(self.source.ravel().tolist())
        if all(isinstance(entry, str) for entry in distinct):
            return 10 ** max(0, *(-int(Decimal(entry).as_tuple().exponent) for entry in distinct))
        return lcm(*{_fraction(entry).denominator for entry in distinct})

    def integers(self, at: Any) -> np.ndarray:
        """The entries times the denominator, as Python integers."""
        if not self.is_binary:
            return _numerators(self.fractions(at), self.denominator)
        mantissas, exponents = np.frexp(self.floats[at])
        shifts = exponents + (self.denominator.bit_length() - 1 - 53)
        return np.ldexp(mantissas, 53).astype(np.int64).astype(object) << shifts.astype(object)


def _fraction(entry: Any) -> Fraction:
    entry = Decimal(entry) if isinstance(entry, str) else entry
    if hasattr(entry, "as_integer_ratio"):
        return Fraction(*map(int, entry.as_integer_ratio()))
    return Fraction(entry)


_fractions = np.frompyfunc(_fraction, 1, 1)
_numerators = np.frompyfunc(lambda x, common: x.numerator * (common // x.denominator), 2, 1)


def number(value: Any, what: str) -> Fraction:
    """A setting. Text means the decimal or fraction that was typed, and a float its shortest decimal."""
    text = str(value).strip()
    if not re.fullmatch(
        r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3}|/0*[1-9][0-9]*)?", text
    ):
        raise BadInput(f"{what} must be a number, such as 0.5 or 1/2, not {text!r}")
    above, _, below = text.partition("/")
    return Fraction(above) / int(below or 1)
