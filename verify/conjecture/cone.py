"""Instances at which a conjecture that is linear in q, or in 1/q, comes nearest to failing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from ..logic.normal import normal, normalise
from ..logic.polynomial import Polynomial
from ..logic.substitution import substitute
from ..logic.terms import Le, Lt, Max, Number, Term
from ..logic.values import value
from ..notation.structure import conjuncts, subterms, with_replaced
from ..numerics.rationals import as_fmpq
from ..search.exact_points import exact_points
from ..search.semidefinite import MatrixInequalities, at, float_at, floats_at
from ..tactics.denominators import by_powers, inverses_in, numerator
from ..tactics.derived import difference
from .candidates import Candidate
from .model import IDENTITY

Form = Sequence[Any]  # a coefficient for each SVM
MAX_CASES = 32


def weights_of(start: Candidate) -> list[dict[str, fmpq]]:
    """The positive weight of each kernel in each SVM, at the candidate's parameters."""
    sums = (training.kernel.weights for training in start.conjecture.trainings)
    weights = ({x: fmpq(value(w, start.quantities or {})) for x, w in each} for each in sums)
    return [{x: w for x, w in each.items() if w and x != IDENTITY} for each in weights]


def applies_to(start: Candidate) -> bool:
    """Is there a cone for this candidate's conjecture, at its parameters?"""
    if start.conjecture.has_family or not start.quantities or not start.conjecture.trainings:
        return False
    weights = weights_of(start)
    return all(weights) and set().union(*weights) == start.conjecture.kernels.keys()


def nearest_to_failing(start: Candidate, conclusion: Term) -> Iterator[Candidate]:
    """Instances with the candidate's parameters, for each case of each max."""
    for reciprocal, forms in linear_forms(start, conclusion):
        yield from PrimalCone(start, reciprocal, forms).lowest()


def extreme_instances(start: Candidate, count: int) -> Iterator[Candidate]:
    """The minima of linear forms that are drawn at random."""
    random = Random(0)
    for trial in range(count * applies_to(start)):
        form = [fmpq(random.randint(-9, 9)) for _ in start.conjecture.trainings]
        yield from PrimalCone(start, bool(trial % 2), [form]).lowest()


def linear_forms(start: Candidate, conclusion: Term) -> Iterator[tuple[bool, list[Form]]]:
    """Each gap, and then its case's conditions, as linear forms in q or in 1/q up to a monomial."""
    if not applies_to(start):
        return
    conjecture, numbers = start.conjecture, {x: Number(a) for x, a in start.parameters.items()}
    owners = {
        x.variable: conjecture.trainings.index(x.of)
        for x in conjecture.quantities
        if x.name != "trace"
    }
    assumed = [difference(x) for x in conjecture.hypotheses if isinstance(x, Le | Lt)]
    for relation in conjuncts(conclusion):
        gaps = (
            [difference(relation)]
            if isinstance(relation, Le | Lt)
            else [difference(relation), -difference(relation)]
        )
        cases = (
            x for gap in gaps for x in _cases([substitute(x, numbers) for x in (gap, *assumed)])
        )
        for (gap, *conditions), reciprocal in product(islice(cases, MAX_CASES), (False, True)):
            if main := _form(gap, owners, reciprocal, spare=1):
                yield (
                    reciprocal,
                    [main, *filter(None, (_form(x, owners, reciprocal, 0) for x in conditions))],
                )


def _cases(terms: list[Term]) -> Iterator[list[Term]]:
    """The terms with each max replaced by one side, followed by what must be ≥ 0 for that."""
    terms = list(map(normalise, terms))
    if (atom := next((x for x in subterms(terms) if isinstance(x, Max)), None)) is None:
        yield terms
        return
    for winner, loser in (atom.args, atom.args[::-1]):
        yield from _cases([*(with_replaced(x, {atom: winner}) for x in terms), winner - loser])


def _numerator(polynomial: Polynomial) -> Polynomial:
    """The polynomial times each of its denominators."""
    while inverses := inverses_in(polynomial):
        polynomial = numerator(by_powers(polynomial, inverses[0]), inverses[0])
    return polynomial


def _form(term: Term, owners: dict[Any, int], reciprocal: bool, spare: int) -> Form | None:
    """The term's coefficients, if all but `spare` of its monomials are one monomial times a q or a 1/q."""
    count, step = max(owners.values()) + 1, -1 if reciprocal else 1
    terms = [(Counter(owners.get(x, x) for x in m), c) for m, c in _numerator(normal(term)).items()]
    forms: dict[frozenset[Any], dict[int, fmpq]] = {}
    for (powers, coefficient), a in product(terms, range(count)):
        rest = frozenset(pair for pair in {**powers, a: powers[a] - step}.items() if pair[1])
        forms.setdefault(rest, Counter())[a] += coefficient
    best = max(forms.values(), key=len, default={})
    needed = len({frozenset(powers.items()) for powers, _ in terms}) - spare
    return [best.get(a, fmpq(0)) for a in range(count)] if best and len(best) >= needed else None


class PrimalCone:
    """The inner products that the SVMs' optima can have. A point of it is an instance.

    Write Gₜ[a, b] = αₐᵀKₜα_b and Vₐ = Σαₐ. Each Gₜ is PSD, and Σₜ cₐₜGₜ[a, b] ≥ V_b, with equality at
    b = a. With each α scaled to sum to 1, the same goes for 1/V. The instance has one point for each
    SVM. Slack, a bias and I are left out, so with those its instances are only guesses.
    """

    def __init__(
        self, start: Candidate, reciprocal: bool, forms: Sequence[Form], whole: bool = False
    ) -> None:
        self.start, self.reciprocal, self.system = start, reciprocal, MatrixInequalities()
        self.weights = c = weights_of(start)
        self.kernels = list(start.conjecture.kernels)
        everyone = list(range(len(c)))
        self.members = {
            name: [a for a in everyone if whole or name in c[a]] for name in self.kernels
        }
        self.blocks = {
            name: self.system.semidefinite(len(among)) for name, among in self.members.items()
        }

        def reach(a: int, b: int) -> Polynomial:
            places = {name: self.members[name].index for name in c[a]}
            return Polynomial.total(
                self.blocks[name][at(a)][at(b)] * c[a][name] for name, at in places.items()
            )

        self.sizes = [reach(a, a) for a in everyone]
        for a, b in product(everyone, repeat=2):
            if whole or (a != b and c[a].keys() <= c[b].keys()):  # no other pair's can be of use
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
        sizes = [max(float_at(size, point), 0) for size in self.sizes]
        factors = {name: _factor(floats_at(block, point)) for name, block in self.blocks.items()}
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
            factors_in_order = map(features.__getitem__, self.kernels)
            yield self.start.with_matrices([F * F.transpose() for F in factors_in_order])

    def zeros(self) -> Iterator[Candidate]:
        """Instances at which the form is exactly zero."""
        self.system.equations.append(self.goal)
        for block in self.blocks.values():
            self.system.nonnegative(
                Polynomial.total(row[k] * fmpq(-1, 1000) for k, row in enumerate(block)) + 1
            )
        for point in exact_points(self.system):
            spans = [1 if self.reciprocal else size.at(point) for size in self.sizes]
            if all(spans):
                unit = fmpq_mat(
                    [[(a == b) / fmpq(x) for b in range(len(spans))] for a, x in enumerate(spans)]
                )
                blocks = (fmpq_mat(at(block, point)) for block in self.blocks.values())
                yield self.start.with_matrices([unit * block * unit for block in blocks])


def _factor(matrix: list[list[float]]) -> np.ndarray:
    spectrum, vectors = np.linalg.eigh(matrix)
    kept = spectrum > 1e-13
    return (vectors[:, kept] * np.sqrt(spectrum[kept]))[:, ::-1]
