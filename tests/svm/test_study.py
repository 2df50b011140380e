"""Many solves under one time limit. Time passes by a fixed step at each look at the clock."""

from fractions import Fraction
from itertools import count

import numpy as np
import pytest

import verify
from tests.helpers.svm import clusters
from verify.data import study
from verify.data.datasets import Dataset
from verify.svm import clock, rounding, solver
from verify.svm.numbers import Numbers


@pytest.fixture
def now(monkeypatch):
    steps = count(1)

    def monotonic():
        return next(steps) / 200

    for module in (clock, solver, study):
        monkeypatch.setattr(module, "monotonic", monotonic)
    return monotonic


def overlapping(specs, seconds, say=lambda _: None, digits=50):
    X, y = clusters(150, 1, gap=0.3)
    dataset = Dataset(y * 1.0, list(range(1, 151)), {}, [], None, Numbers(X))
    return study.Study(dataset, study.members_of(dataset, specs, []), None, digits, seconds, say)


HARD, EASY = [f"rbf:gamma=0.{k}" for k in (1, 2, 3)], ["rbf:gamma=1e9", "linear"]


def test_hard_kernels_share_the_limit_and_leave_time_for_easy_ones(now):
    said = []
    solves = overlapping(HARD + EASY, 12, said.append)
    *hard, easy, linear = (solves.solve([k]) for k in range(5))
    assert all(each.status == "undecided" and each.enclosure[0] > 1e6 for each in hard)
    assert easy.status == "optimal" and isinstance(linear, verify.NotSeparable)
    for which in ([0, 1], [0, 2], [1, 2], [0, 1, 2]):
        solves.solve(which)
    assert 10 < now() < 12 + clock.GRACE and len(said) > 12


def test_with_no_limit_given_a_huge_q_gets_a_lower_bound_soon(now):
    solves = overlapping(HARD, None)
    for which in ([0], [1], [2], [0, 1, 2]):
        found = solves.solve(which)
        assert found.status == "undecided" and "-C" in found.reason and found.enclosure[0] > 1e9
    assert now() < 10


def test_the_digits_certified_in_time_are_kept(now):
    found = overlapping(["rbf:gamma=1e7"], 3, digits=10_000).solve([0])
    low, high = found.enclosure
    assert found.status == "undecided" and "time limit" in found.reason
    assert 39 <= found.digits < 10_000 and (high - low) * 10**found.digits <= low


def test_the_limit_on_kernels():
    assert len(overlapping(["linear"] * 100, None).radii) == 100
    with pytest.raises(verify.BadInput, match="100 kernels"):
        overlapping(["linear"] * 101, None)


def of_grams(grams, C):
    y = np.arange(len(grams[0])) % 2 * 2.0 - 1
    dataset = Dataset(y, list(range(1, len(y) + 1)), {}, [], None)
    members = [(f"K{k}", Numbers(gram)) for k, gram in enumerate(grams)]
    return y, study.Study(dataset, members, C, 30, 60)


@pytest.mark.parametrize(
    ("rank", "C", "most"), [(60, None, 1), (60, Fraction(1), 1), (5, Fraction(1), 2)]
)
def test_each_gram_matrix_is_proved_psd_once_for_all_its_sums(rank, C, most, monkeypatch):
    """A singular one fails the first factorisation, and a second shows by how little."""
    factors = [np.random.default_rng(k).normal(size=(40, rank)) for k in range(3)]
    y, solves = of_grams(grams := [F @ F.T for F in factors], C)
    calls, factorise = [], rounding.is_positive_definite
    monkeypatch.setattr(
        rounding, "is_positive_definite", lambda *x: calls.append(1) or factorise(*x)
    )
    found = [solves.solve(which) for which in ([0], [1], [2], [0, 1], [0, 1, 2])]
    assert len(calls) == 3 * most and {each.status for each in found} == {"optimal"}
    assert abs(found[-1].q / verify.dual_svm(sum(grams), y, "precomputed", C).q - 1) < 1e-9


def test_a_sum_does_not_hide_a_matrix_that_is_not_psd():
    _, solves = of_grams([np.eye(4) * 9, np.diag([1.0, 1, 1, -1])], Fraction(1))
    with pytest.raises(verify.BadInput, match="K1 is not positive semidefinite"):
        solves.solve([0, 1])
