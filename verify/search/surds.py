"""Exact arithmetic on a + b√r, so that a tight bound with an irrational constant has a certificate."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

from flint import fmpq

MAX_HEIGHT = 24  # of the integers in a surd that a float is taken for


@dataclass(frozen=True)
class Surd:
    """rational + multiple·√radicand. A result whose multiple is 0 is a plain rational."""

    rational: fmpq
    multiple: fmpq
    radicand: fmpq

    @staticmethod
    def is_irrational(radicand: fmpq) -> bool:
        whole = radicand.p * radicand.q
        return whole > 0 and whole.isqrt() ** 2 != whole

    def _of(self, rational: fmpq, multiple: fmpq) -> Any:
        return Surd(rational, multiple, self.radicand) if multiple else rational

    def __add__(self, other: Any) -> Any:
        a, b = parts_of(other)
        return self._of(self.rational + a, self.multiple + b)

    def __mul__(self, other: Any) -> Any:
        (a, b), (c, d) = parts_of(self), parts_of(other)
        return self._of(a * c + b * d * self.radicand, a * d + b * c)

    def __rtruediv__(self, other: Any) -> Any:
        norm = self.rational**2 - self.multiple**2 * self.radicand
        return self._of(self.rational / norm, -self.multiple / norm) * other

    def __float__(self) -> float:
        return float(self.rational) + float(self.multiple) * sqrt(self.radicand)

    def __gt__(self, other: Any) -> bool:
        a, b = parts_of(self - other)
        return a * abs(a) + b * abs(b) * self.radicand > 0

    # fmt: off
    __radd__, __rmul__ = __add__, __mul__
    def __neg__(self) -> Any: return self * -1
    def __sub__(self, other: Any) -> Any: return self + other * -1
    def __rsub__(self, other: Any) -> Any: return self * -1 + other
    def __truediv__(self, other: Any) -> Any: return self * (fmpq(1) / other)
    def __lt__(self, other: Any) -> bool: return -self > -other
    # fmt: on


def parts_of(number: Any) -> tuple[fmpq, fmpq]:
    """a and b, of a surd or a rational a + b√r."""
    return (
        (number.rational, number.multiple) if isinstance(number, Surd) else (fmpq(number), fmpq(0))
    )


def nearest_surd(number: float, radicand: fmpq, accuracy: float) -> Any:
    """The simplest (a + b√r)/d within the accuracy; None if there is no simple one."""
    root, heights = sqrt(radicand), range(1, MAX_HEIGHT + 1)
    pairs = sorted(
        ((b, d) for b in range(-MAX_HEIGHT, MAX_HEIGHT + 1) for d in heights),
        key=lambda x: (abs(x[0]) + 1) * x[1],
    )
    for b, d in pairs:
        if abs((a := round(number * d - b * root)) + b * root - number * d) <= accuracy * d:
            return Surd(fmpq(0), fmpq(1), radicand) * fmpq(b, d) + fmpq(a, d)
    return None
