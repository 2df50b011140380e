"""Replay of a certificate: plain JSON data, in which nothing is executed.

    {"format": 1, "id": …, "terms": [node, …], "steps": [step, …], "parts": [part, …]}

A node is ["Number", "1/3"], ["Variable", name, sort], ["Word", notation, term], or an operator's
name and its operands. A term is referred to by its position in "terms". A step is a rule's name
and its inputs, where k ≥ 0 is a term and k < 0 is step −k − 1.

A part is {"statement": term} with one of:
    "proof": step, "domain": step, "instance": instance
        a proof; a proof that its conclusion is defined; and an instance that meets its hypotheses
    "counterexample": instance
    "cited": source
Any other key is ignored. A "Word" is an abbreviation, and "advice" holds the evaluator's hints.
An instance is {"values": [[variable, [[*indices, number], …]], …], "advice": [[kind, numbers], …]}.
"""

import re
from typing import Any

from flint import ctx, fmpq

from . import axioms  # noqa: F401  (an axiom is a rule with no inputs)
from .domains import domain
from .evaluator import Evaluator, Truth
from .rules import RULES, Theorem, require
from .terms import (
    FORMULA,
    INTEGER,
    OPERATORS,
    REAL,
    Abbreviation,
    Family,
    Forall,
    Implies,
    Number,
    Rejected,
    Term,
    Variable,
    forall,
    implying,
)
from .values import Environment, Undefined
from .verdicts import Finding, Verdict

FORMAT = 1
BITS = 256  # of the balls round irrational values


def replay(certificate: Any) -> list[Finding]:
    """Check every part, or raise Rejected."""
    try:
        require(certificate["format"] == FORMAT, f"only format {FORMAT} is known")
        terms = read_terms(certificate["terms"])
        theorems = run_steps(certificate["steps"], terms)
        return [_finding(part, terms, theorems) for part in certificate["parts"]]
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Rejected(f"the certificate is malformed ({error!r})") from error
    except RecursionError as error:
        raise Rejected("the certificate is nested too deeply") from error


def read_terms(nodes: Any) -> list[Term]:
    """The terms that a certificate's nodes describe, in order."""
    operators = {operator.__name__: operator for operator in OPERATORS}
    terms: list[Term] = []
    for node in nodes:
        match node:
            case ["Number", str(text)]:
                terms.append(Number(_rational(text)))
            case ["Variable", str(name), str(sort)]:
                terms.append(Variable(name, sort))
            case ["Variable", str(name), [[*takes], str(gives)]]:
                terms.append(Variable(name, Family(tuple(takes), gives)))
            case ["Word", str(notation), int(definition)]:
                terms.append(Abbreviation(notation, terms[definition]))
            case _:
                terms.append(operators[node[0]](*(terms[k] for k in node[1:])))
    return terms


def run_steps(steps: Any, terms: list[Term]) -> list[Theorem]:
    """The theorem that each of a certificate's steps makes, in order."""
    theorems: list[Theorem] = []
    for name, *inputs in steps:
        found = [terms[k] if k >= 0 else theorems[-k - 1] for k in inputs]
        theorems.append(RULES[name](*found))
    return theorems


def split_statement(statement: Term) -> tuple[list[Variable], list[Term], Term]:
    """The variables, hypotheses and conclusion of "for all …, if …, then …"."""
    variables, hypotheses = [], []
    while isinstance(statement, Forall):
        variable, statement = statement.first.args
        variables.append(variable)
    while isinstance(statement, Implies):
        hypothesis, statement = statement.args
        hypotheses.append(hypothesis)
    return variables, hypotheses, statement


def _finding(part: Any, terms: list[Term], theorems: list[Theorem]) -> Finding:
    statement = terms[part["statement"]]
    require(statement.sort == FORMULA and not statement.free, "a statement is a closed formula")
    if "counterexample" in part:
        truth = _conclusion_on(statement, part["counterexample"], terms)
        require(truth is False, "the conclusion is not false on the counterexample")
        return Finding(statement, Verdict.REFUTED)
    if "proof" in part:
        theorem, defined = theorems[part["proof"]], theorems[part["domain"]]
        variables, hypotheses, conclusion = split_statement(statement)
        needed = forall(variables, implying(hypotheses, domain(conclusion)))
        require(defined.formula == needed, "the conclusion is not shown to be defined")
        require(theorem.formula == statement, "the proof is of another statement")
        truth = _conclusion_on(statement, part["instance"], terms)
        require(truth is not False, "the conclusion is false on the proof's own instance")
        return Finding(statement, Verdict.PROVED, theorem.assumptions | defined.assumptions)
    return Finding(statement, Verdict.CITED if "cited" in part else Verdict.UNDECIDED)


def _conclusion_on(statement: Term, instance: Any, terms: list[Term]) -> Truth:
    """The conclusion's truth, on an instance that must meet every hypothesis."""
    hints = iter([(kind, list(map(_rational, numbers))) for kind, numbers in instance["advice"]])
    evaluator = Evaluator(lambda problem: next(hints, ("none", [])))
    env = read_values(instance["values"], terms)
    _, hypotheses, conclusion = split_statement(statement)
    with ctx.workprec(BITS):
        met = all(evaluator.truth(hypothesis, env) for hypothesis in hypotheses)
        require(met, "the instance does not meet the hypotheses")
        return evaluator.truth(conclusion, env)


class Entries(dict[tuple[int, ...], Any]):
    """The entries of a family, as a function."""

    def __call__(self, *indices: Any) -> Any:
        if not all(type(index) is int for index in indices) or indices not in self:
            raise Undefined
        return self[indices]


def read_values(values: Any, terms: list[Term]) -> Environment:
    """The environment that an instance's "values" describe."""
    env: Environment = {}
    for position, entries in values:
        variable = terms[position]
        if not isinstance(variable, Variable):
            raise Rejected("only a variable has a value")
        gives = variable.sort.gives if isinstance(variable.sort, Family) else variable.sort
        table = Entries()
        for *indices, text in entries:
            number = Number(_rational(text))
            require(gives in (REAL, number.sort), f"{variable.name} cannot be {text}")
            table[tuple(indices)] = int(number.value) if gives == INTEGER else number.value
        env[variable] = table if isinstance(variable.sort, Family) else table[()]
    return env


def _rational(text: str) -> fmpq:
    require(re.fullmatch(r"-?[0-9]+(/[0-9]+)?", text) is not None, "a number is written p/q")
    return fmpq(text)
