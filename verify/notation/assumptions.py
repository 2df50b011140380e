"""What a SymPy symbol assumes, such as positive=True, on its way to becoming a hypothesis.

A variable holds no assumption. So such a symbol arrives as `assuming(p, p > 0)`, an abbreviation of
p that can go wherever a term can, until a statement takes the two apart.
"""

from collections.abc import Iterable
from functools import lru_cache

from ..logic.normal import normal_difference
from ..logic.terms import (
    FORMULA,
    INTEGER,
    REAL,
    Abbreviation,
    Apply,
    Forall,
    Lambda,
    Le,
    Lt,
    Term,
    Variable,
    forall,
    implying,
)

_ASSUMING = {
    x.sort: Abbreviation("{0}", Lambda(x, Variable("p", FORMULA), x))
    for x in (Variable("x", INTEGER), Variable("x", REAL))
}


def assuming(term: Term, assumption: Term) -> Term:
    """The term, with an assumption that the statement around it is to make."""
    return Apply(_ASSUMING[term.sort], term, assumption)


@lru_cache(maxsize=1 << 16)
def separated(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """The term without its assumptions, and those assumptions.

    One on a quantified variable becomes a premise. One on an index gives way to the index's range.
    """
    if isinstance(term, Apply) and term.first in _ASSUMING.values():
        (inner, more), (assumption, most) = separated(term.second), separated(term.third)
        return inner, (*most, assumption, *more)
    if not term.args or isinstance(term, Abbreviation):
        return term, ()
    if isinstance(term, Forall):
        variable, (body, found) = term.first.first, separated(term.first.body)
        body = implying([each for each in found if variable in each.free], body)
        return forall([variable], body), tuple(x for x in found if variable not in x.free)
    operands, groups = zip(*map(separated, term.args), strict=True)
    found = tuple(dict.fromkeys(each for group in groups for each in group))
    plain = type(term)(*operands) if operands != term.args else term
    if found and isinstance(plain, Lambda) and _is_entry(plain.args[-1], plain.args[:-1]):
        plain = plain.args[-1].first  # an array that assumed something is a variable again
    return plain, tuple(each for each in found if each.free and each.free <= term.free)


def _is_entry(term: Term, at: tuple[Term, ...]) -> bool:
    return isinstance(term, Apply) and isinstance(term.first, Variable) and term.args[1:] == at


def plainly_follows(relation: Term, known: Iterable[Term] = ()) -> bool:
    """Is the inequality true of numbers, or one of the known ones, loosened by a constant?"""
    for fact in (Le(0, 0), *(each for each in known if isinstance(each, Le | Lt))):
        slack = normal_difference(relation) - normal_difference(fact)
        if slack.degree == 0:
            in_integers = isinstance(fact, Lt) and fact.first.sort == fact.second.sort == INTEGER
            room = slack.constant + in_integers
            needs_room = isinstance(relation, Lt) and (isinstance(fact, Le) or in_integers)
            if room > 0 or (room == 0 and not needs_room):
                return True
    return False
