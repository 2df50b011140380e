"""Entries mean exactly what they are."""

from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest

import verify
from tests.helpers.svm import assert_certified
from verify.numerics.rationals import as_fraction


def test_text_means_decimals_and_floats_mean_their_binary_values():
    assert_certified(verify.dual_svm([["0.1"], ["-0.1"]], ["a", "b"], "linear"), 100, known_to=0)
    assert_certified(
        verify.dual_svm([[0.1], [-0.1]], [0, 1], "linear"), 1 / Fraction(0.1) ** 2, known_to=0
    )


@pytest.mark.parametrize("half", [0.5, "0.5", np.float32(0.5), Fraction(1, 2)])
@pytest.mark.parametrize("whole", [int, np.int64])
def test_long_integers_among_other_numbers_are_not_rounded(half, whole):
    X = [[whole(2**60 + 1), half], [whole(2**60 - 1), half]]
    assert_certified(verify.dual_svm(X, [0, 1], "linear"), 1 + 2**122, known_to=0)


def test_a_float_among_text_keeps_its_binary_value():
    found = verify.dual_svm([[0.1], ["-1"]], [0, 1], "linear")
    assert_certified(found, 1 / Fraction(0.1) ** 2, known_to=0)


with mpmath.workprec(200):
    LONG = mpmath.mpf(1) / 3


@pytest.mark.parametrize(
    "x",
    [LONG, flint.fmpq(1, 3), Fraction(1, 3), Decimal("0.3"), np.longdouble(1) / 3, flint.fmpz(3)],
)
def test_exact_types_are_taken_exactly(x):
    assert_certified(
        verify.dual_svm([[x], [-5]], [0, 1], "linear"), as_fraction(x) ** -2, known_to=0
    )
    found = verify.dual_svm([[x, 0], [0, 1]], [0, 1], "precomputed")
    assert_certified(found, 1 / as_fraction(x) + 1, known_to=0)


@pytest.mark.parametrize("matrix", [mpmath.matrix, flint.fmpq_mat, flint.fmpz_mat, np.array])
def test_matrix_types(matrix):
    assert_certified(
        verify.dual_svm(matrix([[2, 0], [0, 1]]), [0, 1], "precomputed"), Fraction(3, 2)
    )


@pytest.mark.parametrize(
    "a, b", [(np.int64(2**60 + 1), 2.0**60), (2**60 + 1, np.float64(2**60)), (LONG, Fraction(1, 3))]
)
def test_rows_that_only_compare_equal_are_no_certificate(a, b):
    with mpmath.workprec(200):  # where mpmath, like NumPy, rounds one side to compare them
        assert verify.dual_svm([[a, 1], [b, 1]], [0, 1], "linear").status == "optimal"
