"""A second opinion on a convex program, from cvxpy in floating point."""

import warnings
from functools import cache

import cvxpy as cp
import numpy as np

from ..convex.lemke import Optimum
from ..logic.evaluator import Problem
from ..logic.polynomial import Polynomial

AGREEMENT = 1e-5  # relative; cvxpy's solvers aim for about 1e-8 of the problem's scale


@cache
def _program(size: int, rows: int) -> tuple[cp.Problem, list[cp.Parameter]]:
    """Minimise ‖Fx‖² + cᵀx subject to A(x, 1) ≥ 0. It is compiled once for each size."""
    x = cp.Variable(size)
    F, c, A = parameters = list(map(cp.Parameter, [(size, size), size, (rows, size + 1)]))
    cost = cp.sum_squares(F @ x) + c @ x
    return cp.Problem(cp.Minimize(cost), [A[:, :-1] @ x + A[:, -1] >= 0]), parameters


def cvxpy_agrees(problem: Problem, optimum: Optimum) -> bool:
    """Does cvxpy come to the same least value? The optimum only sets the scale of the unknowns."""
    size, scale = problem.size, max(abs(float(x)) for x in optimum.point) or 1.0

    def matrix(polynomial: Polynomial) -> np.ndarray:
        """Its coefficients in (x, 1), where x is the unknowns over their scale."""
        entries = np.zeros((size + 1, size + 1))
        for monomial, coefficient in polynomial.items():
            i, j = (*monomial, 0, 0)[:2]
            entries[i - 1, j - 1] += float(coefficient) * scale ** len(monomial)
        return entries

    cost = matrix(problem.objective - problem.objective.constant)
    least = float(problem.objective.at(optimum.point) - problem.objective.constant)
    unit = abs(least) or np.abs(cost).max() or 1.0
    rows = [
        matrix(row)[:, -1] * side for row, equal in problem.rows for side in (1, -1)[: 1 + equal]
    ]
    rows = [row / (np.abs(row).max() or 1) for row in rows] or [np.zeros(size + 1)]
    spectrum, vectors = np.linalg.eigh((cost + cost.T)[:-1, :-1] / (2 * unit))
    program, (F, c, A) = _program(size, len(rows))
    F.value, c.value = (vectors * np.sqrt(spectrum.clip(0))).T, cost[:-1, -1] / unit
    A.value = np.array(rows)
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(abs(program.solve(cp.CLARABEL) - least / unit) < AGREEMENT)
    except cp.SolverError:
        return False
