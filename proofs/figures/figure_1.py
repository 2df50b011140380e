"""Figure 1: q of the sum of the first m kernels, under the paper's two bounds and the sharp one."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from flint import arb

from verify.library.svm import m
from verify.results.exhibits import Figure
from verify.svm.solution import CertifiedSolve

from .. import kernel_sums, remarks
from ..beyond import sharp_sum
from ..enclosed import evaluator

CURVES = {
    "q of the sum": kernel_sums.combined.q,
    "The paper's bound by the sum of q": remarks.bound_by_sum,
    "The paper's bound by B²": remarks.bound_by_largest,
    "The sharp bound": 1 / sharp_sum.harmonic.first,
}


def curves(
    bases: Sequence[CertifiedSolve], sums: Sequence[CertifiedSolve], B: arb
) -> list[list[arb]]:
    """The value of each curve, with a row for each m."""
    rows = []
    for count, total in enumerate(sums, 1):
        solves = {kernel_sums.base: bases[:count], kernel_sums.combined: total}
        rows.append(list(map(evaluator(solves, {m: count, remarks.B: B}), CURVES.values())))  # type: ignore[arg-type]
    return rows


def figure_1(rows: Sequence[Sequence[arb]], caption: str) -> Figure:
    """The figure of those curves."""
    return Figure("figure-1", caption, partial(_draw, rows))


def _draw(rows: Sequence[Sequence[arb]], figure: Any) -> None:
    axes, counts = figure.subplots(), range(1, len(rows) + 1)
    for column, (name, style) in enumerate(zip(CURVES, ["o-", "s--", "^--", "x:"], strict=True)):
        axes.semilogy(counts, [float(row[column]) for row in rows], style, label=name)
    axes.set(xlabel="Number of kernels, m", ylabel="q", xticks=counts[:: len(rows) // 12 + 1])
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("")
    figure.legend(loc="outside upper center", ncols=2)
