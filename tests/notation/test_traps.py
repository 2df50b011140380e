"""Ways in which SymPy's own expressions would change what was typed, or prove what is false."""

import pytest
import sympy
from flint import fmpq

from verify.authoring import (
    And,
    Claim,
    Eq,
    Exp,
    Implies,
    Log,
    Sqrt,
    array,
    derive,
    each,
    for_all,
    integer,
    real,
    summation,
)
from verify.claims.runner import check_claims
from verify.crosschecks.falsifier import completed
from verify.crosschecks.instances import Unmet
from verify.library.svm import hard_margin, kernel
from verify.logic import rules
from verify.logic.certificate import Entries
from verify.logic.evaluator import Evaluator
from verify.logic.normal import normal, same
from verify.logic.substitution import substitute
from verify.logic.terms import Le, Number, Rejected
from verify.notation.printer import text
from verify.tactics.lemma import Lemma

x, z = real("x"), real("z")
n, i, k = map(integer, "nik")
v = array("v", n)


def provable(shows, given=()):
    try:
        return bool(Lemma(given, shows).theorem)
    except Rejected:
        return False


@pytest.mark.parametrize(
    "term, typed, simplified",
    [(x / x, "x/x", 1), (Sqrt(x) ** 2, "(√x)²", x), (Exp(Log(x)), "exp(ln(x))", x)],
)
def test_nothing_is_rewritten_as_it_is_typed(term, typed, simplified):
    assert text(term) == typed
    assert not provable(Eq(term, simplified))


def test_a_partial_function_is_known_inside_its_domain():
    assert provable(And(Eq(x / x, 1), Eq(Sqrt(x) ** 2, x)), given=x > 0)


def test_a_true_inequality_stays_a_formula():
    assert isinstance(x**2 >= 0, Le)


def test_dividing_zero_by_itself_proves_nothing():
    general = Lemma(Eq(x, 0), Eq(x / z, 0))
    instance = rules.specialise(rules.specialise(general.theorem, x), x)
    assert text(instance.formula) == "x = 0 ⇒ x/x = 0"
    assert not provable(Eq(1, 0), given=[Eq(x, 0), Eq(x / x, 0)])


@pytest.mark.parametrize(
    "foreign",
    [
        1 / 3,
        sympy.Float(0.5),
        sympy.oo,
        sympy.zoo,
        sympy.nan,
        sympy.pi,
        True,
        "x",
        None,
        sympy.Symbol("p", even=True),
        sympy.Symbol("p") + sympy.I,
    ],
)
def test_only_terms_and_exact_rationals_get_in(foreign):
    with pytest.raises(Rejected):
        x + foreign
    with pytest.raises(Rejected):
        rules.specialise(rules.generalise(x, rules.combine(Eq(x, x))), foreign)


def test_a_name_has_one_sort():
    with pytest.raises(Rejected, match="share a name"):
        Lemma(integer("x") > 0, x >= 1)


def test_a_real_cannot_stand_for_an_integer():
    discrete = Lemma(k > 0, k >= 1).theorem
    for value in (x, Number(fmpq(1, 2)), 2**k):
        with pytest.raises(Rejected):
            rules.specialise(discrete, value)


def test_negative_powers_are_refused():
    with pytest.raises(Rejected, match="division"):
        x**-1


def test_a_reversed_range_is_empty():
    assert normal(substitute(summation(i, n, 1), {n: Number(-2)})) == 0
    assert not provable(Eq(summation(i, n, 1), n))


def test_substitution_does_not_capture_and_reaches_inside_sums():
    weighted = substitute(summation(i, n, x * v[i]), {x: v[i]})
    assert normal(weighted) == normal(v[i] * summation(k, n, v[k]))
    doubled = substitute(summation(i, n, v[i]), {v.family: (2 * v).family})
    assert normal(doubled) == normal(2 * summation(i, n, v[i]))


def test_optimal_does_not_capture_a_point_named_like_its_rival():
    competitor = hard_margin.competitors[0]
    assert not provable(
        hard_margin.optimal(kernel("K"), competitor), given=[kernel("K"), competitor >= 0]
    )


def test_python_logic_cannot_drop_half_a_formula():
    with pytest.raises(Rejected, match="And"):
        _ = (x >= 0) and (x <= 1)
    with pytest.raises(Rejected, match="And"):
        _ = 0 <= x <= 1
    with pytest.raises(Rejected, match="Eq"):
        Lemma((), x == x)


def test_distinct_bound_variables_print_differently():
    assert text(v[i] * summation(i, n, v[i])) == "v[i]·Σ(j=1..n) v[j]"
    assert text(each(i, n, each(i, n, v[i] >= 0))) == "∀i ∈ [n], ∀j ∈ [n]: v[j] ≥ 0"
    assert not same(for_all([x], x <= z), for_all([z], z <= z))


def test_a_rounded_optimum_does_not_meet_the_hypotheses():
    svm = hard_margin.solution(kernel("K"), array("alpha", n))
    absurd = Lemma([svm.K, svm], Le(1, 0))
    with pytest.raises(Unmet):
        completed(absurd, {n: 1, svm.K: [[3]], svm.alpha: [sympy.Rational(333333, 10**6)]})
    assert completed(absurd, {n: 1, svm.K: [[3]]}).holds is False


def test_a_vacuous_proof_is_not_a_pass():
    claim = Claim("vacuous", "Vacuous")
    claim.proves(given=[x > 0, x < 0], shows=Eq(x, 7))(lambda: derive(Eq(x, 7)))
    (result,) = check_claims(claim)
    assert result.verdict == "error"
    assert "vacuous" in result.notes.parts[0].rejection


def test_an_undefined_value_is_neither_true_nor_false():
    evaluator = Evaluator(lambda problem: ("none", []))
    env = {x: fmpq(0), v.family: Entries()}
    for formula in (1 / x >= 0, Log(x) <= 0, Sqrt(x - 1) >= 0, v[1] >= 0):
        assert evaluator.truth(formula, env) is None
        assert evaluator.truth(Implies(formula, x > 0), env) is None
