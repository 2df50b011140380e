import pytest
from flint import fmpq

from verify.authoring import Eq, absolute, real
from verify.crosschecks.falsifier import attack
from verify.crosschecks.shrinking import shrunk
from verify.library.svm import alpha, hard_margin, kernel, n
from verify.tactics.statement import Statement

K, x = kernel("K"), real("x")


def test_only_distinct_instances_are_counted():
    assert attack(Statement((), real("x") ** 2 >= 0), seed=0, draws=600).held == 16


def test_a_counterexample_is_shrunk_and_its_optimum_solved_again():
    svm = hard_margin.solution(K, alpha)
    found = attack(Statement([K, n >= 2, svm], svm.q <= 3), seed=0, draws=200).counterexample
    assert found.holds is False and all(found.truth(x, found.env) for x in found.statement.premises)
    assert found.env[n] == 2


def test_shrinking_drops_whichever_point_does_not_matter_and_rounds_the_rest():
    diagonal = [fmpq(3, 7), fmpq(123456, 11), fmpq(2, 9)]
    matrix = {(i, j): diagonal[i - 1] * (i == j) for i in (1, 2, 3) for j in (1, 2, 3)}
    statement = Statement(K, n >= 1)
    found = shrunk(
        statement,
        {n: {(): 3}, K.family: matrix},
        lambda x: max(x[K.family].values(), default=0) > 9000,
    )
    assert found == {n: {(): 1}, K.family: {(1, 1): 10000}}


@pytest.mark.parametrize(
    "given", [x <= -5, x < -1000, x > 10**6, 3 * x + 7 < -100, absolute(x) >= x + 1]
)
def test_a_number_is_found_beyond_any_linear_bound(given):
    assert attack(Statement(given, x**2 >= 0), 0, 5).held >= 1
    assert attack(Statement(given, Eq(x, 0)), 0, 5).counterexample
