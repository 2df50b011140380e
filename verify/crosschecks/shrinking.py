"""From values that serve a purpose to simpler ones that still do: fewer entries, fewer digits."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import product

from flint import fmpq

from ..logic.terms import INTEGER, Variable
from ..notation.structure import shapes_in
from ..numerics.formatting import decimal
from ..numerics.ldl import ldl
from ..numerics.rationals import as_fmpq
from ..tactics.statement import Statement
from .instances import Values

Entries = dict[tuple[int, ...], fmpq]
MAX_TRIALS = 400


def shrunk(statement: Statement, values: Values, serves: Callable[[Values], bool]) -> Values:
    """The simplest values for the statement's variables that are found to serve."""
    shapes, trials = shapes_in(statement.formula), 0
    while True:
        for candidate in _candidates(values, shapes):
            if _complexity(candidate) < _complexity(values):
                if (trials := trials + 1) > MAX_TRIALS:
                    return values
                if serves(candidate):
                    values = candidate
                    break
        else:
            return values


def _complexity(values: Values) -> tuple[int, int]:
    numbers = [fmpq(x) for entries in values.values() for x in entries.values()]
    return len(numbers), sum(int(abs(x.p) * x.q).bit_length() * 2 + (x < 0) for x in numbers)


def _candidates(values: Values, shapes: Mapping[Variable, list]) -> Iterator[Values]:
    integers = [x for x in values if x.sort == INTEGER and values[x]]
    for size in integers:
        for index in range(values[size][()], 0, -1):
            yield _without_index(values, shapes, size, index)
    reals = {x: entries for x, entries in values.items() if x not in integers}
    arrays = {x: entries for x, entries in reals.items() if () not in entries}
    if first := next((abs(x) for each in arrays.values() for x in each.values() if x), None):
        yield values | {x: {at: a / first for at, a in arrays[x].items()} for x in arrays}
    for change in _CHANGES:
        yield values | {x: _changed(entries, change) for x, entries in reals.items()}
    for x, entries in reals.items():
        for change in _CHANGES[:3]:
            yield values | {x: _changed(entries, change)}
        for at, number in product(entries if len(entries) < 10 else (), (0, 1, 2)):
            mirror = {(*at[:-2], at[-1], at[-2]): fmpq(number)} if len(at) > 1 else {}
            yield values | {x: entries | mirror | {at: fmpq(number)}}


def _without_index(
    values: Values, shapes: Mapping[Variable, list], size: Variable, index: int
) -> Values:
    """With the size one less, and that index gone from each axis of that size."""
    smaller: Values = {}
    for x, entries in values.items():
        axes = [k for k, each in enumerate(shapes.get(x, [])) if each == size]
        smaller[x] = {
            tuple(i - (k in axes and i > index) for k, i in enumerate(at)): number
            for at, number in entries.items()
            if all(at[k] != index for k in axes)
        }
    return smaller | {size: {(): values[size][()] - 1}}


def _changed(entries: Entries, change: Callable[[fmpq], fmpq]) -> Entries:
    """Each number changed. A PSD matrix is changed in its LDLᵀ factors, so that it stays PSD."""
    order = range(1, max((at[0] for at in entries if len(at) == 2), default=0) + 1)
    places = list(product(order, repeat=2))
    is_symmetric = entries.keys() == set(places) and all(
        entries[i, j] == entries[j, i] for i, j in places
    )
    squares = ldl([[entries[i, j] for j in order] for i in order]) if is_symmetric else None
    if not squares:
        return {at: change(fmpq(number)) for at, number in entries.items()}
    factors = [(change(each.pivot), list(map(change, each.vector))) for each in squares]
    return {(i, j): sum(d * v[i - 1] * v[j - 1] for d, v in factors) for i, j in places}


def _sign(number: fmpq) -> fmpq:
    return fmpq((number > 0) - (number < 0))


def _rounded(number: fmpq, digits: int) -> fmpq:
    return as_fmpq(Fraction(decimal(number, digits)))


def _nearer_to_one(number: fmpq) -> fmpq:
    """A very large or very small number, with a third of its zeros gone."""
    zeros = len(str(abs(number.p))) - len(str(number.q))
    return number / fmpq(10) ** int(zeros / 3)


_CHANGES: list[Callable[[fmpq], fmpq]] = [_sign, _nearer_to_one]
_CHANGES += [partial(_rounded, digits=digits) for digits in range(1, 12)]
