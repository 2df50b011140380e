from dataclasses import replace
from pathlib import Path

import mpmath
import pytest
from flint import fmpq

from proofs import PAPER
from proofs.lemma_1 import from_kkt, lemma_1
from proofs.theorem_3 import theorem_3
from verify.authoring import Eq, array, integer, real, summation
from verify.claims.paper import Settings
from verify.claims.runner import Run
from verify.cli.loading import loaded
from verify.convex import lemke
from verify.crosschecks import high_precision
from verify.crosschecks.falsifier import attack
from verify.crosschecks.floats import cvxpy_agrees
from verify.crosschecks.high_precision import evaluate
from verify.crosschecks.scenarios import random_scenarios
from verify.library.existence import has_optimum
from verify.library.svm import C, hard_margin, kernel, n, t, with_slack
from verify.logic.evaluator import Problem
from verify.logic.polynomial import Polynomial
from verify.tactics.statement import Statement


def tally(statement, digits=50):
    return evaluate(statement, PAPER.scenarios(3, digits), 3, digits)


def test_tolerances_follow_the_digits_and_unseparable_data_never_passes():
    found = tally(theorem_3, digits=200)
    assert found.outcomes == {"hold": 28, "with no optimum": 4}
    assert found.residual_digits >= 200 and found.largest_count == 17
    assert found.cvxpy_agrees == found.mpmath_solves > 30 and mpmath.mp.dps == 15


@pytest.mark.parametrize("part", [lemma_1, from_kkt], ids=["at an optimum", "at a KKT point"])
def test_each_solve_that_is_counted_is_made_in_mpmath(part, monkeypatch):
    solved, minimise = [], lemke.minimise

    def watched(*arguments, **options):
        if (found := minimise(*arguments, **options)) and hasattr(found.point[0], "_mpf_"):
            solved.append(found)
        return found

    monkeypatch.setattr(lemke, "minimise", watched)
    high_precision._solved_in_mpmath.cache_clear()
    assert tally(part).mpmath_solves == len(solved) > 5


def test_a_false_statement_fails_and_one_with_no_program_counts_no_solve():
    assert set(tally(Statement(lemma_1.given, Eq(lemma_1.shows.first, 1))).outcomes) == {
        "fail",
        "with no optimum",
    }
    assert tally(Statement((), real("x") ** 2 >= 0)).mpmath_solves == 0


def test_names_never_change_the_evidence():
    def evidence(count, penalty, matrices):
        m, C, Ks = integer(count), real(penalty), kernel(matrices, integer(count))
        svm = with_slack.solution(summation(t, m, Ks[t]), C, array("a", n), array("b", n))
        statement = Statement([Ks, C > 0, svm], svm.q <= svm.l1)
        found = evaluate(statement, random_scenarios(0, 20), 0, 20)
        return replace(found, count_name=""), attack(statement, 0, 20).held

    usual = evidence("m", "C", "K")
    assert usual == evidence("M", "rho", "G") and usual[0].outcomes == {"hold": 30}


def test_cvxpy_can_disagree():
    x = Polynomial([((1,), fmpq(1))])
    problem = Problem(1, x * x - x, [(x, False)])
    assert cvxpy_agrees(problem, lemke.Optimum([fmpq(1, 2)], [0]))
    assert not cvxpy_agrees(problem, lemke.Optimum([fmpq(49, 100)], [0]))


def test_that_an_optimum_exists_is_checked_by_solving_for_it():
    K = kernel("K")
    always = tally(Statement([K, C > 0], has_optimum(with_slack, K, C)))
    assert always.outcomes == {"hold": 16} and always.mpmath_solves == 16
    assert tally(Statement(K, has_optimum(hard_margin, K))).outcomes == {"hold": 12, "fail": 4}


def test_an_optimum_that_is_zero_but_for_rounding_does_not_upset_cvxpy():
    with loaded(Path(__file__).parents[2] / "docs/examples/classics.py") as paper:
        (claim,) = (each for each in paper.load_claims() if each.id == "svm-dual")
        found = Run(paper, Settings()).tally(claim.parts[3])
    assert found.cvxpy_agrees == found.mpmath_solves > 10
