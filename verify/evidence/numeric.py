"""The second witness: a statement evaluated on high-precision solves. It proves nothing."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from flint import arb, ctx

from ..convex.program import Program
from ..library import svm
from ..logic.terms import Eq, Le, Lt, Number
from ..logic.values import Environment, Undefined, scalar, value
from ..notation.arrays import term_of
from ..notation.printer import conjuncts
from ..svm import precise
from ..svm.certificate import NotSeparable
from .claims import Statement
from .instances import Cell, Instance, Unmet
from .scenarios import Scenario, scenarios


@dataclass
class Numbers:
    """What the instances showed."""

    outcomes: Counter[str] = field(default_factory=Counter)
    residual_digits: float = math.inf  # every residual is below 10 to the minus this
    nearest: dict[int, float] = field(default_factory=dict)  # each conjunct's largest left/right
    solves: dict[int, bool] = field(default_factory=dict)  # does cvxpy agree with each?
    largest_m: int = 0

    def note_residual(self, residual: Any) -> None:
        if (size := abs(arb(residual).mid())) > 0:
            self.residual_digits = min(
                self.residual_digits, math.ceil(-float(size.log_base(10))) - 1
            )


class Precise(Instance):
    """An instance on mpmath's solves. Differences below 10^-digits count as equality."""

    def __init__(self, statement: Statement, scenario: Scenario, record: Numbers) -> None:
        self.digits, self.record = scenario.digits, record
        self.tolerance = (arb(10) ** -self.digits).mid()
        super().__init__(statement, scenario)

    def number(self, coefficient: Any) -> Any:
        if hasattr(coefficient, "_mpf_"):
            coefficient = precise.exact(coefficient)
        return arb(scalar(coefficient)).mid()

    def compare(self, relation: type, gap: Any) -> bool | None:
        if not abs(gap := self.number(gap)) > self.tolerance:
            return None if relation is Lt or not gap.is_finite() else True
        return relation is not Eq and gap > 0

    def optimum(
        self,
        program: Program,
        env: Environment,
        shapes: Sequence[Sequence[int]],
        meaning: str,
        cells: Sequence[Cell],
    ) -> list[Any]:
        if not isinstance(program, svm.DualSVM) or meaning != "optimal":
            return super().optimum(program, env, shapes, meaning, cells)
        indices, entry = range(1, env[svm.n] + 1), env[svm.K.family]
        matrix = tuple(tuple(_binary(entry(i, j)) for j in indices) for i in indices)
        ridge = _binary(0 if program.penalty is None else value(program.penalty / svm.C**2, env))
        found, agreed = _solve(matrix, ridge, self.digits)
        self.record.solves[hash((matrix, ridge))] = agreed
        self.record.note_residual(self.number(found.residual))
        alpha = list(map(self.number, found.alpha))
        return alpha if program.penalty is None else alpha + [a / env[svm.C] for a in alpha]


def _binary(number: Any) -> tuple[int, ...]:
    """Mantissa and exponent, which mpmath reads and a cache can hash."""
    return tuple(map(int, arb(number).mid().man_exp()))


@cache
def _solve(matrix: Any, ridge: Any, digits: int) -> tuple[precise.Optimum, bool]:
    from ..svm.witness import agrees  # cvxpy is slow to import

    mpf = precise.context(digits).mpf
    entries = [list(map(mpf, row)) for row in matrix]
    found = precise.solve(entries, digits, mpf(ridge))
    return found, agrees(entries, float(mpf(ridge)), float(found.lower) / 2)


def evaluate(statement: Statement, seed: int, digits: int) -> Numbers:
    record = Numbers()
    at_most = {term_of(size): most for size, most in statement.at_most.items()}
    for scenario in scenarios(statement.variables, at_most, seed, digits):
        try:
            with ctx.workprec(precise.context(digits).prec):
                outcome = _measure(Precise(statement, scenario, record), record)
        except NotSeparable:
            outcome = "not separable"
        except Unmet:
            outcome = "hypotheses not met"
        except (precise.Unsolved, Undefined):
            outcome = "undecided"
        record.outcomes[outcome] += 1
    return record


def _measure(instance: Precise, record: Numbers) -> str:
    truths = set()
    for position, part in enumerate(conjuncts(instance.statement.shows)):
        for relation, _, left, right, truth in instance.sides(part):
            truths.add(truth)
            if isinstance(relation, Eq) and truth:
                record.note_residual(right - left)
            elif relation == part and isinstance(part, Le | Lt) and right is not None:
                trivial = part.first == Number(0) or instance.env.get(svm.m) == 1
                if right > instance.tolerance and not trivial:
                    ratio = float(instance.number(left) / right)
                    record.nearest[position] = max(record.nearest.get(position, ratio), ratio)
    record.largest_m = max(record.largest_m, instance.env.get(svm.m, 0))
    return "fails" if False in truths else "undecided" if None in truths else "holds"
