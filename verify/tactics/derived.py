"""Derived rules: short fixed sequences of the checker's own."""

from typing import Any

from ..logic import axioms
from ..logic.rules import (
    Theorem,
    assume,
    combine,
    conjoin,
    discharge,
    generalise,
    modus_ponens,
    restate,
    specialise,
)
from ..logic.substitution import fresh, spelled_out, substitute, unfold
from ..logic.terms import (
    FALSE,
    INTEGER,
    REAL,
    And,
    Each,
    Eq,
    Lambda,
    Le,
    Lt,
    Not,
    Number,
    Sum,
    Term,
    Variable,
    as_term,
)

ONE, MINUS_ONE = Number(1), Number(-1)


def use(theorem: Theorem, *inputs: Any) -> Theorem:
    """Specialise at each term, and apply modus ponens to each theorem."""
    for given in inputs:
        if isinstance(given, Theorem):
            theorem = modus_ponens(theorem, given)
        else:
            theorem = specialise(theorem, as_term(given))
    return theorem


def stated_as(theorem: Theorem, formula: Term) -> Theorem:
    return theorem if theorem.formula == formula else restate(theorem, formula)


def in_range(index: Term, low: Term, high: Term) -> Term:
    return And(low <= index, index <= high)


def for_each(index: Variable, low: Term, high: Term, theorem: Theorem) -> Theorem:
    """From a theorem about an index that was assumed to be in range."""
    general = generalise(index, discharge(in_range(index, low, high), theorem))
    return restate(general, Each(Lambda(index, theorem.formula), low, high))


def gap(relation: Term) -> Term:
    """The right side less the left, as a term."""
    left, right = unfold(relation).args
    return right if left == Number(0) else right - left


def weakened(theorem: Theorem) -> Theorem:
    relation = unfold(theorem.formula)
    return theorem if isinstance(relation, Le) else combine(Le(*relation.args), ONE, theorem)


def multiplied(first: Theorem, second: Theorem) -> Theorem:
    """The product of two inequalities' gaps is nonnegative, or positive if both are."""
    gaps = gap(first.formula), gap(second.formula)
    if all(isinstance(unfold(each.formula), Lt) for each in (first, second)):
        return use(axioms.positive_product, *gaps, first, second)
    return use(axioms.nonnegative_product, *gaps, weakened(first), weakened(second))


def by_contradiction(goal: Term, falsehood: Theorem) -> Theorem:
    """From a proof of FALSE, which may assume Not(goal)."""
    return use(axioms.double_negation, goal, discharge(Not(goal), falsehood))


def opposite(relation: Term) -> Term:
    left, right = unfold(relation).args
    return right <= left if isinstance(unfold(relation), Lt) else right < left


def denied(negation: Theorem) -> Theorem:
    """From Not(a < b), b ≤ a; and from Not(a ≤ b), b < a."""
    relation = unfold(negation.formula.first)
    left, right = relation.args
    if isinstance(relation, Lt):
        return use(axioms.total_order, left, right, negation)
    weak = use(axioms.total_order, right, left, assume(Not(right < left)))
    return by_contradiction(right < left, modus_ponens(negation, weak))


def absurd(zero_below_zero: Theorem) -> Theorem:
    """FALSE, from 0 < 0."""
    return restate(use(axioms.discrete, 0, 0, zero_below_zero), FALSE)


def replaced(equation: Theorem, hole: Variable, formula: Term, theorem: Theorem) -> Theorem:
    """From a = b and the formula with a in the hole, the formula with b there."""
    axiom = axioms.equal_integers if hole.sort == INTEGER else axioms.equal_reals
    return use(axiom, Lambda(hole, formula), *unfold(equation.formula).args, equation, theorem)


def rewritten_by(pattern: Term, equations: dict[Variable, Theorem], theorem: Theorem) -> Theorem:
    """From the pattern with each equation's left side in its hole, the same with the right sides."""
    values = {hole: unfold(equation.formula).first for hole, equation in equations.items()}
    for hole, equation in equations.items():
        del values[hole]
        theorem = replaced(equation, hole, substitute(pattern, values), theorem)
        values[hole] = unfold(equation.formula).second
    return theorem


def congruence(term: Term, equations: dict[int, Theorem]) -> Theorem:
    """term = the term with some operands replaced, given an equation for each such position."""
    operands, theorem = list(term.args), combine(Eq(term, term))
    for position, equation in equations.items():
        sides = unfold(equation.formula).args
        sort = INTEGER if all(side.sort == INTEGER for side in sides) else REAL
        taken = term.free.union(*(operand.free for operand in operands))
        operands[position] = hole = fresh(Variable("z", sort), taken)
        theorem = replaced(equation, hole, Eq(term, type(term)(*operands)), theorem)
        operands[position] = sides[1]
    return theorem


def summed(theorem: Theorem) -> Theorem:
    """From "for each i, a ≤ b", Σa ≤ Σb. Likewise for =, and for several indices."""
    predicate, low, high = spelled_out(theorem.formula).args
    taken = theorem.formula.free.union(*(each.free for each in theorem.assumptions))
    i = fresh(predicate.first, taken)
    entry = use(theorem, i, assume(in_range(i, low, high)))
    if isinstance(spelled_out(entry.formula), Each):
        entry = summed(entry)
    relation = unfold(entry.formula)
    left, right = (Sum(Lambda(i, side), low, high) for side in relation.args)

    def nonnegative(difference: Term, weight: Term) -> Theorem:
        entries = for_each(i, low, high, combine(difference >= 0, weight, entry))
        return use(axioms.nonnegative_sum, Lambda(i, difference), low, high, entries)

    at_most = restate(nonnegative(gap(relation), ONE), left <= right)
    if not isinstance(relation, Eq):
        return at_most
    return use(axioms.antisymmetry, left, right, at_most, nonnegative(-gap(relation), MINUS_ONE))


TRUE = conjoin()
