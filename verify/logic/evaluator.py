"""The truth of a formula on one exact instance: True, False, or None where it is not certain.

"For all real vectors" is decided where it says that a quadratic is nonnegative on a polyhedron,
which covers both "K is PSD" and "α is optimal". An untrusted hint supplies the multipliers, or a
violating point.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from .polynomial import Polynomial
from .substitution import head_form, unfold
from .terms import REAL, And, Each, Eq, Family, Forall, Implies, Lambda, Le, Lt, Relation, Term
from .values import Environment, Undefined, need, scalar, span, value

Truth = bool | None
Hint = tuple[str, Sequence[Any]]  # ("multipliers", one per row) or ("point", one per unknown)
MAX_UNKNOWNS = 400


@dataclass
class Problem:
    """Is `objective` ≥ 0 wherever each row is ≥ 0 (or = 0)? The atoms are 1, 2, …, `size`."""

    size: int
    objective: Polynomial
    rows: list[tuple[Polynomial, bool]]  # (affine function, whether it must equal zero)


class Evaluator:
    """Decides formulas. It calls `ask` for a hint on each problem that has constraints."""

    def __init__(self, ask: Callable[[Problem], Hint] = lambda _: ("none", [])) -> None:
        self.ask = ask

    def truth(self, formula: Term, env: Environment) -> Truth:
        try:
            match formula := unfold(formula):
                case Relation():
                    return self.compare(type(formula), difference_value(formula, env))
                case Implies(premise, conclusion):
                    if (met := self.truth(premise, env)) is False:
                        return True
                    follows = self.truth(conclusion, env)
                    return follows if met or follows else None
                case And() | Each():
                    return _all(self.truth(*case) for case in cases(formula, env))
                case Forall():
                    return self.decide(_problem(formula, env))
        except Undefined:
            pass
        return None

    def compare(self, relation: type, difference: Any) -> Truth:
        """Is 0 `relation` difference?"""
        if scalar(difference) > 0:
            return relation is not Eq
        if difference < 0:
            return False
        return relation is not Lt if difference == 0 else None

    def number(self, coefficient: Any) -> Any:
        """Elimination is done in rationals only."""
        need(isinstance(coefficient, int | fmpq))
        return fmpq(coefficient)

    def decide(self, problem: Problem) -> Truth:
        objective, rows = problem.objective, problem.rows
        if objective.degree > 2 or any(row.degree > 1 for row, _ in rows):
            return None
        if not rows:
            return self.is_nonnegative(objective, problem.size)
        kind, numbers = self.ask(problem)
        if kind == "point" and len(numbers) == problem.size:
            met = [self.compare(Eq if equal else Le, row.at(numbers)) for row, equal in rows]
            if all(met) and self.compare(Le, objective.at(numbers)) is False:
                return False
        if kind == "multipliers" and len(numbers) == len(rows):
            weighted = list(zip(numbers, rows, strict=True))
            if all(equal or self.compare(Le, weight) for weight, (_, equal) in weighted):
                penalty = Polynomial.total(row * weight for weight, (row, _) in weighted)
                return self.is_nonnegative(objective - penalty, problem.size) or None
        return None

    def is_nonnegative(self, quadratic: Polynomial, size: int) -> bool:
        """Everywhere? By LDLᵀ of its matrix in the coordinates (1, x₁, x₂, …)."""
        matrix = [[self.number(0)] * (size + 1) for _ in range(size + 1)]
        for monomial, coefficient in quadratic.items():
            i, j = (*monomial, 0, 0)[:2]
            matrix[i][j] += self.number(coefficient)
            matrix[j][i] += self.number(coefficient)
        while matrix:
            *row, pivot = matrix.pop()
            if self.compare(Lt, pivot):
                ratios = [entry / pivot for entry in row]
                for other, scale in zip(matrix, row, strict=True):
                    other[:] = [a - scale * b for a, b in zip(other, ratios, strict=False)]
            elif all(self.compare(Eq, entry) for entry in (*row, pivot)):
                matrix = [other[:-1] for other in matrix]
            else:
                return False
        return True


def difference_value(relation: Term, env: Environment) -> Any:
    """The value of the right side less the left."""
    return value(relation.second, env) + value(relation.first, env) * -1


def cases(formula: Term, env: Environment) -> Iterator[tuple[Term, Environment]]:
    """The parts of an And or an Each."""
    if isinstance(formula, And):
        return ((part, env) for part in formula.args)
    predicate, low, high = formula.args
    need(isinstance(predicate, Lambda))
    index, body = predicate.args
    return ((body, env | {index: at}) for at in span(value(low, env), value(high, env)))


def rows_of(formula: Term, env: Environment) -> Iterator[tuple[Polynomial, bool]]:
    """A conjunction of ≤ and =, as rows."""
    match formula := unfold(formula):
        case Le() | Eq():
            yield Polynomial.of(difference_value(formula, env)), isinstance(formula, Eq)
        case And() | Each():
            for case in cases(formula, env):
                yield from rows_of(*case)
        case _:
            raise Undefined


def _problem(formula: Term, env: Environment) -> Problem:
    """Read "for all x, rows ⇒ left ≤ right", with an unknown for each entry of x."""
    unknowns: dict[Any, int] = {}
    rows: list[tuple[Polynomial, bool]] = []

    def unknown(sort: Any) -> Any:
        owner = object()

        def entry(*indices: Any) -> Polynomial:
            need(all(type(index) is int for index in indices) and len(unknowns) < MAX_UNKNOWNS)
            return Polynomial([((unknowns.setdefault((owner, indices), len(unknowns) + 1),), 1)])

        need((sort.gives if isinstance(sort, Family) else sort) == REAL)
        return entry if isinstance(sort, Family) else entry()

    while True:
        match formula := head_form(formula):
            case Forall(Lambda(variable, formula)):
                env = env | {variable: unknown(variable.sort)}
            case Implies(premise, formula):
                rows += rows_of(premise, env)
            case Le():
                objective = Polynomial.of(difference_value(formula, env))
                return Problem(len(unknowns), objective, rows)
            case _:
                raise Undefined


def _all(truths: Iterable[Truth]) -> Truth:
    result: Truth = True
    for truth in truths:
        if truth is False:
            return False
        result = result and truth
    return result
