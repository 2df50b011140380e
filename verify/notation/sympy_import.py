"""From SymPy's expressions to terms. Nothing is simplified, and what has no exact meaning is refused."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from ..logic import terms
from ..logic.substitution import call, fresh
from ..logic.terms import INTEGER, REAL, Family, Rejected, Term, Variable, as_term
from . import abbreviations
from .arrays import Array, each, entrywise, indices_for, summation, symbol_name, variable_of
from .assumptions import assuming, plainly_follows, separated
from .folding import folded
from .structure import product_of
from .sympy_nodes import ForAll, ForEach, MaxOver

_SIGNS: dict[str, Callable[[Term], Term]] = {
    "zero": lambda x: terms.Eq(x, 0),
    "positive": lambda x: x >= 1 if x.sort == INTEGER else x > 0,
    "negative": lambda x: x < 0,
    "nonnegative": lambda x: x >= 0,
    "nonpositive": lambda x: x <= 0,
    "nonzero": lambda x: terms.Not(terms.Eq(x, 0)),
}
_RELATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "<=": Term.__le__, "<": Term.__lt__, ">=": Term.__ge__, ">": Term.__gt__, "==": terms.Eq,
    "!=": lambda x, y: terms.Not(terms.Eq(x, y)),
}  # fmt: skip
_OPERATORS: dict[Any, Callable[..., Term]] = {
    sympy.exp: terms.Exp,
    sympy.log: lambda x, base=None: (
        terms.Log(x) if base is None else terms.Log(x) / terms.Log(base)
    ),
    sympy.ceiling: terms.Ceiling,
    sympy.floor: abbreviations.floor,
    sympy.Abs: abbreviations.absolute,
    sympy.Max: lambda *operands: reduce(terms.Max, operands),
    sympy.Min: lambda *operands: reduce(abbreviations.Min, operands),
    sympy.KroneckerDelta: lambda i, j: _delta(i, j),
    sympy.UnevaluatedExpr: lambda x: x,
    sympy.And: terms.And,
    sympy.Not: terms.Not,
    sympy.Implies: terms.Implies,
    sympy.Or: lambda *options: terms.implying(list(map(terms.Not, options[:-1])), options[-1]),
    sympy.Equivalent: lambda *all: terms.And(
        *map(terms.Implies, all, (*all[1:], all[0]), strict=True)
    ),
    type(sympy.true): terms.And,
    type(sympy.false): lambda: terms.FALSE,
    type(sympy.E): lambda: terms.Exp(1),
}


def from_sympy(expression: Any, given: Sequence[Term] = ()) -> Any:
    """A SymPy expression or relation as a term, and a matrix as an array. Raises Rejected.

    A symbol is real unless it is an integer or a size. Its assumption, such as positive=True, goes
    with it, and is a hypothesis of any statement that it enters. A reversed Sum keeps SymPy's
    meaning, unless its limits are in order by the assumptions or by a formula in `given`.

    >>> p = sympy.Symbol("p", positive=True)
    >>> from_sympy(p + 1 / p >= 2)
    p + 1/p ≥ 2, where p > 0
    """
    if not hasattr(expression, "free_symbols"):
        return expression if isinstance(expression, Array) else as_term(expression)
    expression = sympy.sympify(expression, strict=True)
    importer = _Import(
        given, _integers_in(expression), _sizes_in(expression), _names_in(expression)
    )
    found = importer.whole(expression)
    if getattr(found, "sort", "") == terms.FORMULA:
        for index in reversed(_free_indices(expression)):
            if index.upper is None:
                raise Rejected(f"the index {index} has no range; write Idx('{index}', (1, n))")
            extent = importer.integer(index.lower), importer.integer(index.upper)
            found = each(variable_of(importer.of(index)), extent, found)
    return found


def _free_indices(expression: Any) -> list[Any]:
    """Each free Idx, after those that its range mentions."""
    found = []
    for index in sorted(expression.free_symbols, key=str):
        if isinstance(index, sympy.Idx):
            found += [*_free_indices(sympy.Tuple(*index.args[1:])), index]
    return list(dict.fromkeys(found))


def _sizes_in(expression: Any) -> set[Any]:
    """The sizes of the matrices and arrays."""
    arrays = expression.atoms(sympy.MatrixExpr, sympy.IndexedBase)
    return {size for x in arrays for size in x.shape or ()}


def _integers_in(expression: Any, bound: frozenset[Any] = frozenset()) -> set[Any]:
    """The free symbols that stand where only an integer can."""
    places = (expression.shape or ()) if _is_array(expression) else ()
    if isinstance(expression, sympy.Indexed | MatrixElement):
        places = expression.indices
    elif isinstance(expression, sympy.Sum):
        bound |= set(expression.variables)
        places = [end for limit in expression.limits for end in limit[1:]]
    found = {x for operand in expression.args for x in _integers_in(operand, bound)}
    for place in places:
        parts = [x for x in sympy.Add.make_args(place) if not x.is_integer and x not in bound]
        if len(parts) == 1 and parts[0].is_Symbol:  # in v[x + y], neither need be an integer
            found.add(parts[0])
    return found


def _names_in(expression: Any) -> frozenset[Variable]:
    """The free symbols' names. SymPy tells two of one name apart, and a reader could not."""
    kinds, indices = (sympy.Symbol, sympy.MatrixSymbol), _free_indices(expression)
    free = expression.free_symbols.union(*(x.free_symbols for i in indices for x in i.args[1:]))
    symbols = {each for each in free if isinstance(each, kinds)}
    if dummies := sorted(each.name for each in symbols if each.is_Dummy):
        raise Rejected(f"the Dummy {dummies[0]} is free, where only its name counts; use a Symbol")
    functions = {each.func for each in expression.atoms(AppliedUndef)}
    names = sorted(symbol_name(each.name) for each in (*symbols, *indices, *functions))
    if repeated := [name for name, after in pairwise(names) if name == after]:
        raise Rejected(
            f"two different symbols are called {repeated[0]}; do their assumptions agree?"
        )
    return frozenset(Variable(name, REAL) for name in names)


def _delta(i: Term, j: Term) -> Term:
    if not i.sort == j.sort == INTEGER:
        raise Rejected("KroneckerDelta takes integers")
    return terms.Max(0, 1 - (i - j) ** 2)


def _assumed(symbol: Any, term: Term, integer: bool) -> Term | None:
    """What the symbol's assumptions say of the term, beyond its sort."""
    if not symbol.is_commutative:
        raise Rejected(f"{symbol} is not commutative; a matrix is a MatrixSymbol")
    sign = next((name for name in _SIGNS if getattr(symbol, f"is_{name}")), None)
    flags = {"integer" if integer else "real": True} | ({sign: True} if sign else {})
    understood = sympy.Symbol("x", **flags).assumptions0.items()
    is_call = isinstance(symbol, AppliedUndef)
    declared = symbol.func.default_assumptions if is_call else symbol.assumptions0
    facts = {(name, value) for name, value in declared.items() if value is not None}
    if others := sorted(facts - understood, key=lambda pair: (not pair[1], pair[0])):
        name, value = others[0]
        raise Rejected(f"{symbol} has {name}={value}; only integer, real and signs can be assumed")
    return _SIGNS[sign](term) if sign else None


def _with(term: Term, assumptions: Sequence[Term | None]) -> Term:
    return reduce(assuming, (each for each in assumptions if each is not None), term)


@dataclass(frozen=True)
class _Import:
    known: Sequence[Term]
    integers: set[Any]
    sizes: set[Any]
    taken: frozenset[Variable]
    bound: Mapping[Any, Variable] = field(default_factory=dict)

    def whole(self, expression: Any) -> Any:
        """A matrix of one column or row is a vector, and one of a single entry is a number."""
        if isinstance(expression, sympy.IndexedBase):
            if expression.shape is None:
                raise Rejected(f"the array {expression} needs its shape=")
            sizes = tuple(map(self.of, expression.shape))
            array = Array(self.family(expression, len(sizes)), sizes)
            if (signs := self.signs(expression)) is None:
                return array
            return entrywise(sizes, lambda *at: assuming(array[at], signs), array)
        if not _is_matrix(expression) or expression.shape == (1, 1):
            return self.of(expression)
        shape = [self.of(sympy.S(size)) for size in expression.shape if size != 1]
        first, second = [1] * (expression.rows == 1), [1] * (expression.cols == 1)

        def entry(*at: Term) -> Term:
            return folded(self.entry(expression, *map(as_term, (*first, *at, *second))))

        return entrywise(shape, entry, *self.taken)

    def of(self, expression: Any) -> Term:
        operands = expression.args
        match expression:
            case sympy.Rational():
                return as_term(expression)
            case sympy.Symbol() | sympy.Idx():
                return self.variable(expression)
            case sympy.Indexed():
                return self.indexed(expression)
            case _ if _is_matrix(expression):
                if expression.shape != (1, 1):
                    raise Rejected(f"{expression} is a matrix, where a number is needed")
                return folded(self.entry(expression, as_term(1), as_term(1)))
            case MatrixElement():
                places = zip(expression.indices, expression.parent.shape, strict=True)
                # SymPy counts from 0, and from the end if the index is negative.
                at = (self.of(k + 1 + (size if k.is_negative else 0)) for k, size in places)
                return folded(self.entry(expression.parent, *at))
            case sympy.Trace():
                size, (i,) = self.of(sympy.S(operands[0].rows)), self.indices(1)
                return folded(summation(i, size, self.taking(i).entry(operands[0], i, i)))
            case sympy.Add():
                parts = expression.as_ordered_terms()
                parts.sort(key=lambda part: part.could_extract_minus_sign())
                return terms.Add(*map(self.of, parts))
            case sympy.Mul():
                return self.product(expression)
            case sympy.Pow():
                return self.power(*operands)
            case sympy.Sum():
                return self.sum(expression.function, expression.limits)
            case sympy.Rel():
                if len({side.shape for side in operands if _is_matrix(side)}) > 1:
                    raise Rejected(f"the two sides of {expression} differ in shape")
                return self.relation(expression.rel_op, *map(self.whole, operands))
            case MaxOver() | ForEach():
                inner, index = self.binding(operands[0].variables[0], INTEGER)
                operator = terms.Largest if isinstance(expression, MaxOver) else terms.Each
                family = terms.Lambda(index, inner.of(operands[0].expr))
                return operator(family, *map(self.of, operands[1:]))
            case ForAll():
                return self.quantified(*operands)
            case sympy.Float():
                raise Rejected(f"{float(expression)} is a float; write 1/3 as Rational(1, 3)")
        if type(expression) not in _OPERATORS:
            raise Rejected(f"SymPy's {type(expression).__name__} has no term: {expression}")
        return _OPERATORS[type(expression)](*map(self.of, operands))

    def variable(self, symbol: Any) -> Term:
        if symbol in self.bound:
            return self.bound[symbol]
        integer = bool(symbol.is_integer) or symbol in self.integers
        variable = Variable(symbol_name(symbol.name), INTEGER if integer else REAL)
        assumptions = [_assumed(getattr(symbol, "label", symbol), variable, integer)]
        if symbol in self.sizes and not symbol.is_nonnegative:
            assumptions.append(variable >= 0)
        if isinstance(symbol, sympy.Idx) and symbol.upper is not None:
            assumptions += [self.of(symbol.lower) <= variable, variable <= self.of(symbol.upper)]
        return _with(variable, assumptions)

    def family(self, base: Any, axes: int) -> Variable:
        sort = Family((INTEGER,) * axes, INTEGER if base.is_integer else REAL)
        return self.bound[base] if base in self.bound else Variable(symbol_name(base.name), sort)

    def signs(self, base: Any) -> Term | None:
        """What an IndexedBase assumes, said of each entry from 1 to its size."""
        integer = bool(base.is_integer)
        if _assumed(base, as_term(0), integer) is None:
            return None
        if base.shape is None:
            raise Rejected(f"the array {base} needs its shape=")
        array = Array(self.family(base, len(base.shape)), tuple(map(self.of, base.shape)))
        return array.entries_satisfy(lambda x, _: as_term(_assumed(base, x, integer)), 0)

    def indexed(self, entry: Any) -> Term:
        base, at = entry.base, list(map(self.of, entry.indices))
        term = call(self.family(base, entry.rank), *at)
        if (signs := self.signs(base)) is None:
            return term
        ends = zip(at, map(self.of, base.shape), strict=True)
        if all(self.follows(k >= 1) and self.follows(k <= size) for k, size in ends):
            return assuming(term, signs)
        if any(k.has(sympy.Idx, *self.bound) for k in entry.indices):
            raise Rejected(f"{base} has its sign from 1 to its size, and {entry} may lie outside")
        return _with(term, [signs, _assumed(base, term, bool(base.is_integer))])

    def follows(self, relation: Term) -> bool:
        """Is the inequality plain from what is known, or from what its symbols assume?"""
        plain, assumptions = separated(relation)
        return plainly_follows(plain, [*self.known, *assumptions])

    def product(self, expression: Any) -> Term:
        coefficient, rest = expression.as_coeff_Mul(rational=True)
        above, below = [], []
        for factor in rest.as_ordered_factors():
            if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                below.append(self.power(factor.base, -factor.exp))
            else:
                above.append(self.of(factor))
        divisor = [terms.Inverse(product_of(as_term(1), below))] if below else []
        return product_of(as_term(coefficient), [*above, *divisor])

    def power(self, base: Any, exponent: Any) -> Term:
        if exponent == 1:
            return self.of(base)
        if exponent.is_Rational and exponent < 0:
            return terms.Inverse(self.power(base, -exponent))
        if exponent.is_Rational and exponent.q == 2:
            root = terms.Sqrt(self.of(base))
            return root if exponent.p == 1 else root**exponent.p
        if (raised := self.of(exponent)).sort != INTEGER:
            return abbreviations.real_power(self.of(base), raised)
        return self.of(base) ** raised

    def sum(self, summand: Any, limits: Sequence[Any]) -> Term:
        """SymPy's sum from a to b is ours, less ours from b + 1 to a − 1. One of the two is empty."""
        if not limits:
            return self.of(summand)
        symbol, first, last = limits[-1]
        clamped = isinstance(last, sympy.Max) and first - 1 in last.args
        last = sympy.Max(*(x for x in last.args if x != first - 1)) if clamped else last
        low, high = self.integer(first), self.integer(last)
        inner, index = self.binding(symbol, INTEGER)
        plain_low, plain_high = separated(low)[0], separated(high)[0]
        count = last - first + 1  # what an index assumes gives way to its range
        assumed = count.is_nonnegative and count.free_symbols.isdisjoint(self.bound)
        if clamped or assumed or self.follows(low - 1 <= high):
            inner = replace(inner, known=[*self.known, plain_low <= index, index <= plain_high])
            return summation(index, (low, high), inner.sum(summand, limits[:-1]))
        body, reverse = inner.sum(summand, limits[:-1]), (high + 1, self.integer(first - 1))
        return summation(index, (low, high), body) - summation(index, reverse, body)

    def integer(self, expression: Any) -> Term:
        if isinstance(expression, sympy.Max | sympy.Min) and expression.is_integer:
            return terms.Ceiling(self.of(expression))  # ours is real, even of integers
        if (term := self.of(expression)).sort != INTEGER:
            raise Rejected(f"{expression} must be an integer; give its symbols integer=True")
        return term

    def relation(self, sign: str, left: Any, right: Any) -> Term:
        if not isinstance(left, Array) and not isinstance(right, Array):
            return _RELATIONS[sign](left, right)
        if sign == "!=":
            return terms.Not(self.relation("==", left, right))
        if isinstance(left, Array):
            return left.entries_satisfy(_RELATIONS[sign], right)
        return right.entries_satisfy(lambda x, y: _RELATIONS[sign](y, x), left)

    def quantified(self, symbol: Any, body: Any) -> Term:
        sort: Any = INTEGER if symbol.is_integer else REAL
        if isinstance(symbol, sympy.IndexedBase):
            ranks = [entry.rank for entry in body.atoms(sympy.Indexed) if entry.base == symbol]
            sort = Family((INTEGER,) * max(ranks, default=1), sort)
        inner, variable = self.binding(symbol, sort)
        return terms.forall([variable], inner.of(body))

    def binding(self, symbol: Any, sort: Any) -> tuple[_Import, Variable]:
        names = [symbol_name(getattr(symbol, "label", symbol).name), *"ijkl" * (sort == INTEGER)]
        options = (fresh(Variable(name, sort), self.taken) for name in names)
        variable = min(options, key=lambda option: option.name.count("'"))
        known = [each for each in self.known if variable not in each.free]
        inner = replace(self.taking(variable), known=known, bound={**self.bound, symbol: variable})
        return inner, variable

    def taking(self, *variables: Variable) -> _Import:
        return replace(self, taken=self.taken | set(variables))

    def indices(self, count: int, *mentioned: Term) -> list[Variable]:
        return indices_for(count, [*self.taken, *mentioned])

    def entry(self, matrix: Any, i: Term, j: Term) -> Term:
        """The entry of a matrix expression, in the row i and the column j, counted from 1."""
        match matrix:
            case sympy.MatrixSymbol():
                at = [index for index, size in zip((i, j), matrix.shape, strict=True) if size != 1]
                sort = Family((INTEGER,) * len(at), REAL) if at else REAL
                variable = Variable(symbol_name(matrix.name), sort)
                return call(variable, *at) if at else variable
            case sympy.MatrixBase() if 0 not in matrix.shape:
                rows = [list(map(self.of, row)) for row in matrix.tolist()]
                if matrix.shape == (1, 1):
                    return rows[0][0]
                if 1 in matrix.shape:
                    vector = abbreviations.listed([x for row in rows for x in row])
                    return vector[j if matrix.rows == 1 else i]
                return abbreviations.listed(rows)[i, j]
            case sympy.Transpose() | sympy.Adjoint():
                return self.entry(matrix.arg, j, i)
            case sympy.MatAdd():
                parts = sorted(
                    matrix.args, key=lambda x: x.as_coeff_mmul()[0].could_extract_minus_sign()
                )
                return terms.Add(*(self.entry(part, i, j) for part in parts))
            case sympy.HadamardPower() if (
                not _is_matrix(matrix.exp) and matrix.exp.is_Integer and matrix.exp > 0
            ):
                return self.entry(matrix.base, i, j) ** int(matrix.exp)
            case sympy.HadamardProduct():
                return terms.Mul(*(self.entry(part, i, j) for part in matrix.args))
            case sympy.MatMul():
                scalar, factors = matrix.as_coeff_matrices()
                return product_of(self.of(scalar), [self.chain(factors, i, j)])
            case sympy.MatPow() if matrix.exp.is_Integer and matrix.exp > 0:
                return self.chain([matrix.base] * int(matrix.exp), i, j)
            case sympy.ZeroMatrix() | sympy.OneMatrix():
                return as_term(int(isinstance(matrix, sympy.OneMatrix)))
            case sympy.Identity() | sympy.DiagMatrix():
                return self.diagonal(matrix, i) * _delta(i, j)
        raise Rejected(f"SymPy's {type(matrix).__name__} has no term: {matrix}")

    def diagonal(self, matrix: Any, i: Term) -> Term:
        if isinstance(matrix, sympy.Identity):
            return as_term(1)
        vector = matrix.args[0]
        return self.entry(vector if vector.cols == 1 else vector.T, i, as_term(1))

    def chain(self, factors: Sequence[Any], i: Term, j: Term) -> Term:
        """An entry of a product of matrices. A diagonal factor needs no sum, even in AᵀA + λI."""
        first, *rest = factors
        diagonals = sympy.Identity, sympy.DiagMatrix
        for at, factor in enumerate(factors):
            if rest and isinstance(factor, sympy.MatAdd) and factor.has(*diagonals):
                products = (sympy.MatMul(*factors[:at], x, *factors[at + 1 :]) for x in factor.args)
                return terms.Add(*(self.entry(x.doit(deep=False), i, j) for x in products))
        if not rest:
            return self.entry(first, i, j)
        if isinstance(first, diagonals):
            return self.diagonal(first, i) * self.chain(rest, i, j)
        if isinstance(rest[-1], diagonals):
            return self.chain(factors[:-1], i, j) * self.diagonal(rest[-1], j)
        if first.cols == 1:
            return self.entry(first, i, as_term(1)) * self.chain(rest, as_term(1), j)
        (k,) = self.indices(1, i, j)
        inner, half = self.taking(k), factors[len(factors) // 2 :]
        if i == j and len(half) > 1 and list(factors) == [*(x.T for x in reversed(half)), *half]:
            size = self.of(sympy.S(half[0].rows))  # wᵀAᵀAw is ‖Aw‖², whose sign can be seen
            return summation(k, size, inner.chain(half, k, j) ** 2)
        return summation(
            k, self.of(sympy.S(first.cols)), inner.entry(first, i, k) * inner.chain(rest, k, j)
        )


def _is_array(expression: Any) -> bool:
    return isinstance(expression, sympy.MatrixExpr | sympy.IndexedBase)


def _is_matrix(expression: Any) -> bool:
    return isinstance(expression, sympy.MatrixExpr | sympy.MatrixBase)
