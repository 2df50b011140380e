"""Gradients and curvature of a quadratic. They are only proposed here; duality.py proves them."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..logic.normal import normal
from ..logic.substitution import call, head_form, index_for, substitute
from ..logic.terms import Add, Apply, Lambda, Mul, Number, Power, Rejected, Sum, Term, Variable
from ..notation.arrays import indices_for, term_of
from ..notation.printer import text
from ..notation.structure import written_out
from .program import Indexed, replacing, scaled


def gradient(term: Term, variable: Any) -> Indexed:
    shape = getattr(variable, "shape", ())
    indices = indices_for(len(shape), [term, variable])
    extents = tuple(zip(indices, shape, strict=True))
    parts = []
    for coefficient, at in _partials(term, term_of(variable), extents):
        if at != tuple(indices):
            raise Rejected(f"{text(term_of(variable))} must be summed over all of its entries")
        parts.append(coefficient)
    return Indexed(extents, written_out(normal(Add(*parts))))


def _partials(
    term: Term, variable: Term, extents: tuple[tuple[Variable, Term], ...]
) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Pairs (coefficient, indices): the differential is Σ coefficient · d variable[indices]."""
    if variable not in term.free:
        return
    match term := head_form(term):
        case Variable() | Apply():
            yield Number(1), term.args[1:]
        case Add():
            for part in term.args:
                yield from _partials(part, variable, extents)
        case Mul():
            for k, factor in enumerate(term.args):
                for coefficient, at in _partials(factor, variable, extents):
                    yield Mul(coefficient, *term.args[:k], *term.args[k + 1 :]), at
        case Power(base, Number() as exponent):
            yield from _partials(Mul(*[base] * int(exponent.value)), variable, extents)
        case Sum(summand, low, high):
            i = index_for(summand, {*term.free, *dict(extents)})
            for coefficient, at in _partials(call(summand, i), variable, extents):
                if i in at and (low, high) == (Number(1), extents[at.index(i)][1]):
                    own = extents[at.index(i)][0]
                    at = tuple(own if index == i else index for index in at)
                    yield substitute(coefficient, {i: own}), at
                else:
                    yield Sum(Lambda(i, coefficient), low, high), at
        case _:
            raise Rejected(f"{text(term)} is not quadratic in {text(variable)}")


def rescaled(term: Term, variables: Sequence[Any], factor: int) -> Term:
    return substitute(term, replacing(variables, [scaled(x, factor) for x in variables]))


def curvature(term: Term, variables: Sequence[Any]) -> Term:
    """The part of degree two, kept as near as may be to how it was written, so its sign shows."""
    even = (term + rescaled(term, variables, -1)) / 2 - rescaled(term, variables, 0)
    if normal(even) == 0:
        return Number(0)
    if normal(even) == normal(term):
        return term
    unknowns = set(map(term_of, variables))
    match term := head_form(term):
        case Add():
            parts = [curvature(part, variables) for part in term.args]
            return Add(*(part for part in parts if part != Number(0)))
        case Mul() if sum(bool(factor.free & unknowns) for factor in term.args) == 1:
            return Mul(*(curvature(f, variables) if f.free & unknowns else f for f in term.args))
        case Power(base):
            return written_out(normal(base - rescaled(base, variables, 0))) ** 2
        case Sum(summand, low, high):
            i = index_for(summand, term.free)
            return Sum(Lambda(i, curvature(call(summand, i), variables)), low, high)
    return even
