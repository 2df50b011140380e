"""Derived rules: short fixed sequences of the checker's own."""

from ..logic import axioms
from ..logic.rules import (
    Theorem,
    assume,
    combine,
    conjoin,
    conjunct,
    discharge,
    generalise,
    modus_ponens,
    restate,
    specialise,
)
from ..logic.substitution import fresh, head_form, substitute, unfold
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


def use(theorem: Theorem, *inputs: Theorem | Term | int) -> Theorem:
    """Specialise at each term, and apply modus ponens to each theorem."""
    for given in inputs:
        if isinstance(given, Theorem):
            theorem = modus_ponens(theorem, given)
        else:
            theorem = specialise(theorem, as_term(given))
    return theorem


def stated_as(theorem: Theorem, formula: Term) -> Theorem:
    """The theorem, restated as a formula that is the same up to the normal form."""
    return theorem if theorem.formula == formula else restate(theorem, formula)


def conjuncts_of(theorem: Theorem) -> list[Theorem]:
    """A theorem for each part of a conjunction; any other theorem is its own one part."""
    if not isinstance(formula := unfold(theorem.formula), And):
        return [theorem]
    return [conjunct(theorem, Number(position)) for position in range(len(formula.args))]


def in_range(index: Term, low: Term, high: Term) -> Term:
    """low ≤ index ≤ high, as a block assumes it."""
    return And(low <= index, index <= high)


def for_each(index: Variable, low: Term, high: Term, theorem: Theorem) -> Theorem:
    """From a theorem about an index that was assumed to be in range."""
    general = generalise(index, discharge(in_range(index, low, high), theorem))
    return restate(general, Each(Lambda(index, theorem.formula), low, high))


def difference(relation: Term) -> Term:
    """The right side less the left, as a term."""
    left, right = head_form(relation).args
    return right if left == Number(0) else right - left


def weakened(theorem: Theorem) -> Theorem:
    """From a < b or a = b, a ≤ b."""
    relation = head_form(theorem.formula)
    return theorem if isinstance(relation, Le) else combine(Le(*relation.args), ONE, theorem)


def multiplied(first: Theorem, second: Theorem) -> Theorem:
    """The product of two inequalities' differences is nonnegative, or positive if both are."""
    differences = difference(first.formula), difference(second.formula)
    if all(isinstance(head_form(each.formula), Lt) for each in (first, second)):
        return use(axioms.positive_product, *differences, first, second)
    return use(axioms.nonnegative_product, *differences, weakened(first), weakened(second))


def by_contradiction(goal: Term, falsehood: Theorem) -> Theorem:
    """From a proof of FALSE, which may assume Not(goal)."""
    return use(axioms.double_negation, goal, discharge(Not(goal), falsehood))


def opposite(relation: Term) -> Term:
    """The inequality that holds just when this one fails."""
    left, right = head_form(relation).args
    return right <= left if isinstance(head_form(relation), Lt) else right < left


def denied(negation: Theorem) -> Theorem:
    """From Not(a < b), b ≤ a; and from Not(a ≤ b), b < a."""
    relation = head_form(negation.formula.first)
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
    return use(axiom, Lambda(hole, formula), *head_form(equation.formula).args, equation, theorem)


def rewritten_by(pattern: Term, equations: dict[Variable, Theorem], theorem: Theorem) -> Theorem:
    """From the pattern with each equation's left side in its hole, the same with the right sides."""
    values = {hole: head_form(equation.formula).first for hole, equation in equations.items()}
    for hole, equation in equations.items():
        del values[hole]
        theorem = replaced(equation, hole, substitute(pattern, values), theorem)
        values[hole] = head_form(equation.formula).second
    return theorem


def congruence(term: Term, equations: dict[int, Theorem]) -> Theorem:
    """term = the term with some operands replaced, given an equation for each such position."""
    operands, theorem = list(term.args), combine(Eq(term, term))
    for position, equation in equations.items():
        sides = head_form(equation.formula).args
        sort = INTEGER if all(side.sort == INTEGER for side in sides) else REAL
        taken = term.free.union(*(operand.free for operand in operands))
        operands[position] = hole = fresh(Variable("z", sort), taken)
        theorem = replaced(equation, hole, Eq(term, type(term)(*operands)), theorem)
        operands[position] = sides[1]
    return theorem


def summed(theorem: Theorem) -> Theorem:
    """From "for each i, a ≤ b", Σa ≤ Σb. Likewise for =, and for several indices."""
    predicate, low, high = unfold(theorem.formula).args
    taken = theorem.formula.free.union(*(each.free for each in theorem.assumptions))
    i = fresh(predicate.first, taken)
    entry = use(theorem, i, assume(in_range(i, low, high)))
    if isinstance(unfold(entry.formula), Each):
        entry = summed(entry)
    relation = head_form(entry.formula)
    left, right = (Sum(Lambda(i, side), low, high) for side in relation.args)

    def nonnegative(term: Term, weight: Term) -> Theorem:
        entries = for_each(i, low, high, combine(term >= 0, weight, entry))
        return use(axioms.nonnegative_sum, Lambda(i, term), low, high, entries)

    at_most = restate(nonnegative(difference(relation), ONE), left <= right)
    if not isinstance(relation, Eq):
        return at_most
    return use(
        axioms.antisymmetry, left, right, at_most, nonnegative(-difference(relation), MINUS_ONE)
    )


TRUE = conjoin()
