"""What the templates show of a verdict, of a line and of an audit."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from ..logic.terms import Term
from ..logic.verdicts import Verdict
from ..notation.letters import to_latex
from ..notation.lines import Line
from ..notation.printer import SIGNS, latex
from ..results.notes import AuditNotes
from ..results.result import Result
from ..results.standing import AuditedLine, LineStatus


def shown(verdict: str) -> str:
    """A verdict as people read it."""
    return {"proved": "PASS", "refuted": "FAIL"}.get(verdict, verdict)


@dataclass(frozen=True)
class Formula:
    """Mathematics that is no term, in plain text and in LaTeX."""

    text: str
    latex: str

    def __str__(self) -> str:
        return self.text


def in_a_chain(step: Line, relation: Term) -> Formula:
    """A link as its chain has it: the right way round, and with no left side if it continues."""
    left, right = step.sides(relation)
    sign = f" {SIGNS[type(relation)][step.descends]} "
    plain, typeset = ("…", to_latex("…")) if step.continues else (str(left), latex(left))
    return Formula(f"{plain}{sign}{right}", typeset + to_latex(sign) + latex(right))


def status(line: AuditedLine) -> str:
    """What is known of a printed line, as people read it."""
    words = {
        LineStatus.CHECKED: "proved",
        LineStatus.TESTED: "only tested",
        LineStatus.FALSE: "refuted",
    }
    return "corrected" if line.mended else words.get(line.status, line.status)


def line_counts(result: Result) -> list[str]:
    """How many printed lines have each status, as in "2 are only tested"."""
    assert result.audit
    corrections = [line.correction for line in result.audit.lines]
    printed = [line for line in result.audit.lines if not any(line is x for x in corrections)]
    counts = Counter(map(status, printed))
    counts["only tested"] += sum(x.status == LineStatus.TESTED for x in corrections if x)
    return [f"{k} {'is' if k == 1 else 'are'} {words}" for words, k in counts.items() if k]


def counted(lines: Iterable[Line]) -> Iterator[tuple[int | None, Line]]:
    """Each line with its number, unless it opens a block."""
    numbers = count(1)
    return ((None if line.opens else next(numbers), line) for line in lines)


def numbered(audit: AuditNotes) -> Iterator[tuple[int | None, Line, int | None]]:
    """Each line with its number on the page and its position in the certificate, if it has them."""
    numbers = count(1)
    return ((None if at is None else next(numbers), line, at) for line, at in audit.lines)


def first_false(result: Result, audit: AuditNotes) -> tuple[int | None, Line, int] | None:
    """The same for the first false line of one printed proof."""
    assert result.audit
    lines = result.audit.lines
    false = (
        (k, line, at)
        for k, line, at in numbered(audit)
        if at is not None and lines[at].status == "false"
    )
    return next(false, None)


def are_proved(result: Result, positions: list[int]) -> bool:
    """Did the checker accept the proofs of these parts?"""
    return bool(result.findings) and all(
        result.findings[k].verdict == Verdict.PROVED for k in positions
    )


def defined(name: Term, meaning: Term) -> Formula:
    """That a shorthand has this meaning."""
    return Formula(f"{name} = {meaning}", f"{latex(name)}={latex(meaning)}")


def first_refuted(result: Result) -> int:
    """The position of a claim's first part that has a counterexample."""
    return [finding.verdict for finding in result.findings].index(Verdict.REFUTED)


def lines_shown(result: Result) -> list[Line]:
    """Every line on a claim's page."""
    lines = [line for part in result.notes.parts for line in part.lines]
    return lines + [line for audit in result.notes.audits for line, _ in audit.lines]
