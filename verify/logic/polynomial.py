"""Polynomials in arbitrary hashable atoms."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import Any

from .terms import Rejected

Monomial = tuple[Any, ...]  # its atoms, with repeats, in the order of their hashes
MAX_PRODUCTS = 100_000
MAX_DEGREE = 200


class Polynomial:
    """`coefficients` maps each monomial to a number that is not zero."""

    def __init__(self, pairs: Iterable[tuple[Monomial, Any]] = ()) -> None:
        totals: dict[Monomial, Any] = {}
        for monomial, coefficient in pairs:
            totals[monomial] = totals[monomial] + coefficient if monomial in totals else coefficient
        self.coefficients = {monomial: c for monomial, c in totals.items() if not c == 0}  # noqa: SIM201

    @staticmethod
    def of(value: Any) -> Polynomial:
        return value if isinstance(value, Polynomial) else Polynomial([((), value)])

    @staticmethod
    def total(parts: Iterable[Any]) -> Polynomial:
        return Polynomial(pair for part in parts for pair in Polynomial.of(part).items())

    def items(self) -> Iterable[tuple[Monomial, Any]]:
        return self.coefficients.items()

    @property
    def degree(self) -> int:
        return max(map(len, self.coefficients), default=0)

    @property
    def constant(self) -> Any:
        return self.coefficients.get((), 0)

    def at(self, point: Sequence[Any]) -> Any:
        """The value, where the atoms are the positions 1, 2, … in the point."""
        return sum(c * prod(point[i - 1] for i in monomial) for monomial, c in self.items())

    def __eq__(self, other: object) -> bool:
        return self.coefficients == Polynomial.of(other).coefficients

    def __add__(self, other: Any) -> Polynomial:
        return Polynomial.total([self, other])

    def __mul__(self, other: Any) -> Polynomial:
        if not isinstance(other, Polynomial):
            return Polynomial([(monomial, c * other) for monomial, c in self.items()])
        products = len(self.coefficients) * len(other.coefficients)
        if products > MAX_PRODUCTS or self.degree + other.degree > MAX_DEGREE:
            raise Rejected("a product is too large to expand")
        pairs = product(self.items(), other.items())
        return Polynomial([(tuple(sorted(m + n, key=hash)), a * b) for (m, a), (n, b) in pairs])

    def __sub__(self, other: Any) -> Polynomial:
        return self + other * -1

    __radd__, __rmul__ = __add__, __mul__
