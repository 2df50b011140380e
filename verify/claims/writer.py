"""Evidence written down as a certificate, in the format that logic.certificate replays."""

from contextlib import suppress

from ..crosschecks.instances import Instance
from ..logic.certificate import FORMAT, split_statement
from ..logic.evaluator import Evaluator, Hint, Problem
from ..logic.rules import Theorem
from ..logic.terms import Term
from ..logic.values import Undefined
from ..results.encoding import Json, TermTable
from ..results.notes import SavedValues


class Writer:
    """Builds the `certificate` of one claim, part by part."""

    def __init__(self, claim_id: str) -> None:
        self.terms, self.written = TermTable(), dict[Theorem, int]()
        self.steps: dict[tuple[object, ...], int] = {}
        self.certificate: Json = {"format": FORMAT, "id": claim_id, "parts": []}
        self.certificate |= {"terms": self.terms.nodes, "steps": []}

    def add(self, statement: Term, **evidence: object) -> int:
        """Add a part with its proof=, instance=, counterexample= or cited=, and give its position."""
        part: Json = {"statement": self.terms.position(statement)}
        for key, value in evidence.items():
            if isinstance(value, Instance):
                value = self._instance(statement, value)
            part[key] = self._step(value) if isinstance(value, Theorem) else value
        self.certificate["parts"].append(part)
        return len(self.certificate["parts"]) - 1

    def _step(self, last: Theorem) -> int:
        pending = [last]  # a proof is too deep for recursion
        while pending:
            theorem = pending[-1]
            premises = [each for each in theorem.inputs if isinstance(each, Theorem)]
            if missing := [each for each in premises if each not in self.written]:
                pending += missing
                continue
            step = theorem.rule, *map(self._reference, theorem.inputs)
            if step not in self.steps:
                self.steps[step] = len(self.steps)
                self.certificate["steps"].append(list(step))
            self.written[pending.pop()] = self.steps[step]
        return self.written[last]

    def _reference(self, item: Theorem | Term) -> int:
        return -self.written[item] - 1 if isinstance(item, Theorem) else self.terms.position(item)

    def _instance(self, statement: Term, instance: Instance) -> Json:
        """The values, and the hints that the trusted evaluator will ask for, in its order."""
        hints: list[Json] = []

        def ask(problem: Problem) -> Hint:
            kind, numbers = "none", ()
            with suppress(Undefined, TypeError):  # irrational coefficients
                kind, numbers = instance.ask(problem)  # type: ignore[assignment]
            hints.append([kind, list(map(str, numbers))])
            return kind, numbers

        _, hypotheses, conclusion = split_statement(statement)
        for formula in (*hypotheses, conclusion):
            Evaluator(ask).truth(formula, instance.env)
        values = [[self.terms.position(x), entries] for x, entries in saved_values(instance)]
        return {"values": values, "advice": hints}


def saved_values(instance: Instance) -> SavedValues:
    """Each variable with its entries, as a certificate lists them."""
    return [
        (variable, [[*indices, str(number)] for indices, number in sorted(entries.items())])
        for variable, entries in instance.values().items()
    ]
