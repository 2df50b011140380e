"""From any nonnegative weights to bounds on q. This, with rounding.py, is what a solve rests on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from flint import arb

from ..numerics.rationals import as_fmpq
from .certificate import bracket
from .problem import Problem

NEAR = 1e-9  # a margin that floats cannot place this far from 1 is redone in balls
Bounds = tuple[Fraction, Fraction | None]


@dataclass(frozen=True)
class Enclosure:
    """`l1` holds ‖α‖₁ and `q` holds αᵀKα, provided that K is PSD; `justified` sees to that."""

    support: np.ndarray
    weights: np.ndarray  # exact balls, on the problem's scale
    l1: Bounds
    q: Bounds
    quadratic: Fraction  # at least aᵀFa
    least: Fraction | None  # at most min Fa
    floors: np.ndarray  # floats, at most each margin outside the support
    residual: Fraction | None  # at least the norm of the KKT residual

    def is_within(self, digits: int) -> bool:
        """To this many digits; or, where slack makes q vanish, to twice as many of ‖α‖₁."""
        (low, high), (l1_low, l1_high) = self.q, self.l1
        if high is None or l1_high is None or (l1_high - l1_low) * 10**digits > l1_low:
            return False
        return (high - low) * 10**digits <= abs(low) or max(high, -low) * 100**digits <= l1_low


def enclose(
    problem: Problem,
    support: np.ndarray,
    weights: np.ndarray,
    margins: np.ndarray,
    tick: Callable[[], Any] | None,
) -> Enclosure:
    """`weights` are exact and nonnegative, and `margins` hold F·weights on the support.

    With no `tick` there is no time left, and floats alone bound the other margins.
    """
    floors, ceilings = problem.margin_bounds(support, weights)
    floors[support] = ceilings[support] = np.inf
    near = np.flatnonzero(~(floors > 1 + NEAR))
    if len(near) and tick and not ceilings.min() < 1 - NEAR:
        outside = list(problem.product(near, support, tick)(weights))
        floors[near] = np.nextafter([float(margin.lower()) for margin in outside], -np.inf)
    else:
        outside = list(map(arb, floors[near]))

    least = residual = None
    if all(map(arb.is_finite, outside)):
        least = _lower(reduce(arb.min, [*margins, *outside], arb(1)))
        errors = [*(margins - 1), *((margin - 1).min(arb(0)) for margin in outside)]
        residual = _upper(arb(sum(error.abs_upper() ** 2 for error in errors)).abs_upper().sqrt())
    quadratic = _upper(sum(weights * margins))
    low, high = bracket(_lower(sum(weights)), quadratic, least or 0) if quadratic > 0 else (0, None)
    l1 = low / problem.scale, high and high / problem.scale
    found = Enclosure(support, weights, l1, l1, quadratic, least, floors, residual)
    return _with_slack(problem, found, problem.ridge) if problem.ridge else found


def _with_slack(problem: Problem, found: Enclosure, convexity: Fraction) -> Enclosure:
    """q = ‖α‖₁ − ridge·‖α‖², where ‖α − a‖ ≤ residual/convexity, since a solves a nearby problem.

    Also ‖α‖² ≤ ‖α‖₁/convexity and ‖α‖₁² ≤ n‖α‖², which bound ‖α‖₁ however poor a is.
    """
    low, high = found.l1[0], min(filter(None, [found.l1[1], problem.size / convexity]))
    least_norm, most_norm = Fraction(0), high / convexity
    if found.residual is not None:
        norm = arb(sum(found.weights**2)).sqrt() / arb(as_fmpq(problem.scale))
        error = found.residual / convexity
        least_norm = max(_lower(norm) - error, least_norm) ** 2
        most_norm = min((_upper(norm) + error) ** 2, most_norm)
    q_low = max(low - problem.ridge * most_norm, (convexity - problem.ridge) * most_norm)
    return replace(found, l1=(low, high), q=(q_low, high - problem.ridge * least_norm))


def justified(problem: Problem, found: Enclosure) -> Enclosure:
    """Bounds that hold for a supplied Gram matrix too, which may be slightly indefinite.

    With t = μ/aᵀKa, μ = min Ka, and δᵢ ≤ 2t((Ka)ᵢ − μ) that vanish on the support: if K + diag δ is
    PSD, then on the simplex uᵀKu ≥ 2t·uᵀKa − t²aᵀKa − Σδᵢuᵢ ≥ μ²/aᵀKa, just as if K were PSD.
    """
    if (gram := problem.matrix.supplied) is None:
        return found
    if problem.ridge:
        shift = float(min(problem.ridge / Fraction(gram.largest), Fraction(1))) * 0.49
        if gram.is_psd_with(np.full(problem.size, shift)):
            return _with_slack(problem, found, problem.ridge / 2)
        return replace(
            found, l1=(found.l1[0], None), q=(-problem.size * gram.deficit / problem.ridge**2, None)
        )
    if found.l1[1] is not None and found.least:
        steepness = found.least / found.quadratic * problem.scale / Fraction(gram.largest)
        slope = 1.99 * float(min(steepness, Fraction(10**9)))
        shifts = slope * np.maximum(np.minimum(found.floors, 10) - 1, 0) * (found.floors > 1 + NEAR)
        shifts[found.support] = 0
        if gram.is_psd_with(shifts):
            return found
    # Failing that, K + εI is PSD, and on the simplex it exceeds K by at most ε.
    deficit, high = gram.deficit / problem.scale, None
    if found.least and found.least > 0:
        raised = found.quadratic + deficit * _upper(sum(found.weights**2))
        margin = found.least**2 / raised - deficit
        high = 1 / (margin * problem.scale) if margin > 0 else None
    return replace(found, l1=(found.l1[0], high), q=(found.l1[0], high))


def _exact(point: arb) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


def _lower(ball: Any) -> Fraction:
    return _exact((ball + _ROUND_OUT).lower())


def _upper(ball: Any) -> Fraction:
    return _exact((ball + _ROUND_OUT).upper())


_ROUND_OUT = arb(0, (1, -200_000))  # keeps the ends of exp(−10¹⁰⁰) from being written out in full
