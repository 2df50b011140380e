"""From any nonnegative weights to bounds on q. This, with rounding.py, is what a solve rests on."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

import numpy as np
from flint import arb

from ..numerics.formatting import Bounds
from ..numerics.rationals import as_fmpq, as_fraction
from . import rounding
from .clock import Stopped
from .dual import ScaledDual
from .gram import FromGram
from .solution import OF_ANY_SIGN, UNKNOWN

NEAR = 1e-9  # a margin that floats cannot place this far from 1 is redone in balls
_ROUND_OUT = arb(0, (1, -200_000))  # keeps the ends of exp(−10¹⁰⁰) from being written out in full


@dataclass(frozen=True)
class Enclosure:
    """`l1` holds ‖α‖₁ and `q` holds αᵀKα, provided that K is PSD; `justified` sees to that."""

    support: np.ndarray
    weights: np.ndarray  # a, as exact balls on the scale of F
    quadratic: Fraction  # at least aᵀFa
    least: Fraction  # at most min Fa, if it is positive
    floors: np.ndarray  # floats, at most each margin outside the support
    residual: Fraction | None  # at least the norm of the KKT residual
    l1: Bounds = UNKNOWN
    q: Bounds = UNKNOWN
    deficit: Fraction = Fraction(0)  # the ε of `justified`, if it had to widen the bounds

    def is_within(self, digits: int) -> bool:
        """Are both q and ‖α‖₁ known to this many digits?"""
        return has_digits(self.l1, digits) and has_digits(self.q, digits)

    def vanishes(self, digits: int) -> bool:
        """Is ‖α‖₁ known to these digits, and q negligible beside it? With slack, q may be 0."""
        low, high = self.q
        small = high is not None and max(high, -low) * 100 ** (digits + 10) <= self.l1[0]
        return small and has_digits(self.l1, digits)


def has_digits(bounds: Bounds, digits: int) -> bool:
    """Do these bounds fix a number to so many digits?"""
    low, high = bounds
    return high is not None and (high - low) * 10**digits <= abs(low)


def float_margins(dual: ScaledDual, support: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Balls that hold F·weights on the support, from floats. The weights are floats too."""
    error = rounding.margin_error(dual.floats.error + 4 * rounding.U, weights)  # with the ridge's
    margins = dual.margins(support, weights)[support] + dual.scaled_ridge * weights
    return np.array([arb(margin, error) for margin in margins.tolist()])


def enclose(
    dual: ScaledDual, support: np.ndarray, weights: np.ndarray, margins: np.ndarray, tight: bool
) -> Enclosure:
    """Bounds from `weights`, which are exact and nonnegative. `margins` hold F·weights on the support.

    Floats alone bound the other margins unless the bounds are to be `tight`. If time runs out,
    those margins stay unknown.
    """
    assert all(weight >= 0 for weight in weights)
    floors, outside = np.full(dual.size, -np.inf), [arb("nan")]
    with suppress(Stopped):
        floors, ceilings = dual.margin_bounds(support, weights)
        floors[support] = ceilings[support] = np.inf
        near = np.flatnonzero(~(floors > 1 + NEAR))
        outside = list(map(arb, floors[near]))
        if len(near) and tight and not ceilings.min() < 1 - NEAR:
            outside = list(dual.product(near, support)(weights))
            floors[near] = np.nextafter([float(margin.lower()) for margin in outside], -np.inf)

    least, residual = Fraction(0), None
    if all(map(arb.is_finite, outside)):
        least = _lower(reduce(arb.min, [*margins, *outside], arb(1)))
        errors = [*(margins - 1), *((margin - 1).min(arb(0)) for margin in outside)]
        residual = _upper(arb(sum(error.abs_upper() ** 2 for error in errors)).abs_upper().sqrt())
    found = Enclosure(support, weights, _upper(sum(weights * margins)), least, floors, residual)
    return _bounded(dual, found, dual.ridge)


def _bracket(dual: ScaledDual, found: Enclosure) -> Bounds:
    """Bounds on ‖α‖₁. The best multiple of a is dual feasible, and a/min Fa is primal feasible."""
    if found.quadratic <= 0:
        return UNKNOWN
    high = found.quadratic / found.least**2 / dual.scale if found.least > 0 else None
    return _lower(sum(found.weights)) ** 2 / found.quadratic / dual.scale, high


def _bounded(dual: ScaledDual, found: Enclosure, convexity: Fraction) -> Enclosure:
    """The bounds, given that no eigenvalue of K + ridge·I is below `convexity`.

    With slack q = ‖α‖₁ − ridge·‖α‖², where ‖α − a‖ ≤ residual/convexity, since a solves a nearby
    problem. Also ‖α‖² ≤ ‖α‖₁/convexity and ‖α‖₁² ≤ n‖α‖², which bound ‖α‖₁ however poor a is.
    """
    low, high = l1 = _bracket(dual, found)
    if not dual.ridge:
        return replace(found, l1=l1, q=l1)
    high = min(filter(None, [high, dual.size / convexity]))
    least_norm, most_norm = Fraction(0), high / convexity
    if found.residual is not None:
        norm = arb(sum(found.weights**2)).sqrt() / arb(as_fmpq(dual.scale))
        error = found.residual / convexity
        least_norm = max(_lower(norm) - error, least_norm) ** 2
        most_norm = min((_upper(norm) + error) ** 2, most_norm)
    q_low = max(low - dual.ridge * most_norm, (convexity - dual.ridge) * most_norm)
    return replace(found, l1=(low, high), q=(q_low, high - dual.ridge * least_norm))


def justified(dual: ScaledDual, found: Enclosure) -> Enclosure:
    """Bounds that hold for a supplied Gram matrix too, which may be slightly indefinite.

    The dual's global maximum still has 1/‖α‖₁ = min uᵀFu over the simplex, so the lower bound
    stands. Let μ = min Fa, t = μ/aᵀFa, and δᵢ ≤ 2t((Fa)ᵢ − μ) vanish on the support. If
    F + diag δ + εI is PSD, its form at u − ta gives uᵀFu ≥ tμ − ε(1 + t²‖a‖²). With ε = 0 that is
    the bound for a PSD matrix.
    """
    if (gram := dual.matrix.supplied) is None:
        return found
    largest, clock = Fraction(gram.largest), dual.clock
    if dual.ridge and gram.is_psd_with(half_ridge(dual, gram), clock):
        return _bounded(dual, found, dual.ridge / 2)
    if _bracket(dual, found)[1] is None:
        return _widened(dual, found, gram.deficit(clock), Fraction(0))
    t = found.least / found.quadratic
    slope = 1.99 * float(min(t * dual.scale / largest, Fraction(10**9)))
    shifts = slope * (np.clip(found.floors, 1, 10) - 1) * (found.floors > 1 + NEAR)
    shifts[found.support] = 0
    if not dual.ridge and gram.is_psd_with(shifts, clock):
        return found
    deficit = gram.deficit_with(shifts, clock)
    least = t * found.least * dual.scale - deficit * (1 + t**2 * _upper(sum(found.weights**2)))
    return _widened(dual, found, deficit, least)


def half_ridge(dual: ScaledDual, gram: FromGram) -> np.ndarray:
    """Shifts for `is_psd_with` that come to a little under half of the ridge."""
    return np.full(dual.size, float(min(dual.ridge / Fraction(gram.largest), Fraction(1))) * 0.49)


def _widened(dual: ScaledDual, found: Enclosure, deficit: Fraction, least: Fraction) -> Enclosure:
    """Bounds for both K and K + εI, given that 1/‖α‖₁ ≥ least. The two differ in that by at most ε."""
    most = max(found.quadratic, Fraction(0)) / _lower(sum(found.weights)) ** 2 * dual.scale
    low, high = 1 / (most + deficit), 1 / least if least > 0 else None
    q: Bounds = (low, high)
    if dual.ridge:  # as ‖α‖ ≤ ‖α‖₁
        q = OF_ANY_SIGN if high is None else (low - dual.ridge * high**2, high)
    return replace(found, l1=(low, high), q=q, deficit=deficit)


def may_err(dual: ScaledDual, found: Enclosure) -> np.ndarray:
    """The rows that may be misclassified by the SVM that is trained on all the others.

    Let W be the dual objective, F be PSD, and V ≥ 2·max W. For any a ≥ 0, row k is classified
    rightly if Fₖₖ(V − 2W(a − aₖeₖ)) < 1: that is the lemma `cleared` of library/leaving_out.py.
    The second factor is V − 2W(a) + 2aₖ(1 − (Fa)ₖ) + aₖ²Fₖₖ, in which no term is negative.
    """
    if found.l1[1] is None or found.least <= 0:
        return np.arange(dual.size)
    gap = found.l1[1] * dual.scale - 2 * _lower(sum(found.weights)) + found.quadratic
    gap_above, shortfall = (
        float(min(x, Fraction(10**300))) + rounding.TINY for x in (gap, 1 - found.least)
    )
    weights = np.bincount(found.support, found.weights.astype(float), dual.size) + rounding.TINY
    diagonal = dual.diagonal() + dual.floats.error + 4 * rounding.U
    with np.errstate(over="ignore"):
        product = diagonal * (gap_above + weights * (2 * shortfall + weights * diagonal))
    return np.flatnonzero(~(product < 1 - 32 * rounding.U))


def _lower(ball: arb) -> Fraction:
    return as_fraction((ball + _ROUND_OUT).lower())


def _upper(ball: arb) -> Fraction:
    return as_fraction((ball + _ROUND_OUT).upper())
