"""The evidence on one part of a claim: its proof, its examples and the falsifier's attack."""

import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..crosschecks.draws import zeros
from ..crosschecks.falsifier import attack, completed, drawn, refuted
from ..crosschecks.instances import Instance, Unmet
from ..logic.rules import Theorem
from ..logic.terms import Rejected, Term
from ..logic.verdicts import Verdict
from ..notation.mistakes import described
from ..results.notes import Notes, PartNotes
from ..results.sides import attains
from ..search.searching import searching_scope
from ..tactics.residual import Stuck
from ..tactics.state import ProofState
from ..tactics.statement import Statement
from ..tactics.steps import have
from ..tactics.tracing import traced
from .claim import Part
from .writer import Writer, saved_values

ATTACKS = 30  # exact instances drawn against a statement that has a proof or a counterexample
SEARCHES = 600  # and against one that has neither


class Evidence:
    """Each step adds to the part's `notes`, and to its claim's. Any step may be cut short."""

    def __init__(self, part: Part, claim_notes: Notes) -> None:
        self.part, self.claim_notes, self.state = part, claim_notes, ProofState(searching_scope())
        self.proof: tuple[Theorem, Theorem] | None = None  # of the part, and that it is defined
        self.instance: Instance | None = None  # one that meets the hypotheses
        self.counterexample: Instance | None = None
        wording = replace(part.wording(part.claim.shorthands), stated_as=part.stated_as)
        self.notes = PartNotes(part.title, part.offered_as, wording, part.idea)
        self.notes.is_printed_proof = any(x.body is part.body for x in part.claim.printed_proofs)
        claim_notes.parts.append(self.notes)

    def run_proof(self) -> None:
        """Run the author's proof. For a conjecture that a few instances do not refute, search for one."""
        part, state = self.part, self.state
        if not part.body:
            if part.is_searched and not attack(part, 0, ATTACKS).counterexample:
                self._search()
            return
        try:
            proof = part.prove(part.body, state), part.defined(state.scope)
        except Exception as failure:  # whatever an author's proof raises, it is not a proof
            self.notes.rejection = explained(failure, part.body)
            self.claim_notes.crashed |= not isinstance(failure, Rejected)
            if isinstance(failure, Stuck) and failure.line is not None:
                self._refute_line(failure.line)
            return
        if any(used in part.claim.parts for used in state.lemmas.values()):
            self.notes.rejection = "A proof cannot use a part of its own claim."
        else:
            self.proof, self.notes.lines = proof, traced(state.lines, state.lemmas)

    def _search(self) -> None:
        part, state = self.part, self.state
        try:
            self.proof = part.prove(lambda: have(part.shows), state), part.defined(state.scope)
            self.notes.lines = traced(state.lines, state.lemmas)
        except Rejected:
            self.notes.undefined_unless = part.undefined_unless(state.scope.routine())

    def _refute_line(self, line: Term) -> None:
        """Note an instance on which a step that failed is false, if there is one."""
        contexts = self.state.contexts
        with suppress(Rejected):
            statement = Statement(
                [self.part.given, *(x.premise for x in contexts)], line, at_most=self.part.at_most
            )
            if found := refuted(statement, 0, SEARCHES // 3).counterexample:
                self.notes.false_line = statement.formula, saved_values(found)

    def try_examples(self) -> None:
        """Complete the author's examples, and see whether one of them refutes the part."""
        part, problems = self.part, self.claim_notes.problems
        try:
            examples = [completed(part, example) for example in part.examples]
            attaining = [] if part.attained_at is None else [completed(part, part.attained_at)]
            tabulated = {name: completed(part, each) for name, each in part.tabulated().items()}
        except Unmet:
            problems.append("A stored example does not meet the hypotheses.")
            return
        false = [
            each for each in (*attaining, *examples, *tabulated.values()) if each.holds is False
        ]
        self.instance = next(iter(attaining + examples), None)  # the one that the checker replays
        self.counterexample, self.notes.is_attained = next(iter(false), None), bool(attaining)
        if attaining and not false and not attains(part.shows, attaining[0].env):
            problems.append(
                "The instance in attained_at does not make the two sides exactly equal."
            )
        self.notes.examples = list(map(saved_values, examples))
        self.notes.tabulated = {name: saved_values(each) for name, each in tabulated.items()}
        if part.offered_as == Verdict.REFUTED and examples and not false:
            problems.append("The stored counterexample does not violate the statement.")

    def attack(self, seed: int) -> None:
        """Let the falsifier try; for longer, if nothing has settled the part."""
        settled = self.proof or self.counterexample or self.part.offered_as == Verdict.CITED
        found = attack(self.part, seed, ATTACKS) if settled else refuted(self.part, seed, SEARCHES)
        if self.proof and not (self.instance or found.instance):
            found = attack(self.part, seed, SEARCHES)
            found.instance = found.instance or drawn(self.part, zeros)
        self.notes.held, self.notes.unclear = found.held, found.unclear
        self.notes.falsified = bool(found.counterexample)
        self.instance = self.instance or found.instance
        self.counterexample = self.counterexample or found.counterexample
        if self.proof and not self.instance:
            self.notes.rejection = (
                "No instance was found that meets the hypotheses, so the proof may be vacuous. "
                "Give one in examples=."
            )

    def write(self, writer: Writer) -> None:
        """Add the part to a certificate. A counterexample outranks a proof, which needs an instance."""
        evidence: dict[str, object] = {}
        if self.counterexample:
            evidence = {"counterexample": self.counterexample}
        elif self.proof and self.instance:
            evidence = {"proof": self.proof[0], "domain": self.proof[1], "instance": self.instance}
        elif self.part.offered_as == Verdict.CITED:
            evidence = {"cited": self.part.source}
        if self.part.cited:
            evidence["assumes"] = [claim.id for claim in self.part.cited]
        writer.add(self.part.formula, title=self.part.title, **evidence)


def explained(failure: Exception, function: object) -> str:
    """The failure, after the place in the file of the author's function where it arose."""
    code = getattr(getattr(function, "func", function), "__code__", None)  # through a partial
    if code is None:
        return described(failure)
    frames = traceback.extract_tb(failure.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == code.co_filename]
    place = f"line {lines[-1]}" if lines else f"the end of {code.co_name}"
    return f"{Path(code.co_filename).name}, {place}:\n{described(failure)}"
