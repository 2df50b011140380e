"""The abbreviations of linear algebra, and a few more that every paper uses."""

from collections.abc import Sequence
from typing import Any

from ..logic import terms
from ..logic.terms import Abbreviation, And, Ceiling, Exp, Lambda, Log, Max, Rejected, Term, as_term
from .arrays import (
    Array,
    Definition,
    Extent,
    Operand,
    array,
    dot,
    each,
    form,
    integer,
    largest,
    real,
    received,
    summation,
    variable_of,
)

n, i, j = map(integer, "nij")
x, y = map(real, "xy")
u, v, K = array("u", n), array("v", n), array("K", n, n)

floor = Definition("⌊{1}⌋", [x], -Ceiling(-x))
absolute = Definition("|{1}|", [x], Max(x, -x))
Min = Definition("min({1}, {2})", [x, y], -Max(-x, -y))
log2 = Definition("log₂({1})", [x], Log(x) / Log(2))
real_power = Definition("{1}^{2}", [x, y], Exp(y * Log(x)))
two_to = Definition("2^{1}", [n], Ceiling(2**n))  # 2ⁿ as an integer, for n ≥ 0

total = Definition("𝟏ᵀ{1}", [v], summation(i, n, v[i]))
norm1 = Definition("‖{1}‖₁", [v], summation(i, n, absolute(v[i])))
squared_norm = Definition("‖{1}‖²", [v], summation(i, n, v[i] ** 2))
trace = Definition("Tr({1})", [K], summation(i, n, K[i, i]))
psd = Definition(
    "{1} ⪰ 0",
    [K],
    And(
        each(i, n, each(j, n, terms.Eq(K[i, j], K[j, i]))),
        terms.forall([v.family], form(v, K, v) >= 0),
    ),
)


def Eq(left: Operand, right: Operand) -> Term:
    """An equation between numbers, or entry by entry between arrays.

    >>> Eq(array("v", n), 0)
    ∀i ∈ [n]: v[i] = 0
    """
    if isinstance(left := received(left), Array):
        return left.entries_satisfy(terms.Eq, received(right))
    return terms.Eq(left, right)


def for_all(variables: Sequence[Operand], formula: Term) -> Term:
    """That the formula holds for every value of these numbers and arrays.

    >>> for_all([x], x**2 >= 0)
    ∀x: x² ≥ 0
    """
    return terms.forall([variable_of(variable) for variable in variables], formula)


_p, _q = (terms.Variable(name, terms.FORMULA) for name in "pq")
_or = Definition("{1} or {2}", [_p, _q], terms.Implies(terms.Not(_p), _q))


def Or(*options: Term) -> Term:
    """That at least one of the formulas holds.

    >>> Or(x <= 0, x >= 1)
    (x ≤ 0) or (x ≥ 1)
    """
    first, *rest = options or [terms.FALSE]
    return _or(first, Or(*rest)) if rest else as_term(first)


def exists(variables: Sequence[Operand], formula: Term) -> Term:
    """That the formula holds for some value of these numbers and arrays.

    >>> exists([y], y > x)
    ∃y: x < y
    """
    return terms.Not(for_all(variables, terms.Not(formula)))


def smallest(index: terms.Variable, extent: Extent, body: Term) -> Term:
    """The minimum of a term over a range, given as for `summation`."""
    return -largest(index, extent, -body)


def listed(entries: Sequence[Any]) -> Array:
    """A vector, or from a list of rows a matrix, of fixed size. It is a polynomial in its index.

    >>> trace(listed([[1, x], [x, 2]]))
    Tr([1, x; x, 2])
    """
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
    ones = [[(index - other) / (k - other) for other in places if other != k] for k in places]
    return terms.Add(*(terms.Mul(entry, *one) for entry, one in zip(entries, ones, strict=True)))


# These mean what they always do, and need no gloss.
_USUAL = (floor, absolute, Min, log2, real_power, two_to, dot, norm1, squared_norm, trace, form)
STANDARD = [definition.abbreviation for definition in (*_USUAL, _or)]


def is_standard(abbreviation: Abbreviation) -> bool:
    """Is this one of the standard abbreviations, or an array that is written out?"""
    if abbreviation in STANDARD:
        return True
    rows = [[0] * len(row.split(",")) for row in abbreviation.notation.split(";")]
    if not abbreviation.notation.startswith("[") or len(set(map(len, rows))) > 1:
        return False
    return any(
        abbreviation == table[(1,) * len(table.shape)].first
        for table in (listed(rows), listed(rows[0]))
    )
