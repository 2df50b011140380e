"""The certified solver: search in floats, refine, enclose; and search in balls if that fails."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import mpmath
import numpy as np
from flint import arb, ctx

from .certificate import NotSeparable, refute_separability
from .enclosure import Bounds, Enclosure, enclose, justified
from .matrices import Matrix
from .problem import InBalls, InFloats, Problem, cholesky_solver, midpoints
from .search import NOWHERE, Arithmetic, search

MAX_SUPPORT = 4000  # beyond this the block of balls would take gigabytes
MAX_EXTRA_BITS = 4096


@dataclass(frozen=True)
class Solution:
    """A dual SVM's optimum. If `status` is "undecided", only the enclosures can be relied on.

    `enclosure` holds q = αᵀKα and `l1_enclosure` holds ‖α‖₁, as fractions; an upper end may be None.
    """

    status: str
    q: Any
    alpha: list[Any]
    support: list[int]
    enclosure: Bounds
    l1_enclosure: Bounds
    reason: str = ""  # why it is undecided

    def __repr__(self) -> str:
        ends = (
            mpmath.nstr(mpmath.mpf(end.numerator) / end.denominator, 12) if end is not None else "∞"
            for end in self.enclosure
        )
        return f"<Solution {self.status}: q in [{', '.join(ends)}], {len(self.support)} support vectors>"


class _Stop(Exception):
    """A limit was reached. The message says which."""


class Solver:
    def __init__(
        self,
        matrix: Matrix,
        labels: np.ndarray,
        ridge: Fraction,
        digits: int,
        seconds: float,
        say: Callable[[str], Any] = lambda _: None,
    ) -> None:
        self.problem, self.digits, self.say = Problem(matrix, labels, ridge), digits, say
        self.deadline, self.point = time.monotonic() + seconds, NOWHERE
        self.found: list[Enclosure] = []

    def solve(self) -> Solution:
        """Raises NotSeparable, with its certificate."""
        reason, needed = "", math.ceil(self.digits * math.log2(10))
        bits = needed + 64
        try:
            self._search(InFloats(self.problem), NOWHERE.support)
            extra = self._guard_bits()
            with ctx.workprec(needed + extra):
                self._try_to_finish(in_floats=True)
            while not (self.found and self.found[-1].is_within(self.digits)):
                if (extra := 2 * extra + 64) > MAX_EXTRA_BITS + 2 * needed:
                    raise _Stop("no certificate was found at the highest precision")
                self._refuse_what_is_no_kernel()
                with ctx.workprec(bits := (needed + extra) * 4 // 3):
                    self._search(InBalls(self.problem, self._tick), self.point.support)
                    self._try_to_finish(in_floats=False)
        except _Stop as stop:
            reason = str(stop)
        with ctx.workprec(bits):
            return self._conclude(reason)

    def _refuse_what_is_no_kernel(self) -> None:
        if supplied := self.problem.matrix.supplied:
            _ = supplied.deficit

    def _tick(self) -> None:
        if time.monotonic() > self.deadline:
            raise _Stop("the time limit was reached")

    def _search(self, arithmetic: Arithmetic, start: np.ndarray) -> None:
        for point in search(arithmetic, start):
            if len(point.support) > MAX_SUPPORT:
                raise _Stop(f"there are more than {MAX_SUPPORT:,} support vectors")
            if len(point.support):
                self.point = point
                self.say(f"{len(point.support)} support vectors")
                self._tick()

    def _guard_bits(self) -> int:
        """What cancellation will cost: in the margins, and with slack in q = ‖α‖₁ − ridge·‖α‖²."""
        weights = self.point.weights / max(1 - self.point.mass, 1e-16)
        loss = total = weights.sum() + 1
        if ridge := self.problem.scaled_ridge:
            loss *= total / ridge / max(weights.sum() - ridge * weights @ weights, 1e-16 * total)
        return 24 + int(math.log2(min(loss, 1e100)))

    def _try_to_finish(self, in_floats: bool) -> None:
        support, room = self.point.support, 1 - self.point.mass
        if not self.problem.ridge and room < (1e-9 if in_floats else arb(2) ** -(ctx.prec // 2)):
            self._refute_separability()
        if len(support) and room > (1e-14 if in_floats else 0):
            self.say(f"{len(support)} support vectors, certifying")
            weights = midpoints(self.point.weights / room)
            times = self.problem.product(support, support, self._tick)
            weights, margins = (
                self._refined(times, weights) if in_floats else (weights, times(weights))
            )
            self.found.append(enclose(self.problem, support, weights, margins, self._tick))

    def _refined(self, times: Any, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Iterative refinement: residuals in balls, and corrections from the float factor."""
        solver, previous = cholesky_solver(self.problem.block(self.point.support)), arb(1)
        enough = arb(2) ** (16 - ctx.prec) * (1 + sum(weights))  # the guard bits allow for this
        while True:
            margins = times(weights)
            residuals = midpoints(1 - margins)
            size = max(map(abs, residuals))
            if not solver or not enough < size < previous / 4:
                return weights, margins
            self._tick()
            corrected = midpoints(
                weights + solver((residuals / size).astype(float)).astype(object) * size
            )
            weights, previous = np.where(corrected > 0, corrected, arb(0)), size

    def _refute_separability(self) -> None:
        from scipy.optimize import nnls  # slow to import, and seldom needed

        matrix, labels, support = self.problem.matrix, self.problem.labels, self.point.support
        self._refuse_what_is_no_kernel()
        if pair := matrix.twins(labels):
            raise NotSeparable(dict.fromkeys(pair, Fraction(1, 2)))
        candidates: list[tuple[Any, Any]] = []
        with suppress(RuntimeError):  # Carathéodory: the same zero, from independent rows
            fewer = nnls(self.problem.block(support) + 1, np.ones(len(support)))[0]
            candidates += [(support[fewer > 1e-9], []), (support[fewer > 0], [])]
        if self.point.weights.dtype == object:
            order = np.argsort(
                -self.point.weights, kind="stable"
            )  # the heavy ones absorb corrections
            candidates.append(
                (support[order], [weight.fmpq() for weight in self.point.weights[order]])
            )
        for rows, guess in candidates:
            if len(rows) and (block := matrix.rationals(rows)) is not None:
                for i, j in np.argwhere(np.outer(labels[rows], labels[rows]) < 0).tolist():
                    block[i, j] = -block[i, j]
                refute_separability(block, list(rows), guess)

    def _conclude(self, reason: str) -> Solution:
        problem, (support, weights) = self.problem, self.point
        if reason and len(support):  # the bracket so far
            weights = midpoints(weights)
            margins = problem.product(support, support, lambda: None)(weights)
            unit = arb(sum(weights) / sum(weights * margins))  # the best multiple
            if unit > 0:
                self.found.append(
                    enclose(problem, support, weights * unit.mid(), margins * unit.mid(), None)
                )
        if not self.found:
            return Solution(
                "undecided", None, [], [], (Fraction(0), None), (Fraction(0), None), reason
            )
        best = justified(problem, min(self.found, key=_looseness) if reason else self.found[-1])
        optimal = best.is_within(self.digits)
        if not optimal and not reason:
            reason = "the Gram matrix is indefinite by rounding, just where it matters"
        alpha = [mpmath.mpf(0)] * problem.size
        unit, floor = arb(problem.scale.denominator) / problem.scale.numerator, max(best.weights)
        kept = best.weights > floor * arb(10) ** -self.digits
        with mpmath.workprec(ctx.prec):
            for row, weight in zip(best.support[kept], best.weights[kept], strict=True):
                alpha[row] = mpmath.mpf(tuple(map(int, (weight * unit).mid().man_exp())))
            low, high = best.q
            middle = (
                None if not optimal or high is None else (low + high) / 2 * (not low <= 0 <= high)
            )
            q = None if middle is None else mpmath.mpf(middle.numerator) / middle.denominator
        rows = sorted(map(int, best.support[kept]))
        status = "optimal" if optimal else "undecided"
        return Solution(status, q, alpha, rows, best.q, best.l1, "" if optimal else reason)


def _looseness(found: Enclosure) -> Any:
    low, high = found.l1
    return (1, -low) if high is None else (0, high - low)
