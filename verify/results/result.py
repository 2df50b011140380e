"""A claim's result: its saved evidence, and what the checker's replay of that evidence gives."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..errors import Exit
from ..logic.certificate import replay
from ..logic.terms import Term
from ..logic.verdicts import Finding, Judgement, Verdict, judge
from .encoding import Json
from .notes import LemmaNotes, Notes
from .standing import Audit, Standing, audited

ESTABLISHED = (Verdict.PROVED, Verdict.CITED)


@dataclass(eq=False)
class Result:
    """The notes and the certificates are saved. `judge_results` works out the rest."""

    notes: Notes
    certificate: Json = None
    audit_certificate: Json = None
    findings: list[Finding] = field(default_factory=list)
    audit_findings: list[Finding] = field(default_factory=list)
    lemmas: list[LemmaNotes] = field(default_factory=list)  # saved once for a whole report
    verdict: Verdict = Verdict.UNDECIDED
    cites: list[str] = field(default_factory=list)
    audit: Audit | None = None

    id = property(lambda self: self.notes.claim.id)

    @property
    def main_statement(self) -> Term:
        return self.findings[self.notes.main].statement

    @property
    def printed_proof(self) -> Standing | None:
        return self.audit.standing if self.audit else None

    @property
    def exit_code(self) -> Exit:
        """Whether the claim is settled the way that its author set out to show."""
        pairs = zip(self.notes.parts, self.findings, strict=False)
        refuted = [part for part, finding in pairs if finding.verdict == Verdict.REFUTED]
        if any(part.offered_as != Verdict.REFUTED for part in refuted):
            return Exit.FALSE
        if self.notes.crashed:
            return Exit.BAD_INPUT
        if self.verdict == Verdict.ERROR:
            return Exit.FALSE
        partly = 0 < len(refuted) < len(self.findings)
        unsettled = self.verdict == Verdict.UNDECIDED or partly or self.notes.unfinished
        return Exit.UNDECIDED if unsettled else Exit.SETTLED


def replayed(certificate: Json) -> list[Finding]:
    """The checker's findings. It is handed nothing but data. Raises Rejected."""
    return replay(json.loads(json.dumps(certificate)))


def judge_results(results: Sequence[Result]) -> None:
    """Fill in each verdict and standing, from the findings of all the results together."""
    judged = judge({each.id: each.findings for each in results if not each.notes.problems})
    for result in results:
        judgement = judged.get(result.id, Judgement(Verdict.ERROR))
        parts = result.certificate["parts"] if result.findings else []
        assumed = {str(name) for part in parts for name in part.get("assumes", ())}
        result.verdict = _verdict(result, judged, assumed)
        result.cites = sorted(judgement.cites | assumed)
    for result in (each for each in results if each.audit_findings):
        apart = [
            x
            for x in results
            if x.verdict in ESTABLISHED and not _rests_on(x.id, result.id, judged)
        ]
        result.audit = audited(
            result.audit_findings,
            result.audit_certificate["parts"],
            [finding.statement for finding in result.findings],
            result.verdict,
            usable={finding.statement for each in apart for finding in each.findings},
        )


def _verdict(result: Result, judged: Mapping[str, Judgement], assumed: set[str]) -> Verdict:
    notes = result.notes
    if result.id not in judged:
        return Verdict.ERROR
    if notes.observations and not result.findings:
        came_out = all(each.came_out for each in notes.observations if each.decides)
        return Verdict.REPRODUCED if came_out else Verdict.UNDECIDED
    if notes.claim.source and not result.findings:
        return Verdict.CITED
    # A proof that fails because what it uses is false, or beside a counterexample, is no error.
    verdict = judged[result.id].verdict
    used = set(notes.uses) - assumed
    excused = any(x not in judged or judged[x].verdict not in ESTABLISHED for x in used)
    rejected = any(part.rejection for part in notes.parts)
    return Verdict.ERROR if verdict == Verdict.UNDECIDED and rejected and not excused else verdict


def _rests_on(claim: str, other: str, judged: Mapping[str, Judgement]) -> bool:
    """Is the claim the other, or does its proof use the other at any remove?"""
    reached = [claim]
    for each in reached:
        reached += judged[each].rests_on.difference(reached)
    return other in reached
