from fractions import Fraction

import pytest
import sympy
from flint import fmpq

from tests.helpers.symbols import HALF, POSITIVE, TWICE, P, at, f, g, i, j, k, n, p, x, y
from verify.logic import terms as t
from verify.logic.domains import domain
from verify.logic.polynomial import MAX_DEGREE, Polynomial
from verify.logic.substitution import call, fresh, head_form, index_for, substitute, unfold

ILL_FORMED = [
    lambda: t.Add(x, p),
    lambda: t.Mul(f, 1),
    lambda: t.And(x),
    lambda: t.Implies(p, x),
    lambda: t.Implies(p),
    lambda: t.Le(x, y, 1),
    lambda: t.Le(p, 1),
    lambda: x**y,
    lambda: x**HALF,
    lambda: p**2,
    lambda: x**-1,
    lambda: at(x),
    lambda: at(HALF),
    lambda: t.Apply(f, i, j),
    lambda: t.Apply(f),
    lambda: t.Apply(x, i),
    lambda: t.Apply(t.Lambda(i, x), i),
    lambda: t.Sum(f, 1, x),
    lambda: t.Sum(f, x, 1),
    lambda: t.Sum(x, 1, n),
    lambda: t.Sum(P, 1, n),
    lambda: t.Sum(t.Lambda(x, x), 1, n),
    lambda: t.Largest(f, 1, x),
    lambda: t.Largest(f, x, 1),
    lambda: t.Each(P, 1, x),
    lambda: t.Each(f, 1, n),
    lambda: t.Each(P, x, n),
    lambda: t.Each(t.Lambda(x, x > 0), 1, n),
    lambda: t.Lambda(x),
    lambda: t.Lambda(i, i, x),
    lambda: t.Lambda(1, x),
    lambda: t.Lambda(i, 1, x),
    lambda: t.Lambda(i, f),
    lambda: t.Forall(P),
    lambda: t.Forall(t.Lambda(x, x)),
    lambda: t.Forall(t.Lambda(x, y, x > y)),
    lambda: t.Abbreviation("w", t.Lambda(x, y)),
    lambda: t.Abbreviation("w", t.Number(1)),
    lambda: t.Variable("v", "complex"),
    lambda: t.Variable("v", t.Family((t.FORMULA,), t.REAL)),
    lambda: t.Variable("v", t.Family((t.REAL,), "set")),
    lambda: t.Exp(p),
    lambda: x + 0.5,
    lambda: x + True,
    lambda: bool(x > 0),
    lambda: call(f, x),
    lambda: call(t.Lambda(i, i), x),
    lambda: substitute(i, {i: x}),
    lambda: substitute(at(i), {f: P}),
]


@pytest.mark.parametrize("build", ILL_FORMED)
def test_no_ill_formed_term_exists(build):
    with pytest.raises(t.Rejected):
        build()


def test_sorts():
    integers = [i + 1, i * j, i**2, i**0, t.Ceiling(x), t.Number(3), t.Add(), -i]
    reals = [
        i + x,
        i / 2,
        i**j,
        x**2,
        t.Number(HALF),
        t.Max(i, j),
        t.Sum(f, 1, n),
        t.Largest(f, 1, n),
        t.Sqrt(i),
        t.Exp(i),
        t.Log(i),
        at(i),
    ]
    assert {term.sort for term in integers} == {t.INTEGER}
    assert {term.sort for term in reals} == {t.REAL}
    assert t.Sum(t.Lambda(i, i), 1, n).sort == t.REAL


def test_operators_build_what_is_typed():
    minus = t.Mul(-1, x)
    assert [x + 2, 2 + x, y - x, 2 - x, -x] == [
        t.Add(x, 2),
        t.Add(2, x),
        t.Add(y, minus),
        t.Add(2, minus),
        minus,
    ]
    assert [x * 2, 2 * x, x / y, 2 / y] == [
        t.Mul(x, 2),
        t.Mul(2, x),
        t.Mul(x, t.Inverse(y)),
        t.Mul(2, t.Inverse(y)),
    ]
    assert [x**2, 2**i] == [t.Power(x, 2), t.Power(2, i)]
    with pytest.raises(t.Rejected, match="write Sqrt"):
        _ = x**x
    assert [x <= y, x < y, x >= y, x > y] == [t.Le(x, y), t.Lt(x, y), t.Le(y, x), t.Lt(y, x)]
    assert t.Not(p) == t.Implies(p, t.Le(1, 0))
    assert t.forall([x, y], p) == t.Forall(t.Lambda(x, t.Forall(t.Lambda(y, p))))
    assert {t.as_term(each) for each in (Fraction(1, 2), sympy.Rational(1, 2), HALF)} == {
        t.Number(HALF)
    }


def test_terms_are_equal_only_in_every_part():
    different = [
        x,
        y,
        t.Variable("x", t.INTEGER),
        t.Number(1),
        t.Number(2),
        x + y,
        y + x,
        x * y,
        POSITIVE,
        t.Abbreviation("other", POSITIVE.first),
        t.Abbreviation(POSITIVE.notation, TWICE.first),
    ]
    assert all((a == b) == (a is b) for a in different for b in different)


def test_free_variables():
    assert t.Sum(t.Lambda(i, at(i) * x), i, n).free == {f, x, i, n}
    assert t.Lambda(i, j, i + j + k).free == {k}


def test_substitution_is_simultaneous_and_never_captures():
    assert substitute(x - y, {x: y, y: x}) == y - x
    assert substitute(t.Lambda(i, i + j), {i: k}) == t.Lambda(i, i + j)
    assert substitute(t.Lambda(i, i + j), {i: k, j: n}) == t.Lambda(i, i + n)
    primed, twice = t.Variable("i'", t.INTEGER), t.Variable("i''", t.INTEGER)
    assert call(substitute(t.Lambda(i, i - j), {j: i}), k) == k - i
    assert call(substitute(t.Lambda(i, i - j - primed), {j: i}), k) == k - i - primed
    assert call(substitute(t.Lambda(i, primed, i - primed - j), {j: i}), k, n) == k - n - i
    assert substitute(at(i + 1), {f: t.Lambda(j, at(j, g) * i)}) == at(i + 1, g) * i
    assert fresh(i, [i, primed]) == twice
    assert index_for(f, [i]) == primed and index_for(t.Lambda(x, x), []) == x
    with pytest.raises(ValueError, match="zip"):
        call(t.Lambda(i, j, i), 1)


def test_unfolding():
    nested = t.Abbreviation("nested", t.Lambda(y, t.Apply(POSITIVE, y)))
    assert unfold(t.Apply(nested, i)) == (i > 0) == head_form(t.Apply(nested, i))
    assert unfold(at(i)) == at(i)
    opened = call(head_form(t.Each(t.Lambda(i, at(i) > 0), 1, i)).first, k)
    assert opened == t.Implies(t.And(1 <= k, k <= i), at(k) > 0)


def test_polynomials():
    a, b = (Polynomial([((atom,), fmpq(1))]) for atom in (1, 2))
    assert (a + b) * (a - b) == a * a - b * b != a * a
    assert (a * b - b * a).coefficients == {} and (2 + a * b * b * 3).at([5, 7, 11]) == 737
    assert [(a - a).degree, Polynomial.of(4).degree, (a * b + a).degree] == [0, 0, 2]
    assert [a.constant, (a + 3).constant] == [0, 3]
    high = Polynomial([((1,) * (MAX_DEGREE - 1), 1)])
    assert (high * a).degree == MAX_DEGREE
    wide = Polynomial(((atom,), 1) for atom in range(400))
    for left, right in [(high, a * a), (wide, wide)]:
        with pytest.raises(t.Rejected):
            left * right


def nonzero(term):
    return t.Not(t.Eq(term, 0))


@pytest.mark.parametrize(
    "term, conditions",
    [
        (t.Exp(x) / 3 + x**2 / (1 + 1) <= t.Sum(f, 1, n), []),
        (t.forall([x], t.Implies(x > 0, t.Each(P, 1, n))), []),
        (1 / (1 / x) + 1 / x, [nonzero(x), nonzero(1 / x)]),
        (1 / (x - x), [nonzero(x - x)]),
        (1 / (x + 1), [nonzero(x + 1)]),
        (t.Sqrt(t.Log(1 / x)), [nonzero(x), 1 / x > 0, t.Log(1 / x) >= 0]),
        ((1 / x) ** t.Ceiling(1 / y), [nonzero(x), nonzero(y), t.Ceiling(1 / y) >= 0]),
        (t.Apply(TWICE, 1 / x), [nonzero(x)]),
        (t.Apply(t.Abbreviation("w", t.Lambda(y, 1 / y)), x), [nonzero(x)]),
        (t.Largest(f, 1, n), [1 <= n]),
        (t.Sum(f, t.Ceiling(1 / x), t.Ceiling(1 / y)), [nonzero(x), nonzero(y)]),
        (t.Sum(t.Lambda(i, 1 / i), 1, n), [t.Each(t.Lambda(i, t.And(nonzero(i))), 1, n)]),
        (t.Each(t.Lambda(i, 1 / i > 0), 1, i), [t.Each(t.Lambda(i, t.And(nonzero(i))), 1, i)]),
        (t.forall([x], 1 / x > 0), [t.forall([x], t.And(nonzero(x)))]),
        (t.Implies(1 / x > 0, 1 / y > 0), [nonzero(x), t.Implies(1 / x > 0, t.And(nonzero(y)))]),
    ],
)
def test_domains(term, conditions):
    assert domain(term) == t.And(*conditions)


def test_a_family_may_mix_its_arguments():
    mixed = t.Variable("h", t.Family((t.INTEGER, t.REAL), t.REAL))
    assert t.Apply(mixed, i, x).sort == t.REAL


def test_an_array_gets_to_scale_itself():
    assert x.__mul__(type("Array", (), {"family": f})()) is NotImplemented


def test_equal_terms_are_equal_even_if_one_has_left_the_cache():
    def anew(term, rank=None):
        twin = t._new_node(type(term), term.label, term.args)
        twin.rank = term.rank if rank is None else rank
        return twin

    assert anew(x + y) is not x + y and anew(x + y) == x + y and anew(x) == x
    assert anew(x + y, (y + x).rank) != y + x and anew(x, y.rank) != y
    assert anew(x + y, (x * y).rank) != x * y and anew(x, 0) != x


def test_a_sympy_expression_is_admitted():
    assert t.as_term(sympy.Symbol("x") + 1) == x + 1
