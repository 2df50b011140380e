"""All of the solver's reasoning about floating-point error.

It assumes IEEE arithmetic, with unit roundoff u; that BLAS and LAPACK use the classical
algorithms, in any order; and that NumPy's exp and power are right to 2⁻⁴⁵ on results in [−1, 1].
A dot product of length k then errs by at most about k·u·|x|ᵀ|y| (Higham, Accuracy and Stability of
Numerical Algorithms, chapter 3). Each bound below is doubled, which covers the terms of second
order, the rounding of the bound itself, and underflow.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import get_lapack_funcs

from .kernels import Kernel

U = 2.0**-53
LIBRARY = 2.0**-45
TINY = 2.0**-1000  # a float input below the normal range is off by less than this


class Approximation(NamedTuple):
    """K = scale·F, where no entry of F exceeds 1. `rows` gives rows of F, each entry within `error`."""

    rows: Callable[[np.ndarray], np.ndarray]
    scale: Fraction
    error: float


def approximate(kernel: Kernel, data: np.ndarray) -> Approximation:
    """`data` holds the floats nearest to the true points, so each is within u of its own size."""
    dot = (data.shape[1] + 8) * U  # of two rounded vectors no longer than 1
    if kernel.kind == "cosine":
        largest = np.abs(data).max(axis=1, keepdims=True)
        unit = data / largest
        unit /= np.linalg.norm(unit, axis=1, keepdims=True)
        return Approximation(
            lambda at: unit[at] @ unit.T, Fraction(1), 4 * dot + TINY / largest.min()
        )

    x, radius = _shrunk(data)
    dot += float(min(1, TINY / radius))
    if kernel.kind == "linear":
        return Approximation(lambda at: x[at] @ x.T, radius**2, 2 * dot)

    if kernel.kind == "poly":  # the base is at most 1, so the power's slope is at most the degree
        base = kernel.gamma * radius**2 + kernel.coef0
        slope, offset = float(kernel.gamma * radius**2 / base), float(kernel.coef0 / base)
        return Approximation(
            lambda at: np.clip(slope * (x[at] @ x.T) + offset, -1, 1) ** kernel.degree,
            base**kernel.degree,
            2 * (kernel.degree * dot + LIBRARY),
        )

    # Centring moves each point by the same amount, with an error below 2u. The squared distance
    # then errs by 4·dot·spread from the products, and by 16u·√spread + 16u² from the points.
    x -= x.mean(axis=0)
    norms = np.einsum("ij,ij->i", x, x)
    spread, moved = norms.max(), U + float(min(1, TINY / radius))
    if (gamma := kernel.gamma * radius**2) > 2**500:
        return Approximation(lambda at: (x[at] @ x.T == norms) * 1.0, Fraction(1), 2.0)
    left = float(gamma) * np.column_stack([2 * x, -norms, -np.ones(len(x))])
    right = np.column_stack([x, np.ones(len(x)), norms]).T

    def rows(at: np.ndarray) -> np.ndarray:
        exponents = left[at] @ right
        return np.exp(np.minimum(exponents, 0, out=exponents), out=exponents)  # its slope is ≤ 1

    distance = 8 * dot * spread + 16 * moved * (np.sqrt(spread) + moved)
    return Approximation(rows, Fraction(1), 2 * (float(gamma) * distance + LIBRARY))


def _shrunk(data: np.ndarray) -> tuple[np.ndarray, Fraction]:
    """The points, divided by a number that leaves none longer than 1; and that number."""
    exponent = int(np.frexp(np.abs(data).max())[1])
    x = np.ldexp(data, -exponent)
    longest = float(np.sqrt(np.einsum("ij,ij->i", x, x).max())) * (1 + 2.0**-24) or 1.0
    return x / longest, Fraction(longest) * Fraction(2) ** exponent


def added(parts: list[Approximation], besides: Fraction) -> Approximation:
    """Their sum, on a scale that leaves room for `besides` more on the diagonal."""
    scale = sum((part.scale for part in parts), besides)
    weighted = [(float(part.scale / scale), part) for part in parts]
    if len(parts) == 1 and not besides:
        return parts[0]
    error = sum(weight * part.error for weight, part in weighted) + 2 * (len(parts) + 2) * U
    return Approximation(lambda at: sum(w * part.rows(at) for w, part in weighted), scale, error)  # type: ignore[arg-type, return-value]


def margin_error(entry_error: float, weights: np.ndarray) -> float:
    """How far a float product of rows of F with the rounded weights may be from the true one."""
    return (
        2 * (entry_error + (len(weights) + 4) * U * (1 + entry_error)) * np.abs(weights).sum() + U
    )


def is_positive_definite(matrix: np.ndarray, shifts: Any, entry_error: float) -> bool:
    """Is F + diag(shifts) surely positive definite? This overwrites `matrix`, which approximates F.

    If Cholesky runs to its end on A, then LLᵀ = A + E with |E| ≤ (n + 1)·u·|L||L|ᵀ (Higham,
    theorem 10.3), so ‖E‖ ≤ (n + 1)·u·Tr A. It is run on the matrix less that much, and less the
    most that the errors in the entries could add.
    """
    size = len(matrix)
    diagonal = matrix.diagonal() + shifts
    allowance = 2 * ((size + 4) * U * np.abs(diagonal).sum() + size * entry_error) + TINY
    np.fill_diagonal(matrix, diagonal - allowance)
    (cholesky,) = get_lapack_funcs(["potrf"], [matrix])
    factor, failed_at = cholesky(matrix.T, lower=True, overwrite_a=True, clean=False)
    return failed_at == 0 and bool(np.isfinite(factor.diagonal()).all())
