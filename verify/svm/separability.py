"""The search for a certificate that the data cannot be separated."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat

from ..numerics.rationals import as_fraction
from .arithmetic import Point
from .clock import Stopped
from .dual import ScaledDual
from .numbers import tiles
from .rational_matrices import any_solution, height
from .solution import NotSeparable

ROUNDED = "rounding in the Gram matrix may be too coarse to settle q; give the features, or more slack (-C)"
MAX_EXACT_BITS = 10**9  # in a block of rationals


def refute(dual: ScaledDual, point: Point) -> None:
    """Raise NotSeparable if equal rows, or this point's support, hold a certificate."""
    dual.clock.tick("seeking a certificate that the data cannot be separated")
    seen: dict[tuple[Hashable, float], int] = {}
    for row, label in enumerate(dual.labels):
        dual.clock.tick()
        other = seen.get((fingerprint := dual.matrix.fingerprint(row), -label))
        if other is not None and dual.matrix.are_equal(other, row):
            raise NotSeparable(dict.fromkeys((other, row), Fraction(1, 2)))
        seen.setdefault((fingerprint, label), row)

    sample = point.support[:4]
    if not len(sample) or (corner := dual.matrix.rationals(sample, sample)) is None:
        return
    bits = height(corner) + 16
    for rows, guess in _candidates(dual, point):
        size = len(rows)
        seconds = size**3 * bits * (1 + bits / 300) * 4e-10 + size * dual.matrix.width * 2e-6
        if size and size**2 * bits < MAX_EXACT_BITS and dual.clock.allows(seconds):
            _refute_on(dual, rows, guess)


def _candidates(dual: ScaledDual, point: Point) -> Iterator[tuple[np.ndarray, list[fmpq]]]:
    """Sets of rows that may hold a certificate, each with a guess at its weights if there is one."""
    from scipy.optimize import nnls  # slow to import, and seldom needed

    support, weights = point
    if dual.clock.allows(len(support) ** 3 * 1e-9):
        with suppress(RuntimeError):  # Carathéodory: the same zero, from independent rows
            fewer = nnls(dual.block(support) + 1, np.ones(len(support)))[0]
            yield support[fewer > 1e-9], []
            if fewer[fewer <= 1e-9].any():
                yield support[fewer > 0], []
    if weights.dtype == object:
        order = np.argsort(-weights, kind="stable")  # the heavy ones absorb corrections
        yield support[order], [weight.fmpq() for weight in weights[order]]


def _refute_on(dual: ScaledDual, rows: np.ndarray, guess: list[fmpq]) -> None:
    """Seek u as a solution of (K + 11ᵀ)u = 1, which keeps to the guess where it has a choice.

    In a PSD matrix, uᵀKu ≤ 0 means Ku = 0. Where a supplied one says otherwise, it is rounded.
    """
    size, signs, unlabelled = len(rows), dual.signs[rows], dual.matrix.rationals(rows, rows)
    assert unlabelled is not None
    block = fmpq_mat((unlabelled.tolist() * np.outer(signs, signs)).tolist())
    ones, u = fmpq_mat(size, 1, [1] * size), fmpq_mat(size, 1, guess or [0] * size)
    shifted = block + ones * ones.transpose()
    u += any_solution(shifted, ones - shifted * u)
    weights = np.array(u.entries())
    if min(weights) < 0 or not any(weights) or (u.transpose() * (block * u))[0, 0] > 0:
        return
    rows, weights = rows[weights > 0], weights[weights > 0] / sum(weights)
    if gram := dual.matrix.supplied:
        signed = fmpq_mat(len(rows), 1, list(weights * dual.signs[rows]))
        for at in tiles(dual.size, 2e4 / len(rows)):
            dual.clock.tick()
            if any((gram.rationals(np.arange(dual.size)[at], rows) * signed).entries()):
                raise Stopped(ROUNDED)
    raise NotSeparable(dict(zip(rows.tolist(), map(as_fraction, weights), strict=True)))
