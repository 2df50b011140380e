"""Symbols, and arrays whose sizes are symbols. An array is a family with a shape."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from ..logic.substitution import call, fresh
from ..logic.terms import (
    INTEGER,
    REAL,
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
from .letters import GREEK

_LETTER = "A-Za-zα-ξπ-ωΓΔΘΛΞΠΣΦΨΩℓ"  # no two of these look alike
NAME = f"[{_LETTER}][{_LETTER}0-9]*(_[{_LETTER}0-9_+]+)?'*"


def _spelled(name: str) -> str:
    spelled = re.sub("[A-Za-z]+", lambda word: GREEK.get(word[0], word[0]), name)
    if not re.fullmatch(NAME, spelled):
        raise Rejected(f"{name!r} is not a symbol's name, such as x, alpha_1 or K_1+2")
    return spelled


def integer(name: str) -> Variable:
    return Variable(_spelled(name), INTEGER)


def real(name: str) -> Variable:
    return Variable(_spelled(name), REAL)


def array(name: str, *shape: Any) -> Array:
    """A real vector, matrix or family of them, indexed from 1."""
    sort = Family((INTEGER,) * len(shape), REAL)
    return Array(Variable(_spelled(name), sort), tuple(map(as_term, shape)))


def term_of(value: Any) -> Any:
    return value.family if isinstance(value, Array) else as_term(value)


def _over(operator: type[Term]) -> Callable[[Variable, Any, Any], Any]:
    def build(index: Variable, extent: Any, body: Any) -> Any:
        low, high = extent if isinstance(extent, tuple) else (1, extent)
        if isinstance(body, Array):
            return entrywise(
                body.shape, lambda *at: build(index, extent, body[at]), body, index, low, high
            )
        return operator(Lambda(index, body), low, high)

    return build


# summation(i, n, x[i]) runs over 1 ≤ i ≤ n, and summation(i, (a, b), x[i]) over a ≤ i ≤ b.
summation, largest, each = _over(Sum), _over(Largest), _over(Each)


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
    """tabulate({i: n, j: n}, x[i] * x[j]) is the matrix with that entry at (i, j)."""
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
    family: Term
    shape: tuple[Term, ...]

    __iter__ = None  # its length is a symbol

    def __getitem__(self, at: Any) -> Any:
        """An entry or, given fewer indices than dimensions, a row."""
        at = at if isinstance(at, tuple) else (at,)
        for index, size in zip(map(as_term, at), self.shape, strict=False):
            if (
                isinstance(index, Number)
                and isinstance(size, Number)
                and not 1 <= index.value <= size.value
            ):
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
        from .words import Row  # words are written with arrays

        return Row(self)

    def _shape_with(self, other: Array) -> tuple[Term, ...]:
        if getattr(other, "shape", None) != self.shape:
            raise Rejected("the two arrays differ in shape")
        return self.shape
