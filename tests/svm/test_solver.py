"""The certified solver, against exact answers and against mpmath."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from tests.helpers.svm import assert_certified, by_mpmath, clusters, exact_l1, gram_of, tied
from verify.numerics.rationals import as_fraction
from verify.svm import solver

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


def test_hundreds_of_exact_ties_at_rank_ten():
    X, y = tied(400)
    assert_certified(verify.dual_svm(X, y, "linear"), 1, known_to=0)
    assert_certified(verify.dual_svm(X @ X.T, y, "precomputed"), 1, known_to=0)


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


def test_the_limit_on_support_vectors(monkeypatch):
    monkeypatch.setattr(solver, "MAX_SUPPORT", 40)
    assert len(verify.dual_svm(*clusters(40, 20), "rbf:gamma=5").support) == 40
    stopped = verify.dual_svm(*clusters(41, 20), "rbf:gamma=5")
    assert "more than 40 support vectors" in stopped.reason and 0 < stopped.enclosure[0] < 41


def test_threads_get_the_same_results_and_leave_the_precision_alone():
    X, y = clusters(60, 3)

    def solve(digits):
        return verify.dual_svm(X, y, "rbf", digits=digits)

    digits = [1, 300, 20, 150] * 4
    with flint.ctx.workprec(20), mpmath.workprec(30), ThreadPoolExecutor(4) as pool:
        together = list(pool.map(solve, digits))
        assert (flint.ctx.prec, mpmath.mp.prec) == (20, 30)
    assert together == list(map(solve, digits))
    assert abs(as_fraction(together[1].q) / together[1].enclosure[0] - 1) < Fraction(1, 10**300)
    assert float(sum(together[1].alpha)) == pytest.approx(float(together[1].q))


@pytest.mark.parametrize("digits", [1, 5, 50])
@pytest.mark.parametrize("size", [1e-3, 1e-30, 1e-100])
def test_a_q_that_slack_makes_tiny_claims_only_its_own_digits(digits, size):
    found = verify.dual_svm([[size], [-2 * size]], [0, 1], "linear", C=3, digits=digits)
    low, high = found.enclosure
    assert found.status == "optimal" and (found.digits == digits or "too near 0" in found.note)
    assert not found.digits or (high - low) * 10**found.digits <= low


def test_few_digits_keep_the_light_support_vectors():
    assert verify.dual_svm([[1, 0], [0, 100]], [0, 1], "linear", digits=1).support == [0, 1]
