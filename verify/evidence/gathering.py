"""The evidence on one statement: its proof, its examples, the falsifier's attack and the numbers."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..logic.rules import Theorem
from ..logic.terms import Rejected
from ..tactics.facts import Line, Progress
from ..tactics.scope import Scope
from .claims import Statement
from .falsifier import Attack, attack, completed
from .instances import Instance, Unmet
from .numeric import Numbers

ATTACKS = 30  # exact instances drawn against a statement that has a proof or a counterexample
SEARCHES = 600  # and against one that has neither
Evaluate = Callable[[Statement, int, int], Numbers]


@dataclass
class Evidence:
    """`status` is filled in later, by the replay of what `for_certificate` returns."""

    statement: Statement
    status: str = "open"
    proof: tuple[Theorem, Theorem] | None = None  # of the statement, and that it is defined
    lines: list[Line] = field(default_factory=list)
    uses: list[Statement] = field(default_factory=list)
    rejection: str = ""  # why its proof was not accepted
    problem: str = ""  # what is wrong with its examples
    examples: list[Instance] = field(default_factory=list)
    witnesses: dict[str, Instance] = field(default_factory=dict)
    counterexample: Instance | None = None
    attack: Attack = field(default_factory=Attack)
    numbers: Numbers = field(default_factory=Numbers)

    def run_proof(self) -> None:
        statement, progress = self.statement, Progress(Scope())
        if statement.body:
            try:
                self.proof = statement.prove(progress), statement.defined(progress.scope)
                self.lines = progress.lines
            except Exception as failure:  # whatever an author's proof raises, it is not a proof
                self.rejection = explained(failure, statement.body)
        self.uses = [used for used in progress.cited if used.claim is not statement.claim]
        if len(self.uses) < len(progress.cited):
            self.proof, self.rejection = None, "A proof cannot use a part of its own claim."

    def complete_examples(self) -> None:
        statement, wanted = self.statement, self.statement.witnesses()
        with suppress(Unmet):
            self.examples = [completed(statement, example) for example in statement.examples]
            self.witnesses = {name: completed(statement, each) for name, each in wanted.items()}
        shown = [*self.examples, *self.witnesses.values()]
        self.counterexample = next((each for each in shown if each.holds is False), None)
        if len(shown) < len(statement.examples) + len(wanted):
            self.problem = "A stored example does not meet the hypotheses."
        elif statement.offered_as == "false" and self.examples and not self.counterexample:
            self.problem = "The stored counterexample does not violate the statement."

    def try_instances(self, seed: int, digits: int, evaluate: Evaluate) -> None:
        settled = self.proof or self.counterexample or self.statement.offered_as == "cited"
        self.attack = attack(self.statement, seed, ATTACKS if settled else SEARCHES)
        self.numbers = evaluate(self.statement, seed, digits)
        self.counterexample = self.counterexample or self.attack.counterexample

    def for_certificate(self) -> dict[str, Any]:
        """A counterexample outranks a proof, and a proof counts only with an instance."""
        statement, witness = self.statement, next(iter(self.examples), self.attack.witness)
        unstated = [k for k, each in enumerate(statement.given) if each.unstated]
        notes = {"title": statement.title, "unstated": unstated if statement.claim.place else []}
        if self.counterexample:
            return notes | {"counterexample": self.counterexample}
        if self.proof and witness:
            return notes | {"proof": self.proof[0], "domain": self.proof[1], "instance": witness}
        if self.proof:
            self.rejection = (
                "No instance was found that meets the hypotheses, so the proof may be vacuous. "
                "Give one in examples=."
            )
        return notes | ({"cited": statement.source} if statement.offered_as == "cited" else {})


def explained(failure: Exception, body: Any) -> str:
    """The failure, after the place in the author's file where it arose."""
    body = getattr(body, "func", body)  # through a partial
    source = body.__code__.co_filename
    lines = [f.lineno for f in traceback.extract_tb(failure.__traceback__) if f.filename == source]
    place = f"line {lines[-1]}" if lines else f"the end of {body.__name__}"
    kind = "" if isinstance(failure, Rejected) else f"{type(failure).__name__}: "
    return f"{Path(source).name}, {place}:\n{kind}{failure}"
