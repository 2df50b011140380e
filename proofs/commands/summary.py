"""What `data` shows: in a terminal, as JSON, and as a page."""

import time
from argparse import Namespace
from collections.abc import Callable, Iterator

from flint import arb

from verify.cli.console import print_json, progress
from verify.cli.file_options import reading_of
from verify.data.datasets import load
from verify.data.held_out import load_held_out
from verify.data.study import Errors, SolveResult, Study, members_of
from verify.errors import BadInput, Exit, printable
from verify.logic.certificate import FORMAT
from verify.numerics.formatting import as_typed, known_digits, outward
from verify.numerics.precision import working_precision
from verify.numerics.rationals import as_fmpq
from verify.report import folder, pages
from verify.report.rendering import page
from verify.report.terminal import print_table
from verify.results.encoding import Json
from verify.results.exhibits import Block, Table
from verify.svm.api import ridge_of
from verify.svm.solution import CertifiedSolve, NotSeparable

from ..enclosed import ball
from . import on_data
from .checks import Check
from .overview import in_short

Section = tuple[str, list[Block]]
INTRODUCTION = (
    "Each q is enclosed rigorously. An outcome is about this data alone; what is proved for all data "
    "is in the reports on the paper."
)


def run(options: Namespace) -> int:
    """Solve the SVMs of the user's data, and evaluate the claims on them."""
    if options.out:
        folder.check_writable(options.out, folder.DATA, ["figure-1.svg"])
    with progress(options) as say, working_precision(4 * options.digits + 64):
        study, sections = _study(options, say), list[Section]()

        def show(title: str, blocks: list[Block]) -> None:
            sections.append((title, blocks))
            if not options.json:
                _print(title, blocks)

        show("How the file was read", _reading(options.file.name, study))
        header = ["Kernel", "Support", *["Margin 1/√q"] * (not study.C), "q, to certified digits"]
        table, bounds = Table(header, list(_rows(study))), on_data.rademacher_bounds(study)
        vacuous = on_data.vacuous(bounds)
        show("In short", in_short(study, list(vacuous.values())))
        show("Errors", [_errors(study)])
        kind = f"With slack, at C = {as_typed(study.C)}" if study.C else "With a hard margin"
        show(kind, [table, *_notes(study)])

        checks, narrowed = on_data.checks(study)
        show("The claims on this data", _check_blocks(checks))
        if narrowed:
            show("The claims on just the kernels with a certified q", _check_blocks(narrowed))
        if bounds:
            table = Table(
                ["Quantity", "Value"],
                [
                    [name, f"{_short(x)}{' (vacuous)' * vacuous.get(name, False)}"]
                    for name, x in bounds.items()
                ],
            )
            title = "Bounds on the Rademacher complexity, with B² the largest q and R² the largest k(x, x)"
            show(title, [table])
        content = _as_json(study, checks, narrowed, bounds)
        if options.out:
            sections.append(("Figure 1 for this data", [figure := on_data.figure(study)]))
            title = f"The theorems on {options.file.name}"
            files = {
                "README.md": page(
                    "sections", title=title, introduction=INTRODUCTION, sections=sections
                )
            }
            files |= dict(pages.figures([figure]))
            content |= {
                "subject": folder.DATA,
                "sha256": {x: folder.digest(files[x]) for x in files},
            }
            folder.save(options.out, files, content)
    if options.json:
        print_json(content)
    elif options.out:
        print(f"Start reading at {printable(options.out / 'README.md')}")
    if any(each.contradicts_a_proof for each in checks + narrowed):
        return Exit.FALSE
    undecided = any(getattr(each, "status", "") == "undecided" for each in study.solved.values())
    return Exit.UNDECIDED if undecided else Exit.SETTLED


def _study(options: Namespace, say: Callable[[str], object]) -> Study:
    start, C = time.monotonic(), None if options.C is None else 1 / ridge_of(options.C)
    say(f"Reading {options.file}")
    reading = reading_of(options)
    dataset = load(options.file, reading, with_features=bool(options.kernel) or not options.gram)
    if options.test and (options.gram or dataset.gram):
        raise BadInput("--test needs features, not a Gram matrix")
    if reading.classes and options.gram:
        raise BadInput("--classes needs features, not a Gram matrix")
    if options.standardise:
        if not dataset.features:
            raise BadInput("--standardise needs features, not a Gram matrix")
        dataset.standardise()
    members = members_of(dataset, options.kernel, options.gram)
    held_out = options.test and load_held_out(options.test, reading, dataset)
    left = options.time_limit and max(options.time_limit - (time.monotonic() - start), 0.1)
    return Study(dataset, members, C, options.digits, left, say, held_out)


def _print(title: str, blocks: list[Block]) -> None:
    print(f"{title}\n\n" * bool(title), end="")
    for block in blocks:
        if isinstance(block, Table):
            print_table(block.header, block.rows)
        else:
            print(printable(block))
    print(flush=True)


def _reading(name: str, study: Study) -> list[Block]:
    dataset = study.dataset
    width = dataset.features.floats.shape[1] if dataset.features else 0
    features = f" and {width:,} feature{'s' * (width > 1)}" if width else ""
    classes = " and ".join(f"{label} ({count:,})" for label, count in dataset.classes.items())
    size = f"{name}: {len(dataset.labels):,} rows{features}, in the classes {classes}."
    tested = [f"The test file: {'; '.join(study.held_out.notes)}."] if study.held_out else []
    return [size, f"Read as: {'; '.join(dataset.notes)}.", *tested]


def _solves(study: Study) -> Iterator[tuple[str, SolveResult, Errors]]:
    """Each kernel's, and then the sum's if there are several."""
    each = [(name, [k]) for k, (name, _) in enumerate(study.members)]
    total = [("sum", list(range(len(each))))] if len(each) > 1 else []
    for name, which in [*each, *total]:
        yield name, study.solve(which), study.errors(which)


def _errors(study: Study) -> Table:
    rows: list[list[object]] = []
    for name, _, (left_out, on_test) in _solves(study):
        words = {None: "no classifier", len(study.dataset.labels): "vacuous"}
        tested = ["" if on_test is None else str(on_test)] * bool(study.held_out)
        rows.append([name, words.get(left_out, f"at most {left_out}"), *tested])
    return Table(["Kernel", "Leave-one-out", *["On the test rows"] * bool(study.held_out)], rows)


def _rows(study: Study) -> Iterator[list[object]]:
    for name, found, _ in _solves(study):
        if isinstance(found, NotSeparable):
            support, margin, q = "", "", f"not separable: {_why(study, found)}"
        else:
            support = str(len(found.support)) if found.status == "optimal" else ""
            margin, q = _margin(study, found) or "", known_digits(found.enclosure, study.digits)
            q += f" (undecided: {found.reason})" * bool(found.reason)
        yield [name, support, *[margin] * (not study.C), q]


def _notes(study: Study) -> list[Block]:
    return [
        f"{name}: {x.note}."
        for name, x, _ in _solves(study)
        if isinstance(x, CertifiedSolve) and x.note
    ]


def _why(study: Study, found: NotSeparable) -> str:
    rows, labels = [study.dataset.rows[row] for row in sorted(found.weights)], study.dataset.labels
    if (
        len(rows) == 2
        and len(set(found.weights.values())) == 1
        and labels[list(found.weights)].sum() == 0
    ):
        return f"rows {rows[0]} and {rows[1]} look alike to it but have opposite labels; try -C"
    return f"an exact certificate on {len(rows)} rows shows it; -C allows slack"


def _short(number: arb | int) -> str | None:
    """Up to six digits that are known, as text that reads as a number; None if there are none."""
    if isinstance(number, int) or number == 0:
        return str(number)
    return number.str(6, radius=False) if number.rel_accuracy_bits() > 3 else None


def _margin(study: Study, found: CertifiedSolve) -> str | None:
    """With slack, points may lie inside 1/√q, so it is no margin."""
    return None if study.C or found.enclosure[0] <= 0 else _short(ball(found.enclosure).rsqrt())


def _check_blocks(checks: list[Check]) -> list[Block]:
    rows: list[list[object]] = []
    for check in checks:
        rows += [
            [
                check.claim.id,
                x.outcome.replace("_", " "),
                _short(x.left) or "?",
                _short(x.right) or "?",
                x.relation,
            ]
            for x in check.bounds
        ] or [[check.claim.id, "hypotheses not met", "", "", ""]]
    notes = [f"{check.claim.id}: {check.note}." for check in checks if check.note]
    return [Table(["Claim", "Outcome", "Left", "Right", "Inequality"], rows), *notes]


def _as_json(
    study: Study, checks: list[Check], narrowed: list[Check], bounds: dict[str, arb | int]
) -> Json:
    dataset = study.dataset
    solves = [
        {"name": name, **_solve_as_json(study, found), **_errors_as_json(study, errors)}
        for name, found, errors in _solves(study)
    ]
    return {
        "format": FORMAT,
        "n": len(dataset.labels),
        "d": dataset.features.floats.shape[1] if dataset.features else None,
        "classes": dataset.classes,
        "read_as": dataset.notes,
        "C": as_typed(study.C) if study.C else None,
        "kernels": solves[: len(study.members)],
        "sum": solves[-1] | {"name": "sum"},
        "checks": list(map(_check_as_json, checks)),
        "checks_on_separating_kernels": list(map(_check_as_json, narrowed)),
        "rademacher": {name: _short(number) for name, number in bounds.items()},
        "vacuous": [name for name, is_so in on_data.vacuous(bounds).items() if is_so],
    }


def _errors_as_json(study: Study, errors: Errors) -> Json:
    found: Json = {
        "leave_one_out": None if errors.left_out is None else {"at_most": errors.left_out}
    }
    if study.held_out:
        counts = {"errors": errors.on_test, "rows": len(study.held_out.labels)}
        found["test"] = None if errors.on_test is None else counts
    return found


def _solve_as_json(study: Study, found: SolveResult) -> Json:
    if isinstance(found, NotSeparable):
        weights = {
            str(study.dataset.rows[row]): str(as_fmpq(u)) for row, u in found.weights.items()
        }
        return {
            "status": "not_separable",
            "q": None,
            "certificate": weights,
            "note": _why(study, found),
        }
    ends = {
        key: dict(zip(("lower", "upper"), outward(bounds, study.digits + 3), strict=True))
        for key, bounds in (("q", found.enclosure), ("l1", found.l1_enclosure))
    }
    note = "; ".join(filter(None, [found.reason, found.note]))
    shown = {"margin": _margin(study, found), "support": len(found.support), "digits": found.digits}
    return {"status": found.status, **ends, **shown, "note": note}


def _check_as_json(check: Check) -> Json:
    bounds = [
        {
            "inequality": str(x.relation),
            "outcome": x.outcome,
            "left": _short(x.left),
            "right": _short(x.right),
        }
        for x in check.bounds
    ]
    return {"claim": check.claim.id, "outcome": check.outcome, "note": check.note, "bounds": bounds}
