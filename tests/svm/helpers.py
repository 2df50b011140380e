"""Data and reference answers for the solver's tests."""

from fractions import Fraction

import numpy as np

from verify.numerics.rationals import as_fraction
from verify.svm import precise
from verify.svm.kernels import parse


def clusters(n, d, gap=3, seed=0):
    random, y = np.random.default_rng(seed), np.arange(n) % 2 * 2 - 1
    X = random.normal(size=(n, d))
    X[:, 0] += gap * y
    return X, y


def by_mpmath(X, y, specs, C=None, digits=60):
    """q from the plain solver, which computes its own entries."""
    mp, points = (
        precise.context(digits),
        [list(map(Fraction, row)) for row in np.asarray(X).tolist()],
    )
    K = sum(
        np.array(parse(spec, np.asarray(X, float)).gram(points, mp)) for spec in specs
    ) * np.outer(y, y).astype(object)
    alpha = np.array(
        precise.solve(K, digits, 0 if C is None else 1 / mp.convert(Fraction(C))).alpha
    )
    return as_fraction(precise.exact(alpha @ K @ alpha))


def assert_certified(found, q, digits=50, known_to=58):
    low, high = found.enclosure
    slack = abs(q) / 10**known_to if known_to else 0
    assert found.status == "optimal" and low - slack <= q <= high + slack
    assert (high - low) * 10**digits <= abs(q) or q == 0


def tied(n):
    X, y = np.random.default_rng(0).integers(-3, 4, (n, 10)).astype(float), np.arange(n) % 2 * 2 - 1
    X[:, 0] = y
    return X, y
