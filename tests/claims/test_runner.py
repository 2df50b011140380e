from itertools import permutations

import pytest

from tests.helpers import result_of
from verify.authoring import (
    Claim,
    Definition,
    Eq,
    Exp,
    Hypothesis,
    Log,
    Sqrt,
    array,
    derive,
    have,
    induction,
    integer,
    know,
    real,
    real_power,
    total,
    two_to,
)
from verify.claims.paper import Settings
from verify.claims.runner import check_claims
from verify.errors import BadInput
from verify.library.svm import HALF, hard_margin, kernel, m, n
from verify.logic.terms import Rejected
from verify.report.pages import pages
from verify.results.notes import Observation, ReportNotes

x = real("x")


def test_a_rejected_step_names_its_line_and_what_is_left_over():
    claim, svm = Claim("step", "Step"), hard_margin.solution(kernel("K"), array("alpha", n))

    @claim.proves(given=[svm.K, svm], shows=svm.q >= 0)
    def proof():
        have(Eq(svm.value, total(svm.alpha) + HALF * svm.q))

    (result,) = check_claims(claim)
    rejection = result.notes.parts[0].rejection
    assert (result.verdict, result.exit_code) == ("error", 1)
    assert f"test_runner.py, line {proof.body.__code__.co_firstlineno + 2}" in rejection
    assert "residual     αᵀKα  (not known to be zero)" in rejection


def test_a_proof_cannot_bring_its_own_hypothesis():
    claim = Claim("smuggled", "Smuggled")
    claim.proves(shows=x**2 + 1 >= x)(lambda: derive(x**2 + 1 >= x, by=Hypothesis(x <= 0)))
    (result,) = check_claims(claim)
    assert (
        result.verdict == "error"
        and "assumes what the claim does not" in result.notes.parts[0].rejection
    )


def test_a_closed_assumption_leaves_the_claim_undecided():
    claim = Claim("assumed", "Assumed")
    claim.proves(shows=x**2 + 1 >= x)(lambda: derive(x**2 + 1 >= x, by=Hypothesis(Eq(1, 0))))
    assert check_claims(claim)[0].verdict == "undecided"


def test_claims_that_prove_each_other_prove_nothing():
    one, other = Claim("one", "One"), Claim("other", "Other")
    first = one.proves(shows=x**4 + 1 >= x)(lambda: derive(x**4 + 1 >= x, by=second(x)))
    second = other.proves(shows=x**4 >= x - 1)(lambda: derive(x**4 >= x - 1, by=first(x)))
    with pytest.raises(BadInput, match="circle: one uses other uses one"):
        check_claims(one, other)


def test_a_cited_fact_marks_all_that_rests_on_it():
    source, near, far = (Claim(name, name) for name in ("source", "near", "far"))
    cited = source.cites("a book", shows=x**4 + 1 >= x)
    first = near.proves(shows=x**4 + 2 >= x)(lambda: derive(x**4 + 2 >= x, by=cited(x)))
    far.proves(shows=x**4 + 3 >= x)(lambda: derive(x**4 + 3 >= x, by=first(x)))
    found = {result.id: (result.verdict, result.cites) for result in check_claims(far)}
    assert found == {
        "far": ("proved", ["source"]),
        "near": ("proved", ["source"]),
        "source": ("cited", []),
    }


def test_a_stored_counterexample_is_checked_again():
    claim = Claim("stale", "Stale")
    claim.refutes(shows=x**2 >= x, example={x: 2})
    (result,) = check_claims(claim)
    assert (result.verdict, result.exit_code) == ("error", 1)


def test_a_statement_that_survives_is_undecided():
    claim = Claim("open", "Open")
    claim.conjectures(shows=Exp(x) + Exp(-x) >= 2 + x**2)
    (result,) = check_claims(claim)
    assert (result.verdict, result.exit_code) == ("undecided", 3)


@pytest.mark.parametrize(
    "given, shows, body",
    [
        (x < 0, real_power(x, 3) > 0, lambda: derive(Exp(3 * Log(x)) > 0)),
        (Eq(x, 0), Eq(x / x, 0), lambda: derive(Eq(x / x, 0), by=derive(Eq(x, 0)) * (1 / x))),
        ((), Eq(0 / (x - 17), 0), lambda: None),
        ((), Sqrt(x + 1000) ** 2 >= 0, lambda: None),
    ],
)
def test_a_conclusion_that_may_be_undefined_is_no_pass(given, shows, body):
    claim = Claim("undefined", "Undefined")
    claim.proves(given=given, shows=shows)(body)
    (result,) = check_claims(claim)
    assert result.verdict == "error" and "may be undefined" in result.notes.parts[0].rejection


@pytest.mark.parametrize(
    "given, shows, message",
    [
        (Eq(total(array("v", m)), 0), Eq(total(array("v", n)), 0), "used with the sizes"),
        (x < 0, Definition("|{1}|", [x], x)(x) > 0, "both written"),
        (x < 0, Definition("f({1})", [x], x)(x) > Definition("f({1})", [x], -x)(x), "both written"),
        ((), two_to(-1) > 7, "negative power"),
    ],
)
def test_a_statement_that_would_mislead_when_printed_gets_no_verdict(given, shows, message):
    claim = Claim("misleading", "Misleading")
    claim.conjectures(given=given, shows=shows)
    (result,) = check_claims(claim)
    assert result.verdict == "error" and message in result.notes.problems[0]
    assert b"**error.**" in dict(pages([result], ReportNotes("Title", "again")))["misleading.md"]


def test_a_refuted_statement_cannot_be_cited():
    law, no, yes = Claim("law", "Law"), Claim("no", "No"), Claim("yes", "Yes")
    cited = law.cites("folklore", shows=x <= 10**30)
    no.refutes(shows=x <= 10**30, example={x: 10**30 + 1})
    yes.proves(shows=x <= 10**31)(lambda: know(cited(x)))
    for order in permutations([law, no, yes]):
        found = {each.id: (each.verdict, each.exit_code) for each in check_claims(*order)}
        assert found == {"law": ("error", 1), "no": ("refuted", 0), "yes": ("undecided", 3)}


def test_a_proof_that_never_ends_leaves_its_claim_undecided_and_the_others_judged():
    def forever():
        while True:
            have(x**2 >= 0)

    slow, quick = Claim("slow", "Slow"), Claim("quick", "Quick")
    slow.proves(shows=x**4 + 1 >= x)(forever)
    quick.proves(shows=x**2 >= 0)(lambda: None)
    results = check_claims(slow, quick, settings=Settings(time_limit=4, brief=True))
    assert [(each.verdict, each.exit_code) for each in results] == [("undecided", 3), ("proved", 0)]
    assert results[0].notes.unfinished == ["the proof"]


def test_a_python_error_in_a_proof_is_bad_input_and_not_falsehood():
    result = result_of(x**2 >= 0, body=lambda: 1 / 0)
    assert (result.verdict, result.exit_code) == ("error", 2)
    assert "ZeroDivisionError" in result.notes.parts[0].rejection


@pytest.mark.parametrize("decides, verdict", [(True, "undecided"), (False, "reproduced")])
def test_an_experiment_is_reproduced_by_what_came_out(decides, verdict):
    found = [Observation("One", True, ""), Observation("Other", False, "", decides)]
    (result,) = check_claims(Claim("trial", "Trial", experiment=lambda _: found))
    assert (result.verdict, result.notes.heading) == (verdict, "Trial (1 of 2 findings came out)")


def page_of(results):
    return next(pages(results, ReportNotes("", "")))[1].decode()


@pytest.mark.parametrize("at, verdict", [(1, "proved"), (2, "error")])
def test_a_bound_is_called_attained_only_where_its_sides_are_equal(at, verdict):
    claim = Claim("tangent", "A tangent")
    claim.conjectures(shows=2 * x <= x**2 + 1, attained_at={x: at})
    results = check_claims(claim)
    assert results[0].verdict == verdict
    assert ("The bound is attained" in page_of(results)) == (verdict == "proved")


def test_a_hypothesis_from_a_cited_claim_marks_what_rests_on_it():
    cited, claim = Claim("far", "Far", source="elsewhere"), Claim("near", "Near")
    claim.conjectures(given=cited.supplies(x >= 2), shows=x >= 1)
    near, far = check_claims(claim)
    assert (near.verdict, near.cites, far.verdict) == ("proved", ["far"], "cited")
    with pytest.raises(Rejected, match="not cited"):
        claim.supplies(x >= 2)


def test_an_induction_that_is_never_used_is_pointed_out():
    k = integer("k")

    def body():
        with induction(k, 2**k >= k + 1):
            have(2 ** (k + 1) >= k + 2)

    assert "by=block(n)" in result_of(2**n >= n + 1, n >= 0, body).notes.parts[0].rejection
