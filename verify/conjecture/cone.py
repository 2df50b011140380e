"""The linear inequalities that hold between SVMs, and their proofs.

Write Gₜ[a, b] = αₐᵀKₜα_b and Vₐ = Σαₐ, and count slack as one more kernel, I, with weight 1/C. Each Gₜ
is PSD, and Σₜ cₐₜGₜ[a, b] ≥ V_b, with equality at b = a. A nonnegative combination of these in which
every G cancels is an inequality linear in V. With each α scaled to sum to 1, the same goes for 1/V.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, permutations
from operator import add, truediv
from typing import Any

from flint import fmpq

from ..library.optima import margins, norm_is_nonnegative, symmetric, tight
from ..logic.polynomial import Polynomial
from ..logic.terms import Number, Term
from ..notation.abbreviations import total
from ..numerics.ldl import ldl
from ..numerics.rationals import as_fmpq
from ..tactics.facts import Fact
from ..tactics.steps import weighted_sum
from .model import Conjecture, KernelSum
from .semidefinite import MatrixInequalities, at

IDENTITY = "I"


def weights_of(kernel_sum: KernelSum) -> dict[str, fmpq]:
    """The weight of each kernel in a sum, and with slack that of the identity."""
    weights = {name: as_fmpq(weight) for name, weight in kernel_sum.weights}
    return weights | ({IDENTITY: kernel_sum.ridge} if kernel_sum.C else {})


def comparable(weights: Sequence[dict[str, Any]]) -> list[tuple[int, int]]:
    """Pairs (a, b) where b has every kernel of a. No other pair's inequality can be of use."""
    return [
        (a, b)
        for a, b in permutations(range(len(weights)), 2)
        if weights[a].keys() <= weights[b].keys()
    ]


def members(weights: Sequence[dict[str, Any]]) -> dict[str, list[int]]:
    """For each kernel, the sums that have it."""
    names = dict.fromkeys(name for each in weights for name in each)
    return {name: [a for a, each in enumerate(weights) if name in each] for name in names}


@dataclass
class ValidInequality:
    """Σ gₐVₐ + Σ hₐqₐ ≥ 0, or Σ gₐ/Vₐ ≥ 0 if `reciprocal`, with unknowns in a system that makes it valid."""

    conjecture: Conjecture
    reciprocal: bool
    system: MatrixInequalities

    def __post_init__(self) -> None:
        sums, system = self.conjecture.sums, self.system
        self.weights = c = [weights_of(kernel_sum) for kernel_sum in sums]
        self.g = [system.unknown() for _ in sums]
        asked = [
            kernel_sum for name, kernel_sum in self.conjecture.quantities.values() if name == "q"
        ]
        self.h = {
            a: system.unknown()
            for a, kernel_sum in enumerate(sums)
            if kernel_sum.C is not None and kernel_sum in asked and not self.reciprocal
        }
        self.y = {pair: system.nonnegative() for pair in comparable(c)}
        for a, own in enumerate(self.g):
            others = [
                y
                for pair, y in list(self.y.items())
                if pair[not self.reciprocal] == a and pair[0] != pair[1]
            ]
            self.y[a, a] = Polynomial.total([own, *others]) * -1

        def entry(name: str, a: int, b: int) -> Polynomial:
            both = (
                self.y.get(pair, Polynomial()) * (c[pair[0]][name] / -2)
                for pair in ((a, b), (b, a))
            )
            direct = self.h.get(a, 0) * c[a][name] if a == b and name != IDENTITY else 0
            return Polynomial.total([*both, direct])

        self.members = members(c)
        self.blocks = {
            name: [[entry(name, a, b) for b in among] for a in among]
            for name, among in self.members.items()
        }
        system.blocks += self.blocks.values()

    def proof(self, point: Sequence[Any]) -> Fact:
        """The weighted sum, in which all but the inequality cancels."""
        svms = list(self.conjecture.svms.values())

        def scaled(weight: Any, *whose: int) -> Term:
            """For an inequality in 1/V, each α that occurs is divided by its sum."""
            totals = [total(svms[a].alpha) for a in whose if self.reciprocal]
            return reduce(truediv, totals, Number(weight))

        y = {pair: fmpq(weight.at(point)) for pair, weight in self.y.items()}
        shown = [
            (scaled(weight, a, b), tight(svms[a]) if a == b else margins(svms[a], svms[b].alpha))
            for (a, b), weight in y.items()
            if weight
        ]
        silent = []
        for name, among in self.members.items():
            block = at(self.blocks[name], point)
            for _, weight, vector in ldl(block) or ():
                parts = [
                    (scaled(v, a), svms[a].alpha) for a, v in zip(among, vector, strict=True) if v
                ]
                shown.append((weight, self._nonnegative(name, parts)))
            for (i, a), (j, b) in combinations(enumerate(among), 2) if name != IDENTITY else ():
                if skew := self.weights[a][name] * y.get((a, b), 0) + block[i][j]:
                    swap = symmetric(self.conjecture.kernels[name], svms[a].alpha, svms[b].alpha)
                    silent.append((scaled(-skew, a, b), swap))
        return weighted_sum(shown, silent)

    def _nonnegative(self, name: str, parts: list[tuple[Term, Any]]) -> Fact:
        vector = reduce(add, (alpha if w == Number(1) else w * alpha for w, alpha in parts))
        if name == IDENTITY:
            return norm_is_nonnegative(vector)
        return self.conjecture.kernels[name].nonnegative_at(vector)
