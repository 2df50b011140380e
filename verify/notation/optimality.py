"""Reading a convex program off a formula that says "this point is optimal"."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import NamedTuple

from ..logic.evaluator import Problem, rows_of
from ..logic.normal import normal, same
from ..logic.polynomial import Polynomial
from ..logic.substitution import call, index_for, substitute, unfold
from ..logic.terms import (
    FALSE,
    REAL,
    And,
    Apply,
    Family,
    Forall,
    Implies,
    Le,
    Rejected,
    Term,
    Variable,
)
from ..logic.values import Environment, value
from .printer import is_denied_for_all
from .structure import conjuncts, is_abbreviated


class Optimality(NamedTuple):
    """The `point` meets the `constraints`, and no `competitors` that do have a better `objective`."""

    point: tuple[Term, ...]
    competitors: list[Variable]
    constraints: Term
    objective: Term
    minimises: bool

    def problem(
        self, env: Environment, place: Callable[[Term, tuple[int, ...]], Hashable]
    ) -> tuple[list, Problem]:
        """The program on these values, after the `place` of each unknown among the point's entries."""
        unknowns: dict[Hashable, Polynomial] = {}

        @cache
        def unknown(array: Term, *indices: int) -> Polynomial:
            new = Polynomial([((len(unknowns) + 1,), 1)])
            return unknowns.setdefault(place(array, indices), new)

        inner = dict(env)
        for variable, array in zip(self.competitors, self.point, strict=True):
            is_array = isinstance(variable.sort, Family)
            inner[variable] = partial(unknown, array) if is_array else unknown(array)
        rows = list(rows_of(self.constraints, inner))
        cost = Polynomial.of(value(self.objective, inner))
        return list(unknowns), Problem(len(unknowns), cost if self.minimises else cost * -1, rows)


@lru_cache(maxsize=1 << 10)
def as_optimality(formula: Term) -> Optimality | None:
    """The program, if an abbreviation says of its last arguments "feasible, and none is better"."""
    found = _compared(formula)
    if found is None or not is_abbreviated(formula):
        return found
    general = _compared(Apply(formula.first, *formula.first.first.variables))
    if general is None or any(
        getattr(x.sort, "gives", x.sort) != REAL for x in general.competitors
    ):
        return None
    return (
        None if (general.objective.free | general.constraints.free) & set(general.point) else found
    )


def _compared(formula: Term) -> Optimality | None:
    body, competitors = unfold(formula), list[Variable]()
    if not isinstance(body, And) or len(body.args) != 2:
        return None
    feasible, comparison = body.args
    while isinstance(comparison, Forall):
        competitors.append(index_for(comparison.first, {*formula.free, *competitors}))
        comparison = call(comparison.first, competitors[-1])
    if not 0 < len(competitors) < len(formula.args) or not isinstance(comparison, Implies):
        return None
    (constraints, no_better), point = comparison.args, formula.args[-len(competitors) :]
    own = dict(zip(competitors, point, strict=True))
    with suppress(Rejected):
        if isinstance(no_better, Le) and same(substitute(constraints, own), feasible):
            left, right = no_better.args
            for mine, theirs, minimises in ((left, right, True), (right, left, False)):
                if normal(substitute(theirs, own)) == normal(mine) and not mine.free & own.keys():
                    return Optimality(point, competitors, constraints, theirs, minimises)
    return None


def asserted_optimum(formula: Term) -> Term | None:
    """From "there is a point that is optimal", the formula "that point is optimal"."""
    formula, *others = conjuncts(formula) or [formula]
    if others or not (isinstance(formula, Implies) and formula.second == FALSE):
        return None
    if not is_denied_for_all(never := formula.first):
        return None
    point = []
    while isinstance(never, Forall):
        point.append(never.first.first)
        never = never.first.body
    found = as_optimality(never.first) if is_abbreviated(never.first) else None
    return never.first if found and found.point == tuple(point) else None
