"""Positivity: the sign of a term from its structure, as that of a square or of a sum of squares."""

from collections.abc import Iterator, Sequence
from functools import reduce

from ..logic import axioms
from ..logic.certificate import split_statement
from ..logic.normal import normal
from ..logic.rules import Theorem
from ..logic.substitution import head_form, unfold
from ..logic.terms import (
    Abbreviation,
    Add,
    Apply,
    Lambda,
    Le,
    Lt,
    Max,
    Mul,
    Number,
    Power,
    Relation,
    Sum,
    Term,
    Variable,
)
from ..notation.structure import is_abbreviated
from .derived import conjuncts_of, difference, for_each, multiplied, stated_as, use, weakened
from .farkas import CONSTANT_ROWS, Vector, connected
from .linear_arithmetic import columns_of, linear_arithmetic
from .matching import match
from .scope import Scope


def positivity(term: Term, scope: Scope) -> Theorem | None:
    """A proof of 0 < term, or failing that of 0 ≤ term."""
    if term not in scope.signs:
        scope.signs[term] = None
        scope.signs[term] = _positivity(term, scope)
    return scope.signs[term]


def operator_facts(term: Term, scope: Scope) -> Iterator[Theorem]:
    """What defines the term's operator, where the operands are known to be in its domain."""
    for lemma in scope.operator_lemmas.get(type(term), ()):
        if theorem := _applied(lemma(), term.args, scope):
            yield from conjuncts_of(theorem)


def _applied(lemma: Theorem, operands: tuple[Term, ...], scope: Scope) -> Theorem | None:
    theorem = use(lemma, *operands)
    for premise in split_statement(theorem.formula)[1]:
        proof = scope.recall(premise)
        if (
            not proof
            and isinstance(premise, Relation)
            and (known := positivity(difference(premise), scope))
        ):
            proof = linear_arithmetic(premise, columns_of([known]))
        if not proof:
            return None
        theorem = use(theorem, proof)
    return theorem


def _positivity(term: Term, scope: Scope) -> Theorem | None:
    if not normal(term).degree:
        return _from_facts(term, ())
    if isinstance(unfold(term), Sum):  # to look inside is slow, and can only show that it is ≥ 0
        instances = _from_universal(term, scope) if is_abbreviated(term) else ()
        if known := _from_facts(term, [*scope.relations, *instances]):
            return known
    structural = list(_from_structure(term, scope))
    for theorem in structural:
        if theorem.formula == Lt(0, term):
            return theorem
    return _from_facts(term, [*scope.relations, *structural])


def _from_facts(term: Term, facts: Sequence[Theorem]) -> Theorem | None:
    own = Vector(normal(term))
    columns = connected(own, columns_of(facts))
    if not own.reach - CONSTANT_ROWS <= set().union(*(column.reach for column in columns)):
        return None  # most end here: no fact could give one of its monomials
    return linear_arithmetic(term > 0, columns) or linear_arithmetic(term >= 0, columns)


def _from_structure(term: Term, scope: Scope) -> Iterator[Theorem]:
    yield from operator_facts(term, scope)
    match term:
        case Add():
            yield from filter(None, (positivity(part, scope) for part in term.args))
        case Mul():
            yield from _product(term, term.args, scope)
        case Power(base, Number() as exponent):
            half, odd = divmod(int(exponent.value), 2)
            yield from _product(term, (base,) * int(exponent.value), scope)
            if not odd:
                yield use(axioms.square, base**half)
        case Sum(_, low, high):
            inner, index, entry = scope.entering(term)
            if proof := positivity(entry, inner):
                entries = for_each(index, low, high, weakened(proof))
                yield use(axioms.nonnegative_sum, Lambda(index, entry), low, high, entries)
        case Max():
            yield from _from_universal(term, scope)
        case Apply(Abbreviation()):
            instances = list(_from_universal(term, scope))
            yield from instances
            direct = any(normal(each.formula.second) == normal(term) for each in instances)
            if not direct and (proof := positivity(head_form(term), scope)):
                yield proof


def _product(term: Term, factors: tuple[Term, ...], scope: Scope) -> Iterator[Theorem]:
    proofs: list[Theorem] = []
    for factor in dict.fromkeys(factors):
        count = factors.count(factor)
        if proof := positivity(factor, scope):
            proofs += [proof] * count
        elif count % 2 == 0:
            proofs += [use(axioms.square, factor)] * (count // 2)
        else:
            return
    product = reduce(multiplied, proofs)
    yield stated_as(product, type(product.formula)(0, term))


def _from_universal(term: Term, scope: Scope) -> Iterator[Theorem]:
    """For vᵀ(K₁ + K₂)v, what "for all v" says of this v: that vᵀK₁v ≥ 0, and so on."""
    for theorem in scope.universal:
        variables, premises, claim = split_statement(head_form(theorem.formula))
        if not premises and isinstance(claim, Le | Lt) and claim.first == Number(0):
            found: dict[Variable, Term] = {}
            match(claim.second, term, set(variables), found)
            if len(found) == len(variables) and claim.free - set(variables) <= term.free:
                yield use(theorem, *(found[variable] for variable in variables))
