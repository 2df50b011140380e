"""What `data` says first: how many errors to expect, and how the sum compares with each kernel."""

from collections.abc import Sequence

from verify.data.study import Errors, Study
from verify.results.exhibits import Block
from verify.svm.solution import CertifiedSolve, NotSeparable


def in_short(study: Study, are_vacuous: Sequence[bool]) -> list[Block]:
    """A few sentences. `are_vacuous` says so of each bound on the Rademacher complexity."""
    count = len(study.members)
    subject = f"The sum of the {count} kernels" if count > 1 else "The kernel"
    found, errors = study.solve(range(count)), study.errors(range(count))
    if isinstance(found, NotSeparable):
        return [
            f"{subject} cannot separate the classes, so there is no classifier. Allow slack, with -C 1."
        ]
    lines = _leave_one_out(study, subject, errors, found)
    each = (
        {name: study.errors([k]) for k, (name, _) in enumerate(study.members)} if count > 1 else {}
    )
    bounds = {name: x.left_out for name, x in each.items() if x.left_out is not None}
    if bounds and errors.left_out is not None:
        best = min(bounds, key=bounds.__getitem__)
        lines.append(
            f"The best such bound for one kernel is {bounds[best]:,}, for {best}. "
            f"The sum's is {_beside(errors.left_out, bounds[best])}. These are bounds, and the "
            "true counts may be lower."
        )
    if each and (unable := sum(x.left_out is None for x in each.values())):
        lines.append(f"Alone, {unable} of the kernels cannot separate the classes.")
    if study.held_out and errors.on_test is not None:
        size = len(study.held_out.labels)
        share = f"{errors.on_test:,} of the {size:,} test rows wrong ({errors.on_test / size:.1%})"
        lines.append(f"{subject} gets {share}.")
        if tested := {name: x.on_test for name, x in each.items() if x.on_test is not None}:
            best = min(tested, key=tested.__getitem__)
            lines.append(f"The best kernel there is {best}, with {tested[best]:,} wrong.")
    if any(are_vacuous):
        share = "All" if all(are_vacuous) else f"{sum(are_vacuous)} of the"
        lines.append(
            f"{share} {len(are_vacuous)} Rademacher bounds below say nothing: from 1 up, a bound is vacuous."
        )
    return list(lines)


def _leave_one_out(study: Study, subject: str, errors: Errors, found: CertifiedSolve) -> list[str]:
    size, smaller = len(study.dataset.labels), min(study.dataset.classes.values())
    assert errors.left_out is not None
    if errors.left_out == size:
        why = f" Its solve is undecided: {found.reason}." * bool(found.reason)
        return [
            f"{subject} has only a vacuous bound on its leave-one-out errors: all {size:,} rows.{why}"
        ]
    meaning = (
        "That is certified, and leave-one-out estimates how often it errs on new rows like these."
    )
    if errors.left_out >= smaller:
        meaning = (
            f"That is certified, but says little: always naming the larger class makes {smaller:,}."
        )
    share = f"{errors.left_out:,} of the {size:,} rows wrong ({errors.left_out / size:.1%})"
    return [f"{subject} gets at most {share} when each is left out of its training.", meaning]


def _beside(mine: int, other: int) -> str:
    return (
        "the same"
        if mine == other
        else f"{abs(mine - other):,} {'lower' if mine < other else 'higher'}"
    )
