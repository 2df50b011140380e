"""The search for one relation's certificate, over supports that grow with the effort."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations_with_replacement, islice, product
from statistics import median_high, median_low
from typing import Any

from flint import fmpq

from ..logic.normal import normal, normal_difference
from ..logic.rules import Theorem, combine
from ..logic.substitution import head_form
from ..logic.terms import REAL, Eq, Le, Lt, Rejected, Term, Variable
from ..notation.arrays import Array
from ..notation.structure import written_out
from ..tactics.derived import difference
from ..tactics.facts import Fact
from ..tactics.positivity import operator_facts
from .addition import Addition, Summand
from .ring import Laurent, Powers, Ring, atoms_in, times
from .setting import InnerProduct, Known, Scopes, atoms_within, vectors_in, within
from .sums_of_squares import Decomposition, decompositions
from .support import Gram, Growth, Reach, Support, shifted

# What is tried at each effort.
REACHES = [
    [Reach(3, 1)],
    [Reach(5, 1), Reach(3, 1, any_divisor=True), Reach(4, 2, partners=1)],
    [Reach(4, 2, True, 1), Reach(5, 2, partners=2), Reach(5, 3, True, 2)],
]
NORM_REACHES = [Reach(3, 2), Reach(4, 2), Reach(3, 2, any_divisor=True)]
MAX_FACTORS = 6  # inequalities between numbers, by which other facts are multiplied
ROUNDINGS = 3  # exact decompositions that are offered to the checker, for one support


class Certificates:
    """Certificates from the `relations`, the operators' own facts, and the inner products."""

    def __init__(
        self,
        scopes: Scopes,
        goal: Term,
        relations: Sequence[Known],
        products: Sequence[InnerProduct],
        names: set[Variable],
        norm_bounds: Iterable[Known],
    ) -> None:
        self.norm_bounds = norm_bounds
        self.scopes, self.goal, self.products, self.names = scopes, goal, products, names
        self.ring, self.strict = Ring(scopes), isinstance(head_form(goal), Lt)
        self.ring.of(normal_difference(head_form(goal)))  # so that its root, if any, is the ring's
        self.relations = [*relations, *self._of_operators([goal, *(x.formula for x in relations)])]
        pending = [each for each in self.relations if each.kind is Eq]
        while len(pending) > len(pending := [x for x in pending if not self.ring.eliminate(x)]):
            pass
        self.polynomial = self.ring.of(normal_difference(head_form(goal)))
        self._addition = Addition(self.ring)
        self._tried: list[tuple[Laurent, Support]] = []

    def _of_operators(self, relations: Sequence[Term]) -> Iterator[Known]:
        atoms = list(atoms_within(list(map(difference, relations))))
        summands = (written_out(found) for x in atoms if (found := self.scopes.summand(x)))
        for atom in dict.fromkeys([*atoms, *atoms_within(list(summands))]):
            yield from map(Known.of, operator_facts(atom, self.scopes.for_(atom)))

    def _distinct(self, relations: Sequence[Known]) -> dict[Known, Laurent]:
        """Each relation's polynomial, without repeats and without those that only give a sign."""
        found: dict[Any, tuple[Known, Laurent]] = {}
        for each in relations:
            terms = self.ring.of(each.polynomial)
            is_sign = len(terms) == 1 and each.kind is not Eq and self.ring.is_multiplier(*terms)
            if (
                terms
                and not (is_sign and self._sign_is_known(terms, each.kind))
                and self._is_usable(each)
            ):
                leading = terms[min(terms)]
                size = leading if each.kind is Eq or leading > 0 else -leading
                found.setdefault(
                    (each.kind, frozenset((x, c / size) for x, c in terms.items())), (each, terms)
                )
        return dict(found.values())

    def _sign_is_known(self, terms: Laurent, kind: type) -> bool:
        ((powers, coefficient),) = terms.items()
        return coefficient > 0 and (
            self.ring.is_positive if kind is Lt else self.ring.is_nonnegative
        )(powers)

    def _is_usable(self, known: Known) -> bool:
        """A sum over the index must stand alone, not times another or times a term at the index."""
        monomials = known.polynomial.coefficients
        sums = max(sum(bool(self.scopes.summand(x)) for x in monomial) for monomial in monomials)
        return sums == 0 or (sums == 1 and self.scopes.index not in known.formula.free)

    def _relevant(self, facts: dict[Known, Laurent]) -> dict[Known, Laurent]:
        """Those that a chain of shared atoms joins to the goal."""
        ring, norms = self.ring, defaultdict[Array, set[int]](set)
        pending, reached = list(map(atoms_in, facts.values())), atoms_in(self.polynomial)
        for inner in self.products:
            for vector in inner.vectors:
                pending.append(atoms_in(ring.of(normal(inner.of(vector, vector)))))
                norms[vector] |= pending[-1]
        for atom in filter(ring.is_inner_product, reached.union(*pending)):
            pending.append({atom}.union(*(norms[x] for x in vectors_in(ring.atoms[atom]))))
        while joined := [each for each in pending if each & reached]:
            reached, pending = reached.union(*joined), [x for x in pending if x not in joined]
        return {x: terms for x, terms in facts.items() if not reached or atoms_in(terms) & reached}

    def _growth(self, denial: Known | None = None, bounds: Sequence[Known] = ()) -> Growth:
        """From the relations, and their products with a few inequalities between numbers.

        With the goal's `denial`, any such inequality will do. With `bounds`, squares mix no vectors.
        """
        facts = self._relevant(self._distinct([*filter(None, [denial]), *self.relations, *bounds]))
        is_factor = self._is_on_numbers if denial else self._is_on_parameters
        plain = (x for x in facts if x.kind is not Eq and not self.scopes.has_sum(x.polynomial))
        factors = [x for x in plain if is_factor(facts[x])][:MAX_FACTORS]
        others = (x for x in facts if x not in factors)
        pairs = [*combinations_with_replacement(factors, 2), *product(factors, others)]
        products = {self._product(*pair): pair[1] for pair in pairs}
        facts |= self._distinct(list(products))
        if self.strict or denial:
            facts[Known(Lt(0, 1), lambda: Fact(combine(Lt(0, 1))))] = {(): fmpq(1)}
        choices = product([None, *self.products], [None, *factors])
        grams = [Gram(self.ring, inner, factor, mixes=not bounds) for inner, factor in choices]
        return Growth(
            self.ring, facts, grams, {*bounds, *(x for x in products if products[x] in bounds)}
        )

    def _is_on_numbers(self, terms: Laurent) -> bool:
        return all(map(self.ring.is_multiplier, terms))

    def _product(self, factor: Known, fact: Known) -> Known:
        kind = Eq if fact.kind is Eq else Lt if fact.kind is factor.kind is Lt else Le

        def prove() -> Fact:
            weight = difference(factor.formula)
            return within(
                self.scopes.inner, lambda: fact.fact * (weight if kind is Eq else factor.fact)
            )

        return Known(kind(0, difference(factor.formula) * difference(fact.formula)), prove)

    def _is_on_parameters(self, terms: Laurent) -> bool:
        """Such an inequality, as 1 − t ≥ 0, can weigh any fact or square."""
        atoms = [self.ring.atoms[atom] for powers in terms for atom, _ in powers]
        return all(
            isinstance(x, Variable) and x.sort == REAL and x not in self.names for x in atoms
        )

    @cached_property
    def growth(self) -> Growth:
        return self._growth()

    def directly(self, effort: int) -> tuple[Theorem, list[Summand]] | None:
        """The goal as a sum of facts and squares."""
        return self._first(self.growth, REACHES[effort])

    def by_norms(self, effort: int) -> tuple[Theorem, list[Summand]] | None:
        """The same from the optima's bounds on norms, with squares only of numbers."""
        if not (bounds := list(self.norm_bounds)):
            return None
        return self._first(self._growth(bounds=bounds), NORM_REACHES[: effort + 1])

    def _first(
        self, growth: Growth, reaches: Sequence[Reach]
    ) -> tuple[Theorem, list[Summand]] | None:
        for reach, shift in product(reaches, self.shifts(self.polynomial)):
            goal = shifted(self.polynomial, shift)
            for found in self._decompositions(goal, growth.grown(list(goal), reach), self.strict):
                with suppress(Rejected):
                    return self._addition.added_up(self.goal, found, times((), shift, -1))
        return None

    def absurdly(self, denial: Theorem, effort: int) -> tuple[Theorem, list[Summand]] | None:
        """0 < 0, from the goal's denial and products of two facts."""
        growth = self._growth(Known.of(denial))
        seeds = list(dict.fromkeys([(), *self.polynomial]))
        for reach in (Reach(1, 2), Reach(3, 2))[: 1 + (effort > 1)]:
            for found in self._decompositions({}, growth.grown(seeds, reach), strict=True):
                with suppress(Rejected):
                    return self._addition.added_up(Lt(0, 0), found, ())
        return None

    def shifts(self, polynomial: Laurent) -> list[Powers]:
        """Positive monomials that bring the exponents near 0, as in x·y − x − y to 1 − 1/y − 1/x."""
        atoms = sorted(
            {x for powers in polynomial for x, _ in powers if self.ring.is_positive(((x, 1),))}
        )
        if self.scopes.has_sum(normal_difference(head_form(self.goal))):
            atoms = [atom for atom in atoms if not self.ring.is_pointwise(((atom, 1),))]
        columns = {x: [dict(powers).get(x, 0) for powers in polynomial] for x in atoms}
        medians = {x: (median_low(each), median_high(each)) for x, each in columns.items()}
        choices = ([(x, pick(pair, key=abs)) for x, pair in medians.items()] for pick in (min, max))
        return list(dict.fromkeys([*(times((), tuple(each), -1) for each in choices), ()]))

    def _decompositions(
        self, goal: Laurent, support: Support, strict: bool
    ) -> Iterator[Decomposition]:
        if (pruned := support.pruned(goal)) is not None and (goal, pruned) not in self._tried:
            self._tried.append((goal, pruned))
            yield from islice(decompositions(goal, pruned, self.ring, strict), ROUNDINGS)
