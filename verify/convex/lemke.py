"""Small convex quadratic programs, solved by Lemke's method in rationals or in mpmath."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from ..logic.evaluator import Hint, Problem
from ..logic.polynomial import Polynomial

Scalar = Any  # a rational, a ball's midpoint or an mpmath number
Convert = Callable[[Any], Scalar]
MAX_PIVOTS = 2000
BOX = 10**6


class Optimum(NamedTuple):
    """A minimiser, and a multiplier for each row."""

    point: list[Scalar]
    multipliers: list[Scalar]


def minimise(
    problem: Problem, number: Convert, tolerance: Scalar = 0, guessing: bool = False
) -> Optimum | None:
    """Solve the KKT conditions in the arithmetic of `number`; None if there is no optimum.

    With `guessing`, floats say first which variables are positive. That spares a slow arithmetic.
    """
    size, rows = problem.size, problem.rows
    signs = {}  # a row that says x ≥ 0 needs no multiplier of its own: x takes its place
    for k, (row, equal) in enumerate(rows):
        if (
            not equal
            and len(row.coefficients) == 1 == row.degree
            and min(row.coefficients.values()) > 0
        ):
            signs[next(iter(row.coefficients))[0] - 1] = k
    others = [k for k in range(len(rows)) if k not in signs.values()]

    # Row i is the Lagrangian's derivative in variable i, or a constraint. Its constant comes last.
    order = size + len(others)
    system = [[number(0)] * (order + 1) for _ in range(order)]
    for monomial, coefficient in problem.objective.items():
        for i, j in {1: [(*monomial, 0)], 2: [monomial, monomial[::-1]]}.get(len(monomial), []):
            system[i - 1][j - 1] += number(coefficient)
    for j, k in enumerate(others, size):
        for monomial, coefficient in rows[k][0].items():
            system[j][i := (*monomial, 0)[0] - 1] += number(coefficient)
            if monomial:
                system[i][j] -= number(coefficient)
    free = [i for i in range(size) if i not in signs]
    free += [j for j, k in enumerate(others, size) if rows[k][1]]
    z = _on_guessed_support(system, free, number, tolerance) if guessing else None
    if (z := z or _mixed_complementary(system, free, number, tolerance)) is None:
        return None

    multipliers = dict(zip(others, z[size:], strict=True))
    for i, k in signs.items():
        multipliers[k] = _affine(system[i], z) / number(rows[k][0].coefficients[i + 1,])
    return Optimum(z[:size], [multipliers[k] for k in range(len(rows))])


def _affine(row: list[Scalar], z: list[Scalar]) -> Scalar:
    return sum((a * x for a, x in zip(row, z, strict=False) if a and x), row[-1])


def _on_guessed_support(
    system: list[list[Scalar]], free: list[int], number: Convert, tolerance: Scalar
) -> list[Scalar] | None:
    """What `_mixed_complementary` gives, if it has the support that it has in floats."""
    floats = [[float(a) if a else 0.0 for a in row] for row in system]
    guess = _mixed_complementary(floats, free, float, 1e-12) or []
    support = [i for i, x in enumerate(guess) if x > 0 or i in free]
    equations = [[system[i][j] for j in (*support, -1)] for i in support]
    solved = _mixed_complementary(equations, list(range(len(support))), number, tolerance)
    values = dict(zip(support, solved or (), strict=False))
    z: list[Scalar] = [values.get(i, number(0)) for i in range(len(system))]
    slacks = [_affine(row, z) for row in system]
    errors = (w if i in free else min(x, w) for i, (x, w) in enumerate(zip(z, slacks, strict=True)))
    return z if solved and all(abs(error) <= tolerance for error in errors) else None


def _mixed_complementary(
    system: list[list[Scalar]], free: list[int], number: Convert, tolerance: Scalar
) -> list[Scalar] | None:
    """As `complementary`, where the `free` variables may have any sign and their rows are zero.

    Eliminating them leaves the dual program. One that cannot be eliminated is split in two.
    """
    rest, eliminated = dict(enumerate(system)), []
    for i in free:
        if rest[i][i] > tolerance:
            eliminated.append((i, solved := [a / -rest[i][i] for a in rest[i]]))
            del rest[i]
            for k, row in rest.items():
                if row[i] != 0:
                    rest[k] = [a + row[i] * b if b else a for a, b in zip(row, solved, strict=True)]
    halves = [(i, sign) for i in rest for sign in (1, -1)[: 1 + (i in free)]]
    matrix = [[rest[i][j] * (sign * other) for j, other in halves] for i, sign in halves]
    found = complementary(matrix, [rest[i][-1] * sign for i, sign in halves], number, tolerance)
    if found is None:
        return None
    z = [number(0)] * len(system)
    for (i, sign), part in zip(halves, found, strict=True):
        z[i] += part * sign
    for i, solved in reversed(eliminated):
        z[i] = _affine(solved, z)
    return z


def hint(problem: Problem, number: Convert, tolerance: Scalar = 0) -> Hint:
    """For the evaluator: multipliers that show the objective nonnegative, or a point where not."""
    if (found := minimise(problem, number, tolerance)) is None:  # if unbounded, look inside a box
        walls = [
            (Polynomial([((), number(BOX)), ((k + 1,), number(side))]), False)
            for k in range(problem.size)
            for side in (1, -1)
        ]
        boxed = minimise(replace(problem, rows=problem.rows + walls), number, tolerance)
        return ("point", boxed.point) if boxed else ("none", [])
    if problem.objective.at(found.point) < -tolerance:
        return "point", found.point
    return "multipliers", found.multipliers


def complementary(
    matrix: list[list[Scalar]], offset: list[Scalar], number: Convert, tolerance: Scalar
) -> list[Scalar] | None:
    """z ≥ 0 with w = offset + matrix·z ≥ 0 and zᵀw = 0.

    The tableau's columns are the values, then w, then z, then Lemke's artificial variable.
    """
    order, zero, one = len(offset), number(0), number(1)
    artificial = 2 * order + 1
    tableau = [
        [offset[i], *(one if i == j else zero for j in range(order)), *(-a for a in row), -one]
        for i, row in enumerate(matrix)
    ]
    basis, entering = list(range(1, order + 1)), artificial
    for _ in range(MAX_PIVOTS if any(value < -tolerance for value in offset) else 0):
        direction = -1 if entering == artificial else 1
        tied = [i for i, row in enumerate(tableau) if direction * row[entering] > tolerance]
        if not tied:
            return None
        for column in range(order + 1):  # the lexicographic rule, which cannot cycle
            ratios = {i: direction * tableau[i][column] / tableau[i][entering] for i in tied}
            least = min(ratios.values())
            tied = [i for i in tied if not ratios[i] > least + tolerance]
            if len(tied) == 1:
                break
        chosen = tied[0]
        pivot = tableau[chosen][entering]
        entries = [(j, a / pivot) for j, a in enumerate(tableau[chosen]) if a != 0]
        for i, row in enumerate(tableau):
            if i == chosen:
                row[:] = [zero] * len(row)
            factor = -one if i == chosen else row[entering]
            for j, a in entries if factor != 0 else ():
                row[j] -= factor * a
            row[entering] = one if i == chosen else zero
        leaving, basis[chosen] = basis[chosen], entering
        if leaving == artificial:
            break
        entering = leaving + order if leaving <= order else leaving - order
    if artificial in basis:
        return None
    values = {column: row[0] for column, row in zip(basis, tableau, strict=True)}
    return [values.get(order + 1 + j, zero) for j in range(order)]
