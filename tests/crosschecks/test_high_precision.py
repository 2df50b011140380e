from fractions import Fraction

import mpmath
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from proofs.theorem_3 import theorem_3
from verify.convex import lemke
from verify.crosschecks.high_precision import evaluate
from verify.logic.evaluator import Problem
from verify.logic.polynomial import Polynomial
from verify.svm import precise, witness
from verify.svm.certificate import NotSeparable

rows_of_features = st.integers(1, 3).flatmap(
    lambda d: st.lists(st.lists(st.integers(-3, 3), min_size=d, max_size=d), min_size=1, max_size=6)
)


def gram_of(rows):
    return [[sum(a * b for a, b in zip(u, v, strict=True)) for v in rows] for u in rows]


def exact_l1(gram, ridge=0):
    """‖α‖₁ at the optimum, by Lemke's method in rationals; None if there is none."""
    size = len(gram)
    cost = [((i + 1,), fmpq(-1)) for i in range(size)] + [
        (tuple(sorted((i + 1, j + 1))), (fmpq(gram[i][j]) + ridge * (i == j)) / 2)
        for i in range(size)
        for j in range(size)
    ]
    rows = [(Polynomial([((i + 1,), fmpq(1))]), False) for i in range(size)]
    found = lemke.minimise(Problem(size, Polynomial(cost), rows), fmpq)
    return found and sum(found[0])


@given(rows_of_features, st.sampled_from([0, 0, 2]))
def test_the_bracket_holds_the_exact_answer_or_the_certificate_is_valid(rows, ridge):
    gram = gram_of(rows)
    if (expected := exact_l1(gram, ridge)) is None:
        with pytest.raises(NotSeparable) as refusal:
            precise.solve(gram, 30, ridge)
        u = refusal.value.weights
        assert sum(u.values()) == 1 and min(u.values()) > 0
        assert sum(u[i] * u[j] * gram[i][j] for i in u for j in u) == 0
    else:
        found = precise.solve(gram, 30, ridge)
        assert found.lower <= expected <= found.upper <= found.lower * (1 + fmpq(1, 10**30))


def test_a_thousand_digits():
    found = precise.solve([[2, 1], [1, 3]], 1000)
    assert abs(precise.exact(found.alpha[0]) - fmpq(2, 5)) < fmpq(1, 10**1000)
    assert mpmath.mp.dps == 15


def test_opposite_labels_on_one_point_cannot_be_separated():
    with pytest.raises(NotSeparable) as refusal:
        precise.solve([[1, -1], [-1, 1]], 50)
    assert refusal.value.weights == {0: Fraction(1, 2), 1: Fraction(1, 2)}


def test_the_second_witness_can_disagree():
    assert witness.agrees([[2, 1], [1, 3]], 0, 0.3)
    assert not witness.agrees([[2, 1], [1, 3]], 0, 0.31)


def test_tolerances_follow_the_digits_and_unseparable_data_never_passes():
    numbers = evaluate(theorem_3, seed=3, digits=200)
    assert numbers.outcomes == {"holds": 28, "not separable": 4}
    assert numbers.residual_digits >= 200
    assert all(numbers.solves.values()) and numbers.largest_m == 17
