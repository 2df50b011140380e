"""The search for the support vectors, in floats or in balls.

It minimises ½zᵀMz − Σz over z ≥ 0, where M = F + 11ᵀ. Unlike the dual, this always has a
minimum: z/(1 − Σz) solves the dual, and Σz = 1 means that the data cannot be separated.
Nothing here is trusted; enclosure.py and separability.py check what it finds.
"""

from collections.abc import Iterator

import numpy as np

from .arithmetic import Arithmetic, Point

MAX_STALLED_STEPS = 20


def search(arithmetic: Arithmetic, start: np.ndarray, most: int) -> Iterator[Point]:
    """Better and better points, from the support `start`. The last is optimal, as far as this
    arithmetic can tell. Near `most` rows, the support grows only by small steps.
    """
    point = _without_negatives(arithmetic, start) or Point(start[:0], np.zeros(0))
    record, stalled, failures, pause = point.mass, 0, 0, 0
    while True:
        yield point
        shortfall = arithmetic.shortfall(point)
        shortfall[point.support] = 0
        violators = np.flatnonzero(shortfall > arithmetic.tolerance)
        if not len(violators):
            return
        worst = violators[np.argsort(-shortfall[violators], kind="stable")]
        better, size = None, len(point.support)
        if (pause := pause - 1) < 0:  # after block pivoting fails, it is tried less and less often
            block = worst[: max(32, min(size, most - size))]
            better = _without_negatives(arithmetic, np.concatenate([point.support, block]))
        if better is None or not better.mass > point.mass:
            failures, pause = (failures + 1, 2 * failures) if pause < 0 else (failures, pause)
            better = _lawson_hanson_step(arithmetic, point, worst[: 2 + size // 2])
        if better is None or not better.mass > point.mass:
            better = _lawson_hanson_step(arithmetic, point, worst[:1])
        if better is None or np.array_equal(better.support, point.support):
            return
        # The second kind of step always gains, but rounding may hide that. So limit such steps.
        record, stalled = (better.mass, 0) if better.mass > record else (record, stalled + 1)
        if stalled > MAX_STALLED_STEPS:
            return
        point = better


def _without_negatives(arithmetic: Arithmetic, support: np.ndarray) -> Point | None:
    """Block pivoting: drop every negative weight at once. Fast, but the result may be worse."""
    while len(support) and (point := arithmetic.solve(support)) is not None:
        if (positive := point.weights > 0).all():
            return point
        support = point.support[positive]
    return None


def _lawson_hanson_step(arithmetic: Arithmetic, point: Point, entering: np.ndarray) -> Point | None:
    """This step always gains: move until a weight vanishes, drop it, and repeat."""
    support = np.append(point.support, entering)
    weights = np.append(point.weights, [0] * len(entering))
    while len(support) and (target := arithmetic.solve(support)) is not None:
        blocking = target.weights <= 0
        if not blocking.any():
            return target
        if not (dropped := blocking & ~(weights > 0)).any():
            steps = weights[blocking] / (weights[blocking] - target.weights[blocking])
            weights = weights + (target.weights - weights) * steps.min()
            dropped[np.flatnonzero(blocking)[steps.argmin()]] = True
        support, weights = support[~dropped], weights[~dropped]
    return None
