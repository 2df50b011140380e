"""Values to try for "there exists"."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

from ..logic.normal import normal_difference
from ..logic.polynomial import Polynomial
from ..logic.substitution import call, index_for
from ..logic.terms import Forall, Number, Relation, Term, Variable, fits
from ..notation.structure import subterms, written_out

MAX_WITNESSES = 24  # for each variable


def witnesses(never: Term, at_hand: Iterable[Variable]) -> Iterator[list[Term]]:
    """For "for all …, not p": values of its variables at which p may hold."""
    if not isinstance(never, Forall):
        yield []
        return
    at_hand = sorted(at_hand, key=lambda variable: variable.name)
    x = index_for(never.first, {*never.free, *at_hand})
    roots = list(dict.fromkeys(_roots(call(never.first, x), x, {*never.free, x})))
    options = [
        *roots,
        *((a + b) / 2 for a, b in combinations(roots, 2)),
        *(a + k for a in roots for k in (1, -1)),
    ]
    options += [Number(0), Number(1), *(each for each in at_hand if each in never.free), *at_hand]
    for value in islice(
        (each for each in dict.fromkeys(options) if fits(each.sort, x.sort)), MAX_WITNESSES
    ):
        yield from ([value, *rest] for rest in witnesses(call(never.first, value), at_hand))


def _roots(formula: Term, x: Variable, free: set[Variable]) -> Iterator[Term]:
    """The value of x at which the two sides are equal, for each relation that is linear in it."""
    for relation in subterms([formula], in_definitions=False):
        if isinstance(relation, Relation) and x in relation.free and relation.free <= free:
            terms = normal_difference(relation).items()
            rest = Polynomial((m, -c) for m, c in terms if x not in m)
            slope = Polynomial(
                (m[: m.index(x)] + m[m.index(x) + 1 :], c) for m, c in terms if x in m
            )
            if slope != 0 and x not in written_out(rest).free | written_out(slope).free:
                is_number = slope.degree == 0
                sign = 1 if max(slope.coefficients.values()) > 0 else -1
                rest, slope = rest * sign, slope * sign
                yield (
                    written_out(rest * (1 / slope.constant))
                    if is_number
                    else written_out(rest) / written_out(slope)
                )
