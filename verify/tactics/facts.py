"""Facts as an author handles them, and the proof in progress that they draw on."""

from __future__ import annotations

from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..logic import rules
from ..logic.certificate import anatomy
from ..logic.rules import Theorem
from ..logic.substitution import spelled_out, unfold
from ..logic.terms import (
    FALSE,
    FORMULA,
    Each,
    Eq,
    Forall,
    Implies,
    Number,
    Rejected,
    Term,
    Variable,
    as_term,
)
from ..notation.arrays import term_of
from ..notation.printer import text
from . import derived
from .matching import alike, is_word, match
from .scope import Scope
from .search import at_index, prove


@dataclass
class Line:
    """One line of a proof, as a report shows it."""

    formula: Term
    why: str = ""
    uses: tuple[str, ...] = ()
    depth: int = 0
    opens: str = ""  # for a line that opens a block, its words: "Suppose", "Fix"
    continues: bool = False  # its left side is the right side of the line before
    claim: Term | None = None  # the line on its own: under the blocks that it stands in
    theorem: Theorem | None = None  # None if, in an audit, no proof was found
    scope: Scope | None = None  # in an audit, what was known outside every block
    correction: Line | None = None

    @property
    def reason(self) -> str:
        return "; ".join(dict.fromkeys(filter(None, [self.why, *self.uses])))


@dataclass
class Progress:
    """A proof in progress. An `audit` goes on past a line that it cannot prove."""

    scope: Scope
    audit: bool = False
    lines: list[Line] = field(default_factory=list)
    blocks: list[Any] = field(default_factory=list)
    last: Theorem = derived.TRUE
    cited: dict[Any, None] = field(default_factory=dict)  # the claims' statements called upon


CURRENT: ContextVar[Progress] = ContextVar("proof")


def current() -> Progress:
    if (progress := CURRENT.get(None)) is None:
        raise Rejected("this step belongs inside a proof")
    return progress


class Fact:
    """Something established. `names` are those of the named facts that it came from."""

    def __init__(self, theorem: Theorem, names: tuple[str, ...] = ()) -> None:
        self._theorem, self.names = theorem, names

    @property
    def theorem(self) -> Theorem:
        return self._theorem

    @property
    def formula(self) -> Term:
        return self.theorem.formula

    def __repr__(self) -> str:
        return text(self.formula)

    def __call__(self, *arguments: Any, **named: Any) -> Fact:
        """An instance of a general fact, with its premises proved from what is known.

        Its variables are read off the facts among the arguments, or named, or given in order.
        Any that remain stand for themselves.
        """
        facts = [each for each in arguments if isinstance(each, Fact)]
        terms = [term_of(each) for each in arguments if not isinstance(each, Fact)]
        theorem, scope = self.theorem, current().scope
        variables, premises, _ = anatomy(theorem.formula)
        values = {v: term_of(named.pop(v.name)) for v in variables if v.name in named}
        if named:
            raise Rejected(f"the fact has no variable called {', '.join(named)}")
        _read_off(premises, [fact.formula for fact in facts], set(variables), values)
        for variable in variables:
            value = values[variable] if variable in values else terms.pop(0) if terms else variable
            theorem = rules.specialise(theorem, value)
        while True:
            formula = theorem.formula
            if isinstance(formula, Implies) and formula.second != FALSE:
                premise = prove(formula.first, scope, [fact.theorem for fact in facts])
                theorem = rules.modus_ponens(theorem, premise)
            elif terms and isinstance(spelled_out(formula), Each):
                theorem = at_index(theorem, terms.pop(0), scope)
            elif terms and isinstance(unfold(formula), Forall):
                theorem = rules.specialise(theorem, terms.pop(0))
            elif terms:
                raise Rejected("the fact has fewer variables than it was given values")
            else:
                return Fact(theorem, self.names)

    def __getitem__(self, position: int) -> Fact:
        """One part of a conjunction, counted from 0."""
        return Fact(rules.conjunct(self.theorem, Number(position)), self.names)

    def __mul__(self, other: Any) -> Fact:
        """Both sides times a term; or, of two inequalities, the product of their gaps."""
        if isinstance(other, Fact):
            return Fact(derived.multiplied(self.theorem, other.theorem), self.names + other.names)
        factor, relation = as_term(other), unfold(self.formula)
        left, right = (factor * side for side in relation.args)
        if isinstance(relation, Eq):
            return Fact(rules.combine(Eq(left, right), factor, self.theorem), self.names)
        product = derived.multiplied(self.theorem, prove(factor >= 0, current().scope))
        return Fact(rules.restate(product, left <= right), self.names)

    def summed(self) -> Fact:
        """From a relation for each index, the relation between the sums."""
        return Fact(derived.summed(self.theorem), self.names)


class Hypothesis(Fact):
    """A named assumption. `unstated` marks one that the paper needs and leaves out."""

    def __init__(self, formula: Term, name: str = "", unstated: bool = False) -> None:
        if as_term(formula).sort != FORMULA:
            raise Rejected("a hypothesis is a formula")
        self.assumed, self.name, self.unstated = formula, name, unstated
        self.names = (name,) if name else ()

    @cached_property
    def theorem(self) -> Theorem:
        return rules.assume(self.assumed)


def hypotheses_of(given: Any) -> list[Hypothesis]:
    """Flatten formulas, hypotheses, lists, and objects that have `hypotheses`; drop repeats."""
    if isinstance(given, Hypothesis):
        return [given]
    if not isinstance(given, list | tuple):
        return hypotheses_of(getattr(given, "hypotheses", None) or Hypothesis(given))
    found: dict[Term, Hypothesis] = {}
    for item in given:
        for hypothesis in hypotheses_of(item):
            found.setdefault(hypothesis.assumed, hypothesis)
    return list(found.values())


def _read_off(
    premises: list[Term], facts: list[Term], holes: set[Variable], found: dict[Variable, Term]
) -> None:
    """Pair each fact that is a word with the next premise that is the same word."""
    waiting = list(premises)
    for fact in filter(is_word, facts):
        for position, premise in enumerate(waiting):
            if alike(premise, fact):
                match(waiting.pop(position), fact, holes, found)
                break
