"""One dual SVM, and the two arithmetics in which it is searched: floats, and balls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx
from scipy.linalg import lapack

from ..numerics.rationals import as_fmpq
from . import rounding
from .matrices import Matrix
from .search import Point

KEPT_BALLS = 500_000  # entries that the search in balls keeps, or works on at once


class Problem:
    """The hard-margin dual on F = (K̃ + ridge·I)/scale, whose entries are at most 1 in size.

    Its weights are α·scale. Vectors of balls are NumPy arrays of objects.
    """

    def __init__(self, matrix: Matrix, labels: np.ndarray, ridge: Fraction) -> None:
        self.matrix, self.labels, self.ridge, self.size = matrix, labels, ridge, len(labels)
        self.floats = rounding.added(matrix.parts, ridge)
        self.scale, self.scaled_ridge = self.floats.scale, float(ridge / self.floats.scale)
        self._slots = np.full(self.size, -1)  # where each row of K is kept, if it is
        self._rows, self._used = np.empty((0, self.size)), 0

    def _load(self, support: np.ndarray) -> np.ndarray:
        """Compute the rows that are missing. Memory stays within a few times the support's."""
        missing = support[self._slots[support] < 0]
        if self._used + len(missing) > len(self._rows):
            kept = support[self._slots[support] >= 0]
            rows = np.empty((min(self.size, 2 * len(support) + 512), self.size))
            for slot, row in enumerate(kept):
                rows[slot] = self._rows[self._slots[row]]
            self._slots[:] = -1
            self._rows, self._slots[kept], self._used = rows, np.arange(len(kept)), len(kept)
        for start in range(0, len(missing), 64):
            batch = missing[start : start + 64]
            self._slots[batch] = self._used + np.arange(len(batch))
            self._rows[self._used : self._used + len(batch)] = self.floats.rows(batch)
            self._used += len(batch)
        return self._slots[support]

    def block(self, support: np.ndarray) -> np.ndarray:
        slots, signs = self._load(support), self.labels[support]
        block = self._rows[slots[:, None], support]
        block *= signs
        block *= signs[:, None]
        block[np.diag_indices_from(block)] += self.scaled_ridge
        return block

    def margins(self, support: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """F·weights in floats; right at the rows outside the support, where the ridge adds nothing."""
        slots = self._load(support)
        spread = np.zeros(self._used)
        spread[slots] = weights * self.labels[support]
        return self.labels * (spread @ self._rows[: self._used])

    def margin_bounds(self, support: np.ndarray, weights: np.ndarray) -> tuple[Any, Any]:
        """Floats that surely hold each margin outside the support, for weights that are balls."""
        if not sum(weights) < 1e250:
            return np.full(self.size, -np.inf), np.full(self.size, np.inf)
        rounded = weights.astype(float)
        margins, error = (
            self.margins(support, rounded),
            rounding.margin_error(self.floats.error, rounded),
        )
        return margins - error, margins + error

    def product(self, rows: np.ndarray, columns: np.ndarray, tick: Callable[[], Any]) -> Any:
        """The map v ↦ F[rows, columns]·v, in balls. The two sets are the same, or disjoint."""
        square = rows is columns
        across = _tiles(len(columns))
        down = across if square else _tiles(len(rows))
        right = [self.matrix.prepare(columns[tile]) for tile in across]
        blocks = {}
        for i, tile in enumerate(down):
            tick()
            left = right[i] if square else self.matrix.prepare(rows[tile])
            for j in range(i if square else 0, len(across)):
                blocks[i, j] = self.matrix.balls(left, right[j])
        unit, ridge = arb(as_fmpq(1 / self.scale)), arb(as_fmpq(self.ridge / self.scale))

        def times(vector: np.ndarray) -> np.ndarray:
            signed = vector * self.labels[columns].astype(int).astype(object)
            pieces = [arb_mat(tile.stop - tile.start, 1, list(signed[tile])) for tile in across]
            totals = [arb_mat(tile.stop - tile.start, 1) for tile in down]
            for (i, j), block in blocks.items():
                totals[i] += block * pieces[j]
                if square and i != j:
                    totals[j] += (pieces[i].transpose() * block).transpose()
            result = np.array([entry for total in totals for entry in (total * unit).entries()])
            result = result * self.labels[rows].astype(int).astype(object)
            return result + vector * ridge if square and self.ridge else result

        return times

    def ball_block(
        self, rows: np.ndarray, columns: np.ndarray, prepared_rows: Any = None
    ) -> np.ndarray:
        left = self.matrix.prepare(rows) if prepared_rows is None else prepared_rows
        prepared = left, self.matrix.prepare(columns)
        block = np.array(
            (self.matrix.balls(*prepared) * arb(as_fmpq(1 / self.scale))).mid().tolist()
        )
        block = block * np.outer(self.labels[rows], self.labels[columns]).astype(int).astype(object)
        block[rows[:, None] == columns] += arb(as_fmpq(self.ridge / self.scale))
        return block


def _tiles(length: int) -> list[slice]:
    cuts = np.linspace(0, length, -(-length // (40 if length < 500 else 100)) + 1).astype(int)
    return [slice(int(start), int(stop)) for start, stop in pairwise(cuts)]


def cholesky_solver(block: np.ndarray) -> Callable[[np.ndarray], np.ndarray] | None:
    """With a ridge of rounding size, so that a singular block is no special case."""
    block[np.diag_indices_from(block)] += (len(block) + 16) * 2.0**-51
    factor, failed_at = lapack.dpotrf(block.T, lower=True, overwrite_a=True, clean=False)
    return None if failed_at else lambda vector: lapack.dpotrs(factor, vector, lower=True)[0]


class InFloats:
    tolerance = 2.0**-46

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def solve(self, support: np.ndarray) -> Point | None:
        solver = cholesky_solver(self.problem.block(support) + 1)
        return solver and Point(support, solver(np.ones(len(support))))

    def shortfall(self, point: Point) -> np.ndarray:
        return 1 - point.mass - self.problem.margins(*point)


class InBalls:
    """At the working precision, on midpoints. Floats still rule out the rows that they can."""

    def __init__(self, problem: Problem, tick: Callable[[], Any]) -> None:
        self.problem, self.tick, self._columns = problem, tick, dict[int, np.ndarray]()
        self.tolerance, self.ridge = (
            arb(2) ** -(ctx.prec * 7 // 8),
            arb(2) ** -(ctx.prec * 15 // 16),
        )

    def _block(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        self.tick()
        problem, kept = self.problem, self._columns
        if problem.size * len(columns) > KEPT_BALLS:
            return problem.ball_block(rows, columns)
        if problem.size * len(kept) > 2 * KEPT_BALLS:
            kept = self._columns = {j: kept[j] for j in columns if j in kept}
        if missing := [j for j in columns if j not in kept]:
            block = problem.ball_block(np.arange(problem.size), np.array(missing), self._everything)
            kept.update(zip(missing, block.T, strict=True))
        return np.column_stack([kept[j][rows] for j in columns])

    @cached_property
    def _everything(self) -> Any:
        return self.problem.matrix.prepare(np.arange(self.problem.size))

    def solve(self, support: np.ndarray) -> Point | None:
        block = self._block(support, support) + 1
        block[np.diag_indices_from(block)] += self.ridge
        ones = arb_mat(len(support), 1, [1] * len(support))
        weights = arb_mat(block.tolist()).solve(ones, nonstop=True, algorithm="approx").entries()
        return Point(support, midpoints(weights)) if all(map(arb.is_finite, weights)) else None

    def shortfall(self, point: Point) -> np.ndarray:
        room = arb(1) - point.mass
        shortfall = np.full(self.problem.size, arb(0) if len(point.support) else arb(1))
        if len(point.support):
            doubtful = np.flatnonzero(
                ~(self.problem.margin_bounds(*point)[0] > float(room) * 1.001)
            )
            weights = arb_mat(len(point.support), 1, list(point.weights))
            step = max(1, KEPT_BALLS // len(point.support))
            for rows in (doubtful[start : start + step] for start in range(0, len(doubtful), step)):
                margins = arb_mat(self._block(rows, point.support).tolist()) * weights
                shortfall[rows] = midpoints([room - margin for margin in margins.entries()])
        return shortfall


def midpoints(balls: Sequence[Any] | np.ndarray) -> np.ndarray:
    return np.array([arb(ball).mid() for ball in balls], object)
