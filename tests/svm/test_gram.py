"""Supplied Gram matrices, which rounding may have left indefinite."""

import json
import math
from fractions import Fraction

import flint
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_moons
from sklearn.metrics.pairwise import rbf_kernel

import verify
from tests.helpers.svm import assert_certified, by_mpmath, clusters, tied
from verify.numerics.rationals import as_fraction


@pytest.mark.parametrize("precision", [np.float64, np.float32])
@pytest.mark.parametrize("C", [None, 1])
def test_a_rounded_gram_matrix_of_low_rank_is_ordinary(precision, C):
    X, y = clusters(300, 6)
    gram = (X @ X.T * (1 + 1e-16 * np.triu(np.ones(300)))).astype(precision)
    found = verify.dual_svm(gram, y, "precomputed", C)
    assert (
        found.status == "optimal" and abs(found.q / verify.dual_svm(X, y, "linear", C).q - 1) < 1e-4
    )


def test_ties_broken_by_rounding():
    X, y = tied(60)
    X = X @ np.linalg.qr(clusters(10, 10)[0])[0]
    assert_certified(verify.dual_svm(X, y, "linear"), by_mpmath(X, y, ["linear"]))
    rounded = verify.dual_svm(X @ X.T, y, "precomputed")  # indefinite by rounding, among the ties
    assert rounded.enclosure[0] < 1 + 1e-12 and 1 - 1e-12 < rounded.enclosure[1] < 1 + 1e-6


ROUNDINGS = [lambda K: K.astype(np.float32), lambda K: K.round(6), lambda K: np.char.mod("%.6f", K)]


@pytest.mark.parametrize("rounded", ROUNDINGS)
@pytest.mark.parametrize("seed", range(20))
def test_low_rank_and_few_digits(rounded, seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(60, 4))
    y = np.sign(X @ random.normal(size=4))
    found = verify.dual_svm(rounded(X @ X.T), y, "precomputed")
    assert (found.status, found.digits) == ("optimal", 50) and "exactly as given" in found.note
    assert abs(1 / found.q - 1 / verify.dual_svm(X, y, "linear").q) < 1e-6


def least_on_the_simplex(K):
    """min uᵀKu for any symmetric K, from the stationary point of every face."""
    values = []
    for mask in range(1, 2 ** len(K)):
        face = [i for i in range(len(K)) if mask >> i & 1]
        block = flint.fmpq_mat(
            [[flint.fmpq(*K[i, j].as_integer_ratio()) + 1 for j in face] for i in face]
        )
        if block.det():
            z = block.solve(flint.fmpq_mat([[1]] * len(face))).entries()
            if min(z) > 0:
                values.append(1 / sum(z) - 1)
    return as_fraction(min(values))


@given(
    st.integers(0, 10**6),
    st.sampled_from(ROUNDINGS[:2]),
    st.sampled_from([0, 1e-6, 1e-3, 1]),
    st.sampled_from([None, 2**23]),
)
def test_the_bounds_hold_the_global_optimum_of_an_indefinite_matrix(seed, rounded, spread, C):
    """A small spread nearly ties the margins, which is where indefiniteness matters."""
    X, y = clusters(7, 3, gap=0, seed=seed)
    X[:, 0] = y * (1 + spread * X[:, 0])
    K = rounded(X @ X.T).astype(float)
    found = verify.dual_svm(K, y, "precomputed", C)
    least = least_on_the_simplex(K * np.outer(y, y) + np.eye(7) / (C or math.inf))
    low, high = found.l1_enclosure
    assert least <= 1 / low and (high is None or 1 / high <= least)
    assert found.status == "optimal" or spread == 1


def test_ties_in_single_precision_give_fewer_digits_and_say_so():
    X, y = clusters(60, 4, gap=0)
    X[:, 0] = y
    found = verify.dual_svm((X @ X.T).astype(np.float32), y, "precomputed")
    assert found.status == "optimal" and 3 <= found.digits < 10
    assert f"allows {found.digits} digits" in found.note and "K + εI" in found.note
    assert found.enclosure[0] < 1 < found.enclosure[1]


def test_six_decimals_of_small_entries_are_rounding():
    X, y = clusters(60, 4)
    assert verify.dual_svm((X @ X.T / 2000).round(6), y, "precomputed").status == "optimal"


@pytest.mark.parametrize("precision", [np.float64, np.float32])
@pytest.mark.parametrize("gamma", [0.1, 0.01])
def test_rounding_is_no_certificate(precision, gamma):
    X, y = make_moons(200, noise=0.3, random_state=0)
    found = verify.dual_svm(rbf_kernel(X, gamma=gamma).astype(precision), y, "precomputed")
    assert found.status == "undecided" and found.reason.startswith("rounding")
    assert found.enclosure[0] > 1e4 and found.enclosure[1] is None


def test_points_that_only_round_to_the_same_are_no_certificate():
    gram = rbf_kernel([[0], [1e-9], [1]], gamma=1)
    assert gram[0, 1] == 1 and "rounding" in verify.dual_svm(gram, [0, 1, 1], "precomputed").reason


def test_an_exact_matrix_keeps_its_certificate():
    X, y = make_moons(200, noise=0.3, random_state=0)
    whole = (9 * X).round()
    with pytest.raises(verify.NotSeparable) as refusal:
        verify.dual_svm(whole @ whole.T, y, "precomputed")
    assert not sum(
        u * (2 * int(y[i]) - 1) * whole[i].astype(int) for i, u in refusal.value.weights.items()
    ).any()
    rows = [*range(200), 7]
    with pytest.raises(verify.NotSeparable) as refusal:
        verify.dual_svm(rbf_kernel(X, gamma=0.1)[np.ix_(rows, rows)], [*y, 1 - y[7]], "precomputed")
    assert refusal.value.weights == {7: Fraction(1, 2), 200: Fraction(1, 2)}


def test_tiny_entries_are_not_taken_for_indefiniteness():
    assert verify.dual_svm(np.eye(2) * 1e-289, [0, 1], "precomputed").status == "optimal"
    with pytest.raises(verify.BadInput, match="scale it up"):
        verify.dual_svm(np.eye(2) * 1e-305, [0, 1], "precomputed")


def test_an_exact_matrix_is_not_said_to_be_rounded(monkeypatch):
    monkeypatch.setattr("verify.svm.gram.MAX_EXACT_ROWS", 10)
    X, y = tied(60)
    found = verify.dual_svm(X @ X.T, y, "precomputed")
    assert found.digits < 50 and "not shown to be PSD" in found.note


def test_with_slack_an_unknown_q_is_not_said_to_be_nonnegative(cli, write):
    gram = [[1000000, 1000001], [1000001, 1000000]]  # α = (1, 1), so q = −2
    found = verify.dual_svm(gram, ["a", "b"], "precomputed", C="0.5")
    assert found.status == "undecided" and found.enclosure[0] <= -2 and "−∞" in repr(found)
    matrix = write("\n".join(" ".join(map(str, row)) for row in gram), "gram.txt")
    command = "data", write("label\na\nb\n"), "--gram", matrix, "-C", "0.5"
    assert json.loads(cli(*command, "--json")[1])["sum"]["q"] == {"lower": None, "upper": None}
    assert "unknown (undecided" in cli(*command)[1]
