"""The second witness: a statement evaluated on high-precision solves. It proves nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from flint import fmpq

from ..convex.program import Program
from ..library import svm
from ..logic.evaluator import Environment, Undefined
from ..logic.polynomial import Polynomial
from ..logic.terms import And, Eq, Family, Le, Lt, Number, Term
from ..notation.arrays import term_of
from ..svm import precise
from ..svm.certificate import NotSeparable
from .claims import Statement
from .instances import Cell, Instance, Unmet
from .scenarios import Scenario, scenarios


@dataclass
class Numbers:
    """What the instances showed. `nearest` has each inequality's largest ratio of left to right."""

    outcomes: Counter[str] = field(default_factory=Counter)
    worst_residual: Any = 0
    nearest: dict[Term, Any] = field(default_factory=dict)
    solves: dict[Any, bool] = field(default_factory=dict)  # does cvxpy agree with each?
    largest_m: int = 0


class Precise(Instance):
    """An instance in mpmath, where differences below 10^-digits count as equality."""

    def __init__(self, statement: Statement, scenario: Scenario, record: Numbers) -> None:
        self.digits, self.record = scenario.digits, record
        self.mp = precise.context(self.digits)
        self.tolerance = self.mp.mpf(10) ** -self.digits
        super().__init__(statement, scenario)

    def number(self, value: Any) -> Any:
        if isinstance(value, fmpq):
            return self.mp.mpf(int(value.numerator)) / int(value.denominator)
        if isinstance(value, Polynomial):
            raise Undefined
        return self.mp.mpf(value)

    def compare(self, relation: type, gap: Any) -> bool | None:
        if abs(gap := self.number(gap)) <= self.tolerance:
            return None if relation is Lt else True
        return relation is not Eq and gap > 0

    def _positive(self, x: Any) -> Any:
        if not self.compare(Lt, x):
            raise Undefined
        return self.number(x)

    def largest(self, *values: Any) -> Any:
        if not values:
            raise Undefined
        return max(map(self.number, values))

    def inverse(self, x: Any) -> Any:
        return self.mp.sign(self.number(x)) / self._positive(abs(self.number(x)))

    def sqrt(self, x: Any) -> Any:
        return self.mp.sqrt(max(x, 0) if self.compare(Le, x) else self._positive(x))

    def exp(self, x: Any) -> Any:
        return self.mp.exp(self.number(x))

    def log(self, x: Any) -> Any:
        return self.mp.log(self._positive(x))

    def ceiling(self, x: Any) -> int:
        return int(self.mp.ceil(self.number(x) - self.tolerance))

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
        matrix = tuple(tuple(self.number(entry(i, j)) for j in indices) for i in indices)
        ridge = 0 if program.penalty is None else self.value(program.penalty / svm.C**2, env)
        found, agreed = _solve(matrix, ridge, self.digits)
        self.record.solves[matrix, ridge] = agreed
        self.record.worst_residual = max(self.record.worst_residual, found.residual)
        slack = [] if program.penalty is None else [a / env[svm.C] for a in found.alpha]
        return [*found.alpha, *slack]


@cache
def _solve(matrix: Any, ridge: Any, digits: int) -> tuple[precise.Optimum, bool]:
    from ..svm.witness import agrees  # cvxpy is slow to import

    found = precise.solve(matrix, digits, ridge)
    return found, agrees(matrix, float(ridge), float(found.lower) / 2)


def evaluate(statement: Statement, seed: int, digits: int) -> Numbers:
    record = Numbers()
    at_most = {term_of(size): most for size, most in statement.at_most.items()}
    has_data = any(isinstance(variable.sort, Family) for variable in statement.variables)
    for scenario in scenarios(statement.variables, at_most, seed, digits) if has_data else ():
        try:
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
    shows = instance.statement.shows
    for part in shows.args if isinstance(shows, And) else [shows]:
        for relation, _, left, right, truth in instance.sides(part):
            truths.add(truth)
            if isinstance(relation, Eq) and truth:
                record.worst_residual = max(record.worst_residual, abs(right - left))
            elif relation == part and isinstance(part, Le | Lt) and right is not None:
                trivial = part.first == Number(0) or instance.env.get(svm.m) == 1
                if right > instance.tolerance and not trivial:
                    ratio = instance.number(left) / right
                    record.nearest[part] = max(record.nearest.get(part, ratio), ratio)
    record.largest_m = max(record.largest_m, instance.env.get(svm.m, 0))
    return "fails" if False in truths else "undecided" if None in truths else "holds"
