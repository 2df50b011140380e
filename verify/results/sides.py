"""The relations that a formula asserts, with the values of their sides on an instance."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from flint import fmpq

from ..logic.evaluator import Evaluator
from ..logic.substitution import call, unfold
from ..logic.terms import And, Each, Le, Relation, Term
from ..logic.values import Environment, Undefined, span, value


class Sides(NamedTuple):
    """A relation, with its indices put in. A part that is no relation, or undefined, has no values."""

    relation: Term
    left: Any
    right: Any
    truth: bool | None


def sides_in(formula: Term, env: Environment, evaluator: Evaluator) -> Iterator[Sides]:
    """One for each conjunct of the formula, at each index."""
    match unfold(formula):
        case And() as conjunction:
            parts = conjunction.args
        case Each(predicate, low, high):
            parts = tuple(call(predicate, at) for at in span(value(low, env), value(high, env)))
        case Relation() as relation:
            with suppress(Undefined):
                left, right = (value(side, env) for side in relation.args)
                yield Sides(relation, left, right, evaluator.compare(type(relation), right - left))
                return
            yield Sides(relation, None, None, None)
            return
        case _:
            yield Sides(formula, None, None, evaluator.truth(formula, env))
            return
    for part in parts:
        yield from sides_in(part, env, evaluator)


def attains(conclusion: Term, env: Environment) -> Sides | None:
    """The conclusion's first weak inequality, if its two sides are exactly equal on the instance."""
    bounds = (x for x in sides_in(conclusion, env, Evaluator()) if isinstance(x.relation, Le))
    first = next(bounds, None)
    is_exact = first and all(isinstance(side, int | fmpq) for side in (first.left, first.right))
    return first if first and is_exact and first.left == first.right else None
