"""Exact fractions for use in terms."""

from fractions import Fraction
from typing import Any


def _staying_rational(name: str) -> Any:
    def operate(self: Fraction, *other: Any) -> Any:
        if not all(isinstance(each, int | Fraction) for each in other):
            return NotImplemented
        result = getattr(Fraction, name)(self, *other)
        return Rational(result) if isinstance(result, Fraction) else result

    return operate


class Rational(Fraction):
    """A fraction that never turns into a float: arithmetic with a term is left to the term.

    >>> from verify.authoring import integer
    >>> (2 * Rational(1, 3)) ** integer("k")
    (⅔)^k
    """

    __add__, __radd__ = _staying_rational("__add__"), _staying_rational("__radd__")
    __sub__, __rsub__ = _staying_rational("__sub__"), _staying_rational("__rsub__")
    __mul__, __rmul__ = _staying_rational("__mul__"), _staying_rational("__rmul__")
    __truediv__, __rtruediv__ = _staying_rational("__truediv__"), _staying_rational("__rtruediv__")
    __pow__, __neg__ = _staying_rational("__pow__"), _staying_rational("__neg__")
