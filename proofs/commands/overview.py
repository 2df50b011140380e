"""What `data` says first: how many errors to expect, and how the sum compares with each kernel."""

from collections.abc import Iterator, Mapping, Sequence

from verify.data.study import Study
from verify.results.exhibits import Block
from verify.svm.solution import CertifiedSolve, NotSeparable


def in_short(study: Study, are_vacuous: Sequence[bool]) -> list[Block]:
    """A few sentences. `are_vacuous` says so of each bound on the Rademacher complexity."""
    return list(_sentences(study, are_vacuous))


def _sentences(study: Study, are_vacuous: Sequence[bool]) -> Iterator[str]:
    count = len(study.members)
    subject = f"The sum of the {count} kernels" if count > 1 else "The kernel"
    found, errors = study.solve(range(count)), study.errors(range(count))
    if isinstance(found, NotSeparable) or errors.left_out is None:
        yield f"{subject} cannot separate the classes, so there is no classifier. Allow slack, with -C 1."
        return
    yield from _leave_one_out(study, subject, errors.left_out, found)
    each = {name: study.errors([k]) for k, (name, _) in enumerate(study.members) if count > 1}
    if bounds := {name: x.left_out for name, x in each.items() if x.left_out is not None}:
        yield f"The least such bound for a single kernel is {_least(bounds)}."
        if errors.left_out != min(bounds.values()):
            yield (
                "A higher bound need not mean a worse classifier."
                + " --test FILE can settle that." * (not study.held_out)
            )
    if unable := [name for name, x in each.items() if x.left_out is None]:
        yield f"Alone, {' and '.join(unable)} cannot separate the classes."
    if study.held_out and errors.on_test is None:
        yield "The test rows were not classified: the solve is unfinished, or beyond floats. Try -C."
    elif study.held_out and errors.on_test is not None:
        size = len(study.held_out.labels)
        share = f"{errors.on_test:,} of the {size:,} test rows wrong ({errors.on_test / size:.1%})"
        yield f"{subject} gets {share}."
        if tested := {name: x.on_test for name, x in each.items() if x.on_test is not None}:
            yield f"The fewest test errors for a single kernel is {_least(tested)}."
    if vacuous := sum(are_vacuous):
        share = f"{vacuous} {'is' if vacuous == 1 else 'are'} vacuous"
        yield f"Of the {len(are_vacuous)} Rademacher bounds below, {share}: from 1 up, a bound says nothing."


def _leave_one_out(study: Study, subject: str, bound: int, found: CertifiedSolve) -> Iterator[str]:
    size, smaller = len(study.dataset.labels), min(study.dataset.classes.values())
    if bound == size:
        why = f" Its solve is undecided: {found.reason}." * bool(found.reason)
        yield f"{subject} has only a vacuous bound on its leave-one-out errors: all {size:,} rows.{why}"
        return
    share = f"{bound:,} of the {size:,} rows wrong ({bound / size:.1%})"
    yield f"{subject} gets at most {share} when each is left out of its training."
    yield "That bound is certified. The true count, which estimates the error on new rows, can be far lower."
    if bound >= smaller:
        yield f"Here the bound says little, since always naming the larger class gets {smaller:,} wrong."


def _least(counts: Mapping[str, int]) -> str:
    least = min(counts.values())
    first, *tied = (name for name, count in counts.items() if count == least)
    return f"{least:,}, for {first}" + f" and {len(tied)} more" * bool(tied)
