import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify.authoring import Eq, Exp, Program, array, each, real, squared_norm, summation, total
from verify.convex import lemke
from verify.crosschecks.falsifier import attack
from verify.library.svm import HALF, C, alpha, d, hard_margin, i, n, phi, xi, y
from verify.logic.evaluator import Evaluator, Problem
from verify.logic.polynomial import Polynomial
from verify.logic.terms import Rejected
from verify.notation.printer import text
from verify.tactics.lemma import Lemma

w, r, b = array("w", d), array("r", n), real("b")
HINGE = Program(
    "Hinge",
    parameters=[phi, y, C],
    variables=[w, b, xi],
    minimise=HALF * squared_norm(w) + C * total(xi),
    subject_to={alpha: each(i, n, 1 - y[i] * (w.T @ phi[i] + b) <= xi[i]), r: xi >= 0},
    given=C > 0,
)
SIMPLEX = Program(
    "Fit",
    parameters=[phi, y],
    variables=[w],
    minimise=summation(i, n, (w.T @ phi[i] - y[i]) ** 2),
    subject_to=[Eq(total(w), 1), w >= 0],
)
LINEAR = Program("LP", parameters=[y], variables=[r], maximise=y.T @ r, subject_to=[r >= 0, r <= 1])


@pytest.mark.parametrize("program", [HINGE, SIMPLEX, LINEAR, hard_margin], ids=lambda p: p.name)
@pytest.mark.parametrize("name", ["expansion", "sufficiency", "dual_is_minimum", "no_gap"])
def test_duality_is_proved_and_holds_on_instances(program, name):
    derived = getattr(program.duality, name)
    assert derived.theorem.formula == derived.formula and not derived.theorem.assumptions
    attacked = attack(derived, seed=0, draws=15)
    assert attacked.held and not attacked.counterexample


def test_variables_that_enter_linearly_become_constraints_of_the_dual():
    dual = HINGE.duality.dual
    assert dual.variables == [alpha]
    constraints = [text(constraint) for constraint in dual.feasibility.args]
    assert constraints[:2] == ["∀i ∈ [n]: α[i] ≥ 0", "∀i ∈ [n]: C − α[i] ≥ 0"]
    assert constraints[2].endswith("= 0") and "y[" in constraints[2]


@pytest.mark.parametrize("objective", [-squared_norm(w), total(w) ** 3, Exp(total(w))])
def test_a_program_that_is_not_a_convex_quadratic_gets_no_proof(objective):
    with pytest.raises(Rejected):
        _ = Program(
            "P", parameters=[], variables=[w], minimise=objective
        ).duality.sufficiency.theorem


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
