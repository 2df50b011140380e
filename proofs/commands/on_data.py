"""Which claims are evaluated on the user's data, and on which of its solves."""

from collections.abc import Mapping, Sequence
from typing import Any

from flint import arb

from verify.claims.claim import Part
from verify.data.study import Study
from verify.library.svm import SVM, C, m
from verify.logic.terms import Variable
from verify.numerics.rationals import as_fmpq
from verify.results.exhibits import Block

from .. import kernel_sums, programs, section_5, theorem_2, theorem_3, theorem_6
from ..beyond import sharp_sum, slack_repair
from ..enclosed import ball
from ..figures import rademacher
from ..figures.figure_1 import curves, figure_1
from .checks import Check, check


def checks(study: Study) -> tuple[list[Check], list[Check]]:
    """The checks on all the kernels; and on just those with a certified q, if some have none."""
    everything, solved = range(len(study.members)), _solved(study)
    if study.C:
        return _with_slack(study, everything), []
    narrowed = _with_hard_margin(study, solved) if 0 < len(solved) < len(everything) else []
    return _with_hard_margin(study, everything), narrowed


def rademacher_bounds(study: Study) -> dict[str, arb | int]:
    """m, B and R for the kernels with a certified q, and each bound that applies to them."""
    if study.C or not (solved := _solved(study)):
        return {}
    B, R = _largest_norm(study, solved), max(study.radii[k].mid() for k in solved)
    return {"m": len(solved), "B": B, "R": R} | {
        name: rademacher.bound(part, len(solved), len(study.dataset.labels), B, R)
        for name, part in rademacher.BOUNDS.items()
        if len(solved) > 1 or "subsets" not in name
    }


def vacuous(bounds: Mapping[str, arb | int]) -> dict[str, bool]:
    """Of each of those bounds, whether it is 1 or more, and so says nothing of the risk."""
    return {name: not bound < 1 for name, bound in bounds.items() if name in rademacher.BOUNDS}


def _largest_norm(study: Study, solved: Sequence[int]) -> arb:
    return max(ball(study.solve([k]).enclosure).upper() for k in solved).sqrt()  # type: ignore[union-attr]


def _solved(study: Study) -> list[int]:
    return [
        k for k in range(len(study.members)) if getattr(study.solve([k]), "status", "") == "optimal"
    ]


def _on_first_two(
    study: Study,
    which: Sequence[int],
    statement: Part,
    svms: Sequence[SVM],
    numbers: Mapping[Variable, Any],
) -> Check:
    if len(which) < 2:
        return Check(statement.claim, "it needs two kernels")
    solves = [study.solve(which[:1]), study.solve(which[1:2]), study.solve(which[:2])]
    note = "on the first two kernels" * (len(which) > 2)
    return check([statement], dict(zip(svms, solves, strict=True)), numbers, note)


def _with_hard_margin(study: Study, which: Sequence[int]) -> list[Check]:
    solves = {
        kernel_sums.base: [study.solve([k]) for k in which],
        kernel_sums.combined: study.solve(which),
    }
    numbers = {m: len(which), theorem_3.D: len(which).bit_length() - 1}
    pair = [kernel_sums.first, kernel_sums.second, kernel_sums.both]
    return [
        _on_first_two(study, which, theorem_2.theorem_2, pair, {}),
        check(theorem_3.claim.parts, solves, numbers),
        check([sharp_sum.sharp_sum], solves, numbers),
    ]


def _with_slack(study: Study, which: Sequence[int]) -> list[Check]:
    """Each false claim's first part is the one about the true dual, which is the one solved."""
    assert study.C
    numbers, total = {m: len(which), C: as_fmpq(study.C)}, study.solve(which)
    as_printed = {kernel_sums.base: [study.solve([k]) for k in which], kernel_sums.combined: total}
    repaired = {
        slack_repair.base: [study.solve([k], len(which)) for k in which],
        slack_repair.combined: total,
    }
    pair = kernel_sums.two_with_slack(programs.true_dual)
    return [
        _on_first_two(study, which, theorem_6.claim.parts[0], pair, numbers),
        check(section_5.claim.parts[:1], as_printed, numbers),
        check([slack_repair.slack_repair], repaired, numbers, "each base SVM has m times this C"),
    ]


def figure(study: Study) -> Block:
    """Figure 1 for this data; or why there is none."""
    solved = _solved(study)
    bases: list[Any] = [study.solve([k]) for k in solved]
    sums: list[Any] = [study.solve(solved[:count]) for count in range(1, len(solved) + 1)]
    if not solved or not all(
        getattr(each, "status", "") == "optimal" and each.q > 0 for each in bases + sums
    ):
        return "There is no figure, since it needs a certified and positive q for each partial sum."
    names = ", ".join(study.members[k][0] for k in solved)
    caption = (
        f"q for the sum of the first m of: {names}. "
        "As in the paper's figure, its bounds are drawn without Theorem 3's factor of 3."
    ) + " With slack these bounds are not proved, and may fail." * bool(study.C)
    return figure_1(curves(bases, sums, _largest_norm(study, solved)), caption)
