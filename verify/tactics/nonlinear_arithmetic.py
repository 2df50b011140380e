"""Prove a relation from what is known, trying more at each stage."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations

from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Monomial
from ..logic.rules import Theorem
from ..logic.substitution import head_form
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
from ..notation.structure import atoms_of, is_abbreviated
from .denominators import cancellations, cleared
from .derived import congruence, stated_as
from .linear_arithmetic import Column, columns_of, linear_arithmetic
from .matching import alike
from .positivity import operator_facts, positivity
from .scope import Scope

ROUNDS = 4
MAX_COLUMNS = 600
MAX_NEIGHBOURS = 12
NEAREST = 24  # of many relations, so many of the first and of the last are tried before them all


def nonlinear_arithmetic(goal: Term, scope: Scope, given: Sequence[Theorem]) -> Theorem | None:
    """A proof of the goal from the scope, or None. `given` are the relations that the author named.

    The stages are: linear arithmetic; the same with signs, congruences and cancellations; clearing
    denominators; and multiplying the facts by monomials.
    """
    if len(known := scope.relations) > 4 * NEAREST:  # so that a long proof takes linear time
        likeliest = columns_of([*known[:NEAREST], *known[-NEAREST:], *given])
        if found := linear_arithmetic(goal, likeliest):
            return found
    columns = columns_of(known)
    if found := linear_arithmetic(goal, columns):
        return found

    relations = [head_form(goal), *(head_form(fact.formula) for fact in given)]
    parts = list(dict.fromkeys(numeric_parts(side for each in relations for side in each.args)))
    facts = [
        *scope.relations,
        *_routine_facts(parts, scope),
        *_about_neighbours(goal, columns, scope),
    ]
    columns = columns_of([*facts, *_congruences(parts, columns_of(facts))])
    targets = dict.fromkeys(
        monomial for each in relations for monomial in normal_difference(each).coefficients
    )
    reduced = list(cancellations(targets, scope))
    if found := linear_arithmetic(goal, [*columns, *reduced]):
        return found

    def by_signs(relation: Term) -> Theorem | None:
        monomials = (
            positivity(Mul(*monomial), scope)
            for monomial in normal_difference(relation).coefficients
        )
        return linear_arithmetic(relation, [*columns, *columns_of(filter(None, monomials))])

    if found := cleared(goal, scope, lambda relation: by_signs(head_form(relation))):
        return stated_as(found, goal)

    base, seen = list(columns), set[tuple[int, Monomial]]()
    columns += reduced
    targets |= dict.fromkeys(m for column in reduced for m in column.polynomial.coefficients)
    for _ in range(ROUNDS):
        new = list(_multiples(base, targets, seen, scope))[: max(0, MAX_COLUMNS - len(columns))]
        columns += new
        if not new or (found := linear_arithmetic(goal, columns)):
            break
        targets = dict.fromkeys(m for column in new for m in column.polynomial.coefficients)
    return found


def numeric_parts(terms: Iterable[Term]) -> Iterator[Term]:
    """The numeric parts of the terms, through abbreviations but not under a binder."""
    for term in terms:
        if not isinstance(term.sort, Family) and not isinstance(term, Number):
            yield term
            yield from numeric_parts([head_form(term)] if is_abbreviated(term) else term.args)


def _routine_facts(parts: Sequence[Term], scope: Scope) -> Iterator[Theorem]:
    # An abbreviation's sign is that of what it unfolds to, so it is sought only once.
    unfolded = {head_form(part) for part in parts if is_abbreviated(part)}
    for part in parts:
        yield from operator_facts(part, scope)
        compound = not isinstance(part, Add) and normal(part).degree > 0
        if compound and part not in unfolded and (proof := positivity(part, scope)):
            yield proof


def _about_neighbours(goal: Term, columns: Sequence[Column], scope: Scope) -> Iterator[Theorem]:
    """Operator facts and signs for each known relation that shares an atom with the goal."""
    wanted = set(atoms_of(normal_difference(head_form(goal))))
    near = [
        c.polynomial.coefficients
        for c in columns
        if wanted.intersection(chain(*c.polynomial.coefficients))
    ]
    monomials = dict.fromkeys(chain(*near))
    for atom in dict.fromkeys(chain(*monomials)):
        yield from operator_facts(atom, scope)
    if len(monomials) <= MAX_NEIGHBOURS:
        yield from filter(
            None, (positivity(Mul(*monomial), scope) for monomial in monomials if monomial)
        )


def _congruences(parts: Sequence[Term], columns: Sequence[Column]) -> Iterator[Theorem]:
    """f(a) = f(b), wherever a = b follows at once."""
    atoms = [
        part
        for part in parts
        if part.args
        and not isinstance(part, Add | Mul | Sum | Largest)
        and not is_abbreviated(part)
        if not (isinstance(part, Power) and isinstance(part.second, Number))
    ]
    for left, right in combinations(atoms, 2):
        if alike(left, right) and normal(left) != normal(right):
            equations = {}
            for position, (mine, theirs) in enumerate(zip(left.args, right.args, strict=True)):
                if mine != theirs:
                    needs_integer = isinstance(left, Apply) and mine.sort == INTEGER
                    fit = not needs_integer or fits(theirs.sort, INTEGER)
                    if not (equation := fit and linear_arithmetic(Eq(mine, theirs), columns)):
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
                    elif proof := positivity(factor, scope):
                        yield Column(fact, factor, proof)
