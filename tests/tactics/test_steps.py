import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from verify.authoring import (
    And,
    Claim,
    Eq,
    Hypothesis,
    Rational,
    array,
    by_cases,
    exists,
    have,
    induction,
    integer,
    know,
    listed,
    obtain,
    real,
    summation,
    suppose,
)
from verify.claims.runner import check_claims
from verify.library.optima import tight
from verify.library.sums import split
from verify.library.svm import C, kernel, n, with_slack
from verify.logic.terms import Rejected
from verify.logic.values import value
from verify.tactics.lemma import Lemma

x = real("x")


def test_signs_are_known_of_what_the_facts_mention():
    svm = with_slack.solution(kernel("K"), C, array("alpha", n), array("xi", n))
    proved = Lemma([svm.K, C > 0, svm], svm.q <= svm.l1, lambda: know(tight(svm), svm.l1_is_total))
    assert proved.theorem.formula == proved.formula


def test_facts_are_picked_by_what_they_say_and_variables_by_the_names_that_were_typed():
    a = real("alpha_1")
    both = Lemma(a >= 1, And(a >= 0, And(a > -1, 2 * a >= 2)))
    assert Lemma(x >= 3, x >= 1, lambda: know(both(alpha_1=x)[2 * x >= 2])).theorem
    with pytest.raises(Rejected, match="no part that says x ≥ 7"):
        _ = Lemma(x >= 3, x >= 1, lambda: both(alpha_1=x)[x >= 7]).theorem


def test_what_a_proof_can_see_does_not_depend_on_what_was_imported():
    code = """
import sys
from verify.logic.terms import Log
from verify.notation.arrays import real
from verify.tactics.lemma import Lemma
x = real("x")
assert Lemma(x > 1, Log(x) / x > 0).theorem and "verify.library" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_what_exists_can_be_named_but_not_taken_out_of_its_block():
    y = real("y")
    between = Hypothesis(exists([y], And(x < y, y < 1)))

    def using(last_line, variable=y):
        def proof():
            with obtain(variable, by=between):
                have(last_line)

        return Lemma(between, x < 1, proof)

    assert using(x < 1).theorem.formula == using(x < 1).formula
    with pytest.raises(Rejected, match="mentions what was obtained"):
        _ = using(y < 1).theorem
    with pytest.raises(Rejected, match="mentions what was obtained"):  # x is not a new name
        _ = using(x < 1, variable=x).theorem
    with pytest.raises(Rejected, match="does not say that something exists"):
        _ = Lemma(x < 1, x < 2, lambda: obtain(y, by=Hypothesis(x < 1))).theorem


def test_a_long_proof_can_still_use_a_line_from_its_middle():
    ys = [real(f"y_{k}") for k in range(150)]
    chain = [a <= b for a, b in pairwise(ys)]
    assert Lemma(chain, ys[70] <= ys[72]).theorem and Lemma(chain, ys[0] <= ys[-1]).theorem
    with pytest.raises(Rejected):
        _ = Lemma(chain, ys[72] <= ys[70]).theorem


def test_the_textbook_inductions_need_no_hint():
    i, k = integer("i"), integer("k")

    def by_induction(says):
        claim = Claim("induction", "By induction")

        @claim.proves(given=[n >= 0, x >= -1], shows=says(n))
        def _():
            with induction(k, says(k)) as always:
                have(says(k + 1))
            know(always(n))

        return check_claims(claim)[0].verdict

    assert by_induction(lambda k: Eq(summation(i, k, i), k * (k + 1) / 2)) == "proved"
    assert by_induction(lambda k: (1 + x) ** k >= 1 + k * x) == "proved"
    assert by_induction(lambda k: Eq(summation(i, k, i), k * k)) == "refuted"


def with_a_case_missing():
    with suppose(x < 0) as below:
        have(x * x > 0, by=below.given * below.given)
    with suppose(x > 0) as above:
        have(x * x > 0)
    by_cases(below, above)


@pytest.mark.parametrize(
    ("proof", "message"),
    [
        (with_a_case_missing, "leave something out: cannot show x < 0 or x > 0"),
        (lambda: induction(n, n >= 1), "the first case, n = 0"),
        (lambda: have(x <= x, by=Claim("other", "Other")), "this Claim is not a fact"),
        (lambda: have(x <= x, by=[x >= 0]), "this formula is not a fact"),
        (lambda: split(x), "f cannot be x; the fact's variables are f, a, k, b"),
        (lambda: array("A", n, 2) @ array("v", 3), "uᵀv do not fit: they are 2 and 3"),
        (lambda: x ** Rational(1, 2), "write Sqrt"),
    ],
)
def test_a_mistake_is_named(proof, message):
    with pytest.raises(Rejected, match=message):
        _ = Lemma((), x * x >= 0, proof).theorem


def test_matrices_are_transposed_and_multiplied_as_in_numpy():
    A, B, u, v = [[1, 2, 3], [4, 5, 7]], [[2, -1], [0, 3]], [3, -2], [1, 5, -4]
    ours, theirs = (map(make, (A, B, u, v)) for make in (listed, np.array))

    def products(A, B, u, v):
        return [
            u.T @ A @ v,
            u.T @ B.T @ A @ v,
            v.T @ (A.T @ u),
            u.T @ (A @ A.T) @ u,
            u.T @ B.T @ B @ u,
        ]

    assert [value(each, {}) for each in products(*ours)] == list(map(int, products(*theirs)))
