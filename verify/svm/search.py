"""The search for the support vectors, in whatever arithmetic it is handed.

It minimises ½zᵀMz − Σz over z ≥ 0, where M = K + s·11ᵀ. Unlike the dual, this always has a
minimum: α = z/(1 − sΣz) solves the dual, and sΣz = 1 means that the data cannot be separated.
Nothing here is trusted; certificate.py checks what it finds.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np


class Point(NamedTuple):
    """z, on its support."""

    support: np.ndarray
    weights: np.ndarray

    @property
    def mass(self) -> Any:
        total = self.weights.sum()
        return total.mid() if hasattr(total, "mid") else total  # a ball is compared by its midpoint


NOWHERE = Point(np.zeros(0, int), np.zeros(0))
PATIENCE = 20


class Arithmetic(Protocol):
    tolerance: Any

    def solve(self, support: np.ndarray) -> Point | None:
        """Mz = 1 on the support, or on an independent part of it. None if that fails."""

    def shortfall(self, point: Point) -> np.ndarray:
        """1 − Mz, at every index."""


def search(arithmetic: Arithmetic, start: np.ndarray = NOWHERE.support) -> Iterator[Point]:
    """Better and better points. The last is optimal, as far as this arithmetic can tell."""
    point = _without_negatives(arithmetic, start) or NOWHERE
    record, stalled = point.mass, 0
    while True:
        yield point
        shortfall = arithmetic.shortfall(point)
        shortfall[point.support] = 0
        violators = np.flatnonzero(shortfall > arithmetic.tolerance)
        if not len(violators):
            return
        worst = violators[np.argsort(-shortfall[violators], kind="stable")]
        block = worst[: max(32, len(point.support))]
        better = _without_negatives(arithmetic, np.concatenate([point.support, block]))
        if better is None or not better.mass > point.mass:
            better = _careful_step(arithmetic, point, worst[0])
        if better is None:
            return
        # A careful step always gains, but rounding may hide that. Do not wait for ever to see it.
        record, stalled = (better.mass, 0) if better.mass > record else (record, stalled + 1)
        if stalled > PATIENCE:
            return
        point = better


def _without_negatives(arithmetic: Arithmetic, support: np.ndarray) -> Point | None:
    """Block pivoting: drop every negative weight at once. Fast, but it may lose ground."""
    while len(support) and (point := arithmetic.solve(support)) is not None:
        if (positive := point.weights > 0).all():
            return point
        support = point.support[positive]
    return None


def _careful_step(arithmetic: Arithmetic, point: Point, entering: int) -> Point | None:
    """Lawson and Hanson's step, which always gains: move until a weight vanishes, and drop it."""
    support, weights = np.append(point.support, entering), np.append(point.weights, 0)
    while len(support) and (target := arithmetic.solve(support)) is not None:
        if not np.array_equal(target.support, support):
            return None
        blocking = np.flatnonzero(target.weights <= 0)
        if not len(blocking):
            return target
        if not (weights[blocking] > 0).all():
            return None
        steps = weights[blocking] / (weights[blocking] - target.weights[blocking])
        weights = weights + (target.weights - weights) * steps.min()
        keep = np.arange(len(support)) != blocking[steps.argmin()]
        support, weights = support[keep & (weights > 0)], weights[keep & (weights > 0)]
    return None
