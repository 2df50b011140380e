"""A trained SVM's values at new points, in plain floats. Nothing here is certified."""

from collections.abc import Sequence

import numpy as np

from ..errors import BadInput
from .kernels import Kernel, selector
from .numbers import tiles, whole_power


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
            if gammas := [float(kernel.gamma) for kernel in group if kernel.kind == "rbf"]:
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
    x, z = x - centre, z - centre  # so that little cancels
    left = np.column_stack([x, np.square(x).sum(axis=1), np.ones(len(x))])
    right = np.column_stack([-2 * z, np.ones(len(z)), np.square(z).sum(axis=1)])
    for down, across in _blocks(x, z):
        squared_distances = np.abs(left[down] @ right[across].T)
        for gamma in gammas:
            total[down] += np.exp(-gamma * squared_distances) @ weights[across]
    return total


def _polynomial(kernel: Kernel, z: np.ndarray, weights: np.ndarray, x: np.ndarray) -> np.ndarray:
    scaled, offset, total = float(kernel.gamma) * z, float(kernel.coef0), np.zeros(len(x))
    for down, across in _blocks(x, z):
        total[down] += (
            whole_power(x[down] @ scaled[across].T + offset, kernel.degree) @ weights[across]
        )
    return total
