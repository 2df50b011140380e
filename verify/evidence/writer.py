"""Evidence written down as a certificate, in the format that logic.certificate replays."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from typing import Any

from flint import ctx

from ..logic.certificate import BITS, FORMAT, anatomy
from ..logic.evaluator import Advice, Evaluator, Problem
from ..logic.rules import Theorem
from ..logic.terms import Family, Number, Term, Variable
from ..logic.values import Undefined
from .instances import Instance


class Writer:
    def __init__(self, claim_id: str) -> None:
        self.terms: dict[Term, int] = {}
        self.steps: dict[tuple[Any, ...], int] = {}
        self.written: dict[Theorem, int] = {}
        self.certificate: dict[str, Any] = {
            "format": FORMAT,
            "id": claim_id,
            "parts": [],
            "terms": [],
            "steps": [],
        }

    def add(self, statement: Term, **evidence: Any) -> None:
        """A part: its proof=, instance=, counterexample= or cited=, and any notes for its page."""
        part: dict[str, Any] = {"statement": self.term(statement)}
        for key, value in evidence.items():
            if isinstance(value, Instance):
                value = self.instance(statement, value)
            part[key] = self.step(value) if isinstance(value, Theorem) else value
        self.certificate["parts"].append(part)

    def term(self, term: Term) -> int:
        if term not in self.terms:
            label = [str(term.value)] if isinstance(term, Number) else list(term.label)
            if isinstance(term, Variable) and isinstance(term.sort, Family):
                label[1] = [list(term.sort.takes), term.sort.gives]
            node = [type(term).__name__, *label]
            node += map(self.term, term.args)
            self.terms[term] = len(self.terms)
            self.certificate["terms"].append(node)
        return self.terms[term]

    def step(self, last: Theorem) -> int:
        pending = [last]  # a proof is too deep for recursion
        while pending:
            theorem = pending[-1]
            premises = [each for each in theorem.inputs if isinstance(each, Theorem)]
            if missing := [each for each in premises if each not in self.written]:
                pending += missing
                continue
            step = (
                theorem.rule,
                *(
                    -self.written[each] - 1 if isinstance(each, Theorem) else self.term(each)
                    for each in theorem.inputs
                ),
            )
            if step not in self.steps:
                self.steps[step] = len(self.steps)
                self.certificate["steps"].append(list(step))
            self.written[pending.pop()] = self.steps[step]
        return self.written[last]

    def instance(self, statement: Term, instance: Instance) -> dict[str, Any]:
        """The values, and the advice that the trusted evaluator will ask for, in its order."""
        advice: list[Any] = []

        def advise(problem: Problem) -> Advice:
            given: Advice = "none", []
            with suppress(Undefined, TypeError):  # irrational coefficients
                given = instance.advise(problem)
            advice.append([given[0], list(map(str, given[1]))])
            return given

        _, hypotheses, conclusion = anatomy(statement)
        with ctx.workprec(BITS):
            for formula in (*hypotheses, conclusion):
                Evaluator(advise).truth(formula, instance.env)
        entries: dict[Term, list[Any]] = defaultdict(list)
        for (variable, indices), value in instance.cells.items():
            entries[variable].append([*indices, str(value)])
        variables = instance.statement.variables
        return {"values": [[self.term(v), sorted(entries[v])] for v in variables], "advice": advice}
