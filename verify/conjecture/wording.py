"""The answer of `prove` or `best` in words, for the terminal and for a notebook."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..logic.verdicts import Verdict
from ..numerics.formatting import readable
from ..report.markdown import MARKDOWN, Medium, tidied
from ..report.proof_lines import lines
from ..report.statement_views import StatementView

if TYPE_CHECKING:
    from .answers import Answer


def worded(answer: Answer, medium: Medium) -> str:
    """The verdict, what it is about, its evidence, and anything that went wrong."""
    gap = "\n\n" if medium is MARKDOWN else "\n"  # Markdown sets a list or a block apart
    paragraphs = [
        gap.join([medium.verbatim(answer.conjecture.text), medium.strong(answer.headline)]),
        medium.listing(answer.conjecture.wording, between="\n"),
        *map(gap.join, _proofs(answer, medium)),
        "\n".join([gap.join(_instance(answer, medium)), *_troubles(answer, medium)]),
    ]
    return tidied("\n\n".join(paragraphs))


def _proofs(answer: Answer, medium: Medium) -> Iterator[list[str]]:
    for result in [] if answer.family else answer.results:
        if result.verdict == Verdict.PROVED:
            steps = result.notes.parts[0].lines
            heading = "The proof adds up these facts:" if steps[1:] else "The proof is one step:"
            yield [heading, lines(medium, StatementView(result.findings[0].statement), steps)]


def _instance(answer: Answer, medium: Medium) -> Iterator[str]:
    if not (instance := answer.witness):
        return
    if answer.family:
        yield f"For every c {'≥' if answer.least else '≤'} 0 it fails at:"
    else:
        yield "The counterexample:" if answer.verdict == Verdict.REFUTED else "The instance:"
    tables = instance["kernels"] | ({"y": [instance["labels"]]} if "labels" in instance else {})
    values = {
        x: f"[{medium.listing(map(medium.listing, rows), '; ')}]" for x, rows in tables.items()
    }
    if not answer.family:
        values |= {x: medium.text(readable(number)) for x, number in answer.quantities.items()}
    yield "\n".join(f"{medium.bullet}{medium.text(x)} = {shown}" for x, shown in values.items())
    if not answer.family:
        left, right = (medium.text(readable(side)) for side in answer.sides)
        yield f"The left side is {left} and the right side is {right}."


def _troubles(answer: Answer, medium: Medium) -> Iterator[str]:
    if answer.verdict == Verdict.UNDECIDED and answer.tried and not answer.witness:
        yield f"Tried: {medium.listing(answer.tried, between='; ')}."
    if answer.verdict == Verdict.UNDECIDED and answer.out_of_time:
        yield "The search reached its time limit; --time-limit allows it longer."
    for notes in (result.notes for result in answer.results):
        complaints = [*notes.problems, *(part.rejection for part in notes.parts)]
        yield from map(medium.verbatim, filter(None, complaints))
        if notes.unfinished:
            yield f"The time limit cut short {medium.listing(notes.unfinished)}."
