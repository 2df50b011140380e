"""The certified solver: search in floats, refine, enclose; and search in balls if that fails."""

import math
from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from time import monotonic

import mpmath
import numpy as np
from flint import arb, ctx

from ..numerics.formatting import decimal
from ..numerics.precision import working_precision
from ..numerics.rationals import as_fmpq
from .arithmetic import Arithmetic, InBalls, InFloats, Point, midpoints, refined
from .clock import GRACE, OUT_OF_TIME, Clock, Stopped
from .dual import MAX_WHOLE, ScaledDual
from .enclosure import Enclosure, enclose, float_margins, half_ridge, has_digits, justified, may_err
from .gram import FromGram
from .matrices import KernelSource
from .newton import newton
from .search import search
from .separability import ROUNDED, refute
from .solution import OF_ANY_SIGN, UNKNOWN, CertifiedSolve, SolveStatus

MAX_SUPPORT = 4000  # beyond this the block of balls would take gigabytes
MAX_EXTRA_BITS = 4096
DOUBLE_DIGITS = 15
OBJECTIVE_DIGITS = 4  # what floats alone must certify of ‖α‖₁, if no digits are asked for
TOO_MANY = "there are more than {:,} support vectors"
FEWEST_DIGITS = 2  # a rounded Gram matrix that supports fewer is undecided
HUGE = 1e9  # from this q·scale on, floats may not find the support
AS_GIVEN = "q is that of the Gram matrix K exactly as given"
TOO_HUGE = "q is too large to certify in the time allowed, as when classes overlap; try -C"


class Solver:
    """One solve to so many `digits`, or with None to as many as floats alone certify.

    Where q is huge, it searches for only `patience` seconds.
    """

    def __init__(
        self,
        matrix: KernelSource,
        labels: np.ndarray,
        ridge: Fraction,
        digits: int | None,
        clock: Clock,
        patience: float = math.inf,
    ) -> None:
        self.dual, self.gram = ScaledDual(matrix, labels, ridge, clock), matrix.supplied
        self.digits, self.clock, self.deadline = digits or DOUBLE_DIGITS, clock, clock.deadline
        self.may_use_floats, self.floats_sufficed = digits is None, False
        self.patience, self.huge_since = patience, 0.0
        self.point = Point(np.array([0]), np.array([0.5]))  # any point gives a lower bound
        self.found: list[Enclosure] = []
        self.best: Enclosure | None = None  # the last one that had the digits asked of it
        self.tries_newton = bool(ridge) and len(labels) <= MAX_WHOLE

    def solve(self) -> CertifiedSolve:
        """The optimum, or else the bracket so far. Raises NotSeparable, with its certificate."""
        reason, stages = "", [self.digits]
        while stages[0] > 100:  # fewer digits come first, to be there if time runs out
            stages.insert(0, stages[0] // 4)
        self.bits = _bits(stages[0]) + 64
        try:
            self._search(InFloats(self.dual), np.zeros(0, int))
            self.extra, self.in_floats = self._guard_bits(), True
            for digits in stages:
                self._certify(digits)
        except Stopped as stop:
            reason = str(stop)
        if reason == OUT_OF_TIME and self.huge_since and not self.best:
            reason = TOO_HUGE + "; rounding in the Gram matrix may be the cause" * bool(self.gram)
        self.clock.deadline = min(self.deadline, monotonic()) + GRACE
        with working_precision(self.bits):
            self.best = self.best or self._best_so_far()
            return self._solution(self.best, reason)

    def leave_one_out(self) -> np.ndarray:
        """After `solve`: some rows, among which are all that err when left out of the training."""
        dual, self.clock.deadline = self.dual, max(self.deadline, monotonic() + GRACE)
        with suppress(Stopped), working_precision(self.bits):
            if self.best and (
                not self.gram or self.gram.is_psd_with(half_ridge(dual, self.gram), self.clock)
            ):
                return may_err(dual, self.best)
        return np.arange(dual.size)

    def _search(self, arithmetic: Arithmetic, start: np.ndarray) -> None:
        self._limit_the_search()
        for point in search(arithmetic, start, MAX_SUPPORT * 5 // 4):
            if self.tries_newton and self._will_be_large(point):
                self.tries_newton, self.point = False, point
                if optimum := newton(self.dual, to_the_last_bit=not self.may_use_floats):
                    self.point = optimum
                    return
            if len(point.support) > MAX_SUPPORT:
                raise Stopped(TOO_MANY.format(MAX_SUPPORT))
            if not len(point.support):
                continue
            in_balls = isinstance(arithmetic, InBalls)
            if self.gram and in_balls and point.mass > 1 + arb(2) ** -(ctx.prec // 2):  # uᵀKu < 0
                raise Stopped(ROUNDED)
            if not (self.huge_since or self.best or self.dual.ridge) and 1 - point.mass < 1 / HUGE:
                self.huge_since = monotonic()
                self._limit_the_search()
            self.point = point
            self.clock.tick(f"{len(point.support)} support vectors")

    def _will_be_large(self, point: Point) -> bool:
        """Is the support large, or growing with many rows still short of the margin?"""
        size, support = self.dual.size, len(point.support)
        if support < 100:
            return False
        short = int((InFloats(self.dual).shortfall(point) > 0).sum())
        return max(support + short, 2 * support) > max(size / 5, 500)

    def _limit_the_search(self) -> None:
        if self.huge_since and not self.best:
            self.clock.deadline = min(self.deadline, self.huge_since + self.patience)

    def _guard_bits(self) -> int:
        """What cancellation will cost: in the margins, and with slack in q = ‖α‖₁ − ridge·‖α‖²."""
        weights = self.point.weights / max(1 - self.point.mass, 1e-16)
        loss = total = weights.sum() + 1
        if ridge := self.dual.scaled_ridge:
            loss *= total / ridge / max(weights.sum() - ridge * weights @ weights, 1e-16 * total)
        return 24 + int(math.log2(min(loss, 1e100)))

    def _certify(self, digits: int) -> None:
        """Raise the precision until an enclosure has these digits, and make that one the best."""
        if self.may_use_floats:
            with working_precision(self.bits):
                self._enclose_the_point(most_in_balls=0)
            self.floats_sufficed = has_digits(self.found[-1].l1, OBJECTIVE_DIGITS)
        if not self.floats_sufficed and len(self.point.support) > MAX_SUPPORT:
            raise Stopped(TOO_MANY.format(MAX_SUPPORT))
        while not self.floats_sufficed and not self._attempt(digits):
            if self.gram and not self.best and self._search_past_rounding(self.gram, digits):
                break
            self.extra, self.in_floats = 2 * self.extra + 64, False
            if self.extra > MAX_EXTRA_BITS + 2 * _bits(digits):
                raise Stopped("no certificate was found at the highest precision")
        with working_precision(self.bits):
            self.best = justified(self.dual, self.found[-1])
        if self.best.deficit:
            raise Stopped(ROUNDED)

    def _attempt(self, digits: int) -> bool:
        """Does an enclosure at the present precision have these digits?"""
        dual, bits = self.dual, _bits(digits) + self.extra
        self.bits = max(64, bits if self.in_floats else bits * 4 // 3)
        with working_precision(self.bits):
            if not self.in_floats:
                self._search(InBalls(dual), self.point.support)
            self.clock.deadline = self.deadline  # patience limits only the search
            support, room = self.point.support, 1 - self.point.mass
            if not dual.ridge and room < (1 / HUGE if self.in_floats else 0.5 ** arb(bits // 2)):
                if self.gram:
                    self.gram.deficit(self.clock)  # refuses what is no kernel
                refute(dual, self.point)
            if not room > (1e-14 if self.in_floats else 0):
                return False
            self.clock.tick(f"{len(support)} support vectors, certifying {digits:,} digits")
            if self.in_floats:
                weights, margins = refined(dual, self.point)
            else:
                weights = midpoints(self.point.weights / room)
                margins = dual.product(support, support)(weights)
            self.found.append(enclose(dual, support, weights, margins, tight=True))
        digits += bool(self.gram)  # `justified` may cost one
        return self.found[-1].is_within(digits) or self.found[-1].vanishes(digits)

    def _search_past_rounding(self, gram: FromGram, digits: int) -> bool:
        """Floats stall on an indefinite matrix, so search K + εI, and attempt its support.

        Raises Stopped where the matrix is not PSD, and more precision is unlikely to help.
        """
        if self.in_floats:
            ridge = float(gram.deficit(self.clock) / self.dual.scale)
            self._search(InFloats(self.dual, 2 * ridge), self.point.support)
            with working_precision(self.bits):
                self._enclose_the_point()
            self._search(InFloats(self.dual), self.point.support)
            self.extra = self._guard_bits()
            if self._attempt(digits):
                return True
            if 1 - self.point.mass > 1e-13:
                return False
        if not gram.is_psd_with(np.zeros(self.dual.size), self.clock):
            raise Stopped(ROUNDED)
        return False

    def _enclose_the_point(self, most_in_balls: int = 500) -> None:
        """Bounds from the best multiple of the point: by floats, and by balls if they are few."""
        dual, (support, weights) = self.dual, self.point

        def add(weights: np.ndarray, margins: np.ndarray) -> None:
            best = sum(weights) / (weights @ margins).upper()
            unit = best.mid() if best > 0 else arb(1)
            with working_precision(2 * ctx.prec):  # so that the multiples are exact
                weights = weights * unit
            self.found.append(enclose(dual, support, weights, margins * unit, tight=False))

        rounded = weights.astype(float)
        add(midpoints(rounded), float_margins(dual, support, rounded))
        if len(support) < most_in_balls:
            add(exact := midpoints(weights), dual.product(support, support)(exact))

    def _best_so_far(self) -> Enclosure | None:
        with suppress(Stopped):
            self._enclose_the_point()
        if not self.found:
            return None
        best = min(self.found, key=_looseness)
        try:
            return justified(self.dual, best)
        except Stopped:  # the Gram matrix is not known to be PSD, so only a lower bound stands
            l1 = (best.l1[0], None)
            return replace(best, l1=l1, q=OF_ANY_SIGN if self.dual.ridge else l1)

    def _solution(self, best: Enclosure | None, reason: str) -> CertifiedSolve:
        if best is None:
            unknown = OF_ANY_SIGN if self.gram and self.dual.ridge else UNKNOWN
            return CertifiedSolve(SolveStatus.UNDECIDED, enclosure=unknown, reason=reason)
        digits, (low, high) = self.digits, best.q
        if not best.is_within(digits):
            digits = bisect_left(range(1, digits), True, key=lambda k: not best.is_within(k))
        enough = min(FEWEST_DIGITS, self.digits) if reason == ROUNDED else self.digits
        by_floats = self.floats_sufficed and not reason
        vanishes = digits < self.digits and best.vanishes(self.digits)
        status, q, notes = SolveStatus.UNDECIDED, None, [AS_GIVEN] if self.gram else []
        if high is not None and (digits >= enough or vanishes or by_floats):
            middle = Fraction(0) if low <= 0 <= high else (low + high) / 2
            q = mpmath.fdiv(middle.numerator, middle.denominator, prec=self.bits)
            status, reason = SolveStatus.OPTIMAL, ""
            if digits < self.digits:
                cause = "q is too near 0" if vanishes else "K is not shown to be PSD"
                cause = "rounding was bounded in floats" if by_floats else cause
                notes.append(f"{cause}, which allows {digits} digits")
        if best.deficit:
            notes.append(f"the bounds also hold q of K + εI, for ε ≈ {decimal(best.deficit, 2)}")
        # No entry of F exceeds 1, so a weight moves no margin by more than its own size.
        kept = best.weights > min(max(best.weights), arb(1)) * arb(10) ** -max(self.digits, 12)
        alpha, unit = [mpmath.mpf(0)] * self.dual.size, arb(as_fmpq(1 / self.dual.scale))
        for row, weight in zip(best.support[kept], best.weights[kept], strict=True):
            alpha[row] = mpmath.ldexp(*map(int, (weight * unit).mid().man_exp()))
        support = sorted(map(int, best.support[kept]))
        note = "; ".join(notes)
        return CertifiedSolve(status, q, alpha, support, best.q, best.l1, reason, digits, note)


def _bits(digits: int) -> int:
    return math.ceil(digits * math.log2(10))


def _looseness(found: Enclosure) -> tuple[bool, Fraction]:
    low, high = found.l1
    return high is None, (high or 0) - low
