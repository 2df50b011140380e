"""All of the solver's reasoning about floating-point error.

It assumes IEEE arithmetic, with unit roundoff u; that BLAS and LAPACK use the classical
algorithms, in any order; and that NumPy's exp is right to 2⁻⁴⁵ on results up to 1.01.
A dot product of length k then errs by at most about k·u·|x|ᵀ|y| (Higham, Accuracy and Stability of
Numerical Algorithms, chapter 3). Each bound below is doubled, which covers the terms of second
order, the rounding of the bound itself, and underflow.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from operator import iadd, imul
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, solve_triangular

from .kernels import Kernel
from .numbers import Index, tiles, whole_power

U = 2.0**-53
LIBRARY = 2.0**-45
TINY = 2.0**-1000  # a float input below the normal range is off by less than this
SLIGHT = 1e-6  # an argument that is out of range by less moves a slope by a term of second order
CHOLESKY_TILE = 2048

FloatBlock = Callable[[Index, Index], np.ndarray]


class Approximation(NamedTuple):
    """K = scale·F, where no entry of F exceeds 1. `block` gives entries of F, each within `error`."""

    block: FloatBlock
    scale: Fraction
    error: float


class ScaledPoints:
    """Some columns of the data, divided by a `radius` that leaves no point longer than 1.

    `data` holds the floats nearest to the true points, so each is within u of its own size.
    Points are scaled when they are asked for, so that no copy of the data is held.
    """

    def __init__(self, data: np.ndarray, columns: Index) -> None:
        self.data, self.columns, self.longest = data, columns, 1.0
        chunks = tiles(len(data), 2**18 / data.shape[1])
        self.sizes = np.concatenate([np.abs(self._read(at)).max(axis=1) for at in chunks])
        self.exponent = int(np.frexp(self.sizes.max())[1])
        longest = max(_squared_norms(self.shrunk(at)).max() for at in chunks) ** 0.5
        self.longest = float(longest) * (1 + 2.0**-24) or 1.0
        self.radius = Fraction(self.longest) * Fraction(2) ** self.exponent
        self.centre = self.shrunk(slice(None, None, len(chunks))).mean(axis=0)  # any point would do
        self.norms = np.concatenate([_squared_norms(self.centred(at)) for at in chunks])

    def _read(self, at: Index) -> np.ndarray:
        return self.data[at][:, self.columns]

    def shrunk(self, at: Index) -> np.ndarray:
        """These rows, over the radius."""
        return np.ldexp(self._read(at), -self.exponent) / self.longest

    def centred(self, at: Index) -> np.ndarray:
        """The same, less the centre. Their squared lengths are `norms`."""
        return self.shrunk(at) - self.centre

    def directions(self, at: Index) -> np.ndarray:
        """These rows, each scaled to length 1."""
        x = self._read(at) / self.sizes[at, None]
        return x / np.sqrt(_squared_norms(x))[:, None]


def _squared_norms(x: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", x, x)


def approximate(kernel: Kernel, points: ScaledPoints, copy: bool) -> Approximation:
    """The kernel's matrix on these points, in floats. With `copy`, they are scaled just once."""
    read = {"cosine": points.directions, "rbf": points.centred}.get(kernel.kind, points.shrunk)
    whole = cache(lambda: read(slice(None)))

    def x(at: Index) -> np.ndarray:
        return whole()[at] if copy else read(at)

    def products(rows: Index, columns: Index) -> np.ndarray:
        return x(rows) @ x(columns).T

    dot = (len(points.centre) + 8) * U  # of two rounded vectors no longer than 1
    if kernel.kind == "cosine":
        return Approximation(products, Fraction(1), 4 * dot + TINY / points.sizes.min())

    radius, underflow = points.radius, float(min(Fraction(TINY) / points.radius, Fraction(1)))
    dot += underflow
    if kernel.kind == "linear":
        return Approximation(products, radius**2, 2 * dot)

    if kernel.kind == "poly":  # the base is at most 1, so the power's slope is at most the degree
        base = kernel.gamma * radius**2 + kernel.coef0
        slope, offset = float(kernel.gamma * radius**2 / base), float(kernel.coef0 / base)

        def powers(rows: Index, columns: Index) -> np.ndarray:
            bases = (slope * x(rows)) @ x(columns).T
            bases += offset
            return whole_power(
                bases if kernel.degree * dot < SLIGHT else bases.clip(-1, 1), kernel.degree
            )

        return Approximation(powers, base**kernel.degree, 2 * (kernel.degree * (dot + U) + LIBRARY))

    # Centring moves each point by the same amount, with an error below 2u. The squared distance
    # then errs by 6·dot·spread from the norms and the product, and by 16u·√spread + 16u² from the points.
    spread, moved = points.norms.max(), U + underflow
    gamma = float(min(kernel.gamma * radius**2, Fraction(2**500)))  # there the error exceeds 1

    distance = 8 * dot * spread + 16 * moved * (np.sqrt(spread) + moved)

    def gaussians(rows: Index, columns: Index) -> np.ndarray:
        down, across = points.norms[rows], points.norms[columns]
        left = gamma * np.column_stack([2 * x(rows), -down, -np.ones(len(down))])
        exponents = left @ np.column_stack([x(columns), np.ones(len(across)), across]).T
        if gamma * distance >= SLIGHT:
            np.minimum(exponents, 0, out=exponents)
        return np.exp(exponents, out=exponents)  # its slope is at most 1

    return Approximation(gaussians, Fraction(1), 2 * min(gamma * distance + LIBRARY, 1))


def added(parts: list[Approximation], besides: Fraction) -> Approximation:
    """The sum of the parts, on a scale that leaves room for `besides` more on the diagonal."""
    if len(parts) == 1 and not besides:
        return parts[0]
    scale = sum((part.scale for part in parts), besides)
    weighted = [(float(part.scale / scale), part) for part in parts]
    error = sum(weight * part.error for weight, part in weighted) + 2 * (len(parts) + 2) * U

    def total(rows: Index, columns: Index) -> np.ndarray:
        blocks = (imul(part.block(rows, columns), weight) for weight, part in weighted)
        return reduce(iadd, blocks)  # in place, as each block is a new array

    return Approximation(total, scale, error)


def margin_error(entry_error: float, weights: np.ndarray) -> float:
    """How far a float product of rows of F with the rounded weights may be from the true one."""
    each = entry_error + (len(weights) + 4) * U * (1 + entry_error)
    return 2 * each * np.abs(weights).sum() + U


def is_positive_definite(block: FloatBlock, diagonal: np.ndarray, entry_error: float) -> bool:
    """Is a symmetric matrix surely positive definite, given its blocks and, apart, its diagonal?

    If Cholesky runs to its end on A, then LLᵀ = A + E with |E| ≤ (n + 1)·u·|L||L|ᵀ (Higham,
    theorem 10.3), so ‖E‖ ≤ (n + 1)·u·Tr A. It is run on the matrix less that much, and less the
    most that the errors in the entries could add. It goes by tiles, which it overwrites.
    """
    size, cuts = len(diagonal), tiles(len(diagonal), CHOLESKY_TILE)
    allowance = 2 * ((size + 4) * U * np.abs(diagonal).sum() + size * entry_error) + TINY
    factor: dict[tuple[int, int], np.ndarray] = {}
    for i, j in np.transpose(np.tril_indices(len(cuts))).tolist():
        tile = block(cuts[i], cuts[j])
        if i == j:
            np.fill_diagonal(tile, diagonal[cuts[i]] - allowance)
        for k in range(j):
            tile -= factor[i, k] @ factor[j, k].T
        if i > j:
            factor[i, j] = solve_triangular(factor[j, j], tile.T, lower=True, check_finite=False).T
            continue
        factor[i, i], failed_at = lapack.dpotrf(tile.T, lower=True, overwrite_a=True, clean=False)
        if failed_at or not np.isfinite(factor[i, i].diagonal()).all():
            return False
    return True
