"""The experiment of Section 6, at full size and over many orders of the kernels."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from random import Random

import numpy as np
from flint import arb

from verify.numerics.formatting import known_digits
from verify.results.exhibits import Block, Table
from verify.results.notes import Observation
from verify.svm.api import clock_for
from verify.svm.kernels import parse
from verify.svm.matrices import Features, FromData
from verify.svm.numbers import Numbers
from verify.svm.solution import CertifiedSolve
from verify.svm.solver import Solver

from .figures.figure_1 import CURVES, curves, figure_1

POINTS, DIMENSION, STATED_BOUND = 300, 50, 320
ORDERS = 24  # the first is drawn and gets all digits; the rest get what floats certify
FEW_DIGITS = 6
SECONDS = 300  # for one solve
SHOWN_DIGITS = 20  # as many as fit across a page
ROUGHLY = 2  # two rates are roughly the same if they are within this factor
KERNELS = [
    *(f"rbf:gamma=1/{2 * width**2}" for width in (1, 2, 3, 5, 8)),
    "linear",
    "poly:degree=2,gamma=1/50,coef0=1",
    "cosine",
]


class Experiment:
    """The certified SVM of each kernel, and of each partial sum in each order."""

    def __init__(self, seed: int, digits: int) -> None:
        random, self.digits = Random(seed), digits
        self.X = np.array(
            [[round(random.gauss(), 6) for _ in range(DIMENSION)] for _ in range(POINTS)]
        )
        self.labels = np.repeat([1, 1, -1, -1], POINTS // 4)
        self.X[:, 0] += 3 * self.labels
        self.X[:, 1] += 3 * np.repeat([1, -1, 1, -1], POINTS // 4)
        self.orders = [random.sample(KERNELS, len(KERNELS)) for _ in range(ORDERS)]
        self.solved: dict[frozenset[str], CertifiedSolve] = {}
        self.features = Features(Numbers(self.X))
        self.curves = [self._curves(x, None if k else digits) for k, x in enumerate(self.orders)]
        logs = np.log(np.array(self.curves, float))
        log_m = np.log(np.arange(1, len(KERNELS) + 1))
        # By order and curve.
        self.slopes = np.array([np.polyfit(log_m, each, 1)[0] for each in logs])

    def _solve(self, kernels: Sequence[str], digits: int | None) -> CertifiedSolve:
        if (key := frozenset(kernels)) not in self.solved:
            matrix = FromData(self.features, [parse(spec, self.X) for spec in sorted(key)])
            solver = Solver(matrix, self.labels * 1.0, Fraction(0), digits, clock_for(SECONDS))
            self.solved[key] = solver.solve()
        return self.solved[key]

    def _curves(self, order: Sequence[str], digits: int | None) -> list[list[arb]]:
        sums = [self._solve(order[:m], digits) for m in range(1, len(order) + 1)]
        return curves([self._solve([x], digits) for x in order], sums, arb(STATED_BOUND).sqrt())

    def observations(self) -> list[Observation]:
        """Each finding of Section 6, and whether it came out."""
        largest = max(
            (self._solve([x], self.digits).enclosure for x in KERNELS), key=lambda ends: ends[0]
        )
        # With one kernel the bound by the sum of q is q itself.
        under = sum(
            all(q < x for q, *bounds in rows[1:] for x in bounds[:2]) for rows in self.curves
        )
        own, bounds = self.slopes[:, 0], self.slopes[:, 1:3]
        ratios = own[:, None] / bounds
        alike = int(((1 / ROUGHLY <= ratios) & (ratios <= ROUGHLY)).any(axis=1).sum())
        return [
            Observation(
                f"Each kernel's q is at most {STATED_BOUND}",
                largest[1] is not None and largest[1] <= STATED_BOUND,
                f"The largest is {known_digits(largest, FEW_DIGITS)}.",
            ),
            Observation(
                "q of each partial sum lies under both bounds",
                under == ORDERS,
                f"It does in {under} of {ORDERS} orders.",
            ),
            Observation(
                "q falls at roughly the rate of the bounds",
                alike > ORDERS / 2,
                f"Its log–log slope is within a factor of {ROUGHLY} of a bound's in {alike} of {ORDERS} "
                f"orders, and runs from {own.min():.2f} to {own.max():.2f}. "
                "It depends on the order, and on parameters that the paper does not give.",
                decides=False,
            ),
        ]

    def blocks(self) -> list[Block]:
        """The figure for the first order, the slopes over all of them, and the certified values."""
        order, summaries = self.orders[0], (lambda x: x[0], np.min, np.median, np.max)
        slopes = [
            [name, *(f"{f(x):.2f}" for f in summaries)]
            for name, x in zip(CURVES, self.slopes.T, strict=True)
        ]
        values = [
            [
                m,
                name,
                *(
                    known_digits(
                        self._solve(x, self.digits).enclosure, min(self.digits, SHOWN_DIGITS)
                    )
                    for x in ([name], order[:m])
                ),
            ]
            for m, name in enumerate(order, 1)
        ]
        caption = (
            "q for the sum of the first m kernels, under the paper's two bounds and the sharp one."
        )
        return [
            figure_1(self.curves[0], caption),
            f"The slopes by least squares on log–log axes, over the {ORDERS} orders:",
            Table(["Curve", "In the figure", "Steepest", "Median", "Flattest"], slopes),
            "Every digit below is certified.",
            Table(["m", "Kernel", "Its q", "q of the sum so far"], values),
        ]


run = cache(Experiment)
