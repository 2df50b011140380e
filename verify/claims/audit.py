"""The audit of a printed proof: each line becomes a statement of its own, with its own evidence."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

from ..crosschecks.falsifier import attack, completed
from ..crosschecks.instances import Example, Instance, Unmet
from ..logic.rules import Theorem, assume, combine, conjoin
from ..logic.terms import And, Eq, Number, Rejected, Relation, Term
from ..notation.abridging import abridged
from ..notation.lines import Line
from ..notation.structure import conjuncts
from ..results.notes import AuditNotes
from ..results.standing import says
from ..tactics.derived import TRUE, conjuncts_of, stated_as, use
from ..tactics.goals import prove
from ..tactics.lemma import new_scope, paragraphs
from ..tactics.state import ProofState
from ..tactics.statement import Statement
from ..tactics.tracing import traced
from .claim import Claim, PrintedProof
from .evidence import ATTACKS
from .writer import Writer

TESTS = 100  # instances drawn against a line that has no proof


class AuditState(ProofState):
    """Later lines see an earlier one only as a premise, so the certificate shows what needs what."""

    def __init__(self, printed: PrintedProof, writer: Writer, seed: int) -> None:
        super().__init__(new_scope())
        self.printed, self.writer, self.seed = printed, writer, seed
        self.positions: dict[int, int] = {}  # in the certificate, by each line's identity

    def audit(self, claim: Claim) -> AuditNotes:
        """Run the printed proof of one of the claim's parts, and write its lines to the certificate."""

        def body() -> None:
            self.printed.body()
            for part in claim.parts:
                self._close_chain(conjuncts(part.shows))

        printed, setting = self.printed, Statement(self.printed.given, And())
        self.run(body, setting.premises)
        wording = replace(
            setting.wording(claim.shorthands), stated_as=list(printed.trials.get("stated_as", ()))
        )
        abridged(setting.formula, wording.stated_as)
        positions = [self.positions.get(id(line)) for line in self.lines]
        lines = list(zip(traced(self.lines, self.lemmas), positions, strict=True))
        return AuditNotes(printed.title, setting.formula, wording, paragraphs(printed.body), lines)

    def _close_chain(self, conclusions: Sequence[Term]) -> None:
        """If the proof ends in a chain from one side of a conclusion to the other, say so."""
        if not self.lines or not self.lines[-1].continues or self.lines[-1].depth:
            return
        links = self.lines[max(k for k, line in enumerate(self.lines) if not line.continues) :]
        first, last = links[0], links[-1]
        closing = last.formula if last.correction is None else last.correction
        ends = first.sides(first.formula)[0], last.sides(closing)[1]
        ends = ends[::-1] if any(link.descends for link in links) else ends
        for conclusion in conclusions:
            if isinstance(conclusion, Relation) and says(type(conclusion)(*ends), conclusion):
                line = Line(conclusion, ["the two ends of the chain"])
                self.keep(self.establish(line, partial(self._from_links, links), None))

    def _from_links(self, links: Sequence[Line], goal: Term) -> Theorem:
        """The sum of all the links, so that the goal rests on each, even on one that is an identity."""
        facts = [link.fact for link in links if link.fact]
        for sign in (1, -1) if len(facts) == len(links) else ():
            weights = (Number(sign if isinstance(x.formula, Eq) else 1) for x in facts)
            with suppress(Rejected):
                return combine(goal, *chain(*zip(weights, facts, strict=True)))
        return prove(goal, self.scope)

    def establish(
        self, line: Line, proving: Callable[[Term], Theorem], correction: Term | None
    ) -> Theorem:
        self.lines.append(line)
        self.positions[id(line)] = len(self.writer.certificate["parts"])
        theorem = self._judged(line, line.formula, proving)
        if not theorem and correction is not None:
            line.correction = correction
            theorem = self._judged(line, correction, proving, corrects=True)
        line.fact = theorem
        return theorem or TRUE

    def _judged(
        self, line: Line, formula: Term, proving: Callable[[Term], Theorem], **marks: bool
    ) -> Theorem | None:
        """Write a line's evidence. Unless it is false, give the line as a premise for later ones."""
        enclosed = formula
        for context in reversed(self.contexts):
            enclosed = context.enclose(enclosed)
        statement = Statement(self.printed.given, enclosed, (), self.printed.trials.get("at_most"))
        evidence = self._proof(statement, lambda: proving(formula)) or self._trials(statement)
        self.writer.add(statement.formula, **evidence, **marks)
        line.proof = proof if isinstance(proof := evidence.get("proof"), Theorem) else None
        if "counterexample" in evidence:
            return None
        premises = map(assume, statement.premises)
        theorem = use(assume(statement.formula), *statement.variables, *premises)
        theorem = theorem if statement.shows == enclosed else conjuncts_of(theorem)[0]
        for context in self.contexts:
            theorem = context.enter(theorem)
        return stated_as(theorem, formula)

    def _proof(self, statement: Statement, proving: Callable[[], Theorem]) -> dict[str, object]:
        try:
            theorem = proving()
            for context in reversed(self.contexts):
                theorem = context.leave(theorem)
            proof = statement.close(
                theorem if theorem.formula == statement.shows else conjoin(theorem)
            )
            defined = statement.defined(self.contexts[0].outer if self.contexts else self.scope)
        except Rejected:
            return {}
        instance = next(iter(self._examples(statement, [{}])), None)
        instance = instance or attack(statement, self.seed, ATTACKS).instance
        if not instance or instance.holds is False:  # it may rest on a line that was only tested
            return {}
        return {"proof": proof, "domain": defined, "instance": instance}

    def _trials(self, statement: Statement) -> dict[str, object]:
        false = [each for each in self._examples(statement, []) if each.holds is False]
        if false:
            return {"counterexample": false[0]}
        found = attack(statement, self.seed, TESTS)
        return (
            {"counterexample": found.counterexample}
            if found.counterexample
            else {"held": found.held}
        )

    def _examples(self, statement: Statement, otherwise: Sequence[Example]) -> list[Instance]:
        instances = []
        for example in self.printed.trials.get("examples", otherwise):
            with suppress(Unmet):
                instances.append(completed(statement, example))
        return instances
