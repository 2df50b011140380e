"""Data and reference answers for the solver's tests."""

from fractions import Fraction

import numpy as np
from flint import arb, fmpq

from verify.convex.lemke import complementary
from verify.crosschecks.scenarios import mpmath_context
from verify.numerics.precision import working_precision
from verify.numerics.rationals import as_fmpq, as_fraction
from verify.svm.kernels import parse


def clusters(n, d, gap=3, seed=0):
    random, y = np.random.default_rng(seed), np.arange(n) % 2 * 2 - 1
    X = random.normal(size=(n, d))
    X[:, 0] += gap * y
    return X, y


def by_mpmath(X, y, specs, C=None, digits=60):
    """q by Lemke's method, on entries that mpmath computes. It shares no logic with the solver."""
    mp, points = (
        mpmath_context(digits),
        [list(map(Fraction, row)) for row in np.asarray(X).tolist()],
    )
    grams = (np.array(parse(spec, np.asarray(X, float)).gram(points, mp)) for spec in specs)
    K = sum(grams) * np.outer(y, y).astype(object)
    shifted = K + np.eye(len(K), dtype=object) * (0 if C is None else 1 / mp.convert(Fraction(C)))
    with working_precision(20 * mp.prec):  # the pivoting itself is quicker in balls
        matrix = [[arb(as_fmpq(entry)) for entry in row] for row in shifted]
        found = complementary(matrix, [arb(-1)] * len(K), arb, 0)
    alpha = np.array([mp.convert(as_fraction(weight)) for weight in found])
    return as_fraction(alpha @ K @ alpha)


def gram_of(rows):
    return [[sum(a * b for a, b in zip(u, v, strict=True)) for v in rows] for u in rows]


def exact_l1(gram, ridge=0):
    """‖α‖₁ at the optimum, by Lemke's method in rationals; None if there is none."""
    matrix = [[fmpq(a) + ridge * (i == j) for j, a in enumerate(row)] for i, row in enumerate(gram)]
    found = complementary(matrix, [fmpq(-1)] * len(gram), fmpq, 0)
    return found and sum(found)


def assert_certified(found, q, digits=50, known_to=58):
    low, high = found.enclosure
    slack = abs(q) / 10**known_to if known_to else 0
    assert found.status == "optimal" and low - slack <= q <= high + slack
    assert (high - low) * 10**digits <= abs(q) or q == 0


def tied(n):
    X, y = np.random.default_rng(0).integers(-3, 4, (n, 10)).astype(float), np.arange(n) % 2 * 2 - 1
    X[:, 0] = y
    return X, y
