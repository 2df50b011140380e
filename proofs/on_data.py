"""The claims' own formulas, at values of q that the solver has certified."""

from collections.abc import Sequence
from typing import Any

from flint import arb

from verify.data.findings import Check, check, observed
from verify.data.study import Study
from verify.evidence.exhibits import Figure
from verify.evidence.observed import Observed, ball
from verify.library.svm import C, m, n, t
from verify.numerics.rationals import as_fmpq
from verify.svm.solver import Solution

from . import (
    classes,
    programs,
    remarks,
    section_5,
    settings,
    sharp_rademacher,
    sharp_sum,
    slack_repair,
    theorem_2,
    theorem_3,
    theorem_4,
    theorem_5,
    theorem_6,
)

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


def findings(study: Study) -> tuple[list[Check], list[Check], dict[str, Any]]:
    """The checks on all the kernels; on just those that separate the data; and the Rademacher bounds."""
    everything = range(len(study.members))
    if study.C:
        return _with_slack(study, everything), [], {}
    solved = _solved(study)
    narrowed = _with_hard_margin(study, solved) if 0 < len(solved) < len(everything) else []
    bounds = {}
    if solved:
        B = max(ball(*study.solve([k]).enclosure).upper() for k in solved).sqrt()  # type: ignore[union-attr]
        R = max(study.radii[k].mid() for k in solved)
        bounds = {"m": len(solved), "B": B, "R": R}
        for name, statement in RADEMACHER.items():
            if len(solved) > 1 or "subsets" not in name:
                bounds[name] = rademacher(statement, len(solved), len(study.dataset.labels), B, R)
    return _with_hard_margin(study, everything), narrowed, bounds


def _solved(study: Study) -> list[int]:
    return [
        k for k in range(len(study.members)) if getattr(study.solve([k]), "status", "") == "optimal"
    ]


def _on_first_two(
    study: Study, which: Sequence[int], statement: Any, svms: Any, numbers: Any
) -> Check:
    if len(which) < 2:
        return Check(statement.claim, "it needs two kernels")
    solves = [study.solve(which[:1]), study.solve(which[1:2]), study.solve(which[:2])]
    note = "on the first two kernels" * (len(which) > 2)
    return check([statement], dict(zip(svms, solves, strict=True)), numbers, note)


def _with_hard_margin(study: Study, which: Sequence[int]) -> list[Check]:
    solves = {
        settings.base: [study.solve([k]) for k in which],
        settings.combined: study.solve(which),
    }
    numbers = {m: len(which), theorem_3.D: len(which).bit_length() - 1}
    pair = [settings.first, settings.second, settings.both]
    return [
        _on_first_two(study, which, theorem_2.theorem_2, pair, {}),
        check(theorem_3.claim.parts, solves, numbers),
        check([sharp_sum.sharp_sum], solves, numbers),
    ]


def _with_slack(study: Study, which: Sequence[int]) -> list[Check]:
    """Each false claim's first part is the one about the true dual, which is the one solved."""
    assert study.C
    numbers, total = {m: len(which), C: as_fmpq(study.C)}, study.solve(which)
    as_printed = {settings.base: [study.solve([k]) for k in which], settings.combined: total}
    repaired = {
        slack_repair.base: [study.solve([k], len(which)) for k in which],
        slack_repair.combined: total,
    }
    pair = settings.two_with_slack(programs.true_dual)
    return [
        _on_first_two(study, which, theorem_6.claim.parts[0], pair, numbers),
        check(section_5.claim.parts[:1], as_printed, numbers),
        check([slack_repair.slack_repair], repaired, numbers, "each base SVM has m times this C"),
    ]


def figure_1(study: Study) -> list[Any]:
    solved = _solved(study)
    bases: list[Any] = [study.solve([k]) for k in solved]
    sums: list[Any] = [study.solve(solved[:count]) for count in range(1, len(solved) + 1)]
    if not solved or not all(
        getattr(each, "status", "") == "optimal" and each.q > 0 for each in bases + sums
    ):
        return [
            "There is no figure, since it needs a certified and positive q for each partial sum."
        ]
    rows = curves(bases, sums, max(ball(*base.enclosure).upper() for base in bases))
    names = ", ".join(study.members[k][0] for k in solved)
    caption = (
        f"q for the sum of the first m of: {names}. "
        "As in the paper's figure, its bounds are drawn without Theorem 3's factor of 3."
    ) + " With slack these bounds are not proved, and may fail." * bool(study.C)
    return [Figure("figure-1", caption, lambda figure: draw_figure_1(figure, rows))]


def curves(
    bases: Sequence[Solution], sums: Sequence[Solution], squared_bound: Any
) -> list[list[Any]]:
    """Figure 1's curves, with a row for each m."""
    rows = []
    for count, total in enumerate(sums, 1):
        numbers = {m: count, remarks.B: arb(squared_bound).sqrt()}
        view = observed({settings.base: bases[:count], settings.combined: total}, numbers)
        rows.append(list(map(view, FIGURE_1.values())))
    return rows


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
