"""The paper's own proofs, judged line by line."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ..logic.terms import Rejected, Term
from ..tactics.facts import Line, Progress
from ..tactics.lemma import Lemma
from ..tactics.scope import Scope
from ..tactics.steps import run
from .claims import PrintedProof, Statement
from .falsifier import attack, completed
from .instances import Instance, Unmet
from .writer import Writer


@dataclass(eq=False)
class Judged:
    """`status` is checked, tested, false or unchecked; and empty on a line that opens a block."""

    line: Line
    status: str = ""
    counterexample: Instance | None = None
    mended: bool = False


@dataclass
class Audit:
    title: str
    lines: list[Judged] = field(default_factory=list)

    @property
    def first_false(self) -> Judged | None:
        return next((judged for judged in self.lines if judged.status == "false"), None)

    def number_of(self, judged: Judged) -> int:
        return [each for each in self.lines if each.status].index(judged) + 1


def audit(
    printed: PrintedProof,
    is_established: Callable[[Statement], bool],
    writer: Writer,
    seed: int,
    examples: int,
) -> Audit:
    """Every proof and counterexample that a status rests on is handed to the writer."""
    progress = Progress(Scope(), audit=True)
    run(printed.body, printed.given, progress)
    established = {part.formula for part in progress.cited if is_established(part)}
    result = Audit(printed.title)
    for line in progress.lines:
        result.lines.append(judged := Judged(line))
        if line.opens:
            continue
        if _checked(printed, line, established, writer, seed):
            judged.status = "checked"
            continue
        statement = _on_its_own(printed, line)
        judged.counterexample = _fails_on_example(statement, printed)
        if not judged.counterexample:
            attacked = attack(statement, seed, examples)
            judged.counterexample = attacked.counterexample
            judged.status = "tested" if attacked.held else "unchecked"
        if judged.counterexample:
            judged.status = "false"
            writer.add(statement.formula, counterexample=judged.counterexample)
            mended = line.correction
            judged.mended = bool(mended and _checked(printed, mended, established, writer, seed))
    return result


def standing(audits: Sequence[Audit], verdict: str) -> str | None:
    """valid, tested, slip, gap or invalid; None where the paper prints no proof."""
    lines = [judged for each in audits for judged in each.lines if judged.status]
    statuses = {"mended" if judged.mended else judged.status for judged in lines}
    if not lines:
        return None
    if verdict == "refuted":
        return "invalid"
    if statuses & {"false", "unchecked"}:
        return "gap"
    return "slip" if "mended" in statuses else "tested" if "tested" in statuses else "valid"


def _on_its_own(printed: PrintedProof, line: Line) -> Lemma:
    assert line.claim is not None
    statement = Lemma(printed.given, line.claim, None)
    statement.at_most = printed.at_most
    return statement


def _checked(
    printed: PrintedProof, line: Line, established: Collection[Term], writer: Writer, seed: int
) -> bool:
    statement = _on_its_own(printed, line)
    if not line.theorem or not line.scope:
        return False
    try:
        proof, defined = statement.close(line.theorem), statement.defined(line.scope)
    except Rejected:
        return False
    if not proof.assumptions | defined.assumptions <= set(established):
        return False
    witness = None
    with suppress(Unmet):
        witness = completed(statement, next(iter(printed.examples), {}))
    if not (witness := witness or attack(statement, seed, 10).witness):
        return False
    writer.add(statement.formula, proof=proof, domain=defined, instance=witness)
    return True


def _fails_on_example(statement: Lemma, printed: PrintedProof) -> Instance | None:
    for example in printed.examples:
        with suppress(Unmet):
            if (instance := completed(statement, example)).holds is False:
                return instance
    return None
