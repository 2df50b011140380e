import subprocess
import sys

import pytest

from verify.authoring import And, array, know, real
from verify.library.optima import tight
from verify.library.svm import C, kernel, n, with_slack
from verify.logic.terms import Rejected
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
