"""A large symmetric matrix of floats, of which half is kept. Threads share the work on it."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from .clock import Clock
from .numbers import tiles
from .rounding import FloatBlock

MAX_THREADS = 4
CACHED = 100_000  # floats, which are read twice while the processor still holds them


class Triangle:
    """For each of the `cuts`, its rows of the matrix from the diagonal on."""

    def __init__(self, block: FloatBlock, cuts: list[slice], clock: Clock) -> None:
        self.size, self.clock = cuts[-1].stop, clock
        threads = min(os.process_cpu_count() or 1, MAX_THREADS, 1 + self.size // 3000)
        self.shares = [cuts[k::threads] for k in range(threads)]
        self.rows = {
            down.start: np.empty((down.stop - down.start, self.size - down.start)) for down in cuts
        }

        def fill(share: list[slice]) -> None:
            for down in share:
                for across in cuts[cuts.index(down) :]:
                    clock.tick()
                    at = slice(across.start - down.start, across.stop - down.start)
                    self.rows[down.start][:, at] = block(down, across)

        self._in_threads(fill)

    def times(self, vector: np.ndarray) -> np.ndarray:
        """Its product with a vector."""

        def part(share: list[slice]) -> np.ndarray:
            total = np.zeros(self.size)
            for down in share:
                rows, top, after = self.rows[down.start], vector[down], total[down.stop :]
                for at in tiles(len(rows), CACHED / rows.shape[1]):
                    total[down][at] += np.dot(rows[at], vector[down.start :])
                    after += np.dot(top[at], rows[at])[len(rows) :]
            return total

        self.clock.tick()
        return np.sum(self._in_threads(part), axis=0)

    def _in_threads[Result](self, work: Callable[[list[slice]], Result]) -> list[Result]:
        first, *others = self.shares
        with ThreadPoolExecutor(MAX_THREADS) as pool:
            rest = pool.map(work, others)
            return [work(first), *rest]
