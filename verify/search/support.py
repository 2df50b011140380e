"""Which products a certificate may use: facts times monomials, and squares of combined vectors.

They are grown from the goal's monomials outwards, and those that nothing could cancel are dropped.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from ..logic.normal import normal
from ..logic.terms import Eq, Sqrt
from ..notation.abbreviations import total
from .ring import Laurent, Powers, Ring, atoms_in, halved, multiplied, times
from .setting import InnerProduct, Known

MAX_PRODUCTS = 6000  # before pruning


class Reach(NamedTuple):
    """How far the products are grown."""

    rounds: int
    width: int  # how far an exponent may pass those of the goal
    any_divisor: bool = False  # may a multiplier divide by an atom that the monomial lacks?
    partners: int = 0  # in so many rounds, each vector brings in the others


class Gram:
    """An inner product, perhaps times a nonnegative `factor`. With no product it is that of numbers."""

    def __init__(
        self, ring: Ring, product: InnerProduct | None, factor: Known | None, mixes: bool
    ) -> None:
        self.ring, self.product, self.factor = ring, product, factor
        self.mixes = mixes  # may a square have two vectors in it?
        self.size = len(product.vectors) if product else 1
        self.entry = cache(self._entry)

    def _entry(self, a: int, b: int) -> Laurent:
        entry: Laurent = {(): fmpq(1)}
        if self.product:
            u, v = self.product.vectors[a], self.product.vectors[b]
            entry = self.ring.of(normal((self.product.of(u, v) + self.product.of(v, u)) / 2))
        return multiplied(entry, self.ring.of(self.factor.polynomial)) if self.factor else entry

    def total(self, a: int) -> Powers | None:
        """The sum of a vector's entries, if that is a positive monomial."""
        terms = self.ring.of(normal(total(self.product.vectors[a]))) if self.product else {}
        return next(iter(terms)) if len(terms) == 1 and self.ring.is_positive(*terms) else None


class Multiple(NamedTuple):
    """A fact times a monomial."""

    fact: Known
    multiplier: Powers


class Scaled(NamedTuple):
    """A vector, whose square is multiplied by a monomial."""

    gram: Gram
    vector: int
    multiplier: Powers

    @property
    def block(self) -> tuple[Gram, Powers, int]:
        """Those whose multipliers differ by a square can be combined into one square."""
        parities = tuple((atom, 1) for atom, power in self.multiplier if power % 2)
        return self.gram, parities, 0 if self.gram.mixes else self.vector

    def times(self, other: Scaled) -> Laurent:
        mean = halved(times(self.multiplier, other.multiplier))
        return shifted(self.gram.entry(*sorted((self.vector, other.vector))), mean)


def shifted(polynomial: Laurent, by: Powers) -> Laurent:
    """The polynomial times a monomial."""
    return {times(powers, by): coefficient for powers, coefficient in polynomial.items()}


@dataclass
class Support:
    """The products, with each multiple's polynomial."""

    multiples: dict[Multiple, Laurent] = field(default_factory=dict)
    scaled: list[Scaled] = field(default_factory=list)

    @property
    def blocks(self) -> list[list[Scaled]]:
        blocks = defaultdict(list)
        for each in self.scaled:
            blocks[each.block].append(each)
        return list(blocks.values())

    def keeping(self, kept: Iterable[Multiple | Scaled]) -> Support:
        kept = set(kept)
        multiples = {each: x for each, x in self.multiples.items() if each in kept}
        return Support(multiples, [each for each in self.scaled if each in kept])

    def pruned(self, goal: Laurent) -> Support | None:
        """Without the products that have a term which nothing could cancel; None if the goal has."""
        rows: dict[Powers, list[tuple[tuple[Multiple | Scaled, ...], int]]] = defaultdict(list)

        def enter(owners: tuple[Multiple | Scaled, ...], terms: Laurent, is_signed: bool) -> None:
            for powers, coefficient in terms.items():
                rows[powers].append((owners, is_signed * (1 if coefficient > 0 else -1)))

        enter((), {powers: -c for powers, c in goal.items()}, True)
        for multiple, terms in self.multiples.items():
            enter((multiple,), terms, multiple.fact.kind is not Eq)
        for block in self.blocks:
            for each in block:
                enter((each,), each.times(each), True)
            for first, second in combinations(block, 2):
                enter((first, second), first.times(second), False)
        dead: set[Multiple | Scaled] = set()
        count = -1
        while count < (count := len(dead)):
            for row in rows.values():
                row[:] = alive = [each for each in row if dead.isdisjoint(each[0])]
                if len(alive) == 1 or {sign for _, sign in alive} in ({1}, {-1}):
                    if any(not owners for owners, _ in alive):
                        return None
                    dead.update(owners[0] for owners, _ in alive if len(owners) == 1)
        return self.keeping(
            x for x in list[Multiple | Scaled]([*self.multiples, *self.scaled]) if x not in dead
        )


class Growth:
    """Grows the support of certificates from these facts and inner products.

    A fact that mixes two vectors, or is among the `waiting`, is used only once its inner products appear.
    """

    def __init__(
        self,
        ring: Ring,
        facts: dict[Known, Laurent],
        grams: Sequence[Gram],
        waiting: Collection[Known] = (),
    ) -> None:
        self.ring, self.facts, self.waiting = ring, facts, waiting
        self.summed = {fact for fact in facts if ring.scopes.has_sum(fact.polynomial)}
        self.counts = atoms_in(ring.of(normal(ring.scopes.count)))  # each sum has this factor
        self.degrees = {x: 2 for x, atom in enumerate(ring.atoms) if isinstance(atom, Sqrt)}
        # A monomial is looked up by its inner products.
        self.diagonals: dict[Powers, list[tuple[Gram, int, Powers]]] = defaultdict(list)
        for gram in grams:
            for a in range(gram.size):
                for powers in gram.entry(a, a):
                    self.diagonals[self._products_in(powers)].append((gram, a, powers))
        self.terms: dict[Powers, list[tuple[Known, Powers]]] = defaultdict(list)
        for fact, terms in list(facts.items()):
            keys = {powers: self._products_in(powers) for powers in terms}
            mixes_vectors = any(key and key not in self.diagonals for key in keys.values())
            if mixes_vectors and not any(gram.mixes for gram in grams):
                del facts[fact]
                continue
            waits = mixes_vectors or (fact in waiting and any(keys.values()))
            for powers, key in keys.items():
                if key or not waits:
                    self.terms[key].append((fact, powers))

    def _products_in(self, powers: Powers) -> Powers:
        return tuple(pair for pair in powers if self.ring.is_inner_product(pair[0]))

    def grown(self, seeds: Sequence[Powers], reach: Reach) -> Support:
        """The products that reach the seeds, those that reach their other terms, and so on."""
        support, blocks = Support(), defaultdict[object, dict[Scaled, None]](dict)
        reached, ranges = dict.fromkeys(seeds), defaultdict[int, list[int]](lambda: [0])
        for atom, power in (pair for powers in seeds for pair in powers):
            ranges[atom].append(power)

        @cache
        def is_near(powers: Powers) -> bool:
            excesses = ((x, max(min(ranges[x]) - k, k - max(ranges[x]))) for x, k in powers)
            return all(excess <= reach.width * self.degrees.get(x, 1) for x, excess in excesses)

        def add_multiple(multiple: Multiple) -> None:
            if multiple not in support.multiples and self._is_allowed(multiple):
                terms = shifted(self.facts[multiple.fact], multiple.multiplier)
                if not multiple.multiplier or all(map(is_near, terms)):
                    support.multiples[multiple] = terms
                    reached.update(dict.fromkeys(terms))

        def add_scaled(new: Scaled) -> None:
            ring, block = self.ring, blocks[new.block]
            is_allowed = ring.is_multiplier(new.multiplier) and ring.is_nonnegative(new.multiplier)
            if new not in block and is_allowed and all(map(is_near, new.times(new))):
                block[new] = None
                support.scaled.append(new)
                for other in block if new.gram.product or reach.any_divisor else [new]:
                    reached.update(dict.fromkeys(new.times(other)))

        for fact in (x for x in self.facts if x not in self.waiting):
            add_multiple(Multiple(fact, ()))
        done, lent = 0, 0
        for turn in range(reach.rounds + 1):
            frontier, done = list(reached)[done:], len(reached)
            for powers in frontier:
                key = self._products_in(powers)
                for fact, own in self.terms[key] if turn < reach.rounds else ():
                    if self._divides(own, powers, reach):
                        add_multiple(Multiple(fact, times(powers, own, -1)))
                for gram, a, own in self.diagonals.get(key, ()):
                    if (turn < reach.rounds or key or not gram.product) and self._divides(
                        own, powers, reach
                    ):
                        add_scaled(Scaled(gram, a, times(powers, own, -1)))
                if len(support.multiples) + len(support.scaled) > MAX_PRODUCTS:
                    return support
            if 0 < turn <= reach.partners:
                newest, lent = support.scaled[lent:], len(support.scaled)
                for partner in (x for each in newest for x in self._partners(each)):
                    add_scaled(partner)
        return support

    def _divides(self, divisor: Powers, powers: Powers, reach: Reach) -> bool:
        if reach.any_divisor or self._products_in(divisor):
            return True
        return dict(divisor).keys() <= dict(powers).keys() | self.counts

    def _is_allowed(self, multiple: Multiple) -> bool:
        fact, multiplier = multiple
        return (
            self.ring.is_multiplier(multiplier)
            and (fact.kind is Eq or self.ring.is_nonnegative(multiplier))
            and not (fact in self.summed and self.ring.is_pointwise(multiplier))
        )

    def _partners(self, scaled: Scaled) -> Iterator[Scaled]:
        """The other vectors at the same scale, and with each divided by the sum of its entries."""
        gram, a, multiplier = scaled
        for b in range(gram.size) if gram.product else ():
            yield Scaled(gram, b, multiplier)
            if (mine := gram.total(a)) is not None and (theirs := gram.total(b)) is not None:
                yield Scaled(gram, b, times(multiplier, times(mine, theirs, -1), 2))
