"""The lemmas about each operator that every proof may use unasked, such as exp x > 0."""

from collections.abc import Callable
from functools import cache, partial
from types import MappingProxyType

from ..logic import axioms
from ..logic.rules import Theorem
from ..logic.terms import FALSE, And, Ceiling, Eq, Exp, Inverse, Log, Max, Not, Power, Sqrt, Term
from ..notation.arrays import integer, real
from .facts import Fact, Given
from .scope import OperatorLemmas, Scope
from .state import Body, ProofState
from .statement import Statement
from .steps import by_cases, derive, induction, know, suppose

x, y, j, k = real("x"), real("y"), integer("j"), integer("k")
exp_of_sum, exp_tangent = Fact(axioms.exp_of_sum), Fact(axioms.exp_tangent)


def _inverse_of_positive() -> None:
    derive(Not(Eq(x, 0)))
    derive(Eq(x / x, 1))
    with suppose(Inverse(x) <= 0) as case:
        derive(FALSE, by=case.given * x)


def _below_max() -> None:
    cases = []
    for low, high in ((y, x), (x, y)):
        with suppose(low <= high) as case:
            derive(And(x <= Max(x, y), y <= Max(x, y)), by=Fact(axioms.maximum)(low, high))
        cases.append(case)
    by_cases(*cases)


def _root_of_positive() -> None:
    with suppose(Sqrt(x) <= 0) as case:
        derive(FALSE, by=case.given * Sqrt(x))


def _exp_is_positive() -> None:
    for z in (x, -x):
        derive(Exp(z) >= 0, by=[exp_of_sum(z / 2, z / 2), Fact(axioms.square)(Exp(z / 2))])
    with suppose(Exp(x) <= 0) as case:
        derive(FALSE, by=[case.given * Exp(-x), exp_of_sum(x, -x), exp_tangent(0)])


def _log_is_positive() -> None:
    derive(Eq(Exp(0), 1), by=exp_of_sum(0, 0) * (1 / Exp(0)))
    derive(Eq(x * Exp(-Log(x)), 1), by=[exp_of_sum(Log(x), -Log(x)), Fact(axioms.exp_of_log)(x)])
    with suppose(Log(x) <= 0):
        derive(FALSE, by=derive(Exp(-Log(x)) >= 1, by=exp_tangent(-Log(x))) * x)


def _power_has_sign(sign: Callable[[Term], Term]) -> None:
    with induction(j, sign(x**j)) as every:
        derive(sign(x ** (j + 1)), by=Fact(axioms.next_power)(x, j))
    know(every(k))


def _axiom(axiom: Theorem) -> Body:
    return lambda: know(Fact(axiom)(x))


# An operator at its operands; what they must satisfy; what then holds; and the proof.
_TABLE: list[tuple[Term, Given, Term, Body]] = [
    (Inverse(x), Not(Eq(x, 0)), Eq(x / x, 1), _axiom(axioms.inverse)),
    (Inverse(x), x > 0, And(1 / x > 0, Eq(x / x, 1)), _inverse_of_positive),
    (Max(x, y), (), And(x <= Max(x, y), y <= Max(x, y)), _below_max),
    (Ceiling(x), (), And(x <= Ceiling(x), Ceiling(x) < x + 1), _axiom(axioms.ceiling)),
    (Sqrt(x), x >= 0, And(Sqrt(x) >= 0, Eq(Sqrt(x) ** 2, x)), _axiom(axioms.root)),
    (Sqrt(x), x > 0, Sqrt(x) > 0, _root_of_positive),
    (Exp(x), (), Exp(x) > 0, _exp_is_positive),
    (Log(x), x > 1, Log(x) > 0, _log_is_positive),
    (Power(x, k), [x >= 0, k >= 0], x**k >= 0, lambda: _power_has_sign(lambda z: z >= 0)),
    (Power(x, k), [x > 0, k >= 0], x**k > 0, lambda: _power_has_sign(lambda z: z > 0)),
]


def _lemmas_before(row: int) -> OperatorLemmas:
    """Each lemma's own proof may use only those above it in the table."""
    lemmas: dict[type[Term], list[Callable[[], Theorem]]] = {}
    for earlier, (term, *_) in enumerate(_TABLE[:row]):
        lemmas.setdefault(type(term), []).append(partial(_proved, earlier))
    return MappingProxyType(lemmas)


@cache
def _proved(row: int) -> Theorem:
    term, given, shows, body = _TABLE[row]
    return Statement(given, shows, term.args).prove(body, ProofState(Scope(_lemmas_before(row))))


OPERATOR_LEMMAS = _lemmas_before(len(_TABLE))
