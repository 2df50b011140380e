"""The truth of a formula on one exact instance: True, False, or None where it is not certain.

Numbers are rationals, or Arb balls that surely hold an irrational value. "For all real vectors"
is decided where it says that a quadratic is nonnegative on a polyhedron, which covers both
"K is PSD" and "α is optimal". Untrusted advice supplies the multipliers, or a violating point.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod
from typing import Any

from flint import arb, fmpq

from .polynomial import MAX_DEGREE, Polynomial
from .substitution import call, index_for, unfold
from .terms import (
    REAL,
    Add,
    And,
    Apply,
    Ceiling,
    Each,
    Eq,
    Exp,
    Family,
    Forall,
    Implies,
    Inverse,
    Lambda,
    Largest,
    Le,
    Log,
    Lt,
    Max,
    Mul,
    Number,
    Power,
    Relation,
    Sqrt,
    Sum,
    Term,
    Variable,
    Word,
)

Truth = bool | None
Environment = dict[Variable, Any]  # a family's value is a function of its indices
MAX_RANGE = 10_000


class Undefined(Exception):
    """A value is outside a function's domain, missing, or beyond this evaluator."""


@dataclass
class Problem:
    """Is `objective` ≥ 0 wherever each row is ≥ 0 (or = 0)? The atoms are 1, 2, …, `size`."""

    size: int
    objective: Polynomial
    rows: list[tuple[Polynomial, bool]]  # (affine function, whether it must equal zero)


Advice = tuple[str, Sequence[Any]]  # ("multipliers", one per row) or ("point", one per unknown)


class Evaluator:
    def __init__(self, advise: Callable[[Problem], Advice]) -> None:
        self.advise = advise
        self.operations: dict[type, Callable[..., Any]] = {
            Apply: operator.call,
            Add: _total,
            Mul: _product,
            Sum: _over_range(_total),
            Largest: _over_range(self.largest),
            Max: self.largest,
            Power: _power,
            Inverse: self.inverse,
            Sqrt: self.sqrt,
            Exp: self.exp,
            Log: self.log,
            Ceiling: self.ceiling,
        }

    def value(self, term: Term, env: Environment) -> Any:
        if operation := self.operations.get(type(term)):
            return operation(*[self.value(operand, env) for operand in term.args])
        if isinstance(term, Variable):
            return env[term]
        if isinstance(term, Number):
            return int(term.value) if term.value.denominator == 1 else self.number(term.value)
        if isinstance(term, Word):
            return self.value(term.first, {})
        assert isinstance(term, Lambda)
        variables, body = term.variables, term.body
        return lambda *values: self.value(body, env | dict(zip(variables, values, strict=True)))

    def truth(self, formula: Term, env: Environment) -> Truth:
        try:
            match formula:
                case Apply(Word(definition)):
                    return self.truth(call(definition, *formula.args[1:]), env)
                case Relation(left, right):
                    return self.compare(type(formula), self.value(right - left, env))
                case Implies(premise, conclusion):
                    if (met := self.truth(premise, env)) is False:
                        return True
                    follows = self.truth(conclusion, env)
                    return follows if met or follows else None
                case And() | Each():
                    return _all(self.truth(*case) for case in self.cases(formula, env))
                case Forall():
                    return self.decide(self.problem(formula, env))
        except Undefined:
            pass
        return None

    def cases(self, formula: Term, env: Environment) -> list[tuple[Term, Environment]]:
        """The parts of an And or an Each."""
        if isinstance(formula, And):
            return [(part, env) for part in formula.args]
        predicate, low, high = formula.args
        i = index_for(predicate, formula.free)
        indices = span(self.value(low, env), self.value(high, env))
        return [(call(predicate, i), env | {i: index}) for index in indices]

    def rows(self, formula: Term, env: Environment) -> Iterator[tuple[Polynomial, bool]]:
        """A conjunction of ≤ and =, as rows."""
        match formula:
            case Apply(Word(definition)):
                yield from self.rows(call(definition, *formula.args[1:]), env)
            case Le(left, right) | Eq(left, right):
                yield Polynomial.of(self.value(right - left, env)), isinstance(formula, Eq)
            case And() | Each():
                for case in self.cases(formula, env):
                    yield from self.rows(*case)
            case _:
                raise Undefined

    def problem(self, formula: Term, env: Environment) -> Problem:
        """Read "for all x, rows ⇒ left ≤ right", with an unknown for each entry of x."""
        unknowns: dict[Any, int] = {}
        rows: list[tuple[Polynomial, bool]] = []

        def unknown(variable: Variable) -> Any:
            owner = object()

            def entry(*indices: Any) -> Polynomial:
                if not all(type(index) is int for index in indices):
                    raise Undefined
                position = unknowns.setdefault((owner, indices), len(unknowns) + 1)
                return Polynomial([((position,), self.number(1))])

            sort = variable.sort
            if (sort.gives if isinstance(sort, Family) else sort) != REAL:
                raise Undefined
            return entry if isinstance(sort, Family) else entry()

        while True:
            match formula := unfold(formula):
                case Forall(Lambda(Variable() as variable, body)):
                    env, formula = env | {variable: unknown(variable)}, body
                case Implies(premise, formula):
                    rows += self.rows(premise, env)
                case Le(left, right):
                    objective = Polynomial.of(self.value(right - left, env))
                    return Problem(len(unknowns), objective, rows)
                case _:
                    raise Undefined

    def decide(self, problem: Problem) -> Truth:
        objective, rows = problem.objective, problem.rows
        if objective.degree > 2 or any(row.degree > 1 for row, _ in rows):
            return None
        if not rows:
            return self.is_nonnegative(objective, problem.size)
        kind, numbers = self.advise(problem)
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

    # Arithmetic. A comparison of balls is True only where it is certain.

    def number(self, value: Any) -> Any:
        if not isinstance(value, int | fmpq):
            raise Undefined
        return fmpq(value)

    def compare(self, relation: type, gap: Any) -> Truth:
        """Is 0 `relation` gap?"""
        gap = _scalar(gap)
        if gap > 0:
            return relation is not Eq
        if gap < 0:
            return False
        return relation is not Lt if gap == 0 else None

    def largest(self, *values: Any) -> Any:
        if not values:
            raise Undefined
        if all(isinstance(_scalar(value), int | fmpq) for value in values):
            return max(values)
        return reduce(arb.max, map(arb, map(_scalar, values)))

    def inverse(self, x: Any) -> Any:
        _need(_scalar(x) != 0)
        return fmpq(1) / x

    def sqrt(self, x: Any) -> Any:
        _need(_scalar(x) >= 0)
        if isinstance(x, int | fmpq):
            root = fmpq(fmpq(x).numerator.isqrt(), fmpq(x).denominator.isqrt())
            if root * root == x:
                return root
        return arb(x).sqrt()

    def exp(self, x: Any) -> Any:
        return 1 if _scalar(x) == 0 else arb(x).exp()

    def log(self, x: Any) -> Any:
        _need(_scalar(x) > 0)
        return 0 if x == 1 else arb(x).log()

    def ceiling(self, x: Any) -> int:
        _need(abs(_scalar(x)) < 2**MAX_DEGREE)
        integer = x.ceil().unique_fmpz() if isinstance(x, arb) else fmpq(x).ceil()
        _need(integer is not None)
        return int(integer)


def span(low: int, high: int) -> range:
    _need(high - low < MAX_RANGE)
    return range(low, high + 1)


def _need(condition: bool) -> None:
    if not condition:
        raise Undefined


def _scalar(value: Any) -> Any:
    _need(not isinstance(value, Polynomial))
    return value


def _over_range(combine: Callable[..., Any]) -> Callable[..., Any]:
    return lambda family, low, high: combine(*map(family, span(low, high)))


def _product(*factors: Any) -> Any:
    return prod(factors)


def _total(*parts: Any) -> Any:
    return Polynomial.total(parts) if Polynomial in map(type, parts) else sum(parts)


def _power(base: Any, exponent: int) -> Any:
    _need(exponent in range(MAX_DEGREE))
    return prod([base] * exponent)


def _all(truths: Iterable[Truth]) -> Truth:
    result: Truth = True
    for truth in truths:
        if truth is False:
            return False
        result = result and truth
    return result
