"""The paper's bounds on the Rademacher complexity, beside the sharp ones."""

from typing import Any

from flint import arb

from verify.claims.claim import Part
from verify.library.svm import m, n
from verify.logic.values import value
from verify.results.exhibits import Figure

from .. import classes, theorem_4, theorem_5
from ..beyond import sharp_rademacher

BOUNDS = {
    "Theorem 5, subsets": theorem_5.theorem_5,
    "Theorem 4, sums": theorem_4.theorem_4,
    "Sharper, subsets": sharp_rademacher.for_subsets,
    "Sharp, sums": sharp_rademacher.for_sums,
}


def bound(part: Part, kernels: int, points: int, B: arb | int, R: arb | int) -> arb:
    """The right side of one of the bounds."""
    return arb(value(part.shows.second, {m: kernels, n: points, classes.B: B, classes.R: R}))


def _draw(figure: Any) -> None:
    axes, counts = figure.subplots(), sorted({round(1.2**power) for power in range(4, 39)})
    for (name, part), style in zip(BOUNDS.items(), ["--", "--", "-", "-"], strict=True):
        axes.semilogx(counts, [float(bound(part, k, 1, 1, 1)) for k in counts], style, label=name)
    axes.set(xlabel="Number of kernels, m", ylabel="Bound, in units of BR/√n", ylim=(0, None))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.legend()


FIGURE = Figure(
    "rademacher-bounds",
    "The paper's Rademacher bounds and the sharp ones, in units of BR/√n.",
    _draw,
)
