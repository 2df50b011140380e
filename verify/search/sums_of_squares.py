"""A polynomial as a nonnegative combination of facts and squares: a semidefinite program, made exact."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log10
from typing import Any

from flint import fmpq

from ..logic.polynomial import Polynomial
from ..logic.terms import Eq, Lt
from ..numerics.ldl import ldl
from .exact_points import exact_points
from .ring import Laurent, Powers, Ring, added, halved, times
from .semidefinite import MatrixInequalities, at
from .support import Gram, Multiple, Scaled, Support

MAX_UNKNOWNS = 4000
NEGLIGIBLE = 1e-7


@dataclass
class SquareOf:
    """weight·⟨v, v⟩, where v has these coefficients on the vectors of an inner product."""

    gram: Gram
    weight: Laurent
    coefficients: dict[int, Laurent]


@dataclass
class Decomposition:
    """The goal is the sum of the facts, each times its weight, and the squares."""

    weights: dict[Multiple, Any]
    squares: list[SquareOf]


def decompositions(
    goal: Laurent, support: Support, ring: Ring, strict: bool
) -> Iterator[Decomposition]:
    """Exact ones, the shortest first. In a `strict` one, some product is positive."""
    whole = Relaxation(goal, support, ring, strict)
    if whole.system.size > MAX_UNKNOWNS or (centre := whole.system.in_floats()) is None:
        return
    tried: list[Support] = []
    for find in (whole.sparsest, lambda: centre, lambda: None):
        point = find()
        smaller = support if point is None else whole.used_at(point).pruned(goal)
        if smaller and smaller not in tried:
            tried.append(smaller)
            yield from Relaxation(goal, smaller, ring, strict).exact()


class Relaxation:
    """The semidefinite program whose solutions are the decompositions with this support.

    Each atom, product and vector is measured in a power of ten, so that the program is well scaled.
    """

    def __init__(self, goal: Laurent, support: Support, ring: Ring, strict: bool = False) -> None:
        self.goal, self.support, self.ring, self.system = goal, support, ring, MatrixInequalities()
        self.exponents = _balancing([goal, *(x for k, x in support.multiples.items())])
        self.unit = self._size(goal)
        rows: dict[Powers, list[Any]] = defaultdict(list)

        def enter(weight: Polynomial, terms: Laurent) -> None:
            for powers, coefficient in terms.items():
                scaled = coefficient * self._scale(powers) / self.unit
                rows[powers] += [(monomial, scaled * c) for monomial, c in weight.items()]

        enter(Polynomial.of(fmpq(-1)), goal)
        self.own: dict[Multiple | Scaled, Polynomial] = {}  # its unknown, on the diagonal
        self.weights: dict[Multiple, Polynomial] = {}
        for multiple, terms in support.multiples.items():
            x = self.system.unknown() if multiple.fact.kind is Eq else self.system.nonnegative()
            self.own[multiple], self.weights[multiple] = x, x * (self.unit / self._size(terms))
            enter(self.weights[multiple], terms)
        self.blocks = []
        for members in support.blocks:
            block = self.system.semidefinite(len(members))
            sizes = [_power_of_ten(_log(self._size(x.times(x)) / self.unit) / -2) for x in members]
            weights = [
                [x * (s * t) for x, t in zip(row, sizes, strict=True)]
                for row, s in zip(block, sizes, strict=True)
            ]
            for i, first in enumerate(members):
                self.own[first] = block[i][i]
                for j, second in enumerate(members[: i + 1]):
                    enter(weights[i][j] * (1 + (i != j)), first.times(second))
            self.blocks.append((members, weights))
        self.system.equations += map(Polynomial, rows.values())
        self.positive = [
            x
            for x in support.multiples
            if strict and x.fact.kind is Lt and ring.is_positive(x.multiplier)
        ]
        self.strict = strict
        if strict and not goal:  # a contradiction has no scale of its own
            self.system.equations.append(Polynomial.total(self.own[x] for x in self.positive) - 1)

    def _scale(self, powers: Powers) -> fmpq:
        return fmpq(10) ** sum(self.exponents.get(atom, 0) * power for atom, power in powers)

    def _size(self, terms: Laurent) -> fmpq:
        sizes = [_log(c * self._scale(powers)) for powers, c in terms.items()]
        return _power_of_ten(max(sizes, default=0))

    def sparsest(self) -> list[float] | None:
        """A solution with little weight on the inequalities and the squares."""
        signed = [
            x
            for each, x in self.own.items()
            if isinstance(each, Scaled) or each.fact.kind is not Eq
        ]
        # Earlier ones are simpler.
        costs = (x * (1 + fmpq(k, len(signed))) for k, x in enumerate(signed))
        return self.system.in_floats(Polynomial.total(costs))

    def used_at(self, point: list[float]) -> Support:
        """Without the products that have no weight at this solution."""
        sizes = {
            each: abs(point[next(iter(x.coefficients))[0] - 1]) for each, x in self.own.items()
        }
        return self.support.keeping([*(x for x in sizes if sizes[x] > NEGLIGIBLE), *self.positive])

    def exact(self) -> Iterator[Decomposition]:
        for point in exact_points(self.system) if self.system.size else [[]] * (not self.goal):
            weights = {each: w for each, x in self.weights.items() if (w := x.at(point)) != 0}
            if not self.strict or weights.keys() & self.positive:
                yield Decomposition(
                    weights, [x for each in self.blocks for x in _squares(*each, point)]
                )


def _squares(members: Sequence[Scaled], block: Any, point: Sequence[Any]) -> Iterator[SquareOf]:
    for row, pivot, vector in ldl(at(block, point)) or ():
        # The first vector keeps the coefficient 1, unless that would divide by what may be 0.
        leading, ring, terms = members[row], members[row].gram.ring, defaultdict(list)
        common = leading.multiplier if ring.is_invertible(leading.multiplier) else leading.block[1]
        for member, c in zip(members, vector, strict=True):
            terms[member.vector].append((halved(times(member.multiplier, common, -1)), c))
        coefficients = {a: x for a, pairs in terms.items() if (x := added(pairs))}
        yield SquareOf(members[0].gram, {common: pivot}, coefficients)


def _log(number: Any) -> float:
    if isinstance(number, fmpq):  # it may be beyond a float
        return log10(abs(int(number.p))) - log10(int(number.q))
    return log10(abs(float(number)))


def _power_of_ten(exponent: float) -> fmpq:
    """Near 10^exponent; but 1 for a small exponent, since simple numbers round best as they are."""
    return fmpq(10) ** (round(exponent) if abs(exponent) > 1.5 else 0)


def _balancing(polynomials: Sequence[Laurent]) -> dict[int, int]:
    """A power of ten for each atom, under which each polynomial's terms are about equally large."""
    pairs: dict[tuple[Powers, float], None] = {}
    for terms in filter(None, polynomials):
        (first, size), *others = terms.items()
        pairs |= {
            (times(powers, first, -1), round(_log(size) - _log(c), 3)): None for powers, c in others
        }
    if all(abs(gap) < 2.5 for _, gap in pairs):
        return {}
    import numpy as np  # slow to import, and most programs are well scaled as they are

    atoms = sorted({atom for powers, _ in pairs for atom, _ in powers})
    matrix = [[dict(powers).get(atom, 0) for atom in atoms] for powers, _ in pairs]
    exponents = np.linalg.lstsq(np.array(matrix), np.array([gap for _, gap in pairs]))[0]
    return dict(zip(atoms, map(round, exponents.tolist()), strict=True))
