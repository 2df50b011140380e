"""Gather the evidence on claims. The verdicts come from replaying it in the trusted code."""

from __future__ import annotations

import json
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flint import ctx

from ..logic.certificate import BITS, Finding, replay
from ..logic.terms import Rejected
from ..logic.verdicts import judge
from ..notation.legibility import check_legible
from ..tactics.facts import Line, Progress
from ..tactics.scope import Scope
from .audit import Audit, audit, standing
from .claims import Claim, Statement
from .falsifier import Attack, attack, completed
from .instances import Instance, Unmet
from .numeric import Numbers, evaluate
from .writer import Writer

ATTACKS = 30  # exact instances drawn against a statement that has a proof or a counterexample
SEARCHES = 600  # and against one that has neither
Evaluate = Callable[[Statement, int, int], Numbers]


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


@dataclass
class PartResult:
    statement: Statement
    status: str = "open"
    lines: list[Line] = field(default_factory=list)
    rejection: str = ""  # why its proof was not accepted
    examples: list[Instance] = field(default_factory=list)
    witnesses: dict[str, Instance] = field(default_factory=dict)
    counterexample: Instance | None = None
    attack: Attack = field(default_factory=Attack)
    numbers: Numbers = field(default_factory=Numbers)


@dataclass(eq=False)
class Result:
    claim: Claim
    verdict: str = "undecided"
    parts: list[PartResult] = field(default_factory=list)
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
            result.verdict, result.problems = (
                "error",
                [f"The statement cannot be shown faithfully: {rejection}"],
            )
            return
        result.parts = [self._gather(statement, result, writer) for statement in claim.parts]
        result.certificate = writer.certificate
        beneath = {self.check(other).verdict for other in result.rests_on}
        try:
            findings = replay(json.loads(json.dumps(result.certificate)))
            if [each.statement for each in findings] != [part.formula for part in claim.parts]:
                raise Rejected("the certificate is of other statements")
        except Rejected as rejection:
            result.problems.append(f"The checker rejected the evidence: {rejection}")
            findings = []
        for part, finding in zip(result.parts, findings, strict=False):
            part.status = finding.status
        rejections = [part.rejection for part in result.parts if part.rejection]
        refuted = any(finding.status == "refuted" for finding in findings)
        if result.problems or (rejections and beneath <= {"proved", "cited"} and not refuted):
            result.verdict = "error"
        else:
            self.findings[claim.id] = findings
            verdict = judge(self.findings)[claim.id]
            result.verdict, result.cites = verdict.status, sorted(verdict.cites)

    def _gather(self, statement: Statement, result: Result, writer: Writer) -> PartResult:
        part, progress = PartResult(statement), Progress(Scope())
        proof = defined = None
        if statement.body:
            try:
                proof, defined = statement.prove(progress), statement.defined(progress.scope)
                part.lines = progress.lines
            except Exception as failure:  # whatever an author's proof raises, it is not a proof
                part.rejection = _explained(failure, statement.body)
        for used in progress.cited:
            if used.claim is result.claim:
                proof, part.rejection = None, "a proof cannot use a part of its own claim"
            elif used.claim not in result.rests_on:
                result.rests_on.append(used.claim)

        for example in statement.examples:
            with suppress(Unmet):
                part.examples.append(completed(statement, example))
        for name, example in (wanted := statement.witnesses()).items():
            with suppress(Unmet):
                part.witnesses[name] = completed(statement, example)
        shown = [*part.examples, *part.witnesses.values()]
        stored = next((each for each in shown if each.holds is False), None)
        if len(shown) < len(statement.examples) + len(wanted):
            result.problems.append("A stored example does not meet the hypotheses.")
        elif statement.offered_as == "false" and part.examples and not stored:
            result.problems.append("The stored counterexample does not violate the statement.")

        settled = proof or stored or statement.offered_as == "cited"
        if not (self.settings.brief and part.examples):
            part.attack = attack(statement, self.settings.seed, ATTACKS if settled else SEARCHES)
            part.numbers = self.evaluate(statement, self.settings.seed, self.settings.digits)
        part.counterexample = stored or part.attack.counterexample
        witness = next(iter(part.examples), part.attack.witness)
        sound = proof and all(self._established(used) for used in progress.cited)
        if sound and (part.counterexample or part.numbers.outcomes["fails"]):
            result.problems.append("An instance contradicts a proof that the checker accepted.")
        evidence: dict[str, Any] = {}
        if part.counterexample:
            evidence = {"counterexample": part.counterexample}
        elif proof and witness:
            evidence = {"proof": proof, "domain": defined, "instance": witness}
        elif statement.offered_as == "cited":
            evidence = {"cited": statement.source}
        unstated = [
            k
            for k, hypothesis in enumerate(statement.given)
            if hypothesis.unstated and result.claim.place
        ]
        writer.add(statement.formula, title=statement.title, unstated=unstated, **evidence)
        if proof and not witness:
            part.rejection = (
                "No instance was found that meets the hypotheses, so the proof may be "
                "vacuous. Give one in examples=."
            )
        return part

    def _audit(self, result: Result) -> None:
        writer = Writer(result.claim.id)
        for printed in result.claim.printed_proofs:
            try:
                judged = audit(printed, self._established, writer, self.settings.seed, ATTACKS)
                result.audits.append(judged)
            except Exception as failure:
                result.problems.append(f"The audit stopped: {_explained(failure, printed.body)}")
        try:
            replay(json.loads(json.dumps(writer.certificate)))
        except Rejected as rejection:
            result.problems.append(f"The checker rejected the audit's evidence: {rejection}")
            result.audits = []
        result.audit_certificate = writer.certificate if result.audits else None
        if result.problems and result.verdict == "proved":
            result.verdict = "error"
            del self.findings[result.claim.id]


def _explained(failure: Exception, body: Any) -> str:
    """The failure, after the place in the author's file where it arose."""
    body = getattr(body, "func", body)  # through a partial
    source = body.__code__.co_filename
    frames = [
        each for each in traceback.extract_tb(failure.__traceback__) if each.filename == source
    ]
    place = f"line {frames[-1].lineno}" if frames else f"the end of {body.__name__}"
    cause = (
        str(failure) if isinstance(failure, Rejected) else f"{type(failure).__name__}: {failure}"
    )
    return f"{Path(source).name}, {place}:\n{cause}"
