"""Prove a relation as a weighted sum of facts, and of facts multiplied by monomials."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..logic import axioms
from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem, combine
from ..logic.substitution import head_form
from ..logic.terms import Eq, Le, Lt, Number, Term
from .derived import absurd, by_contradiction, multiplied, stated_as, use
from .farkas import farkas_multipliers


@dataclass
class Column:
    """A fact, perhaps times a factor. An inequality's factor comes with the proof of its sign."""

    fact: Theorem
    factor: Term | None = None
    factor_sign: Theorem | None = None

    @cached_property
    def polynomial(self) -> Polynomial:
        polynomial = _difference(self.fact.formula)
        return polynomial if self.factor is None else polynomial * normal(self.factor)

    @cached_property
    def kind(self) -> type:
        own = type(head_form(self.fact.formula))
        weak = own is Lt and self.factor_sign and isinstance(self.factor_sign.formula, Le)
        return Le if weak else own

    def weighted(self, weight: Term) -> tuple[Term, Theorem]:
        if self.factor_sign:
            return weight, multiplied(self.fact, self.factor_sign)
        return (weight if self.factor is None else weight * self.factor), self.fact


@lru_cache(maxsize=1 << 14)
def _difference(relation: Term) -> Polynomial:
    """Every step of a proof asks this again of all the facts before it."""
    return normal_difference(head_form(relation))


def columns_of(facts: Iterable[Theorem]) -> list[Column]:
    """A column for each distinct relation."""
    return list({fact.formula: Column(fact) for fact in facts}.values())


def linear_arithmetic(goal: Term, columns: Sequence[Column]) -> Theorem | None:
    """A proof of the relation from Farkas multipliers on the columns, or None if there are none."""
    relation = head_form(goal)
    if not isinstance(relation, Eq):
        return _from_columns(goal, columns)
    if found := _from_columns(goal, [column for column in columns if column.kind is Eq]):
        return found
    left, right = relation.args
    at_most = _from_columns(left <= right, columns)
    if not at_most or not (at_least := _from_columns(right <= left, columns)):
        return None
    return stated_as(use(axioms.antisymmetry, left, right, at_most, at_least), goal)


def _from_columns(goal: Term, columns: Sequence[Column]) -> Theorem | None:
    """Motzkin's theorem: the facts, a positive constant and the goal's negation add up to zero."""
    relation = head_form(goal)
    negation, constant = len(columns), len(columns) + 1
    vectors = [column.polynomial.coefficients for column in columns]
    vectors.append((normal_difference(relation) * -1).coefficients)
    wanted = {j for j, column in enumerate(columns) if column.kind is Lt}
    if not isinstance(relation, Eq):
        vectors.append({(): 1})
        wanted.add(constant)
    if not isinstance(relation, Lt):
        wanted.add(negation)
    weights = farkas_multipliers(
        vectors, {j for j, column in enumerate(columns) if column.kind is Eq}, wanted
    )
    if weights is None:
        return None
    scale = weights.get(negation)
    inputs = [
        part
        for j, weight in sorted(weights.items())
        if j < negation
        for part in columns[j].weighted(Number(weight / (scale or 1)))
    ]
    if scale:
        return combine(goal, *inputs)
    return by_contradiction(goal, absurd(combine(Lt(0, 0), *inputs)))
