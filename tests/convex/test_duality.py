from dataclasses import replace

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify.authoring import (
    And,
    Claim,
    Eq,
    Exp,
    Program,
    array,
    each,
    psd,
    squared_norm,
    tabulate,
    total,
)
from verify.claims.runner import check_claims
from verify.convex import lemke
from verify.convex.duality import Duality
from verify.convex.program import Indexed
from verify.crosschecks.falsifier import attack
from verify.library.svm import HALF, C, alpha, gram, i, j, n, phi, xi, y
from verify.logic.evaluator import Evaluator, Problem
from verify.logic.normal import normal, same
from verify.logic.polynomial import Polynomial
from verify.logic.terms import Rejected
from verify.report.rendering import render
from verify.tactics.lemma import Lemma

from .programs import HINGE, PROGRAMS, RIDGE, b, lam, r, slack_primal, w

LEMMAS = ["expansion", "solving", "sufficiency", "dual_is_minimum", "no_gap"]
q = alpha.T @ gram(phi, y) @ alpha


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.name)
def test_duality_is_proved_and_holds_on_instances(program):
    derived = program.duality
    for lemma in [*(getattr(derived, name) for name in LEMMAS), derived.slackness_identity()]:
        assert lemma.theorem.formula == lemma.formula and not lemma.theorem.assumptions
        attacked = attack(lemma, seed=0, draws=10)
        assert attacked.held and not attacked.counterexample


def test_variables_that_enter_linearly_become_constraints_of_the_dual():
    dual = HINGE.duality.dual
    assert dual.variables == [alpha]
    assert same(dual.feasibility, And(alpha >= 0, alpha <= C, Eq(y.T @ alpha, 0)))
    assert normal(dual.objective) == normal(total(alpha) - q / 2)


def test_ridge_regression_is_solved_for_w_though_its_coefficient_is_a_symbol():
    K = tabulate({i: n, j: n}, phi[i].T @ phi[j])
    textbook = y.T @ alpha - HALF * (alpha.T @ K @ alpha) / lam - HALF * squared_norm(alpha)
    assert RIDGE.duality.dual.variables == [alpha]
    assert normal(RIDGE.duality.dual.objective) == normal(textbook)


@pytest.mark.parametrize("multiple", [HALF, 1, 3])
def test_the_dual_and_the_identity_change_with_the_primal(multiple):
    derived, penalty = slack_primal(multiple * C).duality, multiple * C * squared_norm(xi)
    assert normal(derived.dual.objective) == normal(total(alpha) - q / 2 - penalty)
    assert same(derived.dual.feasibility, And(alpha >= 0, alpha <= 2 * multiple * C * xi))
    assert same(derived.slackness_identity([q]).shows, Eq(total(alpha), q + 2 * penalty))


def doubled(slopes):
    return [Indexed(slope.extents, 2 * slope.body) for slope in slopes]


WRONG = {
    "lagrangian": ("expansion", lambda right: right + r.T @ xi),
    "gradients": ("expansion", doubled),
    "curvature": ("expansion", lambda right: right / 2),
    "stationarity": ("solving", lambda right: [right[0], Eq(r, xi - alpha)]),
    "solved": ("dual_is_minimum", lambda right: right | {r.family: (xi - alpha).family}),
    "substituted": ("dual_is_minimum", lambda right: right + 1),
    "dual_objective": ("dual_is_minimum", lambda _: total(alpha) - q / 2 - squared_norm(xi) / 2),
    "dual_constraints": ("no_gap", lambda right: right[:1]),
}


@pytest.mark.parametrize("field", WRONG)
def test_the_checker_refuses_a_wrong_derivation(field):
    name, change = WRONG[field]
    derived = Duality(slack_primal(C / 2))
    right = derived.derivation
    derived.derivation = replace(right, **{field: change(getattr(right, field))})
    with pytest.raises(Rejected):
        _ = getattr(derived, name).theorem


def test_a_wrong_identity_is_refuted_and_its_page_says_so():
    program, claim = slack_primal(C / 2), Claim("wrong", "Wrong")
    right = program.duality.derivation
    program.duality.derivation = replace(right, slackness=total(alpha) - q)
    claim.derives_identity("", program)
    (result,) = check_claims(claim)
    assert result.verdict == "refuted"
    assert "has not confirmed" in render("details", markdown=False, result=result)


def test_a_dual_in_other_unknowns_is_derived_again_in_those():
    value = total(alpha) - q / 2 - squared_norm(alpha + r) / (2 * C)

    def verdict(objective, variables):
        theirs = Program(
            "Theirs",
            parameters=[phi, y, C],
            variables=variables,
            maximise=objective,
            subject_to=[x >= 0 for x in variables],
        )
        claim = Claim("same", "The same")
        claim.includes("", slack_primal(C / 2).duality.dual_is(theirs.solution(*theirs.arguments)))
        (result,) = check_claims(claim)
        return result.verdict, "".join(result.notes.problems)

    assert verdict(value, [alpha, r]) == ("proved", "")
    assert verdict(value + total(r), [alpha, r]) == ("refuted", "")
    found, why = verdict(total(alpha) - q / 2 - squared_norm(alpha) / (2 * C), [alpha])
    assert found == "error" and "cannot be compared" in why


def verdict_on_dual(program, **dual):
    theirs, claim = Program("Theirs", parameters=program.parameters, **dual), Claim("same", "Same")
    claim.includes("", program.duality.dual_is(theirs.solution(*theirs.arguments)))
    return check_claims(claim)[0].verdict


@pytest.mark.parametrize(
    ("aim", "verdict"),
    [
        ({"maximise": total(alpha) - q / 2}, "proved"),
        ({"minimise": q / 2 - total(alpha)}, "proved"),
        ({"minimise": total(alpha) - q / 2}, "refuted"),
        ({"maximise": q / 2 - total(alpha)}, "refuted"),
        ({"maximise": total(alpha) - q / 2 + y.T @ alpha}, "proved"),
    ],
)
def test_duals_are_compared_by_their_aims_on_feasible_points(aim, verdict):
    constraints = [alpha >= 0, alpha <= C, Eq(y.T @ alpha, 0)]
    assert verdict_on_dual(HINGE, variables=[alpha], subject_to=constraints, **aim) == verdict


def test_a_dual_may_use_that_a_matrix_is_symmetric():
    K = array("K", n, n)
    portfolio = Program(
        "Portfolio",
        parameters=[K, y, C],
        variables=[xi],
        minimise=HALF * (xi.T @ K @ xi),
        subject_to={lam: y.T @ xi >= C, r: xi >= 0},
        given=psd(K),
    )
    value, above = lam * C - HALF * (xi.T @ K @ xi), each(i, n, K[i].T @ xi >= lam * y[i])
    dual = {"variables": [lam, xi], "maximise": value, "subject_to": [lam >= 0, above]}
    assert verdict_on_dual(portfolio, **dual) == "proved"


@pytest.mark.parametrize(
    ("objective", "constraints", "complaint"),
    [
        (-squared_norm(w), [], "cannot show"),
        (total(w) ** 3, [], "must be quadratic"),
        (Exp(total(w)), [], "must be quadratic"),
        (squared_norm(w), [squared_norm(w) <= 1], "constraints affine"),
        (squared_norm(w), [w[1] >= 1], "all of its entries"),
    ],
)
def test_a_program_that_cannot_be_derived_gets_no_proof(objective, constraints, complaint):
    program = Program("P", parameters=[], variables=[w], minimise=objective, subject_to=constraints)
    with pytest.raises(Rejected, match=complaint):
        _ = program.duality.sufficiency.theorem


vectors = st.lists(st.integers(-2, 2), min_size=4, max_size=4)


def affine(numbers):
    return Polynomial(((k,) if k else (), fmpq(c)) for k, c in enumerate(numbers))


@given(st.lists(vectors, max_size=3), st.lists(st.tuples(vectors, st.booleans()), max_size=4))
def test_lemke_finds_an_optimum_that_the_evaluator_accepts(squares, constraints):
    objective = Polynomial.total(affine(row) * affine(row) for row in squares)
    rows = [(affine([0 if equal else abs(row[0]), *row[1:]]), equal) for row, equal in constraints]
    point, multipliers = lemke.minimise(Problem(3, objective, rows), fmpq)  # 0 is feasible
    assert all(row.at(point) == 0 if equal else row.at(point) >= 0 for row, equal in rows)
    least = Problem(3, objective - objective.at(point), rows)
    assert Evaluator(lambda _: ("multipliers", multipliers)).decide(least) is True


def test_a_stationary_point_of_a_concave_program_refutes_nothing():
    concave = Program(
        "Concave", parameters=[], variables=[b], minimise=-(b**2), subject_to=[b >= 0, b <= 1]
    )
    assert attack(Lemma(concave.solution(b), Eq(b, 1)), seed=0, draws=10).counterexample is None
