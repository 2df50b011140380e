"""Results in a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import indent

from ..evidence.exhibits import Table
from ..evidence.gathering import Evidence
from ..evidence.runner import Result
from ..notation.printer import conjuncts, text
from .markdown import shown
from .tables import print_table, verdict_cell
from .values import assignments, violation


def print_results(results: Sequence[Result], explained: Sequence[Result]) -> None:
    """The table of verdicts, after the details of those `explained`."""
    for result in explained:
        print(f"{result.claim.title}  [{shown(result.verdict)}]")
        print(indent("\n".join(_details(result)), "  "), end="\n\n")
    rows = [
        (
            each.claim.id,
            verdict_cell(each.verdict),
            each.printed_proof or "",
            each.claim.title + "".join(f" (cites {name})" for name in each.cites),
        )
        for each in results
    ]
    print_table(["Claim", "Verdict", "Printed proof", "What it says"], rows)
    counts = Counter(shown(result.verdict) for result in results)
    print(
        "\n" + ", ".join(f"{count} {verdict}" for verdict, count in counts.items()) + ".",
        "PASS is a proof for all sizes; FAIL is an exact counterexample.",
    )


def _details(result: Result) -> Iterator[str]:
    yield from result.problems
    if result.verdict == "refuted" and result.claim.fault:
        yield result.claim.fault
    for part in result.parts:
        yield part.statement.title or "The statement"
        yield indent("\n".join(_part(part)), "  ")
    for audit in result.audits:
        if judged := audit.first_false:
            assert judged.counterexample
            where = f" ({audit.title})" if audit.title else ""
            yield f"The printed proof{where} first fails at line {audit.number_of(judged)}:"
            yield f"  {text(judged.line.formula)}\n  {violation(judged.counterexample).values}"
    for title, blocks in result.exhibits:
        for table in (block for block in blocks if isinstance(block, Table)):
            yield f"{title} ({'; '.join(table.header)})"
            yield from ("  " + ": ".join(map(str, row)) for row in table.rows)
    if result.claim.replaced_by:
        yield f"See also: {', '.join(result.claim.replaced_by)}"
    if result.verdict == "undecided" and result.rests_on:
        yield "It rests on: " + ", ".join(claim.id for claim in result.rests_on)


def _part(part: Evidence) -> Iterator[str]:
    yield from map(text, conjuncts(part.statement.shows))
    if part.counterexample and part.status == "refuted":
        failure = violation(part.counterexample)
        yield "Counterexample: " + ", ".join(map(str, assignments(part.counterexample)))
        if failure.parts:
            yield "Then " + ", ".join(map(str, failure.parts))
        yield f"In {text(failure.relation)}, {failure.values}."
    if part.rejection:
        yield f"The proof was rejected. {part.rejection}"
    elif part.status == "open":
        yield f"No proof was given. It held on {part.attack.held} exact instances."
    if part.status != "refuted" and (failures := part.numbers.outcomes["fails"]):
        yield f"It fails on {failures} mpmath instances, which are not exact counterexamples."
