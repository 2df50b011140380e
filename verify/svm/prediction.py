"""A trained SVM's values at new points, in plain floats. Nothing here is certified."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np
from scipy.spatial.distance import cdist

from ..errors import BadInput
from .kernels import Kernel, selector
from .numbers import tiles, whole_power
from .solution import CertifiedSolve, SolveStatus


def decisions(
    kernels: Sequence[Kernel], trained: np.ndarray, weights: np.ndarray, points: np.ndarray
) -> np.ndarray:
    """Σᵢ weightsᵢ·k(x, trainedᵢ) at each point x, where k is the sum of the kernels.

    Raises BadInput where that is not a finite number.
    """
    total = np.zeros(len(points))
    with np.errstate(all="ignore"):
        for columns in dict.fromkeys(kernel.columns for kernel in kernels):
            x, z = points[:, selector(columns)], trained[:, selector(columns)]
            group = [kernel for kernel in kernels if kernel.columns == columns]
            if gammas := [_as_float(kernel.gamma) for kernel in group if kernel.kind == "rbf"]:
                total += _gaussians(gammas, z, weights, x)
            for kernel in group:
                if kernel.kind == "linear":
                    total += x @ (weights @ z)
                elif kernel.kind == "cosine":
                    total += _directions(x) @ (weights @ _directions(z))
                elif kernel.kind == "poly":
                    total += _polynomial(kernel, z, weights, x)
    for row in np.flatnonzero(~np.isfinite(total))[:1]:
        raise BadInput(f"point {row + 1} is too large for the kernels, or is zero under cosine")
    return total


def signed_weights(found: CertifiedSolve, labels: np.ndarray) -> np.ndarray:
    """αᵢyᵢ for each support vector, in floats."""
    return labels[found.support] * [float(found.alpha[k]) for k in found.support]


def reproduces(
    evaluate: Callable[[np.ndarray], np.ndarray],
    found: CertifiedSolve,
    labels: np.ndarray,
    ridge: Fraction,
) -> bool:
    """Do the values that floats give at some support vectors match the solve's, which are 1 − α/C?

    `evaluate` takes the rows' numbers. It fails to match where the kernel's terms cancel or underflow.
    """
    if found.status != SolveStatus.OPTIMAL:
        return True
    rows = np.array(found.support[:: 1 + len(found.support) // 128])
    slack = [float(found.alpha[k] * ridge.numerator / ridge.denominator) for k in rows]
    with suppress(BadInput):
        return bool(np.abs(labels[rows] * evaluate(rows) + slack - 1).max() < 0.01)
    return False


def _as_float(number: Fraction) -> float:
    return float(min(number, Fraction(10**308)))


def _directions(x: np.ndarray) -> np.ndarray:
    x = x / np.abs(x).max(axis=1, keepdims=True)
    return x / np.linalg.norm(x, axis=1, keepdims=True)


def _blocks(x: np.ndarray, z: np.ndarray) -> list[tuple[slice, slice]]:
    """Tiles that stay in the processor's cache."""
    return [(down, across) for across in tiles(len(z), 512) for down in tiles(len(x), 96)]


def _gaussians(
    gammas: Sequence[float], z: np.ndarray, weights: np.ndarray, x: np.ndarray
) -> np.ndarray:
    centre, total = z.mean(axis=0), np.zeros(len(x))
    near, far = z - centre, x - centre
    left = np.column_stack([far, np.square(far).sum(axis=1), np.ones(len(x))])
    right = np.column_stack([-2 * near, np.ones(len(z)), np.square(near).sum(axis=1)])
    cancels = not max(gammas) * right[:, -1].max() < 1e4  # as with an outlier
    for down, across in _blocks(x, z):
        if cancels:
            squared_distances = cdist(x[down], z[across], "sqeuclidean")
        else:
            squared_distances = np.abs(left[down] @ right[across].T)
        for gamma in gammas:
            total[down] += np.exp(-gamma * squared_distances) @ weights[across]
    return total


def _polynomial(kernel: Kernel, z: np.ndarray, weights: np.ndarray, x: np.ndarray) -> np.ndarray:
    scaled, offset, total = _as_float(kernel.gamma) * z, _as_float(kernel.coef0), np.zeros(len(x))
    for down, across in _blocks(x, z):
        total[down] += (
            whole_power(x[down] @ scaled[across].T + offset, kernel.degree) @ weights[across]
        )
    return total
