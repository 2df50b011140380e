"""Small convex quadratic programs, solved by Lemke's method in exact or in high-precision numbers."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..logic.evaluator import Advice, Problem
from ..logic.polynomial import Polynomial

MAX_PIVOTS = 2000
BOX = 10**6


def minimise(problem: Problem, number: Callable[[Any], Any], tolerance: Any = 0) -> Any:
    """A minimiser and one multiplier per row; or None if the program is infeasible or unbounded."""
    size, zero = problem.size, number(0)
    # A free unknown is x⁺ − x⁻, and an equation is two inequalities.
    rows = [(k, sign) for k, (_, equal) in enumerate(problem.rows) for sign in (1, -1)[: 1 + equal]]
    order = 2 * size + len(rows)
    matrix = [[zero] * order for _ in range(order)]
    offset = [zero] * order

    def halves(unknown: int) -> list[tuple[int, int]]:
        return [(unknown - 1, 1), (size + unknown - 1, -1)]

    for monomial, coefficient in problem.objective.items():
        for i, sign in halves(monomial[0]) if monomial else ():
            if len(monomial) == 1:
                offset[i] += sign * coefficient
            for j, other in halves(monomial[1]) if len(monomial) == 2 else ():
                matrix[i][j] += sign * other * coefficient
                matrix[j][i] += sign * other * coefficient
    for j, (k, side) in enumerate(rows, 2 * size):
        offset[j] += side * problem.rows[k][0].constant
        for monomial, coefficient in problem.rows[k][0].items():
            for i, sign in halves(monomial[0]) if monomial else ():
                matrix[j][i] += side * sign * coefficient
                matrix[i][j] -= side * sign * coefficient

    if (z := complementary(matrix, offset, number, tolerance)) is None:
        return None
    multipliers = [zero] * len(problem.rows)
    for j, (k, side) in enumerate(rows, 2 * size):
        multipliers[k] += side * z[j]
    return [z[i] - z[size + i] for i in range(size)], multipliers


def advice(problem: Problem, number: Callable[[Any], Any], tolerance: Any = 0) -> Advice:
    """For the evaluator: multipliers that show the objective nonnegative, or a point where not."""
    if (found := minimise(problem, number, tolerance)) is None:  # if unbounded, look inside a box
        walls = [
            (Polynomial([((), number(BOX)), ((k + 1,), number(side))]), False)
            for k in range(problem.size)
            for side in (1, -1)
        ]
        boxed = minimise(replace(problem, rows=problem.rows + walls), number, tolerance)
        return ("point", boxed[0]) if boxed else ("none", [])
    point, multipliers = found
    least = problem.objective.at(point)
    return ("point", point) if least < -tolerance else ("multipliers", multipliers)


def complementary(
    matrix: list[list[Any]], offset: list[Any], number: Callable[[Any], Any], tolerance: Any
) -> list[Any] | None:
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
