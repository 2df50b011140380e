"""Substitution that never captures a bound variable, and the unfolding of abbreviations.

Saved certificates depend on just which bound variables are renamed, and on their new names.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from .terms import (
    INTEGER,
    Abbreviation,
    And,
    Apply,
    Each,
    Forall,
    Implies,
    Lambda,
    Rejected,
    Term,
    Variable,
    as_term,
    fits,
)


def fresh(variable: Variable, taken: Iterable[Variable]) -> Variable:
    """The variable, primed until its name is not taken."""
    name, names = variable.name, {other.name for other in taken}
    while name in names:
        name += "'"
    return Variable(name, variable.sort)


def substitute(term: Term, values: Mapping[Variable, Term]) -> Term:
    """Replace free variables, all at once."""
    for variable, value in values.items():
        if not fits(value.sort, variable.sort):
            raise Rejected(f"{variable.name} is {variable.sort}, and cannot be {value.sort}")
    return _replace(term, values, frozenset(values))


def _replace(term: Term, values: Mapping[Variable, Term], replaced: frozenset[Variable]) -> Term:
    """`replaced` holds the keys of `values`."""
    if replaced.isdisjoint(term.free):
        return term
    if isinstance(term, Variable):
        return values[term]
    if isinstance(term, Lambda):
        values = {variable: values[variable] for variable in replaced & term.free}
        taken = set(term.free).union(*(value.free for value in values.values()))
        for bound in term.variables:
            taken.add(renamed := fresh(bound, taken))
            values |= {} if renamed == bound else {bound: renamed}
        replaced = frozenset(values)
    operands = [_replace(operand, values, replaced) for operand in term.args]
    is_call = isinstance(term, Apply) and isinstance(operands[0], Lambda)
    return call(*operands) if is_call else term.with_args(operands)


def call(family: Term, *arguments: Any) -> Term:
    """The family's entry at the arguments."""
    if isinstance(family, Lambda):
        return _reduce(family, tuple(map(as_term, arguments)))
    return Apply(family, *arguments)


@lru_cache(maxsize=1 << 16)
def _reduce(family: Lambda, arguments: tuple[Term, ...]) -> Term:
    return substitute(family.body, dict(zip(family.variables, arguments, strict=True)))


def index_for(family: Term, taken: Iterable[Variable]) -> Variable:
    """A new variable at which to look at a family of one argument."""
    return fresh(family.first if isinstance(family, Lambda) else Variable("i", INTEGER), taken)


def unfold(term: Term) -> Term:
    """The term, with any abbreviation at its top replaced by its definition."""
    while isinstance(term, Apply) and isinstance(term.first, Abbreviation):
        term = call(term.first.first, *term.args[1:])
    return term


def head_form(term: Term) -> Term:
    """Unfolded, and with "for each i in a range" as a plain "for all"."""
    if not isinstance(term := unfold(term), Each):
        return term
    predicate, low, high = term.args
    i = index_for(predicate, term.free)
    return Forall(Lambda(i, Implies(And(low <= i, i <= high), call(predicate, i))))
