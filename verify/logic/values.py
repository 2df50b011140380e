"""The value of a term: an integer, a rational, or an Arb ball that surely holds an irrational.

A comparison of balls is True only where it is certain. A family's value is a function. Unknowns,
which the evaluator brings in, make a value a polynomial.
"""

import operator
from collections.abc import Callable
from functools import lru_cache, reduce
from math import prod
from typing import Any

from flint import arb, fmpq

from . import terms
from .polynomial import MAX_DEGREE, Polynomial
from .terms import Term

Environment = dict[Any, Any]  # from variables to their values
MAX_RANGE = 10_000


class Undefined(Exception):
    """A value is outside a function's domain, missing, or beyond this evaluator."""


def value(term: Term, env: Environment) -> Any:
    """The value of a term, given those of its variables. Raises Undefined."""
    variables, function = _compiled(term)
    return function(tuple(map(env.__getitem__, variables)))


@lru_cache(maxsize=1 << 16)
def _compiled(term: Term) -> tuple[tuple[Term, ...], Callable[[tuple[Any, ...]], Any]]:
    variables = tuple(term.free)
    return variables, _meaning(term, variables)


@lru_cache(maxsize=1 << 16)
def _meaning(term: Term, scope: tuple[Term, ...]) -> Callable[[tuple[Any, ...]], Any]:
    """The term as a function of the values of the variables in scope, innermost last."""
    match term:
        case terms.Variable():
            return operator.itemgetter(len(scope) - 1 - scope[::-1].index(term))
        case terms.Number():
            number = int(term.value) if term.sort == terms.INTEGER else term.value
            return lambda _: number
        case terms.Abbreviation(definition):
            return _meaning(definition, scope)
        case terms.Lambda():
            body = _meaning(term.body, scope + term.variables)
            return lambda known: lambda *arguments: body(known + arguments)
    operation = OPERATIONS.get(type(term), lambda *_: need(False))
    match [_meaning(operand, scope) for operand in term.args]:  # the usual cases, made quick
        case [a]:
            return lambda known: operation(a(known))
        case [a, b] if isinstance(term, terms.Add):
            return lambda known: a(known) + b(known)
        case [a, b] if isinstance(term, terms.Mul):
            return lambda known: a(known) * b(known)
        case [a, b]:
            return lambda known: operation(a(known), b(known))
        case [a, b, c]:
            return lambda known: operation(a(known), b(known), c(known))
        case [a, b, c, d]:
            return lambda known: operation(a(known), b(known), c(known), d(known))
        case operands:
            return lambda known: operation(*[operand(known) for operand in operands])


def need(condition: bool) -> None:
    """Raise Undefined unless the condition holds."""
    if not condition:
        raise Undefined


def scalar(x: Any) -> Any:
    """The value, which must have no unknown in it."""
    need(not isinstance(x, Polynomial))
    return x


def span(low: int, high: int) -> range:
    """The integers from low to high, which must not be too many."""
    need(high - low < MAX_RANGE)
    return range(low, high + 1)


def _total(*parts: Any) -> Any:
    return Polynomial.total(parts) if Polynomial in map(type, parts) else sum(parts)


def _largest(*parts: Any) -> Any:
    need(len(parts) > 0)
    return (
        reduce(arb.max, map(arb, parts)) if arb in {type(scalar(x)) for x in parts} else max(parts)
    )


def _power(base: Any, exponent: int) -> Any:
    need(exponent in range(MAX_DEGREE))
    return prod([base] * exponent)


def _inverse(x: Any) -> Any:
    need(scalar(x) != 0)
    return fmpq(1) / x


def _sqrt(x: Any) -> Any:
    need(scalar(x) >= 0)
    if not isinstance(x, arb):
        root = fmpq(fmpq(x).numerator.isqrt(), fmpq(x).denominator.isqrt())
        if root * root == x:
            return root
    return arb(x).sqrt()


def _log(x: Any) -> Any:
    need(scalar(x) > 0)
    return 0 if x == 1 else arb(x).log()


def _ceiling(x: Any) -> int:
    need(abs(scalar(x)) < 2**MAX_DEGREE)
    integer = x.ceil().unique_fmpz() if isinstance(x, arb) else fmpq(x).ceil()
    need(integer is not None)
    return int(integer)


OPERATIONS: dict[type, Any] = {
    terms.Apply: operator.call,
    terms.Add: _total,
    terms.Mul: lambda *factors: prod(factors),
    terms.Sum: lambda family, low, high: _total(*map(family, span(low, high))),
    terms.Largest: lambda family, low, high: _largest(*map(family, span(low, high))),
    terms.Max: _largest,
    terms.Power: _power,
    terms.Inverse: _inverse,
    terms.Sqrt: _sqrt,
    terms.Exp: lambda x: 1 if scalar(x) == 0 else arb(x).exp(),
    terms.Log: _log,
    terms.Ceiling: _ceiling,
}
