"""One dual SVM's matrix, in floats and in balls. It is read by tiles, to bound time and memory."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np
from flint import arb, arb_mat, ctx

from ..numerics.rationals import as_fmpq
from . import rounding
from .clock import Clock
from .matrices import KernelSource
from .numbers import tiles
from .triangle import Triangle

KEPT_FLOATS = 25_000_000  # of the rows of K
MAX_WHOLE = 16_000  # rows; half of K is then 1 GB
KEPT_BYTES = 800_000_000  # of balls


class ScaledDual:
    """The hard-margin dual on F = (K̃ + ridge·I)/scale, whose entries are at most 1 in size.

    K̃ is the kernel matrix with its labels. The weights are α·scale. Vectors of balls are NumPy
    arrays of objects, at the working precision.
    """

    def __init__(self, matrix: KernelSource, labels: np.ndarray, ridge: Fraction, clock: Clock):
        self.matrix, self.labels, self.ridge, self.clock = matrix, labels, ridge, clock
        self.size, self.signs = len(labels), labels.astype(int).astype(object)
        self.floats = rounding.added(matrix.parts, ridge)
        self.scale, self.scaled_ridge = self.floats.scale, float(ridge / self.floats.scale)
        self._row_cost = matrix.width * len(matrix.parts)
        self._slots, self._used = np.full(self.size, -1), 0  # where each row of K is, if it is kept
        self._rows = np.empty((min(self.size, KEPT_FLOATS // self.size), self.size))
        self._triangle: Triangle | None = None

    def keep_whole(self) -> None:
        """Keep all of K, in place of some of its rows."""
        self._rows = self._rows[:0].copy()
        cuts = tiles(self.size, min(256, 4e6 / self._row_cost))
        self._triangle = Triangle(self.floats.block, cuts, self.clock)

    def diagonal(self) -> np.ndarray:
        """That of F, in floats."""
        blocks = (self.floats.block(at, at) for at in tiles(self.size, 64))
        return np.concatenate([block.diagonal().copy() for block in blocks]) + self.scaled_ridge

    def _float_tiles(
        self, rows: np.ndarray, columns: np.ndarray | None = None
    ) -> Iterator[tuple[slice, slice, np.ndarray]]:
        """Tiles of K/scale, each after its place. By default they span all the columns."""
        longest = min(2048, 4e6 / self._row_cost)
        for down in tiles(len(rows), min(longest, 256)):
            for across in tiles(self.size if columns is None else len(columns), longest):
                self.clock.tick()
                at = across if columns is None else columns[across]
                yield down, across, self.floats.block(rows[down], at)

    def _load(self, support: np.ndarray) -> np.ndarray:
        """Compute the rows that are missing, and give the slots of all."""
        missing = support[self._slots[support] < 0]
        if self._used + len(missing) > min(len(self._rows), 4 * len(support) + 1024):
            self._slots[:], self._used, missing = -1, 0, support
        free = self._rows[self._used :]
        for down, across, tile in self._float_tiles(missing):
            free[down, across] = tile
        self._slots[missing] = self._used + np.arange(len(missing))
        self._used += len(missing)
        return self._slots[support]

    def block(self, support: np.ndarray) -> np.ndarray:
        """F on the support, in floats."""
        if len(support) <= len(self._rows):
            block = self._rows[self._load(support)[:, None], support]
        else:
            block = np.empty((len(support), len(support)))
            for down, across, tile in self._float_tiles(support, support):
                block[down, across] = tile
        block *= self.labels[support]
        block *= self.labels[support, None]
        block.flat[:: len(block) + 1] += self.scaled_ridge
        return block

    def margins(self, support: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """F·weights in floats, without the ridge, which adds nothing outside the support."""
        signed = weights * self.labels[support]
        if len(support) <= len(self._rows):
            slots = self._load(support)
            return self.labels * (np.bincount(slots, signed, self._used) @ self._rows[: self._used])
        if self._triangle:
            return self.labels * self._triangle.times(np.bincount(support, signed, self.size))
        total = np.zeros(self.size)
        for down, across, tile in self._float_tiles(support):
            total[across] += signed[down] @ tile
        return self.labels * total

    def margin_bounds(self, support: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Two rows of floats that hold each margin outside the support, for weights that are balls."""
        if not sum(weights) < 1e250:
            return np.full(self.size, np.inf) * [[-1], [1]]
        rounded = weights.astype(float)
        error = rounding.margin_error(self.floats.error, rounded)
        return self.margins(support, rounded) + np.array([[-error], [error]])

    def _ball_tiles(self, length: int, across: int = 100) -> list[slice]:
        """Rows for tiles so many columns wide, each of which takes a fraction of a second."""
        each_kernel = 1e-6 * (1 + ctx.prec / 300) ** 1.5 + self.matrix.width * 2e-8
        seconds = len(self.matrix.parts) * each_kernel  # for one entry
        side = min(40 if length < 500 else 100, (0.2 / seconds) ** 0.5)
        return tiles(length, min(side * max(1, side / across), 2e5 / self._row_cost))

    def ball_block(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """A block of F, as an array of balls."""
        block = np.empty((len(rows), len(columns)), object)
        unit = arb(as_fmpq(1 / self.scale))
        for across in self._ball_tiles(len(columns)):
            for down in self._ball_tiles(len(rows), len(columns)):
                self.clock.tick()
                tile = self.matrix.balls(rows[down], columns[across]) * unit
                signs = np.outer(self.signs[rows[down]], self.signs[columns[across]])
                block[down, across] = np.array(tile.mid().tolist()) * signs
        block[rows[:, None] == columns] += arb(as_fmpq(self.ridge / self.scale))
        return block

    def product(self, rows: np.ndarray, columns: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """The map v ↦ F[rows, columns]·v, in balls. The two sets are one object, or disjoint."""
        square = rows is columns
        down, across = self._ball_tiles(len(rows)), self._ball_tiles(len(columns))
        unit, ridge = arb(as_fmpq(1 / self.scale)), arb(as_fmpq(self.ridge / self.scale))
        kept: dict[tuple[int, int], arb_mat] = {}

        def block(i: int, j: int) -> arb_mat:
            self.clock.tick()
            if (i, j) in kept:
                return kept[i, j]
            tile = self.matrix.balls(rows[down[i]], columns[across[j]])
            if square and len(kept) * tile.nrows() * tile.ncols() < most_balls():
                kept[i, j] = tile
            return tile

        def times(vector: np.ndarray) -> np.ndarray:
            signed = vector * self.signs[columns]
            pieces = [arb_mat(at.stop - at.start, 1, list(signed[at])) for at in across]
            totals = [arb_mat(at.stop - at.start, 1) for at in down]
            for i in range(len(down)):
                for j in range(i if square else 0, len(across)):
                    totals[i] += (tile := block(i, j)) * pieces[j]
                    if square and i != j:
                        totals[j] += (pieces[i].transpose() * tile).transpose()
            result = np.array([entry for total in totals for entry in (total * unit).entries()])
            result = result * self.signs[rows]
            return result + vector * ridge if square and self.ridge else result

        return times


def most_balls() -> int:
    """How many balls of the working precision may be kept at once."""
    return KEPT_BYTES // (64 + ctx.prec // 8)
