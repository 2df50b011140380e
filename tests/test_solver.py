"""The certified solver, against exact answers and against mpmath."""

from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_precise_solver import exact_l1, gram_of

import verify
from verify.numerics.rationals import as_fraction
from verify.svm import precise, rounding, solver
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


labelled_rows = st.integers(1, 4).flatmap(
    lambda d: st.lists(st.lists(st.integers(-3, 3), min_size=d, max_size=d), min_size=2, max_size=9)
)


@given(labelled_rows, st.sampled_from([None, None, "1/2", "30"]), st.booleans(), st.booleans())
def test_against_exact_rational_answers(rows, C, from_gram, planted):
    """Small integers give repeated points, zero rows and singular blocks; planting ties every margin."""
    rows = [[1, *row] for row in rows] if planted else rows
    y = np.arange(len(rows)) % 2 * 2 - 1
    X = np.array(rows) * y[:, None]
    arguments = (X @ X.T, y, "precomputed", C) if from_gram else (X, y, "linear", C)
    l1 = exact_l1(gram_of(rows), 1 / flint.fmpq(C) if C else 0)
    if l1 is None:
        with pytest.raises(verify.NotSeparable) as refusal:
            verify.dual_svm(*arguments)
        u = refusal.value.weights
        assert sum(u.values()) == 1 and min(u.values()) > 0
        assert not np.any(sum(weight * np.array(rows[i]) for i, weight in u.items()))
    else:
        found = verify.dual_svm(*arguments)
        low, high = found.l1_enclosure
        assert found.status == "optimal" and low <= as_fraction(l1) <= high <= low * (
            1 + Fraction(1, 10**50)
        )
        assert C or found.enclosure == found.l1_enclosure


@pytest.mark.parametrize("C", [None, "0.1"])
@pytest.mark.parametrize(
    "specs",
    [
        ["linear"],
        ["cosine"],
        ["rbf:gamma=0.1"],
        ["poly:degree=3,coef0=1"],
        ["rbf", "cosine", "poly", "linear"],
    ],
)
def test_against_mpmath(specs, C):
    X, y = clusters(50, 5, gap=2.5)
    found = verify.dual_svm(X, y, specs, C)
    assert_certified(found, by_mpmath(X, y, specs, C))
    assert found.support == [i for i, weight in enumerate(found.alpha) if weight > 0]
    assert isinstance(found.q, mpmath.mpf) and mpmath.mp.dps == 15 and flint.ctx.prec == 53


def test_text_means_decimals_and_floats_mean_their_binary_values():
    assert_certified(verify.dual_svm([["0.1"], ["-0.1"]], ["a", "b"], "linear"), 100, known_to=0)
    assert_certified(
        verify.dual_svm([[0.1], [-0.1]], [0, 1], "linear"), 1 / Fraction(0.1) ** 2, known_to=0
    )


def test_a_thousand_digits():
    X, y = clusters(12, 2)
    assert_certified(
        verify.dual_svm(X, y, "rbf", digits=1000), by_mpmath(X, y, ["rbf"], digits=1010), 1000, 1005
    )


def test_repeated_points_change_q_only_with_slack():
    X, y = clusters(20, 3)
    twice = np.tile(X, (2, 1)), np.tile(y, 2)
    assert_certified(verify.dual_svm(*twice, "rbf:gamma=0.3"), by_mpmath(X, y, ["rbf:gamma=0.3"]))
    assert_certified(
        verify.dual_svm(*twice, "rbf:gamma=0.3", C=1), by_mpmath(X, y, ["rbf:gamma=0.3"], C=2)
    )
    gram = np.exp(-0.3 * ((twice[0][:, None] - twice[0]) ** 2).sum(axis=2))
    assert verify.dual_svm(gram, twice[1], "precomputed").status == "optimal"


def test_points_a_billionth_apart():
    X, y = clusters(15, 3)
    X, y = np.vstack([X, X + 1e-9 * clusters(15, 3, seed=1)[0]]), np.tile(y, 2)
    assert_certified(verify.dual_svm(X, y, "rbf:gamma=0.3"), by_mpmath(X, y, ["rbf:gamma=0.3"]))


def tied(n):
    X, y = np.random.default_rng(0).integers(-3, 4, (n, 10)).astype(float), np.arange(n) % 2 * 2 - 1
    X[:, 0] = y
    return X, y


def test_hundreds_of_exact_ties_at_rank_ten():
    X, y = tied(400)
    assert_certified(verify.dual_svm(X, y, "linear"), 1, known_to=0)
    assert_certified(verify.dual_svm(X @ X.T, y, "precomputed"), 1, known_to=0)


def test_ties_broken_by_rounding():
    X, y = tied(60)
    X = X @ np.linalg.qr(clusters(10, 10)[0])[0]
    assert_certified(verify.dual_svm(X, y, "linear"), by_mpmath(X, y, ["linear"]))
    rounded = verify.dual_svm(X @ X.T, y, "precomputed")  # indefinite by rounding, among the ties
    assert rounded.enclosure[0] < 1 + 1e-12 and 1 - 1e-12 < rounded.enclosure[1] < 1 + 1e-6


@pytest.mark.parametrize("gamma", ["1e-2", "1e-9", "1e-16"])
def test_a_smooth_kernel_with_an_enormous_q(gamma):
    X, y = clusters(40, 2, gap=0.3)
    found = verify.dual_svm(X, y, f"rbf:gamma={gamma}")
    assert found.q > 1e12
    assert_certified(found, by_mpmath(X, y, [f"rbf:gamma={gamma}"], digits=400))


@pytest.mark.parametrize("power", [500, -500])
def test_data_at_the_ends_of_the_floats(power):
    X, y = clusters(30, 4)
    q = by_mpmath(X, y, ["linear"])
    assert_certified(verify.dual_svm(np.ldexp(X, power), y, "linear"), q / Fraction(4) ** power)
    assert_certified(verify.dual_svm(np.ldexp(X, power), y, "cosine"), by_mpmath(X, y, ["cosine"]))
    assert verify.dual_svm(np.ldexp(X, power), y, ["rbf", "poly"]).status == "optimal"


@pytest.mark.parametrize("offset", [1e6, 1e14])
def test_data_far_from_the_origin(offset):
    X, y = clusters(30, 4)
    assert_certified(
        verify.dual_svm(X + offset, y, "rbf:gamma=0.2"), by_mpmath(X + offset, y, ["rbf:gamma=0.2"])
    )


def test_points_too_far_apart_for_the_kernel_to_notice():
    assert_certified(verify.dual_svm([[0], [1e200], [-1e200]], [0, 1, 1], "rbf:gamma=1"), 3)


@pytest.mark.parametrize("C", [None, 1])
def test_at_the_time_limit_the_bracket_is_still_true(C):
    X, y = clusters(90, 3, gap=0.5)
    stopped, q = (
        verify.dual_svm(X, y, "rbf", C, time_limit=0),
        verify.dual_svm(X, y, "rbf", C).enclosure[0],
    )
    low, high = stopped.enclosure
    assert (stopped.status, stopped.q) == ("undecided", None) and "time limit" in stopped.reason
    assert (C or low > 0) and low <= q <= (high or q)


def test_random_labels_under_a_wide_kernel_give_a_lower_bound():
    stopped = verify.dual_svm(*clusters(300, 2, gap=0), "rbf:gamma=0.01", time_limit=1)
    assert stopped.status == "undecided" and stopped.enclosure[0] > 300


def test_too_many_support_vectors(monkeypatch):
    monkeypatch.setattr(solver, "MAX_SUPPORT", 40)
    assert "support vectors" in verify.dual_svm(*clusters(100, 20), "rbf:gamma=5").reason


def test_with_no_rational_certificate_the_answer_is_undecided():
    found = verify.dual_svm(*clusters(40, 2, gap=0), ["linear", "cosine"])
    assert found.status == "undecided" and found.enclosure[0] > 1e100 and found.enclosure[1] is None


def test_features_of_very_different_sizes_still_get_a_certificate():
    X, y = clusters(120, 4, gap=0.3)
    with pytest.raises(verify.NotSeparable):
        verify.dual_svm(X * [1e9, 1, 1, 1e-6], y, "linear")


def test_q_may_be_exactly_zero_with_slack():
    found = verify.dual_svm([[1], [1]], [0, 1], "linear", C=1)
    assert found.q == 0 and found.enclosure[0] <= 0 <= found.enclosure[1] < Fraction(1, 10**99)


@pytest.mark.parametrize("precision", [np.float64, np.float32])
@pytest.mark.parametrize("C", [None, 1])
def test_a_rounded_gram_matrix_of_low_rank_is_ordinary(precision, C):
    X, y = clusters(300, 6)
    gram = (X @ X.T * (1 + 1e-16 * np.triu(np.ones(300)))).astype(precision)
    found = verify.dual_svm(gram, y, "precomputed", C)
    assert (
        found.status == "optimal" and abs(found.q / verify.dual_svm(X, y, "linear", C).q - 1) < 1e-4
    )


@given(
    st.integers(0, 10**6),
    st.sampled_from(["linear", "cosine", "rbf", "rbf:gamma=50", "poly:degree=7,coef0=2"]),
    st.sampled_from([0, 1e5]),
    st.sampled_from([1, 1e-120, 1e120]),
)
def test_float_entries_are_within_their_stated_error(seed, spec, offset, scale):
    X = (clusters(5, 3, seed=seed)[0] + offset) * scale
    kernel, mp = parse(spec, X), precise.context(300)
    approximation = rounding.approximate(kernel, X)
    exact = np.array(
        kernel.gram([list(map(Fraction, row)) for row in X.tolist()], mp)
    ) / mp.convert(approximation.scale)
    assert abs(approximation.rows(np.arange(5)) - exact).max() <= approximation.error


def test_a_barely_indefinite_matrix_is_not_called_definite():
    matrix = np.array([[1, 1], [1, 1 - 2.0**-52]])
    assert not rounding.is_positive_definite(matrix.copy(), 2.0**-54, 0)
    assert rounding.is_positive_definite(matrix.copy(), 1e-12, 0)
    assert not rounding.is_positive_definite(matrix.copy(), 1e-12, 1e-12)


X4, Y4 = clusters(4, 2)
SQUARED_DISTANCES = ((X4[:, None] - X4) ** 2).sum(axis=2)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ((SQUARED_DISTANCES, Y4, "precomputed"), "distances"),
        ((np.tanh(X4 @ X4.T / 9 - 1), Y4, "precomputed", 1), "not positive semidefinite"),
        ((np.eye(4) + np.eye(4, k=1) / 9, Y4, "precomputed"), "not symmetric: row 1, column 2"),
        ((np.eye(3), Y4, "precomputed"), "3 × 3, but there are 4 labels"),
        ((np.full((4, 4), np.nan), Y4, "precomputed"), "row 1, column 1"),
        ((X4 * [[1], [0], [1], [1]], Y4, "cosine"), "row 2 is all zeros"),
        ((X4 * [1, np.inf], Y4), "row 1, column 2"),
        ((X4, [1, 1, 1, 1]), "labels found are: 1"),
        ((X4, [1, 2, 3, 1]), "1, 2, 3"),
        ((X4[:3], Y4), "3 rows of data but 4 labels"),
        ((X4[:, 0], Y4), "shape"),
        ((X4 * 1j, Y4), "real numbers"),
        ((X4, Y4, "rbf", 0), "C must be positive"),
        ((X4, Y4, "rbf", float("inf")), "must be a number"),
        ((X4, Y4, "rbf:gamma=0"), "gamma must be positive"),
        ((X4, Y4, "rbf:sigma=1"), "takes gamma"),
        ((X4, Y4, "poly:degree=1.5"), "whole number"),
        ((X4, Y4, "poly:coef0=-1"), "coef0"),
        ((X4, Y4, np.dot), "a kernel is text"),
        ((np.ma.masked_greater(X4, 0), Y4), "masked"),
        ((X4, Y4, "sigmoid"), "not positive semidefinite"),
        ((X4, Y4, "linear:columns=2-3"), "from 1 to 2"),
        ((np.zeros((100_002, 1)), np.arange(100_002) % 2), "limit"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(verify.BadInput, match=message):
        verify.dual_svm(*arguments)
