"""Section 6: the experiment behind Figure 1, at full size."""

from functools import cache
from random import Random
from typing import Any

import numpy as np

from verify.authoring import Claim
from verify.evidence.exhibits import Figure, Table
from verify.evidence.runner import Settings
from verify.numerics.formatting import known_digits
from verify.svm.api import dual_svm
from verify.svm.solver import Solution

from .on_data import FIGURE_1, curves, draw_figure_1, draw_rademacher_bounds

POINTS, DIMENSION, STATED_BOUND = 300, 50, 320
KERNELS = [
    *(f"rbf:gamma=1/{2 * width**2}" for width in (1, 2, 3, 5, 8)),
    "linear",
    "poly:degree=2,gamma=1/50,coef0=1",
    "cosine",
]


@cache
def solved(settings: Settings) -> tuple[list[Solution], list[Solution]]:
    """The SVM of each kernel, and of each partial sum."""
    random = Random(settings.seed)
    X = np.array([[round(random.gauss(), 6) for _ in range(DIMENSION)] for _ in range(POINTS)])
    labels = np.repeat([1, 1, -1, -1], POINTS // 4)
    X[:, 0] += 3 * labels
    X[:, 1] += 3 * np.repeat([1, -1, 1, -1], POINTS // 4)
    bases = [dual_svm(X, labels, kernel, digits=settings.digits) for kernel in KERNELS]
    sums = [
        dual_svm(X, labels, KERNELS[:m], digits=settings.digits) for m in range(2, len(KERNELS) + 1)
    ]
    return bases, [bases[0], *sums]


def as_described(settings: Settings) -> bool:
    """Is every q certified and at most 320, and does each partial sum lie under every bound?"""
    bases, sums = solved(settings)
    if any(each.status != "optimal" for each in bases + sums):
        return False
    rows = curves(bases, sums, STATED_BOUND)
    return all(base.q <= STATED_BOUND for base in bases) and not any(
        row[0] > bound for row in rows for bound in row[1:]
    )


claim = Claim(
    "section-6",
    "Section 6: the experiment and Figure 1",
    place="Section 6",
    reading="The paper gives no parameters, so these are ours: 75 points with unit covariance round "
    "each of (3, ±3, 0, …) for one class and (−3, ±3, 0, …) for the other, in 50 dimensions.",
    replaced_by=["figure-1-bounds", "sharp-sum"],
    experiment=as_described,
)


@claim.exhibit("Figure 1, with the sharp bound")
def figure_1(settings: Settings) -> list[Any]:
    bases, sums = solved(settings)
    rows = curves(bases, sums, STATED_BOUND)
    logs = np.log(np.array(rows, float))
    slopes = np.polyfit(np.log(np.arange(1, len(rows) + 1)), logs, 1)[0]
    digits = [
        [known_digits(each.enclosure, settings.digits) for each in solves]
        for solves in (bases, sums)
    ]
    return [
        Figure(
            "figure-1",
            "q for the sum of the first m kernels, under the paper's two bounds and the sharp one.",
            lambda figure: draw_figure_1(figure, rows),
        ),
        "The paper finds that the curve falls at roughly the rate of its bounds. That depends on the "
        "kernels and their order. These are the slopes here, by least squares on log–log axes:",
        Table(
            ["Curve", "Slope"],
            [[name, f"{slope:.3f}"] for name, slope in zip(FIGURE_1, slopes, strict=True)],
        ),
        "Every digit below is certified.",
        Table(["Kernel", "Its q"], list(zip(KERNELS, digits[0], strict=True))),
        Table(["m", "q of the sum of the first m"], list(enumerate(digits[1], 1))),
    ]


@claim.exhibit("The Rademacher bounds as m grows")
def rademacher_bounds(_: Settings) -> list[Any]:
    return [
        Figure(
            "rademacher-bounds",
            "The paper's bounds and the sharp ones, in units of BR/√n.",
            draw_rademacher_bounds,
        )
    ]
