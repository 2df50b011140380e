"""Prove a relation as a weighted sum of facts, and of facts multiplied by monomials."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..logic import axioms
from ..logic.normal import normal, slack
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem, combine
from ..logic.substitution import unfold
from ..logic.terms import Eq, Le, Lt, Number, Term
from .derived import absurd, by_contradiction, multiplied, stated_as, use
from .simplex import cancel


@dataclass
class Column:
    """A fact, perhaps times a factor. An inequality's factor comes with the proof of its sign."""

    fact: Theorem
    factor: Term | None = None
    factor_sign: Theorem | None = None

    @cached_property
    def polynomial(self) -> Polynomial:
        gap = slack(unfold(self.fact.formula))
        return gap if self.factor is None else gap * normal(self.factor)

    @cached_property
    def kind(self) -> type:
        own = type(unfold(self.fact.formula))
        weak = own is Lt and self.factor_sign and isinstance(self.factor_sign.formula, Le)
        return Le if weak else own

    def weighted(self, weight: Term) -> tuple[Term, Theorem]:
        if self.factor_sign:
            return weight, multiplied(self.fact, self.factor_sign)
        return (weight if self.factor is None else weight * self.factor), self.fact


def columns_of(facts: Iterable[Theorem]) -> list[Column]:
    return list({fact.formula: Column(fact) for fact in facts}.values())


def linear(goal: Term, columns: Sequence[Column]) -> Theorem | None:
    relation = unfold(goal)
    if not isinstance(relation, Eq):
        return _from_columns(goal, columns)
    if found := _from_columns(goal, [column for column in columns if column.kind is Eq]):
        return found
    left, right = relation.args
    at_most = _from_columns(left <= right, columns)
    at_least = at_most and _from_columns(right <= left, columns)
    return at_least and stated_as(use(axioms.antisymmetry, left, right, at_most, at_least), goal)


def _from_columns(goal: Term, columns: Sequence[Column]) -> Theorem | None:
    """Motzkin's theorem: the facts, a positive constant and the goal's negation add up to zero."""
    relation = unfold(goal)
    negation, constant = len(columns), len(columns) + 1
    vectors = [column.polynomial.coefficients for column in columns]
    vectors.append((slack(relation) * -1).coefficients)
    wanted = {j for j, column in enumerate(columns) if column.kind is Lt}
    if not isinstance(relation, Eq):
        vectors.append({(): 1})
        wanted.add(constant)
    if not isinstance(relation, Lt):
        wanted.add(negation)
    weights = cancel(vectors, {j for j, column in enumerate(columns) if column.kind is Eq}, wanted)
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
