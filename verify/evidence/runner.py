"""From claims to verdicts, which come from replaying the evidence in the trusted code."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from flint import ctx

from ..logic.certificate import BITS, Finding, replay
from ..logic.terms import Rejected
from ..logic.verdicts import judge
from ..notation.legibility import check_legible
from .audit import Audit, audit, standing
from .claims import Claim, Statement
from .gathering import ATTACKS, Evaluate, Evidence, explained
from .numeric import evaluate
from .writer import Writer


@dataclass(frozen=True)
class Settings:
    digits: int = 50
    seed: int = 0
    brief: bool = False  # skip the second witnesses where no report will show them

    def as_options(self) -> str:
        changed = {
            name: value for name, value in vars(self).items() if value != getattr(Settings, name)
        }
        return "".join(f" --{name} {value}" for name, value in changed.items())


@dataclass(eq=False)
class Result:
    claim: Claim
    verdict: str = "undecided"
    parts: list[Evidence] = field(default_factory=list)
    rests_on: list[Claim] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    audits: list[Audit] = field(default_factory=list)
    exhibits: list[tuple[str, Any]] = field(default_factory=list)
    certificate: Any = None
    audit_certificate: Any = None

    @property
    def printed_proof(self) -> str | None:
        return standing(self.audits, self.verdict)

    @property
    def exit_code(self) -> int:
        """0 if it is settled as its author meant; 1 if false or rejected; 3 if undecided."""
        refuted = [part.statement for part in self.parts if part.status == "refuted"]
        if self.verdict == "error" or any(part.offered_as != "false" for part in refuted):
            return 1
        return 3 if self.verdict == "undecided" or 0 < len(refuted) < len(self.parts) else 0


class Run:
    """Checks claims, each once, and each after those that it rests on."""

    def __init__(
        self,
        settings: Settings,
        starting: Callable[[Claim], Any] = lambda _: None,
        evaluate: Evaluate = evaluate,
    ) -> None:
        self.settings, self.starting, self.evaluate = settings, starting, evaluate
        self.results: dict[Claim, Result] = {}
        self.findings: dict[str, list[Finding]] = {}

    def check_all(self, claims: Iterable[Claim]) -> list[Result]:
        """The results of these claims, and then of any others that they rest on."""
        with ctx.workprec(BITS):
            asked = [self.check(claim) for claim in claims]
        return asked + [result for result in self.results.values() if result not in asked]

    def check(self, claim: Claim) -> Result:
        if claim not in self.results:
            if any(other.id == claim.id for other in self.results):
                raise Rejected(f"two claims have the id {claim.id}")
            self.results[claim] = result = Result(claim)
            self.starting(claim)
            if claim.parts:
                self._settle(result)
            elif claim.experiment:
                result.verdict = "reproduced" if claim.experiment(self.settings) else "undecided"
            elif claim.source:
                result.verdict = "cited"
            self._audit(result)
            result.exhibits = [(each.title, each.make(self.settings)) for each in claim.exhibits]
        return self.results[claim]

    def _established(self, statement: Statement) -> bool:
        return self.check(statement.claim).verdict in ("proved", "cited")

    def _settle(self, result: Result) -> None:
        claim, writer = result.claim, Writer(result.claim.id)
        try:
            for statement in claim.parts:
                check_legible(statement.formula)
        except Rejected as rejection:
            result.problems.append(f"The statement cannot be shown faithfully: {rejection}")
            result.verdict = "error"
            return
        result.parts = list(map(self._gather, claim.parts))
        result.problems += [part.problem for part in result.parts if part.problem]
        result.rests_on = list({used.claim: 0 for part in result.parts for used in part.uses})
        for part in result.parts:
            writer.add(part.statement.formula, **part.for_certificate())
        result.certificate = writer.certificate

        findings = _replayed(result.certificate, result)
        if findings and [each.statement for each in findings] != [s.formula for s in claim.parts]:
            result.problems.append("The certificate is of other statements.")
        for part, finding in zip(result.parts, findings, strict=False):
            part.status = finding.status
        # A proof that fails because what it uses is false, or beside a counterexample, is no error.
        beneath = {self.check(other).verdict for other in result.rests_on}
        excused = beneath - {"proved", "cited"} or any(p.status == "refuted" for p in result.parts)
        if result.problems or (any(part.rejection for part in result.parts) and not excused):
            result.verdict = "error"
        else:
            self.findings[claim.id] = findings
            verdict = judge(self.findings)[claim.id]
            result.verdict, result.cites = verdict.status, sorted(verdict.cites)

    def _gather(self, statement: Statement) -> Evidence:
        part = Evidence(statement)
        part.run_proof()
        part.complete_examples()
        if not (self.settings.brief and part.examples):
            part.try_instances(self.settings.seed, self.settings.digits, self.evaluate)
        contradicted = part.proof and (part.counterexample or part.numbers.outcomes["fails"])
        if contradicted and all(map(self._established, part.uses)):
            part.problem = "An instance contradicts a proof that the checker accepted."
        return part

    def _audit(self, result: Result) -> None:
        writer = Writer(result.claim.id)
        for printed in result.claim.printed_proofs:
            try:
                judged = audit(printed, self._established, writer, self.settings.seed, ATTACKS)
                result.audits.append(judged)
            except Exception as failure:
                result.problems.append(f"The audit stopped: {explained(failure, printed.body)}")
        if writer.certificate["parts"] and not _replayed(writer.certificate, result):
            result.audits = []
        if result.printed_proof:
            result.audit_certificate = writer.certificate
        if result.problems and result.verdict == "proved":
            result.verdict = "error"
            del self.findings[result.claim.id]


def _replayed(certificate: Any, result: Result) -> list[Finding]:
    """Through JSON, so that nothing but data reaches the checker."""
    try:
        return replay(json.loads(json.dumps(certificate)))
    except Rejected as rejection:
        result.problems.append(f"The checker rejected the evidence: {rejection}")
        return []
