"""Abbreviations: how to define one, and those of linear algebra."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..logic import terms
from ..logic.substitution import substitute
from ..logic.terms import (
    And,
    Apply,
    Ceiling,
    Exp,
    Lambda,
    Log,
    Max,
    Rejected,
    Term,
    Variable,
    Word,
    as_term,
)
from .arrays import Array, array, each, entrywise, indices_for, integer, real, summation, term_of


class Definition:
    """Definition("‖{1}‖²", [v], body) abbreviates body; {1} shows the first argument.

    Sizes are read off the arguments' shapes. A body that is an array makes the word an array.
    """

    def __init__(self, notation: str, parameters: Sequence[Any], body: Any) -> None:
        self.parameters = list(parameters)
        sizes = [size for each_one in parameters for size in getattr(each_one, "shape", ())]
        hidden = [size for size in sizes if isinstance(size, Variable) and size not in parameters]
        self.sizes = list(dict.fromkeys(hidden))
        self.variables = [*self.sizes, *map(term_of, parameters)]
        self.shape = getattr(body, "shape", ())
        indices = indices_for(len(self.shape), [body, *self.variables])
        slots = re.sub(r"{(\d+)}", lambda at: f"{{{int(at[1]) - 1 + len(self.sizes)}}}", notation)
        entry = body[tuple(indices)] if indices else body
        self.word = Word(slots, Lambda(*self.variables, *indices, entry))

    def bind(self, arguments: Sequence[Any]) -> dict[Any, Term]:
        """The value of each parameter and each size, given the arguments."""
        if len(arguments) != len(self.parameters):
            raise Rejected(f"{self.word.notation} takes {len(self.parameters)} arguments")
        pairs = list(zip(self.parameters, arguments, strict=True))
        values: dict[Any, Term] = {term_of(mine): term_of(given) for mine, given in pairs}
        for mine, given in pairs:
            wanted, found = getattr(mine, "shape", ()), getattr(given, "shape", ())
            fit = len(wanted) == len(found) and all(
                values.setdefault(size, actual) == actual
                for size, actual in zip(wanted, found, strict=True)
                if isinstance(size, Variable)
            )
            if not fit:
                raise Rejected(f"the shapes given to {self.word.notation} do not fit")
        return values

    def __call__(self, *arguments: Any) -> Any:
        values = self.bind(arguments)
        operands = [values[variable] for variable in self.variables]
        if not self.shape:
            return Apply(self.word, *operands)
        shape = [substitute(size, values) for size in self.shape]
        return entrywise(shape, lambda *at: Apply(self.word, *operands, *at), *operands)


n, i, j = map(integer, "nij")
x, y = map(real, "xy")
u, v, K = array("u", n), array("v", n), array("K", n, n)

floor = Definition("⌊{1}⌋", [x], -Ceiling(-x))
absolute = Definition("|{1}|", [x], Max(x, -x))
Min = Definition("min({1}, {2})", [x, y], -Max(-x, -y))
log2 = Definition("log₂({1})", [x], Log(x) / Log(2))
real_power = Definition("{1}^{2}", [x, y], Exp(y * Log(x)))
two_to = Definition("2^{1}", [n], Ceiling(2**n))  # 2ⁿ as an integer, for n ≥ 0

dot = Definition("{1}ᵀ{2}", [u, v], summation(i, n, u[i] * v[i]))
total = Definition("𝟏ᵀ{1}", [v], summation(i, n, v[i]))
norm1 = Definition("‖{1}‖₁", [v], summation(i, n, absolute(v[i])))
squared_norm = Definition("‖{1}‖²", [v], summation(i, n, v[i] ** 2))
trace = Definition("Tr({1})", [K], summation(i, n, K[i, i]))
form = Definition("{1}ᵀ{2}{3}", [u, K, v], summation(i, n, summation(j, n, u[i] * K[i, j] * v[j])))
psd = Definition(
    "{1} ⪰ 0",
    [K],
    And(
        each(i, n, each(j, n, terms.Eq(K[i, j], K[j, i]))),
        terms.forall([v.family], form(v, K, v) >= 0),
    ),
)


@dataclass(frozen=True)
class Row:
    """The left part of `u.T @ v` or `u.T @ K @ v`."""

    vector: Array
    matrix: Array | None = None

    def __matmul__(self, other: Array) -> Any:
        if self.matrix is not None:
            return form(self.vector, self.matrix, other)
        return Row(self.vector, other) if len(other.shape) == 2 else dot(self.vector, other)


def Eq(left: Any, right: Any) -> Term:
    """An equation between numbers, or entry by entry between arrays."""
    if isinstance(left, Array):
        return left.entries_satisfy(terms.Eq, right)
    return terms.Eq(left, right)


def for_all(variables: Sequence[Any], formula: Term) -> Term:
    return terms.forall([term_of(variable) for variable in variables], formula)


def listed(entries: Sequence[Any]) -> Array:
    """A vector, or from a list of rows a matrix, of fixed size. It is a polynomial in its index."""
    rows = [list(row) for row in entries] if isinstance(entries[0], Sequence) else [list(entries)]
    if len(set(map(len, rows))) > 1:
        raise Rejected("the rows of a matrix have one length")
    names = [
        [real(f"a_{r}{c}" if len(rows) < 10 else f"a_{r}+{c}") for c in range(len(rows[0]))]
        for r in range(len(rows))
    ]
    slots = iter(range(1, len(rows) * len(rows[0]) + 1))
    notation = "[" + "; ".join(", ".join(f"{{{next(slots)}}}" for _ in row) for row in rows) + "]"
    if isinstance(entries[0], Sequence):
        shape, entry = [len(rows), len(rows[0])], _pick(i, [_pick(j, row) for row in names])
    else:
        shape, entry = [len(entries)], _pick(i, names[0])
    body = Array(Lambda(*[i, j][: len(shape)], entry), tuple(map(as_term, shape)))
    return Definition(notation, sum(names, []), body)(*sum(rows, []))  # noqa: RUF017


def _pick(index: Term, entries: Sequence[Term]) -> Term:
    """Lagrange's polynomial that is entries[k - 1] at index = k."""
    places = range(1, len(entries) + 1)
    return terms.Add(
        *(
            terms.Mul(
                entry, *((index - other) / (place - other) for other in places if other != place)
            )
            for place, entry in zip(places, entries, strict=True)
        )
    )


# These mean what they always do, and need no gloss.
_USUAL = (floor, absolute, Min, log2, real_power, two_to, dot, norm1, squared_norm, trace, form)
STANDARD = [definition.word for definition in _USUAL]


def is_standard(word: Word) -> bool:
    """Is this one of the standard words, or an array that is written out?"""
    if word in STANDARD:
        return True
    rows = [[0] * len(row.split(",")) for row in word.notation.split(";")]
    if not word.notation.startswith("[") or len(set(map(len, rows))) > 1:
        return False
    return any(
        word == table[(1,) * len(table.shape)].first for table in (listed(rows), listed(rows[0]))
    )
