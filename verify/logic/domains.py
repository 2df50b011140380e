"""Where a formula is defined. A PASS must show that its conclusion is, wherever its hypotheses hold.

The rules treat 1/0 as some unknown number, so by themselves they would prove 0/0 = 0.
"""

from functools import lru_cache

from .normal import normal
from .substitution import call, index_for, unfold
from .terms import (
    And,
    Each,
    Eq,
    Forall,
    Implies,
    Inverse,
    Lambda,
    Largest,
    Log,
    Not,
    Number,
    Power,
    Sqrt,
    Sum,
    Term,
    forall,
)

ALWAYS = And()


@lru_cache(maxsize=1 << 14)
def domain(term: Term) -> Term:
    """A formula that says that every function in the term is used inside its domain."""
    match term := unfold(term):
        case Implies(premise, conclusion):
            inner = domain(conclusion)
            return _both(domain(premise), ALWAYS if inner == ALWAYS else Implies(premise, inner))
        case Forall(Lambda(variable, body)):
            return ALWAYS if domain(body) == ALWAYS else And(forall([variable], domain(body)))
        case Sum(family, low, high) | Largest(family, low, high) | Each(family, low, high):
            i = index_for(family, family.free)
            inner = domain(call(family, i))
            everywhere = ALWAYS if inner == ALWAYS else Each(Lambda(i, inner), low, high)
            not_empty = low <= high if isinstance(term, Largest) else ALWAYS
            return _both(domain(low), domain(high), not_empty, everywhere)
        case Inverse(x) if normal(x).degree > 0 or normal(x) == 0:
            return _both(domain(x), Not(Eq(x, 0)))
        case Sqrt(x):
            return _both(domain(x), x >= 0)
        case Log(x):
            return _both(domain(x), x > 0)
        case Power(x, exponent) if not isinstance(exponent, Number):
            return _both(domain(x), domain(exponent), exponent >= 0)
    return _both(*map(domain, term.args))


def _both(*conditions: Term) -> Term:
    parts = (
        part for each in conditions for part in (each.args if isinstance(each, And) else [each])
    )
    return And(*dict.fromkeys(parts))
