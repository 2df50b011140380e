"""Statements that get a verdict with no proof written, and their false neighbours."""

import pytest

from verify.authoring import *
from verify.claims.paper import Settings
from verify.claims.runner import check_claims
from verify.library.svm import hard_margin, kernel
from verify.report.rendering import render
from verify.search.searching import searching_scope
from verify.tactics.lemma import Lemma

n, i, k = map(integer, "nik")
a, b, x, y, z, L = map(real, "abxyzL")
u, v, w = (array(name, n) for name in "uvw")
K, M = kernel("K"), kernel("M")


def result_of(given, shows, proof=None):
    claim = Claim("mine", "Mine")
    claim.proves(given=given, shows=shows)(proof) if proof else claim.conjectures(
        given=given, shows=shows
    )
    return check_claims(claim, settings=Settings(brief=True))[0]


def norm(vector):
    return Sqrt(squared_norm(vector))


TRUE = {
    "linear": ([x <= y, 2 * y <= z], 2 * x <= z),
    "product of signs": ([x < 0, y < 0], x * y > 0),
    "product of differences": ([a <= b, x <= y], a * y + b * x <= a * x + b * y),
    "monotone product": ([0 <= a, a <= b, 0 <= x, x <= y], a * x <= b * y),
    "cancel a positive factor": ([a > 0, a * x <= a * y], x <= y),
    "cancel a nonzero factor": ([Not(Eq(a, 0)), Eq(a * x, a * y)], Eq(x, y)),
    "cancel a difference": ([Not(Eq(a, b)), Eq(a * x, b * x)], Eq(x, 0)),
    "cancel a sum": ([a + b > 0, (a + b) * x <= (a + b) * y], x <= y),
    "squaring": ([0 <= x, x <= y], x**2 <= y**2),
    "from squares": ([y >= 0, x**2 <= y**2], x <= y),
    "roots increase": ([0 <= x, x <= y], Sqrt(x) <= Sqrt(y)),
    "root of a sum": ([x >= 0, y >= 0], Sqrt(x + y) <= Sqrt(x) + Sqrt(y)),
    "root of a product": ([x >= 0, y >= 0], Eq(Sqrt(x * y), Sqrt(x) * Sqrt(y))),
    "root of a square": (x >= 0, Eq(Sqrt(x**2), x)),
    "two means": ([x >= 0, y >= 0], Sqrt(x * y) <= (x + y) / 2),
    "a square": ([], 2 * x * y <= x**2 + y**2),
    "three squares": ([], x * y + y * z + z * x <= x**2 + y**2 + z**2),
    "a quartic": ([], 4 * x <= x**4 + 3),
    "fractions": ([x > 0, y > 0], 4 / (x + y) <= 1 / x + 1 / y),
    "reciprocals": ([0 < x, x < y], 1 / y < 1 / x),
    "Cauchy–Schwarz": ([], (u.T @ v) ** 2 <= squared_norm(u) * squared_norm(v)),
    "with roots": ([], u.T @ v <= norm(u) * norm(v)),
    "in a ball": ([squared_norm(u) <= 1, squared_norm(v) <= 4], u.T @ v <= 2),
    "in a form": (K, (u.T @ K @ v) ** 2 <= (u.T @ K @ u) * (v.T @ K @ v)),
    "with ones": (n >= 1, total(u) ** 2 <= n * squared_norm(u)),
    "triangle": ([], norm(u + v) <= norm(u) + norm(v)),
    "Young": (L > 0, u.T @ v <= L * squared_norm(u) / 2 + squared_norm(v) / (2 * L)),
    "PSD order": ([K, M, psd(M - K)], 2 * (u.T @ K @ v) <= u.T @ M @ u + v.T @ M @ v),
    "a defined vector": (
        Eq(w, u + v),
        squared_norm(w) <= 2 * squared_norm(u) + 2 * squared_norm(v),
    ),
    "absolute values": ([], absolute(x + y) <= absolute(x) + absolute(y)),
    "max and min": ([], Eq(Max(x, y) + Min(x, y), x + y)),
    "either": (Or(x <= -1, x >= 1), x**2 >= 1),
    "or": (x * y <= 0, Or(x <= 0, y <= 0)),
    "an implication": ([Implies(x > 0, y >= x), y >= 0], y >= x),
    "between": (x < y, exists([z], And(x < z, z < y))),
    "a quotient": (a > 0, exists([z], Eq(a * z, b))),
    "two witnesses": ([], exists([y, z], And(y > x, z > y))),
    "a vector": ([], exists([v], u.T @ v >= squared_norm(u))),
    "using existence": (exists([z], And(x <= z, z + 1 <= y)), x < y),
    "a weighted sum": (
        [n >= 1, each(i, n, w[i] > 0)],
        2 * total(u) <= total(w) + summation(i, n, u[i] ** 2 / w[i]),
    ),
}
FALSE_ONES = {
    "cancel what may be 0": ([a >= 0, a * x <= a * y], x <= y),
    "from squares": ([x**2 <= y**2], x <= y),
    "Cauchy–Schwarz": ([], 2 * (u.T @ v) ** 2 <= squared_norm(u) * squared_norm(v)),
    "in a ball": ([squared_norm(u) <= 1, squared_norm(v) <= 4], u.T @ v <= Rational(1999, 1000)),
    "on a sphere": ([Eq(squared_norm(u), 2), Eq(squared_norm(v), 3)], u.T @ v <= Rational(12, 5)),
    "in a form": ([K, u.T @ K @ u <= 3, v.T @ K @ v <= 3], u.T @ K @ v <= Rational(2999, 1000)),
    "either": (Or(x <= -1, x >= 1), x >= 1),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_routine_statement_needs_no_help(name):
    assert result_of(*TRUE[name]).verdict == "proved"


@pytest.mark.parametrize("name", FALSE_ONES)
def test_a_false_neighbour_is_refuted(name):
    assert result_of(*FALSE_ONES[name]).verdict == "refuted"


def interpolation(points, mu, smoothness):
    """That an L-smooth, μ-strongly convex function has these points, gradients and values."""
    for (p, g, f), (q, h, e) in (
        (one, other) for one in points for other in points if one is not other
    ):
        mixed = (
            squared_norm(g - h) / smoothness
            + mu * squared_norm(p - q)
            - 2 * mu / smoothness * ((g - h).T @ (p - q))
        )
        yield f >= e + h.T @ (p - q) + mixed / (2 * (1 - mu / smoothness))


x0, x1, best, g0, g1 = (array(name, n) for name in ("x_0", "x_1", "x_s", "g_0", "g_1"))
f0, f1, least = map(real, ("f_0", "f_1", "f_s"))
POINTS = [(x0, g0, f0), (best, 0 * g0, least)]


@pytest.mark.parametrize("step", [Rational(1, 2), 1, Rational(20, 11), Rational(19, 10)])
@pytest.mark.parametrize(("share", "verdict"), [(1, "proved"), (Rational(9999, 10000), "refuted")])
def test_the_rate_of_a_gradient_step_is_tight(step, share, verdict):
    mu = Rational(1, 10)
    rate = max((1 - step * mu) ** 2, (1 - step) ** 2)
    given = [n >= 1, Eq(x1, x0 - step * g0), *interpolation(POINTS, mu, 1)]
    assert (
        result_of(given, squared_norm(x1 - best) <= share * rate * squared_norm(x0 - best)).verdict
        == verdict
    )


@pytest.mark.parametrize(
    ("denominator", "verdict"), [(6, "proved"), (Rational(601, 100), "refuted")]
)
def test_the_rate_in_value_is_tight_for_any_smoothness(denominator, verdict):
    given = [n >= 1, L > 0, Eq(x1, x0 - g0 / L), *interpolation([*POINTS, (x1, g1, f1)], 0, L)]
    assert (
        result_of(given, f1 - least <= L * squared_norm(x0 - best) / denominator).verdict == verdict
    )


def test_the_search_uses_what_an_optimum_says():
    one, two = hard_margin.solution(K, u), hard_margin.solution(2 * K, v)
    assert result_of([K, one, two], Eq(one.q, 2 * two.q)).verdict == "proved"


def test_a_step_is_searched_for_and_its_facts_are_shown():
    result = result_of(
        [],
        2 * (u.T @ v) <= squared_norm(u) + squared_norm(v) + 1,
        lambda: have(2 * (u.T @ v) <= squared_norm(u) + squared_norm(v)),
    )
    assert result.verdict == "proved"
    assert str(result.notes.parts[0].lines[0].formula) in ("‖u − v‖² ≥ 0", "‖v − u‖² ≥ 0")


def test_a_witness_can_be_given():
    shows = exists([y], Eq(y**2, x))
    assert result_of(x >= 0, shows, lambda: have(shows, witness=[Sqrt(x)])).verdict == "proved"
    assert (
        "cannot show"
        in result_of(x >= 0, shows, lambda: have(shows, witness=[x])).notes.parts[0].rejection
    )


def test_a_false_step_is_shown_with_its_residual_and_a_counterexample():
    result = result_of(x >= 0, x <= x**2 + 1, lambda: have(x <= x**2))
    shown = render("details", markdown=False, result=result)
    assert result.verdict != "proved" and "residual" in shown
    assert "That step is false." in shown and "x = 1/2" in shown


def test_a_lemma_of_an_authors_may_use_the_search():
    @lemma(x, y, shows=2 * x * y <= x**2 + y**2)
    def two_squares():
        pass

    assert not two_squares.theorem.assumptions


def test_the_sides_of_a_counterexample_are_in_the_order_that_is_printed():
    shown = render("details", markdown=False, result=result_of([], x >= 2))
    assert "In x ≥ 2, the left side is 0 and the right side is 2." in shown


def test_a_sum_is_not_named_under_a_binder_of_its_own_index():
    t, A = integer("t"), array("A", n, n)
    size = squared_norm(A[t])
    given = [x > 0, size**2 <= y, summation(t, n, size**2) <= z, (x + size) * y <= (x + size) * z]
    assert not Lemma(given, y <= z, scope=searching_scope).theorem.assumptions


@pytest.mark.parametrize(("share", "verdict"), [(1, "proved"), (Rational(999, 1000), "refuted")])
def test_the_rate_of_a_gradient_step_for_any_constants(share, verdict):
    mu = real("mu")
    given = [n >= 1, mu > 0, mu < L, *interpolation(POINTS, mu, L)]
    bound = share * (1 - mu / L) ** 2 * squared_norm(x0 - best)
    assert result_of(given, squared_norm(x0 - g0 / L - best) <= bound).verdict == verdict
