"""The bounds on floating-point error."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers.svm import clusters
from verify.crosschecks.scenarios import mpmath_context
from verify.svm import rounding
from verify.svm.kernels import parse


@given(
    st.integers(0, 10**6),
    st.sampled_from(["linear", "cosine", "rbf", "rbf:gamma=50", "poly:degree=7,coef0=2"]),
    st.sampled_from([0, 1e5]),
    st.sampled_from([1, 1e-120, 1e120]),
)
def test_float_entries_are_within_their_stated_error(seed, spec, offset, scale):
    X = (clusters(5, 3, seed=seed)[0] + offset) * scale
    kernel, mp = parse(spec, X), mpmath_context(300)
    approximation = rounding.approximate(kernel, rounding.ScaledPoints(X, slice(None)), seed % 2)
    exact = np.array(
        kernel.gram([list(map(Fraction, row)) for row in X.tolist()], mp)
    ) / mp.convert(approximation.scale)
    assert abs(approximation.block(np.arange(5), slice(None)) - exact).max() <= approximation.error


def is_definite(matrix, shift, error=0):
    return rounding.is_positive_definite(
        lambda *at: matrix[at].copy(), matrix.diagonal() + shift, error
    )


def test_a_barely_indefinite_matrix_is_not_called_definite():
    matrix = np.array([[1, 1], [1, 1 - 2.0**-52]])
    assert not is_definite(matrix, 2.0**-54)
    assert is_definite(matrix, 1e-12)
    assert not is_definite(matrix, 1e-12, 1e-12)


@pytest.mark.parametrize("tile", [1, 7, 16, 100])
def test_cholesky_by_tiles_finds_the_least_eigenvalue(monkeypatch, tile):
    monkeypatch.setattr(rounding, "CHOLESKY_TILE", tile)
    matrix = clusters(30, 30)[0] / 10
    matrix = matrix + matrix.T
    least = np.linalg.eigvalsh(matrix)[0]
    assert is_definite(matrix, 1e-9 - least) and not is_definite(matrix, -1e-9 - least)
