"""Facts and hypotheses, as an author handles them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

from ..logic import rules
from ..logic.certificate import split_statement
from ..logic.normal import same
from ..logic.rules import Theorem
from ..logic.substitution import head_form, unfold
from ..logic.terms import (
    FALSE,
    FORMULA,
    And,
    Each,
    Eq,
    Forall,
    Implies,
    Number,
    Rejected,
    Term,
    Variable,
    as_term,
    fits,
)
from ..notation.arrays import Operand, received, symbol_name, variable_of
from ..notation.assumptions import separated
from ..notation.printer import text
from ..notation.shorthands import Shorthand
from ..notation.structure import is_abbreviated
from . import derived
from .goals import at_index, prove
from .matching import alike, match
from .state import current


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

    def __call__(self, *arguments: Fact | Operand, **named: Operand) -> Fact:
        """An instance of a general fact, with its premises proved from what is known.

        Its variables are read off the facts among the arguments, or named as they were typed
        (`alpha_1=…`), or given in order. Any that remain stand for themselves.
        """
        facts = [each for each in arguments if isinstance(each, Fact)]
        terms = [variable_of(each) for each in arguments if not isinstance(each, Fact)]
        theorem, scope = self.theorem, current().scope
        variables, premises, _ = split_statement(theorem.formula)
        named = {symbol_name(name): value for name, value in named.items()}
        values = {v: variable_of(named.pop(v.name)) for v in variables if v.name in named}
        if named:
            raise Rejected(f"the fact has no variable called {', '.join(named)}")
        _read_off(premises, [fact.formula for fact in facts], set(variables), values)
        for variable in variables:
            if variable not in values:
                values[variable] = terms.pop(0) if terms else variable
            if not fits(values[variable].sort, variable.sort):
                order = ", ".join(x.name for x in variables)
                raise Rejected(
                    f"{variable.name} cannot be {values[variable]}; the fact's variables are {order}"
                )
            theorem = rules.specialise(theorem, values[variable])
        while True:
            formula = theorem.formula
            if isinstance(formula, Implies) and formula.second != FALSE:
                premise = prove(formula.first, scope, [fact.theorem for fact in facts])
                theorem = rules.modus_ponens(theorem, premise)
            elif terms and isinstance(unfold(formula), Each):
                theorem = at_index(theorem, terms.pop(0), scope)
            elif terms and isinstance(head_form(formula), Forall):
                theorem = rules.specialise(theorem, terms.pop(0))
            elif terms:
                raise Rejected("the fact has fewer variables than it was given values")
            else:
                return Fact(theorem, self.names)

    def __getitem__(self, part: Term | int) -> Fact:
        """One part of a conjunction: the one that says this, or the one at this place from 0."""
        if isinstance(part, int):
            return Fact(rules.conjunct(self.theorem, Number(part)), self.names)
        pending, part = [self.theorem], variable_of(part)
        for theorem in pending:
            if same(theorem.formula, part):
                return Fact(derived.stated_as(theorem, part), self.names)
            pending += [each for each in derived.conjuncts_of(theorem) if each is not theorem]
        raise Rejected(f"the fact has no part that says {part}")

    def __mul__(self, other: Fact | Operand) -> Fact:
        """Both sides times a term; or, of two inequalities, the product of their differences."""
        if isinstance(other, Fact):
            return Fact(derived.multiplied(self.theorem, other.theorem), self.names + other.names)
        factor, relation = variable_of(other), head_form(self.formula)
        left, right = (factor * side for side in relation.args)
        if isinstance(relation, Eq):
            return Fact(rules.combine(Eq(left, right), factor, self.theorem), self.names)
        product = derived.multiplied(self.theorem, prove(factor >= 0, current().scope))
        return Fact(rules.restate(product, left <= right), self.names)

    def summed(self) -> Fact:
        """From a relation for each index, the relation between the sums."""
        return Fact(derived.summed(self.theorem), self.names)


class Hypothesis(Fact):
    """An assumption. Reports give its `name` where a line uses it, and its `remark` beside it."""

    shorthands: Sequence[Shorthand] = ()  # names for what it brings in, as q is for an SVM's

    def __init__(self, formula: Term, name: str = "", remark: str = "") -> None:
        self.assumed, self.implicit = separated(as_term(formula))  # SymPy's symbols may assume more
        if self.assumed.sort != FORMULA:
            raise Rejected("a hypothesis is a formula")
        self.name, self.remark = name, remark
        self.names = (name,) if name else ()

    @cached_property
    def theorem(self) -> Theorem:
        return rules.assume(self.assumed)


class HasHypotheses(Protocol):
    """Something that stands for its `hypotheses` in `given`, as a kernel stands for being PSD."""

    @property
    def hypotheses(self) -> Sequence[Hypothesis]: ...


type Given = Term | Hypothesis | HasHypotheses | Sequence[object]  # lists may be nested


def hypotheses_of(given: Given) -> list[Hypothesis]:
    """Flatten formulas, hypotheses, lists, and objects that have `hypotheses`; drop repeats.

    What a SymPy symbol assumes stands before the first hypothesis that has the symbol.
    """
    found: dict[Term, Hypothesis] = {}

    def add(item: object) -> None:
        if isinstance(item, Hypothesis):
            add(item.implicit)
            found.setdefault(item.assumed, item)
        elif isinstance(item, list | tuple):
            for part in item:
                add(part)
        else:
            add(getattr(item, "hypotheses", None) or Hypothesis(stated(item, list(found))))

    add(given)
    return list(found.values())


def stated(formula: object, known: Sequence[Term]) -> Term:
    """A statement's hypothesis or conclusion as a term. SymPy must not have decided it already."""
    term = as_term(received(formula, known))
    if hasattr(formula, "free_symbols") and term in (And(), FALSE):
        raise Rejected(
            f"SymPy has already turned a formula into {formula}, so nothing is left to state. "
            "Write it as Le(a, b, evaluate=False), or leave out a hypothesis that a symbol assumes."
        )
    return term


def _read_off(
    premises: list[Term], facts: list[Term], holes: set[Variable], found: dict[Variable, Term]
) -> None:
    """Pair each fact that is an abbreviation with the next premise that is the same abbreviation."""
    waiting = list(premises)
    for fact in filter(is_abbreviated, facts):
        for position, premise in enumerate(waiting):
            if alike(premise, fact):
                match(waiting.pop(position), fact, holes, found)
                break
