"""Kernel functions, named as in scikit-learn's SVC."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any


@dataclass(frozen=True)
class Kernel:
    kind: str
    gamma: Fraction = Fraction(1)
    degree: int = 3
    coef0: Fraction = Fraction(0)

    def of(self, product: Any, left: Any, right: Any, maths: Any) -> Any:
        """k(x, x′) from x·x′, ‖x‖² and ‖x′‖². `maths` has number, exp and sqrt."""
        gamma = maths.convert(self.gamma)
        match self.kind:
            case "rbf":
                return maths.exp(-gamma * (left + right - 2 * product))
            case "poly":
                return (gamma * product + maths.convert(self.coef0)) ** self.degree
            case "cosine":
                return product / maths.sqrt(left * right)
        return product

    def gram(self, points: Sequence[Sequence[Any]], mp: Any) -> list[list[Any]]:
        """The kernel matrix, unlabelled, in an mpmath context."""
        rows = [[mp.convert(x) for x in point] for point in points]
        norms = [(row, mp.fdot(row, row)) for row in rows]
        return [
            [self.of(mp.fdot(a, b), left, right, mp) for b, right in norms] for a, left in norms
        ]
