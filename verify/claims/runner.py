"""From claims to results: gather the evidence, write it down, and have the checker replay it."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from functools import cached_property, partial
from graphlib import CycleError, TopologicalSorter

from ..crosschecks.high_precision import evaluate
from ..crosschecks.scenarios import Scenario, random_scenarios
from ..errors import BadInput
from ..logic.certificate import BITS
from ..logic.terms import And, Rejected
from ..notation.abridging import abridged
from ..notation.arrays import symbol_name
from ..notation.legibility import check_legible
from ..notation.lines import Line
from ..numerics.precision import working_precision
from ..results.notes import Description, Notes, Outcome, Tally
from ..results.result import ESTABLISHED, Result, judge_results, replayed
from ..tactics.lemma import derivations_behind
from ..tactics.state import ProofState
from ..time_limit import finishes
from .audit import AuditState
from .claim import CitedHypothesis, Claim, MakeBlocks, Part
from .evidence import Evidence, explained
from .paper import Paper, Settings
from .writer import Writer


class Run:
    """One check of some of a paper's claims. `say` is told what is going on.

    `ready(part)` may give a part's tally of scenarios, if another process has worked it out.
    """

    def __init__(
        self,
        paper: Paper,
        settings: Settings,
        say: Callable[[str], object] = lambda _: None,
        ready: Callable[[Part], Tally | None] = lambda _: None,
    ) -> None:
        self.paper, self.settings, self.say, self.ready = paper, settings, say, ready
        self.deadline = time.monotonic() + settings.time_limit
        self.results: dict[Claim, Result] = {}
        self.evidence: list[Evidence] = []

    def check(self, claims: Sequence[Claim]) -> list[Result]:
        """The results of these claims, and then of those that they rest on. Raises BadInput."""
        self.pending = list(dict.fromkeys(claims))
        ids: dict[str, Claim] = {}
        with working_precision(BITS):
            for position, claim in enumerate(self.pending, 1):  # it grows
                if ids.setdefault(claim.id, claim) is not claim:
                    raise BadInput(f"two claims have the id {claim.id}")
                self.say(f"{position} of {len(self.pending)}: {claim.title}")
                self._gather(claim)
            self._refuse_cycles()
            for part in [] if self.settings.brief else reversed(self.evidence):
                self.say(f"Cross-checks: {part.part.claim.title}")
                self._step(part.claim_notes, "the cross-checks", partial(self._cross_check, part))
            judge_results(results := list(self.results.values()))
            if self._note_contradictions():
                judge_results(results)
        return results

    def tally(self, part: Part) -> Tally:
        """What the paper's scenarios show of a part."""
        return evaluate(part, self._scenarios, self.settings.seed, self.settings.digits)

    @cached_property
    def _scenarios(self) -> Sequence[Scenario]:
        return (self.paper.scenarios or random_scenarios)(self.settings.seed, self.settings.digits)

    def _step(
        self, notes: Notes, name: str, work: Callable[[], object], author: object = None
    ) -> None:
        """Do one step, in half of the time that is left, so that it cannot starve the others."""
        try:
            if not finishes(work, (self.deadline - time.monotonic()) / 2):
                notes.unfinished += [name] * (name not in notes.unfinished)
        except Rejected as rejection:
            notes.problems.append(f"In {name}: {explained(rejection, author)}")
        except Exception as failure:
            if author is None:
                raise
            notes.problems.append(f"In {name}: {explained(failure, author)}")
            notes.crashed = True

    def _gather(self, claim: Claim) -> None:
        description = Description(**{x.name: getattr(claim, x.name) for x in fields(Description)})
        description.letters = {
            symbol_name(x): words for x, words in {**self.paper.letters, **claim.letters}.items()
        }
        notes = Notes(description, main=claim.parts.index(claim.main) if claim.main else 0)
        self.results[claim] = result = Result(notes)
        step = partial(self._step, notes)
        if name := next(iter(claim.unused.values()), None):
            advice = f"Write @claim.{name}(…) above one."
            notes.problems.append(f"In the claim: `{name}` was given no function. {advice}")
        else:
            step("the derivation", partial(self._derive, claim, notes), claim)
        notes.crashed |= bool(notes.problems)  # a statement that cannot be made is bad input
        if not (notes.problems or notes.unfinished):
            step("the statement", partial(self._check_wording, claim))
        if claim.parts and not (notes.problems or notes.unfinished):
            self._gather_parts(claim, result)
        if claim.printed_proofs and not notes.problems and (result.findings or not claim.parts):
            step("the audit", partial(self._audit, claim, result), claim.printed_proofs[0].body)
        if run := claim.experiment:
            step("the experiment", lambda: notes.observations.extend(run(self.settings)), run)
        for title, make in claim.exhibits:
            step(title, partial(self._exhibit, notes, title, make), make)

    def _derive(self, claim: Claim, notes: Notes) -> None:
        """Make the statements that were deferred, and the derivations for the page."""
        _ = [part.formula for part in claim.parts]
        notes.derivations = [make() for make in claim.derivations]

    def _check_wording(self, claim: Claim) -> None:
        for part in claim.parts:
            check_legible(And(part.formula, *part.stated_as))
            shown = abridged(part.formula, part.stated_as).hypotheses
            if any(x.assumed not in shown for x in part.given if isinstance(x, CitedHypothesis)):
                raise Rejected("`stated_as` must not hide a hypothesis that is cited")

    def _note_lemmas(self, result: Result, lines: Iterable[Line], state: ProofState) -> None:
        if not self.settings.brief:
            result.lemmas += derivations_behind(lines, state.lemmas.values())

    def _gather_parts(self, claim: Claim, result: Result) -> None:
        step = partial(self._step, result.notes)
        parts = [Evidence(x, result.notes) for x in claim.parts]
        for each in parts:
            step("the proof", each.run_proof)
            self._note_lemmas(result, each.notes.lines, each.state)
            step("the examples", each.try_examples, each.part.tabulated)
            if not (self.settings.brief and each.instance):
                step("the falsifier", partial(each.attack, self.settings.seed))
            result.notes.uses += [
                x.id for x in self._needed(each.state, *each.part.cited) if x is not claim
            ]
        result.notes.uses = list(dict.fromkeys(result.notes.uses))
        self.evidence += parts

        def replay(with_evidence: bool) -> None:
            writer = Writer(claim.id)
            for each in parts:
                each.write(writer) if with_evidence else writer.add(each.part.formula)
            findings = replayed(writer.certificate)
            if [each.statement for each in findings] != [part.formula for part in claim.parts]:
                raise Rejected("the certificate is of other statements")
            result.certificate, result.findings = writer.certificate, findings

        step("the checker's replay", partial(replay, with_evidence=True))
        if not result.findings:
            replay(with_evidence=False)  # so that its page can still state it

    def _audit(self, claim: Claim, result: Result) -> None:
        writer, audits = Writer(claim.id), []
        for printed in claim.printed_proofs:
            state = AuditState(printed, writer, self.settings.seed)
            audits.append(state.audit(claim))
            self._note_lemmas(result, (line for line, _ in audits[-1].lines), state)
            self._needed(state)
        if findings := replayed(writer.certificate):
            result.notes.audits = audits
            result.audit_certificate, result.audit_findings = writer.certificate, findings

    def _exhibit(self, notes: Notes, title: str, make: MakeBlocks) -> None:
        notes.exhibits.append((title, list(make(self.settings))))

    def _cross_check(self, evidence: Evidence) -> None:
        evidence.notes.tally = self.ready(evidence.part) or self.tally(evidence.part)

    def _needed(self, state: ProofState, *cited: Claim) -> list[Claim]:
        """The claims that a proof used, and the cited ones. They are checked too."""
        claims = [*(part.claim for part in state.lemmas.values() if isinstance(part, Part)), *cited]
        self.pending += [claim for claim in dict.fromkeys(claims) if claim not in self.pending]
        return claims

    def _refuse_cycles(self) -> None:
        try:
            TopologicalSorter({x.id: x.notes.uses for x in self.results.values()}).prepare()
        except CycleError as cycle:
            names = " uses ".join(reversed(cycle.args[1]))
            raise BadInput(f"these claims rest on one another in a circle: {names}") from cycle

    def _note_contradictions(self) -> bool:
        """An instance that contradicts a proof from established claims is a problem. Is there one?"""
        established = {x.id for x in self.results.values() if x.verdict in ESTABLISHED}
        contradicted = [
            each
            for each in self.evidence
            if each.proof and (each.counterexample or Outcome.FAILS in each.notes.tally.outcomes)
            if established.issuperset(each.claim_notes.uses)
        ]
        for each in contradicted:
            each.claim_notes.problems.append(
                "An instance contradicts its proof, or what that cites."
            )
        return bool(contradicted)


def check_claims(*claims: Claim, settings: Settings = Settings()) -> list[Result]:  # noqa: B008
    """The results of claims that belong to no paper."""
    return Run(Paper("", claims), settings).check(claims)
