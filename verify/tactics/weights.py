"""Unknown constants of a relation, and the weights of the facts that add up to it, by SymPy's solve."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy

from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Monomial, Polynomial
from ..logic.substitution import fresh, head_form, substitute
from ..logic.terms import And, Eq, Rejected, Relation, Term, Variable
from ..notation.arrays import real
from ..notation.structure import spelled_as_in, subterms
from ..notation.sympy_export import to_sympy
from ..notation.sympy_import import from_sympy


@dataclass(frozen=True)
class WeightedSum:
    """`conclusion` is the sum of the facts with these `weights`. `steps` shows how they were found."""

    weights: list[Term]
    conclusion: Term
    steps: list[tuple[str, Term]]


def matching_coefficients(
    goal: Term, unknowns: Sequence[Variable], facts: Sequence[Term]
) -> WeightedSum:
    """Values for the unknowns with which the goal is a weighted sum of the facts. Raises Rejected."""
    relations = [head_form(each) for each in (goal, *facts)]
    if not all(isinstance(each, Relation) for each in relations):
        raise Rejected("only equations and inequalities can be added up")
    taken = And(*relations).free
    weights = [fresh(real(f"u_{k}"), taken) for k in range(1, len(facts) + 1)]
    weighted = zip(weights, relations[1:], strict=True)
    total = Polynomial.total(normal(u) * normal_difference(fact) for u, fact in weighted)
    symbols = {x: to_sympy(x) for x in (*weights, *unknowns)}
    ours, theirs = (
        _coefficients(each, symbols) for each in (total, normal_difference(relations[0]))
    )
    equations = {m: (ours.get(m, sympy.S.Zero), theirs.get(m, sympy.S.Zero)) for m in ours | theirs}

    differences = [left - right for left, right in equations.values()]
    for solution in sympy.solve(differences, list(symbols.values())[::-1], dict=True):
        unused = {symbols[u]: 0 for u in weights if symbols[u] not in solution}
        found = {x: solution.get(symbol, symbol).subs(unused) for x, symbol in symbols.items()}
        signed = (
            found[u]
            for u, fact in zip(weights, relations[1:], strict=True)
            if not isinstance(fact, Eq)
        )
        fixed = all(solution.get(symbols[x], symbols[x]).is_Rational for x in unknowns)
        if fixed and all(x.is_Rational for x in found.values()) and all(x >= 0 for x in signed):
            break
    else:
        raise Rejected(
            f"matching coefficients does not fix {', '.join(map(str, unknowns))} in {goal}, "
            "with rational weights that are nonnegative on the inequalities"
        )

    values = {x: from_sympy(value) for x, value in found.items()}
    written = subterms(relations, in_definitions=False)
    steps = [(f"with the weight {u}", fact) for u, fact in zip(weights, facts, strict=True)]
    steps.append(("they are to add up to", goal))
    for monomial, sides in equations.items():
        term = spelled_as_in(Polynomial([(monomial, 1)]), written)
        steps.append((f"the coefficients of {term}", Eq(*map(from_sympy, sides))))
    steps.append(("the solution", And(*(Eq(x, value) for x, value in values.items()))))
    steps.append(("the result", conclusion := substitute(goal, values)))
    return WeightedSum([values[u] for u in weights], conclusion, steps)


def _coefficients(polynomial: Polynomial, symbols: dict[Variable, Any]) -> dict[Monomial, Any]:
    """The coefficient of each monomial in all but the symbols, as an expression in the symbols."""
    coefficients: dict[Monomial, Any] = {}
    for monomial, number in polynomial.items():
        rest = tuple(atom for atom in monomial if atom not in symbols)
        part = sympy.Mul(to_sympy(number), *(symbols[x] for x in monomial if x in symbols))
        coefficients[rest] = coefficients.get(rest, 0) + part
    return coefficients
