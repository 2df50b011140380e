"""The bounds on memory, which must change no result."""

import tracemalloc

import pytest

import verify
from tests.helpers.svm import assert_certified, by_mpmath, clusters
from verify.svm import arithmetic, dual, matrices


@pytest.mark.parametrize("C", [None, 1])
def test_with_next_to_nothing_kept(monkeypatch, C):
    X, y = clusters(90, 3, gap=1)
    kernels = ["rbf", "cosine", "poly:columns=1-2"]
    q = verify.dual_svm(X, y, kernels, C, digits=60).enclosure[0]
    monkeypatch.setattr(dual, "KEPT_FLOATS", 900)
    monkeypatch.setattr(dual, "KEPT_BYTES", 1)
    monkeypatch.setattr(matrices, "COPIED_FLOATS", 0)
    monkeypatch.setattr(matrices, "KEPT_INTEGERS", 0)
    assert_certified(verify.dual_svm(X, y, kernels, C), q)


def test_elimination_by_blocks(monkeypatch):
    X, y = clusters(40, 2, gap=0.3)
    whole = arithmetic.tiles
    monkeypatch.setattr(arithmetic, "tiles", lambda length, _: whole(length, 5))
    found = verify.dual_svm(X, y, "rbf:gamma=1e-2")
    assert_certified(found, by_mpmath(X, y, ["rbf:gamma=1e-2"], digits=200))


def test_the_most_rows_take_little_memory():
    X, y = clusters(100_000, 5, gap=6)
    tracemalloc.start()
    try:
        assert verify.dual_svm(X, y, "rbf").status == "optimal"
        assert tracemalloc.get_traced_memory()[1] < 300e6
    finally:
        tracemalloc.stop()
