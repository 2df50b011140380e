"""Exact linear programming on a cone: the search for Farkas multipliers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from flint import fmpq

from ..logic.polynomial import Monomial

Equation = dict[int, fmpq]


def farkas_multipliers(
    columns: Sequence[Mapping[Monomial, fmpq]], free: set[int], wanted: set[int]
) -> dict[int, fmpq] | None:
    """Weights under which the columns add up to zero, with a positive one on a `wanted` column.

    Weights are nonnegative, except on `free` columns.
    """
    equations: dict[Monomial, Equation] = defaultdict(dict)
    useful = _useful(columns, free)
    for position in sorted(useful):
        for key, coefficient in columns[position].items():
            equations[key][position] = fmpq(coefficient)
    gain: Equation = dict.fromkeys(wanted & useful, fmpq(1))
    basis: dict[int, Equation] = {}  # each basic weight, in terms of the others

    def pivot(entering: int, equation: Equation) -> None:
        scale = -equation.pop(entering)
        solved = {other: coefficient / scale for other, coefficient in equation.items()}
        for row in (gain, *pending, *basis.values()):
            if (factor := row.pop(entering, None)) is not None:
                for other, coefficient in solved.items():
                    if value := row.get(other, 0) + factor * coefficient:
                        row[other] = value
                    else:
                        del row[other]
        basis[entering] = solved

    pending = sorted(equations.values(), key=len, reverse=True)
    while pending and gain:
        if equation := pending.pop():
            pivot(min(equation, key=lambda j: (j not in free, j)), equation)

    # Every vertex is the origin, so the simplex method ends in a ray or in nothing. Bland's rule.
    while (entering := min((j for j, c in gain.items() if c > 0), default=None)) is not None:
        blocking = [j for j, row in basis.items() if j not in free and row.get(entering, 0) < 0]
        if not blocking:
            ray = {j: row[entering] for j, row in basis.items() if entering in row}
            return ray | {entering: fmpq(1)}
        leaving = min(blocking)
        pivot(entering, basis.pop(leaving) | {leaving: fmpq(-1)})
    return None


def _useful(columns: Sequence[Mapping[Monomial, fmpq]], free: set[int]) -> set[int]:
    """Without the columns that have an entry which nothing could cancel."""
    up: dict[Monomial, set[int]] = defaultdict(set)
    down: dict[Monomial, set[int]] = defaultdict(set)
    for j, column in enumerate(columns):
        for key, coefficient in column.items():
            for side in (up, down) if j in free else (up if coefficient > 0 else down,):
                side[key].add(j)
    alive, pending = set(range(len(columns))), [*up, *down]
    while pending:
        rising, falling = up[key := pending.pop()], down[key]
        if not rising or not falling or (len(rising) == 1 and rising == falling):
            for j in rising | falling:
                alive.remove(j)
                for other in columns[j]:
                    up[other].discard(j)
                    down[other].discard(j)
                    pending.append(other)
    return alive
