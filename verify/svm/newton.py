"""The search when there is slack and the support is large: Newton's method on the primal.

Each step solves Fa = 1 on the rows whose margin is below 1. It does so by conjugate gradients, with a
Nyström approximation of the kernel as the preconditioner. Nothing here is trusted.
"""

from collections.abc import Callable

import numpy as np

from .arithmetic import Point
from .dual import ScaledDual
from .rounding import margin_error

MAX_STEPS, MAX_ITERATIONS = 60, 400
RANK = 3  # of the preconditioner, over √n
ROUGH, EXACT = 0.2, 2.0**-46  # the residual, beside the last one or beside the margins
Map = Callable[[np.ndarray], np.ndarray]


def newton(dual: ScaledDual, to_the_last_bit: bool) -> Point | None:
    """The optimum as far as floats can tell, or else as far as they can certify; or None."""
    dual.keep_whole()
    ridge, rows, nystrom = dual.scaled_ridge, np.arange(dual.size), Nystrom(dual)

    def times(vector: np.ndarray) -> np.ndarray:
        return dual.margins(rows, vector)

    def primal(weights: np.ndarray, margins: np.ndarray) -> float:
        return ridge * weights @ margins + np.square(np.maximum(1 - margins, 0)).sum()

    weights, margins = np.zeros(dual.size), np.zeros(dual.size)
    active, is_exact = np.zeros(dual.size, bool), False
    for _ in range(MAX_STEPS):
        is_settled = np.array_equal(active, margins < 1)
        if is_settled and is_exact:
            support = np.flatnonzero(weights > 0)
            return Point(support, weights[support] / (1 + weights[support].sum()))
        active, is_exact = margins < 1, is_settled
        dual.clock.tick(f"{active.sum()} support vectors")
        error = np.linalg.norm(ridge * weights - np.maximum(1 - margins, 0))
        each = (
            EXACT if to_the_last_bit else max(EXACT, margin_error(dual.floats.error, weights) / 4)
        )
        enough = max(each * active.sum() ** 0.5, 0 if is_exact else ROUGH * error)
        target = weights * active
        reached = margins.copy() if np.array_equal(target, weights) else times(target)
        if not _solve(times, nystrom.inverse(active), ridge, active, target, reached, enough):
            return None
        step, before = 1.0, primal(weights, margins) * (1 + 1e-9)
        while step > 0.1 and before < primal(
            weights + step * (target - weights), margins + step * (reached - margins)
        ):
            step, is_exact = step / 2, False
        weights, margins = weights + step * (target - weights), margins + step * (reached - margins)
    return None


def _solve(
    times: Map,
    inverse: Map,
    ridge: float,
    active: np.ndarray,
    weights: np.ndarray,
    margins: np.ndarray,
    enough: float,
) -> bool:
    """Conjugate gradients, which change the weights and their margins in place. Did they converge?"""
    residual = (1 - margins - ridge * weights) * active
    direction, previous = np.zeros(len(active)), 1.0
    for _ in range(MAX_ITERATIONS):
        if np.linalg.norm(residual) <= enough:
            return True
        size = residual @ (preconditioned := inverse(residual))
        direction, previous = preconditioned + size / previous * direction, size
        change = (moved := times(direction)) * active + ridge * direction
        if not (curvature := direction @ change) > 0:
            return False
        weights += size / curvature * direction
        margins += size / curvature * moved
        residual -= size / curvature * change
    return False


class Nystrom:
    """F ≈ ZZᵀ + D, where Z comes from some rows drawn at random and D is diagonal."""

    def __init__(self, dual: ScaledDual) -> None:
        drawn = np.sort(
            np.random.default_rng(0).permutation(dual.size)[: RANK * int(dual.size**0.5)]
        )
        columns = dual.floats.block(slice(None), drawn)
        values, vectors = np.linalg.eigh(columns[drawn])
        kept = values > max(values[-1] * 1e-10, dual.scaled_ridge * len(drawn) / dual.size / 10)
        self.factor = columns @ (vectors[:, kept] / np.sqrt(values[kept])) * dual.labels[:, None]
        rest = dual.diagonal() - np.einsum("ij,ij->i", self.factor, self.factor)
        self.unit = np.maximum(rest, dual.scaled_ridge) ** -0.5
        self.factor *= self.unit[:, None]
        self.inner, self.active = np.eye(kept.sum()), np.zeros(dual.size, bool)

    def inverse(self, active: np.ndarray) -> Map:
        """The inverse of its block on these rows, by Woodbury's identity."""
        entering, leaving = self.factor[active & ~self.active], self.factor[self.active & ~active]
        self.inner, self.active = self.inner + entering.T @ entering - leaving.T @ leaving, active
        inner, unit = np.linalg.inv(self.inner), self.unit * active
        return lambda x: unit * (unit * x - self.factor @ (inner @ (unit * x @ self.factor)))
