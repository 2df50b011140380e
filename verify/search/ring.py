"""Polynomials as the search sees them: a positive atom may have a negative exponent.

An equation with two terms, such as (√x)² = x, eliminates an atom. Where a proof is about every t in
1 … m, a sum Σ f(t) stands as m·f(t), so that facts about one t can be used and then added up.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, lru_cache, partial
from math import prod
from typing import Any

from flint import fmpq

from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem, combine
from ..logic.substitution import head_form
from ..logic.terms import Eq, Inverse, Lt, Max, Not, Number, Rejected, Sqrt, Sum, Term
from ..notation.structure import atoms_of, product_of, sum_of, written_out
from ..tactics.denominators import cleared, inverses_in
from ..tactics.derived import ONE
from ..tactics.goals import prove
from ..tactics.positivity import positivity
from .setting import Known, Scopes
from .surds import Surd

Powers = tuple[tuple[int, int], ...]  # a monomial, as pairs of an atom's number and its exponent
Laurent = dict[Powers, Any]
Sign = Enum("Sign", "POSITIVE NONNEGATIVE NONZERO UNKNOWN")


@lru_cache(maxsize=1 << 18)
def times(left: Powers, right: Powers, exponent: int = 1) -> Powers:
    """The monomial left·right^exponent."""
    powers = dict(left)
    for atom, power in right:
        powers[atom] = powers.get(atom, 0) + exponent * power
    return tuple(sorted(pair for pair in powers.items() if pair[1]))


def halved(powers: Powers) -> Powers:
    """The square root of a monomial whose exponents are even."""
    return tuple((atom, power // 2) for atom, power in powers)


def atoms_in(polynomial: Laurent) -> set[int]:
    """The numbers of its atoms."""
    return {atom for powers in polynomial for atom, _ in powers}


def multiplied(left: Laurent, right: Laurent) -> Laurent:
    """The product of two polynomials."""
    return added((times(a, b), x * y) for a, x in left.items() for b, y in right.items())


def added(terms: Iterable[tuple[Powers, Any]]) -> Laurent:
    """The polynomial with these terms."""
    totals: Laurent = defaultdict(fmpq)
    for powers, coefficient in terms:
        totals[powers] = coefficient + totals[powers]
    return {powers: coefficient for powers, coefficient in totals.items() if coefficient != 0}


@dataclass
class Elimination:
    """atom^degree = value, which `prove` shows as value = atom^degree."""

    atom: Term
    degree: int
    value: Polynomial
    prove: Callable[[], Theorem]

    @cached_property
    def theorem(self) -> Theorem:
        return self.prove()

    def divide(self, polynomial: Polynomial) -> tuple[Polynomial, Polynomial]:
        """The quotient and the remainder, on division by atom^degree − value."""
        quotient = Polynomial()
        while divisible := [
            (m[: m.index(self.atom)] + m[m.index(self.atom) + self.degree :], c)
            for m, c in polynomial.items()
            if m.count(self.atom) >= self.degree
        ]:
            step = Polynomial(divisible)
            quotient += step
            polynomial -= step * (normal(self.atom**self.degree) - self.value)
        return quotient, polynomial


class Ring:
    """The atoms of one problem, numbered, with their signs and the equations that eliminate some."""

    def __init__(self, scopes: Scopes) -> None:
        self.scopes, self.atoms, self.numbers = scopes, list[Term](), dict[Term, int]()
        self.signs: list[Sign] = []
        self.values: dict[int, tuple[Powers, Any]] = {}
        self.eliminations: list[Elimination] = []
        self.root: Term | None = None  # of a number. It counts as a coefficient
        differences = (normal_difference(head_form(x.formula)) for x in scopes.inner.relations)
        self._alone = {
            m[0] for p in differences if len(p.coefficients) == 1 for m in p.coefficients if m
        }

    def of(self, polynomial: Polynomial) -> Laurent:
        """The polynomial in the atoms that are not eliminated."""
        terms: list[tuple[Powers, Any]] = []
        for monomial, coefficient in polynomial.items():
            product: Laurent = {(): coefficient}
            for atom in monomial:
                product = multiplied(product, self._atom(atom))
            terms += product.items()
        return added(terms)

    def _atom(self, atom: Term) -> Laurent:
        if summand := self.scopes.summand(atom):
            return self.of(summand * normal(self.scopes.count))
        if isinstance(atom, Inverse) and len(divisor := self.of(normal(atom.first))) == 1:
            ((powers, coefficient),) = divisor.items()
            if self.is_invertible(powers):
                return {times((), powers, -1): 1 / coefficient}
        if atom not in self.numbers and (surd := self._surd(atom)):
            return {(): surd}
        return self._resolved(((self._number(atom), 1),))

    def _surd(self, atom: Term) -> Surd | None:
        """The first irrational root of a number that is met, as a coefficient."""
        is_root = isinstance(atom, Sqrt) and isinstance(atom.first, Number)
        if self.root is None and is_root and Surd.is_irrational(atom.first.value):
            self.root, square = atom, partial(prove, Eq(atom.first, atom**2), self.scopes.outer)
            self.eliminations.append(Elimination(atom, 2, normal(atom.first), square))
        return Surd(fmpq(0), fmpq(1), atom.first.value) if atom == self.root else None

    def _resolved(self, powers: Powers) -> Laurent:
        found: Laurent = {(): fmpq(1)}
        for atom, power in powers:
            if atom not in self.values:
                found = multiplied(found, {((atom, power),): fmpq(1)})
                continue
            value, coefficient = self.values[atom]
            factor = prod([coefficient if power > 0 else 1 / coefficient] * abs(power))
            found = multiplied(
                multiplied(found, {(): factor}), self._resolved(times((), value, power))
            )
        return found

    def _number(self, atom: Term) -> int:
        if atom not in self.numbers:
            self.numbers[atom] = len(self.atoms)
            self.atoms.append(atom)
            self.signs.append(self._sign(atom))
        return self.numbers[atom]

    def _sign(self, atom: Term) -> Sign:
        if isinstance(atom, Sum) and atom not in self._alone:
            return Sign.UNKNOWN  # a block says more of an inner product than its sign would
        scope = self.scopes.for_(atom)
        if proof := positivity(atom, scope):
            return Sign.POSITIVE if isinstance(proof.formula, Lt) else Sign.NONNEGATIVE
        return Sign.NONZERO if scope.recall(Not(Eq(atom, 0))) else Sign.UNKNOWN

    def is_inner_product(self, atom: int) -> bool:
        """Such an atom is never part of a multiplier. K[t, t] is one, of a unit vector with itself."""
        term = self.atoms[atom]
        is_diagonal = term.args[-2:] == (self.scopes.index,) * 2
        return (is_diagonal or isinstance(term, Sum)) and self.signs[atom] != Sign.POSITIVE

    def is_invertible(self, powers: Powers) -> bool:
        return all(self.signs[atom] in (Sign.POSITIVE, Sign.NONZERO) for atom, _ in powers)

    def is_positive(self, powers: Powers) -> bool:
        return all(self.signs[atom] == Sign.POSITIVE for atom, _ in powers)

    def is_nonnegative(self, powers: Powers) -> bool:
        signed = Sign.POSITIVE, Sign.NONNEGATIVE
        return all(power % 2 == 0 or self.signs[atom] in signed for atom, power in powers)

    def is_multiplier(self, powers: Powers) -> bool:
        """Is the monomial defined, and free of inner products?"""
        divisor = tuple(pair for pair in powers if pair[1] < 0)
        return self.is_invertible(divisor) and not any(self.is_inner_product(x) for x, _ in powers)

    def is_pointwise(self, powers: Powers) -> bool:
        """Does the monomial depend on the index t?"""
        return any(self.scopes.index in self.atoms[atom].free for atom, _ in powers)

    def term(self, polynomial: Laurent) -> Term:
        """The polynomial as a term."""
        parts = []
        for powers, coefficient in polynomial.items():
            above = [self.atoms[x] for x, power in powers for _ in range(power)]
            below = [Inverse(self.atoms[x]) for x, power in powers for _ in range(-power)]
            parts.append(product_of(self.constant(coefficient), [*above, *below]))
        return sum_of(parts)

    def constant(self, coefficient: Any) -> Term:
        if not isinstance(coefficient, Surd):
            return Number(coefficient)
        assert self.root is not None
        return sum_of(
            [Number(coefficient.rational), product_of(Number(coefficient.multiple), [self.root])]
        )

    def eliminate(self, equation: Known) -> bool:
        """Use an equation with two terms to eliminate an atom. Could it be?"""
        terms = list(self.of(equation.polynomial).items())
        if len(terms) != 2 or self.scopes.has_sum(equation.polynomial):
            return False
        options = []
        for (own, coefficient), (other, opposite) in (terms, terms[::-1]):
            for atom, power in own:
                cofactor = times(own, ((atom, 1),), -1)
                value = times(other, cofactor, -1)
                if power == 1 and self.is_invertible(cofactor) and self._can_stand_for(atom, value):
                    options.append(
                        (
                            atom,
                            value,
                            -opposite / coefficient,
                            {times((), cofactor, -1): 1 / coefficient},
                        )
                    )
        if not options:
            return False
        atom, value, factor, weight = max(
            options, key=lambda option: self._dispensability(option[0])
        )
        relation = Eq(self.term({value: factor}), self.atoms[atom])

        def proof() -> Theorem:
            rest = normal_difference(relation) - normal(self.term(weight)) * equation.polynomial
            identity = self.vanishes(rest, self.scopes.for_(equation.formula))
            return combine(relation, self.term(weight), equation.fact.theorem, ONE, identity)

        self.values[atom] = value, factor
        self.eliminations.append(Elimination(self.atoms[atom], 1, normal(relation.first), proof))
        return True

    def _can_stand_for(self, atom: int, value: Powers) -> bool:
        own = ((atom, 1),)
        return (
            atom not in dict(value)
            and (self.is_invertible(value) or not self.is_invertible(own))
            and (self.is_multiplier(value) or not self.is_multiplier(own))
            and (self.is_pointwise(own) or not self.is_pointwise(value))
        )

    def _dispensability(self, atom: int) -> tuple[Any, ...]:
        """Sums go first, and roots last."""
        term, is_signed = self.atoms[atom], self.is_nonnegative(((atom, 1),))
        return (
            isinstance(term, Sum),
            isinstance(term, Max),
            not isinstance(term, Sqrt),
            not is_signed,
            atom,
        )

    def vanishes(self, polynomial: Polynomial, scope: Any) -> Theorem:
        """0 = the polynomial, which is 0 in the ring. Raises Rejected."""

        def finish(relation: Term) -> Theorem:
            rest, inputs = normal_difference(relation), list[Any]()
            roots_last = sorted(self.eliminations, key=lambda each: each.degree)
            present = set(atoms_of(rest))
            for each in (x for x in roots_last if x.atom in present):
                quotient, rest = each.divide(rest)
                if quotient != 0:
                    inputs += [written_out(quotient), each.theorem]
                    present.update(atoms_of(each.value))
                    if inverses_in(each.value):
                        return combine(relation, *inputs, ONE, self.vanishes(rest, scope))
            return combine(relation, *inputs)

        if not (theorem := cleared(Eq(0, written_out(polynomial)), scope, finish)):
            raise Rejected("a denominator may be 0")
        return theorem
