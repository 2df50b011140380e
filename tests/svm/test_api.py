"""The checks on input, and each limit at its edge."""

import doctest
import math
from decimal import Decimal
from fractions import Fraction

import flint
import numpy as np
import pytest

import verify
from tests.helpers.svm import assert_certified, clusters
from verify.svm import api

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
        (([[flint.arb(1, 1)], [2]], [0, 1]), "a ball"),
        (([[None], [2]], [0, 1]), "row 1, column 1"),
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


def test_the_docstring_example():
    assert doctest.testmod(api) == (0, 2)


class NotAvailable:
    """Behaves as pandas' NA does."""

    __hash__ = object.__hash__

    def __eq__(self, other):
        return self

    __ne__ = __eq__

    def __bool__(self):
        raise TypeError("boolean value of NA is ambiguous")


@pytest.mark.parametrize(
    "missing", [None, math.nan, np.float32("nan"), Decimal("NaN"), NotAvailable()]
)
@pytest.mark.parametrize("label", ["a", 1])
@pytest.mark.parametrize("container", [list, tuple, np.array, lambda y: [[each] for each in y]])
def test_a_missing_label_names_its_row(missing, label, container):
    with pytest.raises(verify.BadInput, match="row 2 has no label"):
        verify.dual_svm([[1], [2], [3]], container([label, missing, label]))


@pytest.mark.parametrize(
    "y", [np.ma.masked_equal([0, 9, 1], 9), np.array(["2020", "NaT", "2021"], "M8[Y]")]
)
def test_numpys_own_missing_labels(y):
    with pytest.raises(verify.BadInput, match="row 2 has no label"):
        api.signs(y)


@pytest.mark.parametrize("limit", [None, math.inf, 10**400, 2.5, np.float32(9)], ids=type)
def test_a_time_limit(limit):
    assert verify.dual_svm(X4, Y4, time_limit=limit).status == "optimal"


@pytest.mark.parametrize("limit", [-1, math.nan, "soon", True, [1], 1j])
def test_a_bad_time_limit(limit):
    with pytest.raises(verify.BadInput, match="time_limit"):
        verify.dual_svm(X4, Y4, time_limit=limit)


def ones(*shape):
    return np.broadcast_to(1.0, shape)


@pytest.mark.parametrize(
    "check, at_the_limit, past_it",
    [
        (api.features_of, (100_000, 1), (100_001, 1)),
        (api.features_of, (2, 1_000_000), (2, 1_000_001)),
        (api.features_of, (50_000, 1000), (16_667, 3000)),
        (api.gram_of, (15_000, 15_000), (15_001, 15_001)),
    ],
)
def test_the_limits_on_size(check, at_the_limit, past_it):
    assert check(ones(*at_the_limit), at_the_limit[0]).floats.shape == at_the_limit
    with pytest.raises(verify.BadInput, match="limit"):
        check(ones(*past_it), past_it[0])


def test_the_limits_on_kernels_and_digits():
    found = verify.dual_svm([[3], [-3]], [0, 1], ["linear"] * 100, digits=10_000)
    assert_certified(found, Fraction(1, 900), 10_000, known_to=0)
    with pytest.raises(verify.BadInput, match="100 kernels"):
        verify.dual_svm(X4, Y4, ["linear"] * 101)
    for digits in (0, 10_001):
        with pytest.raises(verify.BadInput, match="from 1 to 10,000"):
            verify.dual_svm(X4, Y4, digits=digits)
