"""SymPy's calculus and algebra, on sums whose ranges are symbols. The checker confirms each result."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import sympy

from ..logic.normal import normal
from ..logic.substitution import call, fresh, index_for, substitute, unfold
from ..logic.terms import (
    INTEGER,
    REAL,
    Add,
    Apply,
    Family,
    Inverse,
    Lambda,
    Mul,
    Number,
    Power,
    Rejected,
    Sum,
    Term,
    Variable,
)
from ..notation.abbreviations import listed
from ..notation.arrays import term_of
from ..notation.folding import folded
from ..notation.structure import is_abbreviated, variables_in, written_out
from ..notation.sympy_export import to_sympy
from ..notation.sympy_import import from_sympy
from .program import Indexed

Expression = Any  # SymPy's


class Translation:
    """Takes polynomials in the `unknowns` to SymPy and back.

    A coefficient such as K(φ, y) or √c travels as one symbol, so that it returns as it was written.
    """

    def __init__(self, unknowns: Sequence[Any], others: frozenset[Variable]) -> None:
        self.unknowns, self.taken = set(map(term_of, unknowns)), others
        self.symbols: dict[Term, Variable] = {}

    def out(self, term: Any) -> Expression:
        """Raises Rejected if the term is no polynomial in the unknowns."""
        return to_sympy(self._with_symbols(term_of(term)))

    def back(self, expression: Expression) -> Term:
        """The term, with constants taken out of its sums and the usual abbreviations put in."""
        term = from_sympy(expression.replace(sympy.Sum, _constants_out))
        return folded(substitute(term, {symbol: x for x, symbol in self.symbols.items()}))

    def _with_symbols(self, term: Term) -> Term:
        is_constant = term.free.isdisjoint(self.unknowns)
        match term:
            case Number() | Variable():
                return term
            case Apply(Variable()) | Add() | Mul() | Power(_, Number()):
                return term.with_args(map(self._with_symbols, term.args))
            case Inverse(divisor) if is_constant:
                return Inverse(self._with_symbols(divisor))
            case Sum(family, low, high):
                i = index_for(family, term.free)
                return Sum(Lambda(i, self._with_symbols(call(family, i))), low, high)
            case _ if is_constant:
                return self._symbol_for(term)
            case _ if is_abbreviated(term):
                return self._with_symbols(unfold(term))
        raise Rejected(f"the objective must be quadratic and the constraints affine; {term} is not")

    def _symbol_for(self, term: Term) -> Term:
        indices = [x for x in dict.fromkeys(variables_in(term)) if x.sort == INTEGER]
        slots = [Variable(f"#{k}", INTEGER) for k in range(len(indices))]
        body = substitute(term, dict(zip(indices, slots, strict=True)))
        meaning, sort = (
            (Lambda(*slots, body), Family((INTEGER,) * len(slots), REAL)) if slots else (body, REAL)
        )
        new = fresh(Variable(f"h_{len(self.symbols)}", sort), self.taken)
        symbol = self.symbols.setdefault(meaning, new)
        return call(symbol, *indices) if indices else symbol


def _constants_out(summand: Expression, *limits: Any) -> Expression:
    for limit in limits:
        constant, varying = summand.as_independent(limit[0], as_Add=False)
        summand = constant * sympy.Sum(varying, limit) if summand != 0 else summand
    return summand


def collected(expression: Expression) -> Expression:
    """The expression multiplied out, with like terms added up.

    SymPy does not see that two sums differ only in their indices' names, so the normal form
    names them.
    """
    return to_sympy(written_out(normal(from_sympy(expression))))


def summed(expression: Expression, over: Indexed) -> Expression:
    """The sum of an expression over the indices of a constraint or a gradient."""
    for index, size in reversed(over.extents):
        dummy = sympy.Dummy(index.name, integer=True)
        summand = expression.xreplace({to_sympy(index): dummy})
        expression = sympy.Sum(summand, (dummy, 1, sympy.Max(0, to_sympy(size))))
    return expression


def substituted(expression: Expression, values: Mapping[Expression, Expression]) -> Expression:
    """The expression with a value for each symbol, and a Lambda for each array."""
    replacements: dict[Expression, Expression] = {}
    for unknown, value in values.items():
        value = value.xreplace(
            {x: sympy.Dummy(x.name, integer=True) for x in value.atoms(sympy.Dummy)}
        )
        if isinstance(unknown, sympy.IndexedBase):
            entries = [entry for entry in expression.atoms(sympy.Indexed) if entry.base == unknown]
            replacements |= {entry: value(*entry.indices) for entry in entries}
        else:
            replacements[unknown] = value
    return expression.xreplace(replacements)


def gradient(expression: Expression, entry: Expression, shape: Sequence[Term]) -> Expression | None:
    """The derivative by a symbol, or by an array's entry at indices that the expression lacks.

    None if the array is not summed over all of its entries, so that a Kronecker delta remains.
    """
    ends = dict(zip(getattr(entry, "indices", ()), map(to_sympy, shape), strict=True))

    def without_deltas(summand: Expression, *limits: Any) -> Expression:
        """Σᵢ (δᵢₖ·aᵢ + bᵢ) = aₖ + Σᵢ bᵢ, where i and k have one range."""
        for index, low, high in limits:
            picked = 0
            for own, size in ends.items():
                if (low, high) == (1, sympy.Max(0, size)):
                    delta, weight = sympy.KroneckerDelta(index, own), sympy.Dummy()
                    picked += summand.xreplace({delta: weight}).diff(weight).xreplace({index: own})
                    summand = summand.xreplace({delta: sympy.S.Zero}).replace(
                        sympy.Sum, _constants_out
                    )
            summand = picked + _constants_out(summand, (index, low, high))
        return summand

    slope = expression.diff(entry).replace(sympy.Sum, without_deltas)
    return None if slope.has(sympy.KroneckerDelta) else collected(slope)


def gradient_by_entries(
    expression: Expression, array: Any, at: Sequence[Variable], translation: Translation
) -> Term:
    """The gradient in a vector or matrix of fixed size, whose entries may be used one by one."""
    if len(at) > 2 or not all(isinstance(size, Number) for size in array.shape):
        raise Rejected(
            f"{array.family} needs a fixed size, or to be summed from 1 over all of its entries"
        )
    written, ranges = collected(expression), [range(1, int(x.value) + 1) for x in array.shape]
    slopes = [translation.back(written.diff(to_sympy(array[k]))) for k in product(*ranges)]
    width = len(ranges[-1])
    rows = [slopes[k : k + width] for k in range(0, len(slopes), width)]
    return listed(rows if len(at) == 2 else slopes)[tuple(at)]


def solved_for(equation: Expression, entry: Expression) -> tuple[Expression, Expression] | None:
    """The entry's coefficient in "equation = 0", and its value; None if it does not stand alone."""
    x = sympy.Dummy(real=True)
    linear = equation.xreplace({entry: x})
    if linear.has(getattr(entry, "base", entry)) or (coefficient := linear.diff(x)) == 0:
        return None
    rest = sympy.Dummy(real=True)  # `solve` would try to evaluate the sums
    (value,) = sympy.solve(coefficient * x + rest, x, simplify=False, check=False)
    return coefficient, value.xreplace({rest: linear.xreplace({x: sympy.S.Zero})})


def part_of_degree(
    expression: Expression, unknowns: Sequence[Expression], degree: int
) -> Expression:
    """The terms of this degree in the unknowns, by Taylor's formula, so that squares stay squares."""
    t = sympy.Dummy(real=True)
    scaled = expression.xreplace({x: t * x for x in _entries(expression, unknowns)})
    for _ in range(degree):
        scaled = scaled.diff(t)
    return scaled.xreplace({t: sympy.S.Zero}) / sympy.factorial(degree)


def _entries(expression: Expression, unknowns: Sequence[Expression]) -> list[Expression]:
    entries = [entry for entry in expression.atoms(sympy.Indexed) if entry.base in unknowns]
    scalars = [x for x in unknowns if not isinstance(x, sympy.IndexedBase)]
    return list(sympy.ordered([*scalars, *entries]))


def with_completed_squares(quadratic: Expression, unknowns: Sequence[Expression]) -> Expression:
    """The quadratic as a sum of squares, taking together the summands that have one range."""
    summands: dict[tuple[Any, ...], Expression] = {}
    for part in sympy.Add.make_args(collected(quadratic)):
        constant, varying = part.as_independent(sympy.Sum, as_Add=False)
        is_sum = isinstance(varying, sympy.Sum)
        limits, summand = (varying.limits, varying.function) if is_sum else ((), varying)
        summands[limits] = summands.get(limits, 0) + constant * summand
    parts = []
    for limits, rest in summands.items():
        squares = []
        for x in _entries(rest, unknowns):
            if (leading := rest.diff(x, 2) / 2) != 0 and not leading.has(sympy.KroneckerDelta):
                squares.append(leading * sympy.expand(rest.diff(x) / (2 * leading)) ** 2)
                rest = sympy.expand(rest - squares[-1])
        whole = sympy.Add(*squares, rest)
        parts.append(sympy.Sum(whole, *limits) if limits else whole)
    return sympy.Add(*parts)


def cancelled(term: Term) -> Term:
    """The term as SymPy writes it, with each factor cancelled against its inverse."""
    translation = Translation([], term.free)
    return translation.back(translation.out(term))
