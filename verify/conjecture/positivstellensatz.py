"""Certificates that a polynomial in the SVMs' quantities is nonnegative.

It is written as a sum of monomials times: valid linear inequalities, the conditions of the case in
hand, and squares. The quantities are positive, so exponents may be negative.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from flint import fmpq

from ..logic.normal import normal
from ..logic.polynomial import Polynomial
from ..logic.terms import Inverse, Number, Term
from ..notation.structure import product_of, sum_of
from ..numerics.ldl import ldl
from .cone import ValidInequality
from .model import Conjecture
from .semidefinite import MatrixInequalities, at

Exponents = tuple[int, ...]
Laurent = dict[Exponents, Any]
MAX_INEQUALITIES = 60  # in one system
MAX_MONOMIALS = 400


def halved(exponents: Exponents) -> Exponents:
    """Those of a monomial's square root."""
    return tuple(e // 2 for e in exponents)


def shifted(left: Exponents, right: Exponents, sign: int = 1) -> Exponents:
    """The exponents of a product of two monomials; or with sign −1, of their quotient."""
    return tuple(a + sign * b for a, b in zip(left, right, strict=True))


@dataclass
class Decomposition:
    """Each list holds what is multiplied by a monomial, or by a multiple of one."""

    point: list[fmpq]
    inequalities: list[tuple[Term, Term, ValidInequality]] = field(default_factory=list)
    conditions: list[tuple[Term, int]] = field(default_factory=list)
    squares: list[tuple[Term, Term]] = field(default_factory=list)


class LaurentRing:
    """The variables: first each SVM's ‖α‖₁, and then q for those with slack, which may be zero."""

    def __init__(self, conjecture: Conjecture, totals: Sequence[Term], qs: dict[int, Term]) -> None:
        self.conjecture, self.count = conjecture, len(totals)
        self.variables = [*totals, *qs.values()]
        self.slack_places = {a: k for k, a in enumerate(qs, len(totals))}
        self.units = [tuple(int(x is y) for y in self.variables) for x in self.variables]

    def laurent(self, term: Term) -> Laurent | None:
        """None unless it is a polynomial in the variables and their inverses."""
        found: Laurent = defaultdict(fmpq)
        for monomial, coefficient in normal(term).items():
            if not set(monomial) <= {*self.variables, *map(Inverse, self.variables[: self.count])}:
                return None
            exponents = (monomial.count(x) - monomial.count(Inverse(x)) for x in self.variables)
            found[tuple(exponents)] += coefficient
        return {exponents: coefficient for exponents, coefficient in found.items() if coefficient}

    def monomial(self, exponents: Exponents, coefficient: Any = 1) -> Term:
        factors = [
            x if e > 0 else Inverse(x)
            for x, e in zip(self.variables, exponents, strict=True)
            for _ in range(abs(e))
        ]
        return product_of(Number(coefficient), factors)

    def _allowed(self, exponents: Exponents) -> bool:
        return min(exponents[self.count :], default=0) >= 0

    def steps(self, reciprocal: bool) -> list[Exponents]:
        """The monomials of a linear inequality."""
        inverses = [tuple(-e for e in unit) for unit in self.units[: self.count]]
        return inverses if reciprocal else self.units

    def multipliers(self, goal: Laurent) -> list[tuple[bool, Exponents]]:
        """Each way to reach one of the goal's monomials, those that reach the most coming first."""
        reach: dict[tuple[bool, Exponents], int] = defaultdict(int)
        for reciprocal in (False, True):
            for exponents in goal:
                for step in self.steps(reciprocal):
                    if self._allowed(multiplier := shifted(exponents, step, -1)):
                        reach[reciprocal, multiplier] += 1
        return sorted(reach, key=lambda way: -reach[way])

    def single(self, goal: Laurent) -> list[tuple[bool, Exponents]]:
        """The multipliers with which one linear inequality meets every negative term of the goal."""
        negative = {exponents for exponents, coefficient in goal.items() if coefficient < 0}
        return [
            (reciprocal, multiplier)
            for reciprocal, multiplier in self.multipliers(goal)
            if negative <= {shifted(multiplier, step) for step in self.steps(reciprocal)}
        ]

    def search(
        self, goal: Laurent, conditions: Sequence[Laurent], thorough: bool
    ) -> Iterator[Decomposition]:
        if not thorough:
            for ways in [[], *([way] for way in self.single(goal)[:3])]:
                if ways or conditions or min(goal.values(), default=0) >= 0:
                    yield from self._solve(goal, conditions, ways, with_squares=False)
            return
        ways = self.multipliers(goal)
        yield from self._solve(goal, conditions, [], with_squares=True)
        yield from self._solve(goal, conditions, ways[:MAX_INEQUALITIES], with_squares=True)
        reached = {
            shifted(multiplier, step): 1
            for reciprocal, multiplier in ways
            for step in self.steps(reciprocal)
        }
        for reciprocal in (False, True):
            wider = [way for way in self.multipliers(goal | reached) if way[0] == reciprocal]
            yield from self._solve(goal, conditions, wider[:MAX_INEQUALITIES], with_squares=True)

    def _solve(
        self,
        goal: Laurent,
        conditions: Sequence[Laurent],
        ways: Sequence[tuple[bool, Exponents]],
        with_squares: bool,
    ) -> Iterator[Decomposition]:
        system, size = MatrixInequalities(), max(map(abs, goal.values()), default=fmpq(1))
        rest: dict[Exponents, list[Any]] = defaultdict(list)
        rest.update({exponents: [c / size] for exponents, c in goal.items()})
        linear = []
        for reciprocal, multiplier in ways:
            inequality = ValidInequality(self.conjecture, reciprocal, system)
            pairs = [
                *enumerate(inequality.g),
                *((self.slack_places[a], h) for a, h in inequality.h.items()),
            ]
            coefficients = {self.steps(reciprocal)[place]: unknown for place, unknown in pairs}
            linear.append((multiplier, inequality, coefficients))
            for step, unknown in coefficients.items():
                rest[shifted(multiplier, step)].append(unknown * -1)
        side, known = [], list(rest)
        for position, condition in enumerate(conditions):
            for multiplier in dict.fromkeys(shifted(a, b, -1) for a in known for b in condition):
                if self._allowed(multiplier) and all(
                    shifted(multiplier, b) in rest for b in condition
                ):
                    side.append((multiplier, position, weight := system.nonnegative()))
                    for exponents, coefficient in condition.items():
                        rest[shifted(multiplier, exponents)].append(weight * -coefficient)
        if len(rest) > MAX_MONOMIALS:
            return

        # Monomials whose exponents have the same parities are squares, up to a common factor.
        classes: dict[Exponents, list[Exponents]] = defaultdict(list)
        for exponents in list(rest):
            parities = tuple(e % 2 for e in exponents)
            classes[parities if with_squares else exponents].append(exponents)
        blocks = [(common, x, system.semidefinite(len(x))) for common, x in classes.items()]
        for _, among, block in blocks:
            for row, first in zip(block, among, strict=True):
                for entry, second in zip(row, among, strict=True):
                    rest[halved(shifted(first, second))].append(entry * -1)
        system.equations += map(Polynomial.total, rest.values())

        for point in system.exact_points() if system.size else [[]]:
            found = Decomposition(point)
            for multiplier, inequality, coefficients in linear:
                weights = {step: unknown.at(point) for step, unknown in coefficients.items()}
                if any(weights.values()):
                    factor = self.monomial(multiplier, size)
                    found.inequalities.append((factor, self._polynomial(weights), inequality))
            for multiplier, position, weight in side:
                if w := weight.at(point):
                    found.conditions.append((self.monomial(multiplier, size * w), position))
            for common, among, block in blocks:
                roots = [halved(shifted(exponents, common, -1)) for exponents in among]
                for _, pivot, vector in ldl(at(block, point)) or ():
                    base = self._polynomial(dict(zip(roots, vector, strict=True)))
                    found.squares.append((self.monomial(common, size * pivot), base))
            yield found

    def _polynomial(self, coefficients: Laurent) -> Term:
        return sum_of(self.monomial(exponents, c) for exponents, c in coefficients.items() if c)
