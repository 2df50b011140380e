"""Prove a relation as a weighted sum of facts, and of facts multiplied by monomials."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..logic import axioms
from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem, combine
from ..logic.substitution import head_form
from ..logic.terms import Eq, Le, Lt, Number, Term
from .derived import absurd, by_contradiction, multiplied, stated_as, use
from .farkas import Vector, farkas_multipliers


class Column(Vector):
    """A fact, perhaps times a factor. An inequality's factor comes with the proof of its sign."""

    def __init__(
        self, fact: Theorem, factor: Term | None = None, factor_sign: Theorem | None = None
    ) -> None:
        self.fact, self.factor, self.factor_sign = fact, factor, factor_sign
        relation = head_form(fact.formula)
        weak = isinstance(relation, Lt) and factor_sign and isinstance(factor_sign.formula, Le)
        self.kind: type = Le if weak else type(relation)
        self.polynomial = normal_difference(relation)
        if factor is not None:
            self.polynomial *= normal(factor)
        super().__init__(self.polynomial, is_free=self.kind is Eq)

    def weighted(self, weight: Term) -> tuple[Term, Theorem]:
        if self.factor_sign:
            return weight, multiplied(self.fact, self.factor_sign)
        return (weight if self.factor is None else weight * self.factor), self.fact


# Each step of a proof needs the columns of the steps before it again.
_column = lru_cache(maxsize=1 << 12)(Column)
_CONSTANT = Vector(Polynomial.of(1))


def columns_of(facts: Iterable[Theorem]) -> list[Column]:
    """A column for each distinct relation."""
    return list(map(_column, {fact.formula.rank: fact for fact in facts}.values()))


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
    vectors = [*columns, Vector(normal_difference(relation) * -1)]
    wanted = {j for j, column in enumerate(columns) if column.kind is Lt}
    if not isinstance(relation, Eq):
        vectors.append(_CONSTANT)
        wanted.add(constant)
    if not isinstance(relation, Lt):
        wanted.add(negation)
    if (weights := farkas_multipliers(vectors, wanted)) is None:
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
