"""The claims' own formulas, at values of q that the solver has certified."""

from collections.abc import Sequence
from typing import Any

from flint import arb

from verify.evidence.observed import Observed, ball
from verify.library.svm import m, n, t
from verify.svm.solver import Solution

from . import classes, remarks, settings, sharp_rademacher, sharp_sum, theorem_4, theorem_5

FIGURE_1 = {
    "q of the sum": settings.combined.q,
    "The paper's bound by the sum of q": remarks.brown,
    "The paper's bound by B²": remarks.red,
    "The sharp bound": 1 / sharp_sum.harmonic.first,
}
RADEMACHER = {
    "Theorem 5, subsets": theorem_5.theorem_5,
    "Theorem 4, sums": theorem_4.theorem_4,
    "Sharper, subsets": sharp_rademacher.for_subsets,
    "Sharp, sums": sharp_rademacher.for_sums,
}


def observed(bases: Sequence[Solution], total: Solution, more: dict[Any, Any]) -> Observed:
    qs = [ball(*base.enclosure) for base in bases]
    known = {m: len(bases), settings.base.q: qs, settings.combined.q: ball(*total.enclosure)}
    return Observed(known | more, t)


def curves(
    bases: Sequence[Solution], sums: Sequence[Solution], squared_bound: Any
) -> list[list[Any]]:
    """Figure 1's curves, with a row for each m."""
    more = {remarks.B: arb(squared_bound).sqrt()}
    views = [observed(bases[:count], total, more) for count, total in enumerate(sums, 1)]
    return [list(map(view, FIGURE_1.values())) for view in views]


def rademacher(statement: Any, count: int, points: int, B: Any, R: Any) -> Any:
    return Observed({m: count, n: points, classes.B: B, classes.R: R}, t)(statement.shows.second)


def draw_figure_1(figure: Any, rows: Sequence[Sequence[Any]]) -> None:
    axes, counts = figure.subplots(), range(1, len(rows) + 1)
    for column, (name, style) in enumerate(zip(FIGURE_1, ["o-", "s--", "^--", "x:"], strict=True)):
        axes.semilogy(counts, [float(row[column]) for row in rows], style, label=name)
    axes.set(xlabel="Number of kernels, m", ylabel="q", xticks=counts[:: len(rows) // 12 + 1])
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("")
    figure.legend(loc="outside upper center", ncols=2)


def draw_rademacher_bounds(figure: Any) -> None:
    axes, counts = figure.subplots(), sorted({round(1.2**power) for power in range(4, 39)})
    for (name, statement), style in zip(RADEMACHER.items(), ["--", "--", "-", "-"], strict=True):
        axes.semilogx(
            counts,
            [float(rademacher(statement, count, 1, 1, 1)) for count in counts],
            style,
            label=name,
        )
    axes.set(xlabel="Number of kernels, m", ylabel="Bound, in units of BR/√n", ylim=(0, None))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.legend()
