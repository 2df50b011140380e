"""The two arithmetics of the search, floats and balls, and iterative refinement. None is trusted."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from flint import arb, arb_mat, ctx
from scipy.linalg import lapack

from .clock import Stopped
from .dual import ScaledDual, most_balls
from .numbers import tiles


class Point(NamedTuple):
    """The search's z, on its support."""

    support: np.ndarray
    weights: np.ndarray

    @property
    def mass(self) -> Any:
        """Σz, in the arithmetic of the weights."""
        total = self.weights.sum()
        # A ball is compared by its midpoint.
        return total.mid() if isinstance(total, arb) else total


class InFloats:
    """A `ridge` makes the search convex where rounding has left the matrix indefinite."""

    tolerance = 2.0**-46

    def __init__(self, dual: ScaledDual, ridge: float = 0) -> None:
        self.dual, self.ridge = dual, ridge

    def solve(self, support: np.ndarray) -> Point | None:
        """The z with (F + 11ᵀ)z = 1 on the support. None if that fails."""
        self.dual.clock.tick()
        block = self.dual.block(support)
        block += 1
        solver = _cholesky_solver(block, self.ridge)
        return solver and Point(support, solver(np.ones(len(support))))

    def shortfall(self, point: Point) -> np.ndarray:
        """1 − (F + 11ᵀ)z, at the rows outside the support."""
        return 1 - point.mass - self.dual.margins(*point)


class InBalls:
    """At the working precision, on midpoints. Floats still rule out the rows that they can."""

    def __init__(self, dual: ScaledDual) -> None:
        self.dual, self._columns, self._most = dual, dict[int, np.ndarray](), most_balls() // 16
        self.tolerance = arb(2) ** -(ctx.prec * 7 // 8)
        self.ridge = arb(2) ** -(ctx.prec * 15 // 16)

    def _block(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        dual, kept = self.dual, self._columns
        dual.clock.tick()
        if dual.size * len(columns) > self._most:
            return dual.ball_block(rows, columns)
        if dual.size * len(kept) > 2 * self._most:
            kept = self._columns = {j: kept[j] for j in columns if j in kept}
        if missing := [j for j in columns if j not in kept]:
            block = dual.ball_block(np.arange(dual.size), np.array(missing))
            kept.update(zip(missing, map(np.copy, block.T), strict=True))
        return np.column_stack([kept[j][rows] for j in columns])

    def solve(self, support: np.ndarray) -> Point | None:
        """As in floats, but by block elimination, whose steps are short enough for the clock."""
        if len(support) ** 2 > 1.5 * most_balls():
            raise Stopped("a search at this precision would take too much memory")
        pieces = [support[at] for at in tiles(len(support), 250 / (1 + ctx.prec / 500) ** 0.55)]
        count, upper = len(pieces), dict[tuple[int, int], arb_mat]()  # column `count` is the ones
        for i, rows in enumerate(pieces):
            for j, columns in enumerate(pieces[i:], i):
                block = self._block(rows, columns) + 1
                block[rows[:, None] == columns] += self.ridge
                upper[i, j] = arb_mat(block.tolist())
            upper[i, count] = arb_mat(len(rows), 1, [1] * len(rows))
        for k in range(count):
            for j in range(count, k, -1):
                solved = upper[k, k].solve(upper[k, j], nonstop=True, algorithm="approx")
                for i in range(k + 1, min(j + 1, count)):
                    self.dual.clock.tick()
                    upper[i, j] = (upper[i, j] - upper[k, i].transpose() * solved).mid()
                upper[k, j] = solved
        for k in reversed(range(count)):
            for i in range(k):
                upper[i, count] -= upper[i, k] * upper[k, count]
        weights = [weight for k in range(count) for weight in upper[k, count].entries()]
        return Point(support, midpoints(weights)) if all(map(arb.is_finite, weights)) else None

    def shortfall(self, point: Point) -> np.ndarray:
        """As in floats, but 0 where it is surely negative."""
        room, size = arb(1) - point.mass, len(point.support)
        shortfall = np.full(self.dual.size, arb(0) if size else arb(1))
        if size:
            doubtful = np.flatnonzero(~(self.dual.margin_bounds(*point)[0] > float(room) * 1.001))
            weights = arb_mat(size, 1, list(point.weights))
            for at in tiles(len(doubtful), self._most / 4 / size):
                margins = arb_mat(self._block(doubtful[at], point.support).tolist()) * weights
                shortfall[doubtful[at]] = midpoints(room - margin for margin in margins.entries())
        return shortfall


Arithmetic = InFloats | InBalls


def refined(dual: ScaledDual, point: Point) -> tuple[np.ndarray, np.ndarray]:
    """Weights that solve Fa = 1 on the support to the working precision, if floats can correct
    them; and their margins. Each correction is a short number, so its product is cheap.
    """
    times = dual.product(point.support, point.support)
    solver = _cholesky_solver(dual.block(point.support))
    weights = midpoints(point.weights / (1 - point.mass))
    residuals, previous = midpoints(1 - times(weights)), arb(1)
    enough = arb(2) ** (12 - ctx.prec) * (1 + sum(weights))  # the guard bits allow for this
    while solver and enough < (size := max(map(abs, residuals))) < previous / 4:
        mantissa, exponent = size.mid().man_exp()
        unit = arb(2) ** (exponent + mantissa.bit_length())
        step = solver((residuals / unit).astype(float)).astype(object) * unit
        step = np.where(weights + step > 0, step, -weights)
        weights = midpoints(weights + step)
        if 64 * size * size / previous < enough:  # at this rate, that correction was the last
            break
        residuals, previous = midpoints(residuals - times(step)), size
    return weights, times(weights)


def _cholesky_solver(
    block: np.ndarray, ridge: float = 0
) -> Callable[[np.ndarray], np.ndarray] | None:
    """With a further ridge of rounding size, so that a singular block is no special case."""
    block.flat[:: len(block) + 1] += ridge + (len(block) + 16) * 2.0**-51
    factor, failed_at = lapack.dpotrf(block.T, lower=True, overwrite_a=True, clean=False)
    return None if failed_at else lambda vector: lapack.dpotrs(factor, vector, lower=True)[0]


def midpoints(balls: Iterable[arb | float]) -> np.ndarray:
    """These balls or floats, as an array of exact balls."""
    return np.array([arb(ball).mid() for ball in balls], object)
