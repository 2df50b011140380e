"""Prove a formula: take it apart, rewrite as asked, and hand each relation to arithmetic."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ..logic import axioms
from ..logic.domains import domain
from ..logic.normal import normal
from ..logic.rules import Theorem, assume, combine, conjoin, conjunct, discharge, generalise
from ..logic.substitution import call, head_form, index_for, unfold
from ..logic.terms import (
    FALSE,
    And,
    Each,
    Eq,
    Family,
    Forall,
    Implies,
    Largest,
    Lt,
    Not,
    Number,
    Relation,
    Sum,
    Term,
    Variable,
)
from ..notation.printer import is_denied_for_all
from ..notation.structure import is_abbreviated
from .derived import (
    ONE,
    absurd,
    by_contradiction,
    congruence,
    denied,
    for_each,
    in_range,
    replaced,
    stated_as,
    summed,
    use,
)
from .matching import alike, match
from .nonlinear_arithmetic import nonlinear_arithmetic
from .residual import Stuck
from .scope import Scope
from .witnesses import witnesses

MAX_GUESSES = 200  # of witnesses


def prove(goal: Term, scope: Scope, by: Sequence[Theorem] = ()) -> Theorem:
    """A proof of the goal from the scope and the facts in `by`. Raises Stuck.

    Of a fact in `by` about each index, the sum over all indices may be used too.
    """
    sums = [summed(fact) for fact in by if _is_summable(fact.formula)]
    inner = scope.knowing([*by, *sums]) if by else scope
    return _prove(goal, inner, inner.relations[len(scope.relations) :])


def _prove(goal: Term, scope: Scope, given: Sequence[Theorem]) -> Theorem:
    if known := scope.recall(goal):
        return known
    match formula := unfold(goal):
        case And():
            theorem = conjoin(*(_prove(part, scope, given) for part in formula.args))
        case Implies(never, conclusion) if (
            conclusion == FALSE
            and is_denied_for_all(never)
            and (found := _by_witness(formula, scope, given))
        ):
            theorem = found
        case Implies(premise, conclusion):
            inner = scope.knowing([assume(premise)])
            given = [*given, *inner.relations[len(scope.relations) :]]
            try:
                theorem = discharge(premise, _prove(conclusion, inner, given))
            except Stuck as stuck:
                raise (Stuck(formula, ()) if conclusion == FALSE else stuck) from None
        case Each() if found := _case_by_case(formula, scope):
            theorem = found
        case Each(_, low, high):
            inner, index, body = scope.entering(formula)
            theorem = for_each(index, low, high, _prove(body, inner, given))
        case Forall(predicate):
            variable = index_for(predicate, scope.variables | goal.free)
            theorem = generalise(variable, _prove(call(predicate, variable), scope, given))
        case Relation():
            theorem = _relation(formula, scope, given)
        case _:
            raise Stuck(goal, given)
    return stated_as(theorem, goal)


def _by_witness(goal: Term, scope: Scope, given: Sequence[Theorem]) -> Theorem | None:
    """ "There exists", from values that are given or guessed. Given ones that fail raise Stuck."""
    guesses = islice(witnesses(goal.first, scope.variables | goal.free), MAX_GUESSES)
    for values in [scope.witness] if scope.witness else guesses:
        denial = use(assume(goal.first), *values)
        try:
            inner = replace(scope, witness=()) if scope.witness else replace(scope, search=None)
            inner = inner.knowing([_prove(domain(denial.formula.first), inner, given)])
            return discharge(goal.first, use(denial, _prove(denial.formula.first, inner, given)))
        except Stuck:
            if scope.witness:
                raise
    return None


def _case_by_case(goal: Term, scope: Scope) -> Theorem | None:
    """ "For each i" between two numbers, from each case. If it failed at i, i would pass them all."""
    predicate, low, high = goal.args
    if not (isinstance(low, Number) and isinstance(high, Number)):
        return None
    values = [Number(value) for value in range(int(low.value), int(high.value) + 1)]
    try:
        cases = [_prove(call(predicate, value), scope, ()) for value in values]
    except Stuck:
        return None
    i = index_for(predicate, scope.variables | goal.free)
    claim, bounds = call(predicate, i), assume(in_range(i, low, high))
    above = conjunct(bounds, Number(0))
    for value, case in zip(values, cases, strict=True):
        here = replaced(
            use(axioms.antisymmetry, value, i, above, assume(i <= value)), i, claim, case
        )
        beyond = denied(discharge(i <= value, use(assume(Not(claim)), here)))
        above = use(axioms.discrete, value, i, beyond)
    falsehood = absurd(combine(Lt(0, 0), ONE, above, ONE, conjunct(bounds, ONE)))
    return for_each(i, low, high, by_contradiction(claim, falsehood))


def _relation(goal: Term, scope: Scope, given: Sequence[Theorem]) -> Theorem:
    if scope.rewrites:
        sides = [
            side for each in (goal, *(f.formula for f in given)) for side in head_form(each).args
        ]
        equations = list(filter(None, (rewritten(side, scope) for side in sides)))
        scope, given = scope.knowing(equations), [*given, *equations]
    if found := nonlinear_arithmetic(goal, scope, given):
        return found
    if scope.search and (found := scope.search(goal, scope)):
        return found
    equations = [
        each for each in reversed(scope.relations) if isinstance(head_form(each.formula), Eq)
    ]
    raise Stuck(goal, list(dict.fromkeys([*given, *equations])))


def _is_summable(formula: Term) -> bool:
    if not isinstance(formula := unfold(formula), Each):
        return False
    body = formula.first.args[-1]
    return isinstance(unfold(body), Relation) or _is_summable(body)


def rewritten(term: Term, scope: Scope) -> Theorem | None:
    """term = the term with the scope's equations used left to right, under sums too."""
    if isinstance(term.sort, Family) or not (term.free or is_abbreviated(term)):
        return None
    if direct := next(_instances(term, scope), None):
        return stated_as(direct, Eq(term, head_form(direct.formula).second))
    if is_abbreviated(term):
        inside = rewritten(head_form(term), scope)
        return inside and stated_as(inside, Eq(term, inside.formula.second))
    operands = {k: found for k, part in enumerate(term.args) if (found := rewritten(part, scope))}
    outer = congruence(term, operands) if operands else None
    if not isinstance(term, Sum):
        return outer
    moved = outer.formula.second if outer else term
    if not (inside := _rewritten_summand(moved, scope)):
        return outer
    steps = [part for step in (outer, inside) if step for part in (ONE, step)]
    return combine(Eq(term, inside.formula.second), *steps)


def _rewritten_summand(term: Term, scope: Scope) -> Theorem | None:
    inner, index, entry = scope.entering(term)
    found = rewritten(entry, inner)
    return found and summed(for_each(index, term.second, term.third, found))


def _instances(term: Term, scope: Scope) -> Iterator[Theorem]:
    """The scope's equations that have this term on their left, at indices in range."""
    for equation in scope.rewrites:
        holes: list[Variable] = []
        formula = unfold(equation.formula)
        while isinstance(formula, Each):
            holes.append(index_for(formula.first, {*holes, *formula.free, *term.free}))
            formula = unfold(call(formula.first, holes[-1]))
        left, found = formula.first, dict[Variable, Term]()
        if not holes and alike(left, term) and normal(left) == normal(term):
            yield equation
        elif holes and alike(left, term) and not isinstance(term, Largest):
            match(left, term, set(holes), found)
            if len(found) == len(holes):
                with suppress(Stuck):
                    instance = equation
                    for hole in holes:
                        instance = at_index(instance, found[hole], scope)
                    if normal(head_form(instance.formula).first) == normal(term):
                        yield instance


def at_index(theorem: Theorem, index: Term, scope: Scope) -> Theorem:
    """From "for each i in a range", the case of one index that can be shown to lie there."""
    instance = use(theorem, index)
    return use(instance, prove(instance.formula.first, scope.routine()))
