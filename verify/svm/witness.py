"""A second opinion in floats: cvxpy solves the primal and the dual."""

import warnings
from functools import cache
from typing import Any

import cvxpy as cp
import numpy as np

AGREEMENT = 1e-5  # relative; cvxpy's solvers aim for about 1e-8 of the problem's scale


@cache
def _programs(size: int) -> tuple[Any, Any, Any]:
    features = cp.Parameter((size, size))
    w, alpha = cp.Variable(size), cp.Variable(size, nonneg=True)
    primal = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), [features @ w >= 1])
    dual = cp.Problem(cp.Maximize(cp.sum(alpha) - cp.sum_squares(features.T @ alpha) / 2))
    return features, primal, dual


def agrees(matrix: Any, ridge: float, value: float) -> bool:
    """Do both programs, on matrix + ridge·I, come to this optimal value? No status is believed."""
    kernel = np.array(matrix, float) + ridge * np.eye(len(matrix))
    spectrum, vectors = np.linalg.eigh(kernel * value)  # scaled so that the value should be 1
    features, *programs = _programs(len(matrix))
    features.value = vectors * np.sqrt(spectrum.clip(0))
    try:
        with warnings.catch_warnings(action="ignore"):
            return all(abs(program.solve(cp.CLARABEL) - 1) < AGREEMENT for program in programs)
    except cp.SolverError:
        return False
