"""Clearing denominators."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from math import prod

from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Monomial, Polynomial
from ..logic.rules import Theorem, combine
from ..logic.substitution import head_form
from ..logic.terms import Eq, Inverse, Mul, Number, Sqrt, Term
from ..notation.structure import atoms_of, written_out
from .derived import ONE, multiplied
from .linear_arithmetic import Column, linear_arithmetic
from .positivity import operator_facts, positivity
from .scope import Scope

MAX_CANCELLATIONS = 400


def cleared(goal: Term, scope: Scope, finish: Callable[[Term], Theorem | None]) -> Theorem | None:
    """Multiply the goal by each denominator whose sign is known, and let `finish` prove the rest.

    With u = 1/D: Σ pⱼuʲ = uᵉ·Σ pⱼDᵉ⁻ʲ − (Du − 1)·Σ pⱼuʲ(1 + Du + … + (Du)ᵉ⁻ʲ⁻¹).
    """
    relation = head_form(goal)
    polynomial = normal_difference(relation)
    for u in sorted(inverses_in(polynomial), key=lambda atom: (-_nesting(atom), hash(atom))):
        cancels = next((f for f in operator_facts(u, scope) if isinstance(f.formula, Eq)), None)
        parts = by_powers(polynomial, u)
        if not isinstance(relation, Eq) and len(parts) % 2 == 0 and not positivity(u, scope):
            parts.append(Polynomial())  # an even power keeps the direction
        degree = len(parts) - 1
        if not cancels or not (isinstance(relation, Eq) or positivity(u**degree, scope)):
            continue
        cofactor = Polynomial.total(
            part * prod([normal(u)] * (j + k) + [normal(u.first)] * k)
            for j, part in enumerate(parts)
            for k in range(degree - j)
        )
        above = written_out(numerator(parts, u))
        if not (rest := cleared(type(relation)(0, above), scope, finish)):
            return None
        if isinstance(relation, Eq):
            return combine(goal, u**degree, rest, written_out(cofactor), cancels)
        positive = positivity(u**degree, scope)
        if positive and type((product := multiplied(rest, positive)).formula) is type(relation):
            return combine(goal, ONE, product, written_out(cofactor), cancels)
        return None
    return finish(goal)


def inverses_in(polynomial: Polynomial) -> list[Term]:
    """Its atoms of the form 1/D."""
    return [atom for atom in atoms_of(polynomial) if isinstance(atom, Inverse)]


def divides_by_a_sum(inverse: Term) -> bool:
    """Has the denominator more than one term?"""
    return len(normal(inverse.first).coefficients) > 1


def by_powers(polynomial: Polynomial, atom: Term) -> list[Polynomial]:
    """p₀, p₁, … pₑ, where the polynomial is Σ pⱼ·atomʲ."""
    degree = max(monomial.count(atom) for monomial in polynomial.coefficients)
    pairs = [(m.count(atom), tuple(x for x in m if x != atom), c) for m, c in polynomial.items()]
    return [Polynomial((m, c) for k, m, c in pairs if k == j) for j in range(degree + 1)]


def numerator(parts: Sequence[Polynomial], inverse: Term) -> Polynomial:
    """Σ pⱼDᵉ⁻ʲ, which is Σ pⱼ(1/D)ʲ times Dᵉ."""
    return reduce(lambda total, part: total * normal(inverse.first) + part, parts)


def _nesting(term: Term) -> int:
    return isinstance(term, Inverse) + max(map(_nesting, term.args), default=0)


def cancellations(monomials: Iterable[Monomial], scope: Scope) -> Iterator[Column]:
    """Equations that take each monomial to lowest terms: x·(1/x) to 1, and 1/(xy) to (1/x)·(1/y)."""
    pending, seen = list(monomials), set[Monomial]()
    rules: dict[Term, tuple[Counter[Term], Theorem] | None] = {}
    while pending and len(seen) < MAX_CANCELLATIONS:
        if (monomial := pending.pop()) in seen:
            continue
        seen.add(monomial)
        for atom in dict.fromkeys(monomial):
            if atom not in rules:
                rules[atom] = _rule(atom, scope)
            if (rule := rules[atom]) and rule[0] <= Counter(monomial):
                yield (column := Column(rule[1], Mul(*(Counter(monomial) - rule[0]).elements())))
                pending += column.polynomial.coefficients
                break


def _rule(atom: Term, scope: Scope) -> tuple[Counter[Term], Theorem] | None:
    """An equation that simplifies the atom, with the factors that it needs beside it."""
    if not isinstance(atom, Inverse | Sqrt):
        return None
    equation = next((f for f in operator_facts(atom, scope) if isinstance(f.formula, Eq)), None)
    if isinstance(atom, Sqrt):
        return (Counter([atom, atom]), equation) if equation else None
    if not equation or len(normal(atom.first).coefficients) != 1:
        return None
    ((factors, coefficient),) = normal(atom.first).items()
    if len(factors) == 1 and coefficient == 1:
        return Counter([atom, *factors]), equation
    apart = Eq(atom, Mul(Number(1 / coefficient), *map(Inverse, factors)))
    split = cleared(apart, scope, lambda rest: linear_arithmetic(rest, []))
    return (Counter([atom]), split) if split else None
