"""An array of numbers as the user meant them, beside the nearest floats."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement
from math import lcm
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq_mat, fmpz_mat
from numpy.typing import ArrayLike

from ..errors import BadInput
from ..numerics.rationals import as_fraction

type Index = np.ndarray | slice
type Place = Index | int | tuple[Index | int, ...]
EXACT_INTEGERS = 2**53  # every integer of a smaller size is a float
DECIMAL_OR_FRACTION = re.compile(
    r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3}|/0*[1-9][0-9]*)?"
)


class Numbers:
    """`source` holds floats, which mean their binary values; or decimal text, or rationals."""

    def __init__(self, source: ArrayLike) -> None:
        self.source = _as_array(source)
        self.floats = np.asarray(self.source, dtype=np.float64)
        kind = self.source.dtype.kind
        self.is_binary = kind in "fb" and self.source.dtype.itemsize <= 8
        self.is_binary |= kind in "iu" and self.largest < EXACT_INTEGERS

    @cached_property
    def largest(self) -> float:
        """The largest size of an entry. It is not finite if some entry is not."""
        return float(max(self.floats.max(initial=0), -self.floats.min(initial=0)))

    @cached_property
    def asymmetry(self) -> tuple[float, int, int]:
        """The largest gap between a square matrix and its transpose, with its row and column."""
        worst = (0.0, 0, 0)
        for down, across in combinations_with_replacement(tiles(len(self.floats), 128), 2):
            if not np.array_equal(block := self.floats[down, across], self.floats[across, down].T):
                gaps = np.abs(block - self.floats[across, down].T)
                i, j = divmod(int(gaps.argmax()), gaps.shape[1])
                worst = max(worst, (gaps[i, j], down.start + i, across.start + j))
        return worst

    def integers(self, at: Place) -> tuple[np.ndarray, int]:
        """These entries exactly: an array of Python integers, and their common denominator."""
        if not self.is_binary:
            numerators, denominators = _ratios(self.source[at])
            common = lcm(*set(denominators.flat))
            return numerators * (common // denominators), common
        floats = self.floats[at]
        if np.abs(floats).max() < EXACT_INTEGERS and not (floats % 1).any():
            return floats.astype(np.int64).astype(object), 1
        mantissas, exponents = np.frexp(floats)
        lowest = min(int(exponents.min()), 53)
        whole = np.ldexp(mantissas, 53).astype(np.int64).astype(object)
        return whole << (exponents - lowest).astype(object), 1 << (53 - lowest)

    def rationals(self, at: Place) -> fmpq_mat:
        """This block, exactly."""
        numerators, denominator = self.integers(at)
        return fmpq_mat(fmpz_mat(numerators.tolist())) / denominator

    def balls(self, at: Place) -> arb_mat:
        """This block, at the working precision."""
        return arb_mat(self.floats[at].tolist() if self.is_binary else self.rationals(at))

    def fingerprint(self, at: Place) -> int:
        """A hash that equal entries share."""
        return hash((self.floats[at] + 0.0).tobytes())  # −0 becomes 0

    def are_equal(self, first: Place, second: Place) -> bool:
        """Are the entries in these two places exactly the same?"""
        a, b = self.source[first], self.source[second]
        # Between objects of two types, == may round one of them.
        return (a.dtype != object and np.array_equal(a, b)) or np.array_equal(
            _ratios(a), _ratios(b)
        )


def _as_array(source: Any) -> np.ndarray:
    """NumPy would round a long integer that stands among floats, and a float among text."""
    if isinstance(source, np.ndarray):
        array = np.asarray(source)
    else:
        if not hasattr(source, "__array__") and hasattr(source, "tolist"):  # mpmath's, or FLINT's
            source = source.tolist()
        array = np.asarray(source)
        kind = array.dtype.kind
        if kind == "U" or (kind == "f" and (np.abs(array) >= EXACT_INTEGERS).any()):
            array = np.asarray(getattr(source, "astype", lambda _: source)(object), object)
    if array.dtype.kind == "c":
        raise TypeError("they are complex")
    if array.dtype == object and arb in set(map(type, array.flat)):
        raise TypeError("a ball is not one number")
    return array


def _ratio(entry: object) -> tuple[int, int]:
    if isinstance(entry, str):
        return Decimal(entry).as_integer_ratio()
    return as_fraction(bool(entry) if isinstance(entry, np.bool_) else entry).as_integer_ratio()


_ratios = np.frompyfunc(_ratio, 1, 2)


def number(value: object, what: str) -> Fraction:
    """The setting called `what`. Text means what was typed, and a float its shortest decimal."""
    text = str(value).strip()
    if not DECIMAL_OR_FRACTION.fullmatch(text):
        raise BadInput(f"{what} must be a number, such as 0.5 or 1/2, not {text!r}")
    above, _, below = text.partition("/")
    return Fraction(above) / int(below or 1)


def tiles(length: int, longest: float) -> list[slice]:
    """Cut range(length) into nearly equal slices of at most this many indices, and at least one."""
    count = -(-length // max(1, int(longest)))
    return [slice(length * k // count, length * (k + 1) // count) for k in range(count)]


def whole_power(base: np.ndarray, exponent: int) -> np.ndarray:
    """By squaring, which is much quicker than NumPy's power. It errs by less than exponent·u."""
    if exponent == 1:
        return base
    power = np.square(whole_power(base, exponent // 2))
    return np.multiply(power, base, out=power) if exponent % 2 else power
