"""The dual SVM in mpmath, to any number of digits. Plain and slow: it is meant for small n."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import mpmath
import numpy as np
from flint import fmpq, fmpq_mat

from .certificate import bracket, refute_separability
from .search import Point, search

GUARD_DIGITS = 30


class Unsolved(Exception):
    """Neither an optimum nor non-separability could be certified."""


@cache
def context(digits: int) -> Any:
    """An mpmath context of its own, so that no global precision is touched."""
    mp = mpmath.MPContext()
    mp.dps = digits + GUARD_DIGITS
    return mp


def exact(value: Any) -> fmpq:
    """The rational that an mpmath number is."""
    sign, mantissa, exponent, _ = value._mpf_
    return (-1) ** sign * int(mantissa) * fmpq(2) ** exponent


@dataclass(frozen=True)
class Optimum:
    """`lower` and `upper` hold ‖α‖₁ for the matrix as given; `residual` is α's worst KKT error."""

    alpha: list[Any]
    lower: fmpq
    upper: fmpq
    residual: Any


class Mpmath:
    def __init__(self, matrix: np.ndarray, digits: int) -> None:
        self.mp, self.shifted = context(digits), matrix + 1
        self.tolerance = self.mp.mpf(10) ** -(digits + 2 * GUARD_DIGITS // 3)

    def solve(self, support: np.ndarray) -> Point | None:
        """By Cholesky, passing over each row that depends on those before it."""
        mp, kept, factor, forward = self.mp, list[int](), list[list[Any]](), list[Any]()
        for i in support:
            row: list[Any] = []
            for j, earlier in zip(kept, factor, strict=True):
                row.append((self.shifted[i, j] - mp.fdot(row, earlier[:-1])) / earlier[-1])
            pivot = self.shifted[i, i] - mp.fdot(row, row)
            if pivot > self.tolerance * self.shifted[i, i]:
                forward.append((1 - mp.fdot(row, forward)) / mp.sqrt(pivot))
                factor.append([*row, mp.sqrt(pivot)])
                kept.append(i)
        weights: list[Any] = []
        for k in reversed(range(len(kept))):
            below = [row[k] for row in factor[k + 1 :]]
            weights.insert(0, (forward[k] - mp.fdot(below, weights)) / factor[k][k])
        return Point(np.array(kept), np.array(weights))

    def shortfall(self, point: Point) -> np.ndarray:
        rows = self.shifted[:, point.support]
        return np.array([1 - self.mp.fdot(row, point.weights) for row in rows])


def solve(matrix: Sequence[Sequence[Any]], digits: int, ridge: Any = 0) -> Optimum:
    """The hard-margin dual on a labelled PSD matrix plus ridge·I. Slack is ridge = 1/C."""
    for extra in (0, 100):  # a large q costs its own digits
        with suppress(Unsolved):
            return _solve(matrix, digits, ridge, digits + extra)
    return _solve(matrix, digits, ridge, digits + 500)


def _solve(
    matrix: Sequence[Sequence[Any]], digits: int, ridge: Any, working_digits: int
) -> Optimum:
    mp, size = context(working_digits), len(matrix)
    kernel = np.array(
        [[mp.mpf(a) + ridge * (i == j) for j, a in enumerate(row)] for i, row in enumerate(matrix)]
    )
    arithmetic = Mpmath(kernel, working_digits)
    support, weights = point = deque(search(arithmetic), maxlen=1)[0]
    rational = fmpq_mat([[exact(entry) for entry in row] for row in kernel])
    if 1 - point.mass <= mp.sqrt(arithmetic.tolerance):
        block = fmpq_mat([[rational[int(i), int(j)] for j in support] for i in support])
        refute_separability(block, list(support))
    if not point.mass < 1:
        raise Unsolved

    alpha = [mp.zero] * size
    for i, weight in zip(support, weights, strict=True):
        alpha[i] = weight / (1 - point.mass)
    column = fmpq_mat(size, 1, list(map(exact, alpha)))
    margins = rational * column
    quadratic = (column.transpose() * margins)[0, 0]
    lower, upper = bracket(sum(column.entries()), quadratic, min(margins.entries()))
    if upper is None or (upper - lower) * 10**digits > lower:
        raise Unsolved
    errors = [1 - mp.fdot(row, alpha) for row in kernel]
    residual = max(abs(e) if a else max(e, 0) for e, a in zip(errors, alpha, strict=True))
    return Optimum(alpha, lower, upper, residual)
