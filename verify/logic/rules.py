"""The rules of inference. Only they make theorems."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from .normal import normal, normal_difference, same
from .polynomial import Polynomial
from .substitution import call, head_form
from .terms import (
    FORMULA,
    And,
    Eq,
    Forall,
    Implies,
    Le,
    Lt,
    Number,
    Rejected,
    Relation,
    Term,
    forall,
    union,
)


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Theorem:
    """`formula` holds wherever all `assumptions` do. `rule` made it from `inputs`."""

    formula: Term
    assumptions: frozenset[Term]
    rule: str
    inputs: tuple[Any, ...]


RULES: dict[str, Callable[..., Theorem]] = {}


def rule[**Inputs](conclude: Callable[Inputs, Term]) -> Callable[Inputs, Theorem]:
    """A step inherits its premises' assumptions; `assume` adds one, and `discharge` removes one."""
    name = conclude.__name__

    @wraps(conclude)
    def apply(*inputs: Any) -> Theorem:
        formula = conclude(*inputs)  # type: ignore[call-arg]
        require(formula.sort == FORMULA, "a theorem is a formula")
        assumptions = union([each.assumptions for each in inputs if isinstance(each, Theorem)])
        if name == "assume":
            assumptions |= {formula}
        if name == "discharge":
            assumptions -= {formula.first}
        return Theorem(formula, assumptions, name, inputs)

    RULES[name] = apply
    return apply  # type: ignore[return-value]


def require(condition: bool, complaint: str) -> None:
    """Raise Rejected with the complaint, unless the condition holds."""
    if not condition:
        raise Rejected(complaint)


def _opened(theorem: Theorem, kind: type[Term]) -> Term:
    formula = head_form(theorem.formula)
    require(isinstance(formula, kind), f"expected a theorem of the form {kind.__name__}")
    return formula


@rule
def assume(formula: Term) -> Term:
    return formula


@rule
def discharge(assumption: Term, theorem: Theorem) -> Term:
    return Implies(assumption, theorem.formula)


@rule
def modus_ponens(implication: Theorem, premise: Theorem) -> Term:
    needed, conclusion = _opened(implication, Implies).args
    require(same(needed, premise.formula), "the premise is not the one needed")
    return conclusion


@rule
def generalise(variable: Term, theorem: Theorem) -> Term:
    constrained = any(variable in assumption.free for assumption in theorem.assumptions)
    require(not constrained, "cannot generalise a variable that an assumption mentions")
    return forall([variable], theorem.formula)


@rule
def specialise(theorem: Theorem, value: Term) -> Term:
    return call(_opened(theorem, Forall).first, value)


@rule
def conjoin(*theorems: Theorem) -> Term:
    return And(*(theorem.formula for theorem in theorems))


@rule
def conjunct(theorem: Theorem, position: Number) -> Term:
    return _opened(theorem, And).args[int(position.value)]


@rule
def restate(theorem: Theorem, formula: Term) -> Term:
    require(same(theorem.formula, formula), "the two formulas differ")
    return formula


@rule
def combine(goal: Term, *weighted: Any) -> Term:
    """combine(goal, weight, fact, weight, fact, …): the goal is a weighted sum of the facts.

    An equation may have any term as its weight, and an inequality a positive number. A constant
    that only weakens the goal may be left over.
    """
    relation = head_form(goal)
    require(isinstance(relation, Relation), "only a relation is a sum of facts")
    parts, kinds = [normal_difference(relation)], set()
    for weight, theorem in zip(weighted[::2], weighted[1::2], strict=True):
        fact = _opened(theorem, Relation)
        positive = isinstance(weight, Number) and weight.value > 0
        require(positive or isinstance(fact, Eq), "an inequality needs a positive weight")
        parts.append(normal(-weight) * normal_difference(fact))
        kinds.add(type(fact))
    rest = Polynomial.total(parts)
    require(rest.degree == 0, "the facts do not add up to the goal")
    follows: dict[type, bool] = {
        Eq: rest.constant == 0 and kinds <= {Eq},
        Le: rest.constant >= 0,
        Lt: rest.constant > 0 or (rest.constant == 0 and Lt in kinds),
    }
    require(follows[type(relation)], "the facts add up to something weaker than the goal")
    return goal
