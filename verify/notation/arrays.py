"""Symbols, arrays whose sizes are symbols, and the definition of abbreviations over them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from importlib import import_module
from itertools import cycle
from typing import Any

from flint import fmpq

from ..logic.substitution import call, fresh, substitute
from ..logic.terms import (
    INTEGER,
    REAL,
    Abbreviation,
    Apply,
    Each,
    Family,
    Lambda,
    Largest,
    Number,
    Rejected,
    Sum,
    Term,
    Variable,
    as_term,
)
from .assumptions import separated
from .letters import GREEK

_LETTER = "A-Za-zα-ξπ-ωΓΔΘΛΞΠΣΦΨΩℓ"  # no two of these look alike
NAME = f"[{_LETTER}][{_LETTER}0-9]*(_[{_LETTER}0-9_+]+)?'*"


def symbol_name(name: str) -> str:
    """A name as typed, such as alpha_1, with its Greek letters put in. Raises Rejected."""
    spelled = re.sub("[A-Za-z]+", lambda word: GREEK.get(word[0], word[0]), name)
    if not re.fullmatch(NAME, spelled):
        raise Rejected(f"{name!r} is not a symbol's name, such as x, alpha_1 or K_1+2")
    return spelled


def integer(name: str) -> Variable:
    """An integer variable with this name.

    >>> integer("n") >= 1
    n ≥ 1
    """
    return Variable(symbol_name(name), INTEGER)


def real(name: str) -> Variable:
    """A real variable with this name. Greek letters are spelled, and a subscript follows _.

    >>> real("lambda_1") / 2
    λ₁/2
    """
    return Variable(symbol_name(name), REAL)


def array(name: str, *shape: Any) -> Array:
    """A real vector, matrix or family of them, with these sizes. Indices start at 1.

    >>> v = array("v", integer("n"))
    >>> v.T @ (2 * v) >= v[1]
    v[1] ≤ vᵀ(2·v)
    """
    sort = Family((INTEGER,) * len(shape), REAL)
    return Array(Variable(symbol_name(name), sort), tuple(map(as_term, shape)))


def received(value: Any, given: Sequence[Term] = ()) -> Any:
    """A number, a term, an array or SymPy's version of one, as a term or an array.

    `given` is what is known, by which a Sum's limits may be in order.
    """
    if hasattr(value, "free_symbols"):  # the bridge is loaded only for those who use SymPy
        return import_module(".sympy_import", __package__).from_sympy(value, given)
    return value if isinstance(value, Array) else as_term(value)


def without_assumptions(value: Any, given: Sequence[Term] = ()) -> Any:
    """What `received` gives, less what its SymPy symbols assume. A symbol becomes a variable."""
    if not isinstance(value := received(value, given), Array):
        return separated(value)[0]
    shape = tuple(separated(size)[0] for size in value.shape)
    return replace(value, family=separated(value.family)[0], shape=shape)


def assumptions_of(value: Any) -> tuple[Term, ...]:
    """What the SymPy symbols in a term or an array assume."""
    parts = (*getattr(value := received(value), "shape", ()), term_of(value))
    return tuple(assumption for part in parts for assumption in separated(part)[1])


def term_of(value: Operand) -> Any:
    """An array as the family of its entries, and a number or a term as a term."""
    return value.family if isinstance(value := received(value), Array) else value


def variable_of(value: Operand) -> Any:
    """The variable that a symbol or an array stands for."""
    return separated(term_of(value))[0]


def _over(operator: type[Term], index: Variable, extent: Extent, body: Operand) -> Any:
    (low, high), index, body = ends_of(extent), variable_of(index), received(body)
    if not isinstance(body, Array):
        return operator(Lambda(index, body), low, high)
    mentioned = body, index, low, high
    return entrywise(body.shape, lambda *at: _over(operator, index, extent, body[at]), *mentioned)


def ends_of(extent: Extent) -> tuple[Term, Term]:
    """The first and last index of a range: n is 1 to n, and (a, b) is a to b."""
    low, high = extent if isinstance(extent, tuple) else (1, extent)
    return as_term(low), as_term(high)


def summation(index: Variable, extent: Extent, body: Operand) -> Any:
    """The sum of a term or an array, as the index runs from 1 to n, or over (a, b).

    >>> i, n = integer("i"), integer("n")
    >>> summation(i, (0, n), i**2)
    Σ(i=0..n) i²
    """
    return _over(Sum, index, extent, body)


def largest(index: Variable, extent: Extent, body: Operand) -> Any:
    """The maximum of a term over a range, given as for `summation`."""
    return _over(Largest, index, extent, body)


def each(index: Variable, extent: Extent, formula: Term) -> Term:
    """That the formula holds at each index of a range, given as for `summation`."""
    return _over(Each, index, extent, formula)


def indices_for(count: int, mentioned: Iterable[Any]) -> list[Variable]:
    """Indices whose names occur in none of the mentioned terms and arrays."""
    taken: set[Variable] = set()
    for each_one in mentioned:
        for part in (each_one, *getattr(each_one, "shape", ())):
            taken |= term_of(part).free
    indices = []
    for _, name in zip(range(count), cycle("ijkl")):
        indices.append(fresh(Variable(name, INTEGER), taken))
        taken.add(indices[-1])
    return indices


def entrywise(shape: Sequence[Any], entry: Callable[..., Any], *mentioned: Any) -> Array:
    """The array with these entries. `mentioned` holds everything that `entry` refers to."""
    indices = indices_for(len(shape), [*mentioned, *shape])
    return tabulate(dict(zip(indices, shape, strict=True)), entry(*indices))


def tabulate(extents: dict[Variable, Any], entry: Any) -> Array:
    """The array with this entry at these indices, each of which runs from 1 to its size.

    >>> i, j, n = map(integer, "ijn")
    >>> tabulate({i: n, j: n}, i * j)[2, n]
    2·n
    """
    extents, entry = {variable_of(i): size for i, size in extents.items()}, received(entry)
    shape = tuple(map(as_term, extents.values()))
    if isinstance(entry, Array):
        inner = indices_for(len(entry.shape), [entry, *extents, *shape])
        return tabulate(extents | dict(zip(inner, entry.shape, strict=True)), entry[tuple(inner)])
    plain = isinstance(entry, Apply) and isinstance(entry.first, Variable)
    if plain and entry.args[1:] == tuple(extents):
        return Array(entry.first, shape)
    return Array(Lambda(*extents, entry), shape)


@dataclass(frozen=True)
class Array:
    """A vector or a matrix: a `family` of entries, and its sizes. `array` makes a variable one."""

    family: Any  # a variable, or any other term that takes indices
    shape: tuple[Term, ...]

    __iter__ = None  # its length is a symbol
    _op_priority = Term._op_priority

    def _sympy_(self) -> Any:
        return self.family._sympy_()

    def __getitem__(self, at: Any) -> Any:
        """An entry or, given fewer indices than dimensions, a row."""
        at = at if isinstance(at, tuple) else (at,)
        for index, size in zip(map(as_term, at), self.shape, strict=False):
            if not (isinstance(index, Number) and isinstance(size, Number)):
                continue
            if not 1 <= index.value <= size.value:
                raise Rejected(f"there is no entry {index.value} among {size.value}")
        if len(at) >= len(self.shape):
            return call(self.family, *at)
        return entrywise(self.shape[len(at) :], lambda *rest: self[*at, *rest], self, *at)

    def __add__(self, other: Array) -> Array:
        return entrywise(self._shape_with(other), lambda *at: self[at] + other[at], self, other)

    def __sub__(self, other: Array) -> Array:
        return entrywise(self._shape_with(other), lambda *at: self[at] - other[at], self, other)

    def __rmul__(self, scalar: Any) -> Array:
        return entrywise(self.shape, lambda *at: as_term(scalar) * self[at], self, scalar)

    __mul__ = __rmul__

    def __truediv__(self, scalar: Any) -> Array:
        return entrywise(self.shape, lambda *at: self[at] / scalar, self, scalar)

    def __matmul__(self, other: Array) -> Array:
        if len(self.shape) != 2:
            raise Rejected("write the dot product as u.T @ v")
        if len(other.shape) == 2:
            shape, columns = (self.shape[0], other.shape[1]), other.T
            return entrywise(shape, lambda i, j: dot(self[i], columns[j]), self, other)
        return entrywise(self.shape[:1], lambda row: dot(self[row], other), self, other)

    def __ge__(self, other: Any) -> Term:
        return self.entries_satisfy(lambda mine, theirs: mine >= theirs, other)

    def __le__(self, other: Any) -> Term:
        return self.entries_satisfy(lambda mine, theirs: mine <= theirs, other)

    def entries_satisfy(self, relation: Callable[[Term, Term], Term], other: Any) -> Term:
        """The relation, between each entry and a number or the other array's entry."""
        at = tuple(indices_for(len(self.shape), [self, other]))
        whole = isinstance(other, Array) and bool(self._shape_with(other))
        formula = relation(self[at], other[at] if whole else as_term(other))
        for index, size in reversed(list(zip(at, self.shape, strict=True))):
            formula = each(index, size, formula)
        return formula

    @property
    def T(self) -> Any:
        """A matrix's transpose; or a vector as a row, for `u.T @ v` and `u.T @ K @ v`."""
        if len(self.shape) != 2:
            return RowVector(self)
        return entrywise(self.shape[::-1], lambda i, j: self[j, i], self)

    def _shape_with(self, other: Array) -> tuple[Term, ...]:
        if list(map(variable_of, getattr(other, "shape", ()))) != list(
            map(variable_of, self.shape)
        ):
            raise Rejected("the two arrays differ in shape")
        return self.shape


type Operand = Term | Array | int | Fraction | fmpq
type Extent = Term | int | tuple[Term | int, Term | int]


@dataclass(frozen=True)
class RowVector:
    """The left part of `u.T @ v` or `u.T @ K @ v`."""

    vector: Array
    matrix: Array | None = None

    def __matmul__(self, other: Array) -> Any:
        if len(other.shape) == 2:
            return RowVector(self.vector, other if self.matrix is None else self.matrix @ other)
        if self.matrix is None:
            return dot(self.vector, other)
        if len(set(map(variable_of, self.matrix.shape))) > 1:
            return dot(self.vector, self.matrix @ other)
        return form(self.vector, self.matrix, other)


class Definition:
    """Definition("‖{1}‖²", [v], body) abbreviates body; {1} shows the first argument.

    Sizes are read off the arguments' shapes. If the body is an array, so is each use.

    >>> x = real("x")
    >>> Definition("double({1})", [x], 2 * x)(x + 1)
    double(x + 1)
    """

    def __init__(self, notation: str, parameters: Sequence[Operand], body: Operand) -> None:
        self.parameters = parameters = list(map(without_assumptions, parameters))
        body = without_assumptions(body)
        sizes = [size for each_one in parameters for size in getattr(each_one, "shape", ())]
        hidden = [size for size in sizes if isinstance(size, Variable) and size not in parameters]
        self.sizes = list(dict.fromkeys(hidden))
        self.variables = [*self.sizes, *map(term_of, parameters)]
        self.shape = getattr(body, "shape", ())
        indices = indices_for(len(self.shape), [body, *self.variables])
        if isinstance(own := term_of(body), Lambda) and not set(own.variables) & set(
            self.variables
        ):
            indices = list(own.variables)
        slots = re.sub(r"{(\d+)}", lambda at: f"{{{int(at[1]) - 1 + len(self.sizes)}}}", notation)
        entry = body[tuple(indices)] if isinstance(body, Array) else body
        definition = Lambda(*self.variables, *indices, entry)
        if missing := ", ".join(sorted(variable.name for variable in definition.free)):
            raise Rejected(
                f"the definition of {notation} uses {missing}: add that to its parameters"
            )
        self.abbreviation = Abbreviation(slots, definition)

    def bind(self, arguments: Sequence[Operand]) -> dict[Any, Term]:
        """The value of each parameter and each size, given the arguments."""
        if len(arguments) != len(self.parameters):
            raise Rejected(f"{self._general} takes {len(self.parameters)} arguments")
        pairs = list(zip(self.parameters, map(received, arguments), strict=True))
        values: dict[Any, Term] = {term_of(mine): term_of(given) for mine, given in pairs}
        for mine, given in pairs:
            wanted, found = getattr(mine, "shape", ()), getattr(given, "shape", ())
            fit = len(wanted) == len(found) and all(
                variable_of(values.setdefault(size, actual)) == variable_of(actual)
                for size, actual in zip(wanted, found, strict=True)
                if isinstance(size, Variable)
            )
            if not fit:
                shapes = (" × ".join(map(str, getattr(x, "shape", ()))) for _, x in pairs)
                sizes = " and ".join(each_one or "a number" for each_one in shapes)
                raise Rejected(f"the shapes given to {self._general} do not fit: they are {sizes}")
        return values

    @property
    def _general(self) -> str:
        """Its notation, with its own parameters."""
        return re.sub(
            r"{(\d+)}", lambda at: str(self.variables[int(at[1])]), self.abbreviation.notation
        )

    def __call__(self, *arguments: Operand) -> Any:
        values = self.bind(arguments)
        operands = [values[variable] for variable in self.variables]
        if not self.shape:
            return Apply(self.abbreviation, *operands)
        shape = [substitute(size, values) for size in self.shape]
        return entrywise(shape, lambda *at: Apply(self.abbreviation, *operands, *at), *operands)


n, i, j = map(integer, "nij")
u, v, K = array("u", n), array("v", n), array("K", n, n)
dot = Definition("{1}ᵀ{2}", [u, v], summation(i, n, u[i] * v[i]))
form = Definition("{1}ᵀ{2}{3}", [u, K, v], summation(i, n, summation(j, n, u[i] * K[i, j] * v[j])))
