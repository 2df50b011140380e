"""Where counterexamples are looked for. Every candidate is exact, and judged as it was typed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from ..crosschecks.draws import Draws, at_random
from ..logic.polynomial import Polynomial
from ..numerics.rationals import as_fmpq
from .candidates import Candidate, Shape
from .cone import comparable, members
from .model import Conjecture
from .positivstellensatz import Laurent, LaurentRing, shifted
from .semidefinite import MatrixInequalities, at

Form = Sequence[Any]  # a coefficient for each SVM
SCALES = [
    fmpq(10) ** power for power in (0, 1, -1, 2, -2, 4, -4, 8, -8, 16, -16, 48, -48, 200, -200)
]
ONE_POINT: list[Shape] = [*(((power, (1,)),) for power in (0, 1, -1, 2)), ((0, (0,)),)]
TWO_POINTS: list[Shape] = [
    *(((a, (1, 0)), (b, (0, 1))) for a, b in product((0, 1), repeat=2)),
    *(((power, f),) for power in (0, 1) for f in ((1, 0), (0, 1), (1, -1), (1, 1))),
]
SHAPES_TRIED = 1500


def shapes_for(conjecture: Conjecture, two_points: bool) -> Iterator[Sequence[Shape]]:
    """A shape for each kernel: every choice, or a sample if there are too many."""
    menu, count = TWO_POINTS if two_points else ONE_POINT, len(conjecture.kernels)
    random = Random(0)
    if len(menu) ** count <= SHAPES_TRIED:
        return product(menu, repeat=count)
    return (random.choices(menu, k=count) for _ in range(SHAPES_TRIED))


def on_several_points(conjecture: Conjecture) -> Iterator[Candidate]:
    """Extreme shapes on two points, many orthogonal points, and then matrices drawn at random."""
    for M, shapes in product((10, 10**4, 10**12), shapes_for(conjecture, two_points=True)):
        yield Candidate.shaped(conjecture, shapes, M)
    for times in (4, 12, 32):  # with slack, size alone can break a bound that has a constant in it
        yield from (each.repeated(times) for each in islice(on_one_point(conjecture, 0), 5))
    for size in (2, 3):
        yield from _drawn(conjecture, size, 200)


def on_one_point(conjecture: Conjecture, count: int) -> Iterator[Candidate]:
    """Equal kernels at each scale, and then this many that are drawn at random."""
    yield from map(Candidate.one_point(conjecture, [1] * len(conjecture.kernels)).scaled, SCALES)
    yield from _drawn(conjecture, 1, count)


def _drawn(conjecture: Conjecture, size: int, count: int) -> Iterator[Candidate]:
    random = Random(0)
    for _ in range(count):
        draws = Draws(at_random(random), SCALES[: random.choice([1, 3, 9])])
        yield Candidate(conjecture, [fmpq_mat(draws.psd_matrix(size)) for _ in conjecture.kernels])


def linear_forms(
    ring: LaurentRing, goal: Laurent, conditions: Sequence[Laurent]
) -> Iterator[tuple[bool, list[Form]]]:
    """The goal and the conditions as linear forms in q, or in 1/q, where they are such up to a monomial."""
    owners = [*range(ring.count), *ring.slack_places]

    def form(polynomial: Laurent, reciprocal: bool, whole: bool) -> Form | None:
        for way, multiplier in ring.multipliers(polynomial):
            found, reached = [fmpq(0)] * ring.count, 0
            for owner, step in zip(owners, ring.steps(reciprocal), strict=False):
                found[owner] += polynomial.get(shifted(multiplier, step), 0)
                reached += shifted(multiplier, step) in polynomial
            if way == reciprocal:
                return found if reached >= len(polynomial) - (not whole) else None
        return None

    for reciprocal in (False, True):
        if main := form(goal, reciprocal, whole=False):
            others = filter(None, (form(each, reciprocal, whole=True) for each in conditions))
            yield reciprocal, [main, *others]


def random_forms(conjecture: Conjecture, count: int) -> Iterator[tuple[bool, list[Form]]]:
    """Linear forms whose minima are the cone's extreme instances."""
    random = Random(0)
    for trial in range(count):
        yield bool(trial % 2), [[fmpq(random.randint(-9, 9)) for _ in conjecture.sums]]


class PrimalCone:
    """The cone of cone.py itself. A point of it is an instance, with one point for each SVM.

    Slack is left out, so for an SVM that has some, these are only guesses.
    """

    def __init__(
        self, conjecture: Conjecture, reciprocal: bool, forms: Sequence[Form], whole: bool = False
    ) -> None:
        self.conjecture, self.reciprocal, self.system = conjecture, reciprocal, MatrixInequalities()
        self.weights = c = [
            {name: as_fmpq(w) for name, w in each.weights} for each in conjecture.sums
        ]
        everyone = list(range(len(c)))
        self.members = dict.fromkeys(conjecture.kernels, everyone) if whole else members(c)
        self.blocks = {
            name: self.system.semidefinite(len(among)) for name, among in self.members.items()
        }

        def reach(a: int, b: int) -> Polynomial:
            places = {name: self.members[name].index for name in c[a]}
            return Polynomial.total(
                self.blocks[name][at(a)][at(b)] * c[a][name] for name, at in places.items()
            )

        self.sizes = [reach(a, a) for a in everyone]
        for a, b in product(everyone, repeat=2) if whole else comparable(c):
            self.system.nonnegative(reach(a, b) - (a != b) * self.sizes[a if reciprocal else b])
        self.usual = [sum(each.values()) ** (1 if reciprocal else -1) for each in c]  # at Kₜ = [1]
        relative = (size * (1 / usual) for size, usual in zip(self.sizes, self.usual, strict=True))
        self.system.equations.append(Polynomial.total(relative) - len(c))
        self.goal, *conditions = (self._linear(form) for form in forms)
        for condition in conditions:
            self.system.nonnegative(condition)

    def _linear(self, form: Form) -> Polynomial:
        largest = max(abs(g) * usual for g, usual in zip(form, self.usual, strict=True)) or 1
        return Polynomial.total(
            size * (g / largest) for size, g in zip(self.sizes, form, strict=True)
        )

    def lowest(self) -> Iterator[Candidate]:
        """Instances near the form's minimum, nearer and nearer.

        A little of the instance Kₜ = [1] is mixed in, which makes every size positive and gives each
        kernel a feature that all points share. A point whose SVM lacks the kernel is put far out on it.
        """
        if (point := self.system.in_floats(self.goal)) is None:
            return
        sizes = [max(self.system.floats([[size]], point)[0, 0], 0) for size in self.sizes]
        factors = {
            name: _factor(self.system.floats(block, point)) for name, block in self.blocks.items()
        }
        for share in (10.0**-power for power in (1, 2, 3, 4, 6, 7, 8, 9, 10)):
            usual = np.array(self.usual, float)
            spans = np.ones(len(usual)) if self.reciprocal else sizes + share * usual
            common = np.sqrt(share) * (1 if self.reciprocal else usual) / spans
            tables = {}
            for name, among in self.members.items():
                tables[name] = np.zeros((len(usual), factors[name].shape[1] + 1))
                tables[name][among] = np.column_stack(
                    [factors[name] / spans[among, None], common[among]]
                )
            longest = max(np.linalg.norm(table, axis=1).max() for table in tables.values())
            features = {}
            for name, table in tables.items():
                outside = np.setdiff1d(range(len(usual)), self.members[name])
                ratio = max(float(sum(c.values()) / c[name]) for c in self.weights if name in c)
                widest = 1 if self.reciprocal else spans.max()
                table[outside, -1] = 4 * ratio * longest**2 * widest / (common * spans).min()
                features[name] = fmpq_mat(
                    [[as_fmpq(Fraction(f"{x:.12g}")) for x in row] for row in table]
                )
            factors_in_order = map(features.__getitem__, self.conjecture.kernels)
            yield Candidate(self.conjecture, [F * F.transpose() for F in factors_in_order])

    def zeros(self) -> Iterator[Candidate]:
        """Instances at which the form is exactly zero."""
        self.system.equations.append(self.goal)
        for block in self.blocks.values():
            self.system.nonnegative(
                Polynomial.total(row[k] * fmpq(-1, 1000) for k, row in enumerate(block)) + 1
            )
        for point in self.system.exact_points():
            spans = [1 if self.reciprocal else size.at(point) for size in self.sizes]
            if all(spans):
                unit = fmpq_mat(
                    [[(a == b) / fmpq(x) for b in range(len(spans))] for a, x in enumerate(spans)]
                )
                blocks = (fmpq_mat(at(block, point)) for block in self.blocks.values())
                yield Candidate(self.conjecture, [unit * block * unit for block in blocks])


def _factor(matrix: np.ndarray) -> np.ndarray:
    spectrum, vectors = np.linalg.eigh(matrix)
    kept = spectrum > 1e-13
    return (vectors[:, kept] * np.sqrt(spectrum[kept]))[:, ::-1]
