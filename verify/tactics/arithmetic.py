"""Prove a relation from what is known, trying more at each stage."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations

from ..logic.normal import normal, slack
from ..logic.polynomial import Monomial
from ..logic.rules import Theorem
from ..logic.substitution import unfold
from ..logic.terms import (
    INTEGER,
    Add,
    Apply,
    Eq,
    Family,
    Largest,
    Mul,
    Number,
    Power,
    Sum,
    Term,
    fits,
)
from .derived import congruence, stated_as
from .fractions import cancellations, cleared
from .linear import Column, columns_of, linear
from .matching import alike, is_word
from .scope import Scope
from .signs import basic_facts, sign

ROUNDS = 4
MAX_COLUMNS = 600
MAX_NEIGHBOURS = 12


def arithmetic(goal: Term, scope: Scope, given: Sequence[Theorem]) -> Theorem | None:
    """`given` are the relations that the author named, among those in scope."""
    columns = columns_of(scope.relations)
    if found := linear(goal, columns):
        return found

    relations = [unfold(goal), *(unfold(fact.formula) for fact in given)]
    parts = list(dict.fromkeys(subterms(side for each in relations for side in each.args)))
    facts = [*scope.relations, *_obvious(parts, scope), *_about_neighbours(goal, columns, scope)]
    columns = columns_of([*facts, *_congruences(parts, columns_of(facts))])
    targets = dict.fromkeys(monomial for each in relations for monomial in slack(each).coefficients)
    reduced = list(cancellations(targets, scope))
    if found := linear(goal, [*columns, *reduced]):
        return found

    def by_signs(relation: Term) -> Theorem | None:
        monomials = (sign(Mul(*monomial), scope) for monomial in slack(relation).coefficients)
        return linear(relation, [*columns, *columns_of(filter(None, monomials))])

    if found := cleared(goal, scope, lambda relation: by_signs(unfold(relation))):
        return stated_as(found, goal)

    base, seen = list(columns), set[tuple[int, Monomial]]()
    columns += reduced
    targets |= dict.fromkeys(m for column in reduced for m in column.polynomial.coefficients)
    for _ in range(ROUNDS):
        new = list(_multiples(base, targets, seen, scope))[: max(0, MAX_COLUMNS - len(columns))]
        columns += new
        if not new or (found := linear(goal, columns)):
            break
        targets = dict.fromkeys(m for column in new for m in column.polynomial.coefficients)
    return found


def subterms(terms: Iterable[Term]) -> Iterator[Term]:
    """The numeric parts of the terms, through words but not under a binder."""
    for term in terms:
        if not isinstance(term.sort, Family) and not isinstance(term, Number):
            yield term
            yield from subterms([unfold(term)] if is_word(term) else term.args)


def _obvious(parts: Sequence[Term], scope: Scope) -> Iterator[Theorem]:
    for part in parts:
        yield from basic_facts(part, scope)
        compound = not isinstance(part, Add) and normal(part).degree > 0
        if compound and (proof := sign(part, scope)):
            yield proof


def _about_neighbours(goal: Term, columns: Sequence[Column], scope: Scope) -> Iterator[Theorem]:
    """What goes without saying about each known relation that shares an atom with the goal."""
    wanted = set(chain(*slack(unfold(goal)).coefficients))
    near = [
        c.polynomial.coefficients
        for c in columns
        if wanted.intersection(chain(*c.polynomial.coefficients))
    ]
    monomials = dict.fromkeys(chain(*near))
    for atom in dict.fromkeys(chain(*monomials)):
        yield from basic_facts(atom, scope)
    if len(monomials) <= MAX_NEIGHBOURS:
        yield from filter(None, (sign(Mul(*monomial), scope) for monomial in monomials if monomial))


def _congruences(parts: Sequence[Term], columns: Sequence[Column]) -> Iterator[Theorem]:
    """f(a) = f(b), wherever a = b follows at once."""
    atoms = [
        part
        for part in parts
        if part.args and not isinstance(part, Add | Mul | Sum | Largest) and not is_word(part)
        if not (isinstance(part, Power) and isinstance(part.second, Number))
    ]
    for left, right in combinations(atoms, 2):
        if alike(left, right) and normal(left) != normal(right):
            equations = {}
            for position, (mine, theirs) in enumerate(zip(left.args, right.args, strict=True)):
                if mine != theirs:
                    needs_integer = isinstance(left, Apply) and mine.sort == INTEGER
                    fit = not needs_integer or fits(theirs.sort, INTEGER)
                    if not (equation := fit and linear(Eq(mine, theirs), columns)):
                        break
                    equations[position] = equation
            else:
                yield congruence(left, equations)


def _multiples(
    base: Sequence[Column],
    targets: Iterable[Monomial],
    seen: set[tuple[int, Monomial]],
    scope: Scope,
) -> Iterator[Column]:
    """Each fact, times whatever turns one of its monomials into a target."""
    divisors = [
        (position, Counter(monomial))
        for position, column in enumerate(base)
        for monomial in column.polynomial.coefficients
        if monomial
    ]
    for target in map(Counter, targets):
        for position, divisor in divisors:
            if divisor.keys() <= target.keys() and divisor < target:
                cofactor = tuple((target - divisor).elements())
                if (position, cofactor) not in seen:
                    seen.add((position, cofactor))
                    fact, factor = base[position].fact, Mul(*cofactor)
                    if base[position].kind is Eq:
                        yield Column(fact, factor)
                    elif proof := sign(factor, scope):
                        yield Column(fact, factor, proof)
