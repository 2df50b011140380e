"""How a printed proof stands, worked out from the replay of its lines."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from ..logic.certificate import split_statement
from ..logic.normal import same
from ..logic.terms import Eq, Implies, Number, Relation, Term
from ..logic.verdicts import Finding, Verdict
from ..notation.structure import conjuncts
from .encoding import Json


class LineStatus(StrEnum):
    """What is known of one line, from best to worst."""

    CHECKED = "checked"  # proved for all sizes
    TESTED = "tested"  # it held on instances, or follows from a line that did
    UNCHECKED = "unchecked"
    FALSE = "false"


class Standing(StrEnum):
    """What is known of a whole printed proof."""

    VALID = "valid"
    SLIP = "slip"
    TESTED = "tested"
    GAP = "gap"
    INVALID = "invalid"


@dataclass
class AuditedLine:
    """A line on its own. `beneath` holds the earlier lines that its proof needs, however far back."""

    statement: Term
    status: LineStatus
    beneath: set[Term] = field(default_factory=set)
    is_circular: bool = False  # its proof uses its own claim, or something not established apart
    correction: AuditedLine | None = None
    mended: bool = False  # its correction holds, and the conclusion is drawn from it


@dataclass
class Audit:
    """The lines of a claim's printed proofs, in the order of their certificate."""

    lines: list[AuditedLine]
    concludes: bool
    standing: Standing


def audited(
    findings: Sequence[Finding],
    parts: Sequence[Json],
    statements: Sequence[Term],
    verdict: Verdict,
    usable: Collection[Term],
) -> Audit:
    """Judge the lines of a proof of one of the `statements`, which may draw on the `usable` ones."""
    lines: list[AuditedLine] = []
    earlier: dict[Term, AuditedLine] = {}
    for finding, part in zip(findings, parts, strict=True):
        line = AuditedLine(
            finding.statement, LineStatus.TESTED if part.get("held") else LineStatus.UNCHECKED
        )
        needed = [premise for premise in finding.premises if premise not in usable]
        if finding.verdict == Verdict.REFUTED:
            line.status = LineStatus.FALSE
        elif not set(needed) <= earlier.keys():
            line.is_circular = True
        elif finding.verdict == Verdict.PROVED:
            statuses = [LineStatus.CHECKED, *(earlier[each].status for each in needed)]
            line.status = max(statuses, key=list(LineStatus).index)
            line.beneath = set(needed).union(*(earlier[each].beneath for each in needed))
        if part.get("corrects") and lines:
            lines[-1].correction = line
        if line.status != LineStatus.FALSE:
            earlier.setdefault(line.statement, line)
        lines.append(line)

    last = next(filter(None, (_concluding(each, earlier.values()) for each in statements)), [])
    used = {each.statement for each in last}.union(*(each.beneath for each in last))
    for line in lines:
        if (corrected := line.correction) and corrected.statement in used:
            line.mended = bool(_sides(line.statement) & _sides(corrected.statement))
    return Audit(lines, bool(last), _standing(lines, bool(last), verdict))


def _standing(lines: Sequence[AuditedLine], concludes: bool, verdict: Verdict) -> Standing:
    statuses = {line.status for line in lines if not line.mended}
    if verdict == Verdict.REFUTED:
        return Standing.INVALID
    if not concludes or statuses & {LineStatus.FALSE, LineStatus.UNCHECKED}:
        return Standing.GAP
    if LineStatus.TESTED in statuses:
        return Standing.TESTED
    return Standing.SLIP if any(line.mended for line in lines) else Standing.VALID


def says(line: Term, conjunct: Term) -> bool:
    """Is this conjunct one of the line's own, perhaps as an equation the other way round?"""
    forms = [conjunct, Eq(*conjunct.args[::-1])] if isinstance(conjunct, Eq) else [conjunct]
    return any(same(part, form) for part in conjuncts(line) for form in forms)


def _concluding(statement: Term, lines: Collection[AuditedLine]) -> list[AuditedLine]:
    """Lines that state the whole conclusion under no other hypotheses; or none, if they do not."""
    _, hypotheses, conclusion = split_statement(statement)
    stated = [(line, *split_statement(line.statement)[1:]) for line in lines]
    stated = [each for each in stated if set(each[1]) <= set(hypotheses)]
    found = [
        [line for line, _, shown in stated if says(shown, conjunct)][-1:]
        for conjunct in conjuncts(conclusion)
    ]
    return [line for (line,) in found] if all(found) else []


def _sides(statement: Term) -> set[Term]:
    """The sides of a line's relations. A correction keeps at least one of them."""

    def relations(formula: Term) -> list[Term]:
        if isinstance(formula, Implies):
            return relations(formula.second)
        return (
            [formula]
            if isinstance(formula, Relation)
            else [x for part in formula.args for x in relations(part)]
        )

    return {
        side for each in relations(statement) for side in each.args if not isinstance(side, Number)
    }
