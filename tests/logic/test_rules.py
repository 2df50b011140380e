import pytest

from tests.helpers.symbols import HALF, POSITIVE, TWICE, P, at, f, g, i, j, k, n, p, x, y, z
from verify.logic import rules as r
from verify.logic import terms as t
from verify.logic.normal import normal, normalise, same
from verify.logic.substitution import substitute
from verify.logic.terms import And, Apply, Each, Eq, Implies, Lambda, Largest, Number, Sum, forall

ONE = Number(1)


def test_assumptions_are_inherited_until_discharged():
    both = r.conjoin(r.assume(x > 0), r.assume(y > 0))
    assert (both.formula, both.assumptions) == (And(x > 0, y > 0), {x > 0, y > 0})
    assert (r.conjunct(both, ONE).formula, r.conjunct(both, ONE).assumptions) == (
        y > 0,
        both.assumptions,
    )
    implication = r.discharge(x > 0, both)
    assert (implication.formula, implication.assumptions) == (Implies(x > 0, both.formula), {y > 0})
    again = r.modus_ponens(implication, r.assume(Apply(POSITIVE, x)))
    assert (again.formula, again.assumptions) == (both.formula, {y > 0, Apply(POSITIVE, x)})
    with pytest.raises(AttributeError):
        again.formula = t.FALSE
    assert r.assume(p) != r.assume(p)


def test_for_all():
    general = r.generalise(x, r.assume(y > 0))
    assert general.formula == forall([x], y > 0)
    assert r.specialise(r.assume(forall([x], x > y)), y).formula == (y > y)
    assert r.specialise(r.assume(Each(P, 1, n)), k).formula == Implies(
        And(1 <= k, k <= n), at(k, P)
    )
    assert r.restate(r.assume(x < y), 0 < y - x).formula == (0 < y - x)


@pytest.mark.parametrize(
    "step",
    [
        lambda: r.assume(x),
        lambda: r.modus_ponens(r.assume(Implies(x > 0, p)), r.assume(x >= 0)),
        lambda: r.modus_ponens(r.assume(And(x > 0, p)), r.assume(x > 0)),
        lambda: r.generalise(x, r.conjoin(r.assume(x > 0), r.assume(y > 0))),
        lambda: r.generalise(x + 1, r.conjoin()),
        lambda: r.specialise(r.assume(x > 0), x),
        lambda: r.specialise(r.assume(forall([i], i > 0)), x),
        lambda: r.conjunct(r.assume(Implies(p, t.FALSE)), ONE),
        lambda: r.restate(r.assume(x >= 0), x > 0),
        lambda: r.combine(And(t.FALSE)),
        lambda: r.combine(x >= 0, ONE, r.assume(Implies(p, p))),
    ],
)
def test_a_wrong_step_is_rejected(step):
    with pytest.raises(t.Rejected):
        step()


def test_a_weight_needs_its_fact():
    with pytest.raises(ValueError, match="zip"):
        r.combine(t.Le(0, 1), ONE)


@pytest.mark.parametrize(
    "accepted, goal, weighted",
    [
        (True, x <= z, [(1, x <= y), (1, y <= z)]),
        (True, x >= 0, [(HALF, 2 * x >= 0)]),
        (True, x >= 0, [(1, x > 0)]),
        (True, x >= -HALF, [(1, x >= 0)]),
        (True, x > -HALF, [(1, x >= 0)]),
        (True, x < z, [(1, x < y), (1, y <= z)]),
        (True, Eq(x * z, y * z), [(z, Eq(x, y))]),
        (True, y <= x, [(-1, Eq(x, y))]),
        (True, Apply(POSITIVE, x + 1), [(1, Apply(POSITIVE, x))]),
        (True, Eq(x, x), []),
        (False, x > 0, [(1, x >= 0)]),
        (False, x > 0, [(-1, Eq(x, 0))]),
        (False, x > HALF, [(1, x > 0)]),
        (False, x >= HALF, [(1, x >= 0)]),
        (False, x <= 0, [(-1, x >= 0)]),
        (False, t.Lt(0, 0), [(0, x > 0)]),
        (False, x * y >= 0, [(y, x >= 0)]),
        (False, Eq(0, x), [(1, x >= 0)]),
        (False, Eq(0, x + z), [(1, x >= 0), (1, Eq(0, z))]),
        (False, Eq(0, x + 1), [(1, Eq(0, x))]),
        (False, Eq(0, x - 1), [(1, Eq(0, x))]),
        (False, y >= 0, [(1, x >= 0)]),
        (False, t.FALSE, []),
    ],
)
def test_combining(accepted, goal, weighted):
    inputs = [part for weight, fact in weighted for part in (t.as_term(weight), r.assume(fact))]
    if accepted:
        assert r.combine(goal, *inputs).formula == goal
    else:
        with pytest.raises(t.Rejected):
            r.combine(goal, *inputs)


@pytest.mark.parametrize(
    "alike, left, right",
    [
        (True, forall([x], x + y >= 0), forall([z], z >= -y)),
        (True, And(Apply(POSITIVE, x), p), And(0 < x, p)),
        (True, Implies(x <= y, p), Implies(0 <= y - x, p)),
        (True, Each(Lambda(i, at(i) >= 0), 1, n), Each(Lambda(j, 0 <= at(j)), 1, n)),
        (True, Apply(t.Abbreviation("P", Lambda(P, i, at(i, P))), P, k), at(k, P)),
        (False, forall([x], x >= y), forall([y], y >= y)),
        (False, forall([x], x >= x), forall([y], y >= x)),
        (False, forall([x], x**2 >= x), forall([i], i**2 >= i)),
        (False, forall([i], i**2 >= i), forall([x], x**2 >= x)),
        (False, forall([x], x >= t.Variable("x'", t.REAL)), forall([y], y + x - x >= y)),
        (False, And(p), And(p, t.FALSE)),
        (False, And(p, x > 0), And(p, x > 1)),
        (False, And(p, p), Implies(p, p)),
        (False, x <= y, y <= x),
        (False, x <= y, x < y),
        (False, at(i, P), at(j, P)),
        (False, Each(P, 1, n), Each(P, 0, n)),
    ],
)
def test_sameness(alike, left, right):
    assert same(left, right) is alike


@pytest.mark.parametrize(
    "term, simpler",
    [
        (x / 4 * 2 / (1 + 1), x * t.Number(HALF) ** 2),
        (Apply(TWICE, x) ** (i - i + 2), 4 * x * x),
        (x**0, 1),
        (Sum(f, k, k), at(k)),
        (Sum(f, k, k - 1), 0),
        (Sum(f, k + 1, k + 3), at(k + 1) + at(k + 2) + at(3 + k)),
        (Sum(Lambda(i, i), 1, 32), 528),
        (Sum(Lambda(i, x * at(i) + at(i, g)), 1 + 0, n + 0), x * Sum(f, 1, n) + Sum(g, 1, n)),
        (Largest(Lambda(j, at(j + 0) + 0), 0 + 1, n + 0), Largest(f, 1, n)),
        (t.Exp(x + y), t.Exp(y + x)),
    ],
)
def test_spellings_that_reach_one_form(term, simpler):
    assert normal(term) == normal(t.as_term(simpler))


def test_what_the_normal_form_leaves_alone():
    for term in (t.Inverse(0), t.Inverse(x), x**i, at(i), t.Ceiling(x)):
        assert normalise(term) == term
    assert isinstance(normalise(Sum(f, 1, 33)), Sum) and isinstance(normalise(x**200), t.Power)
    assert normalise(x - x) == Number(0) and normalise(x**0) == ONE
    assert normal(t.Inverse(x + 1)) != 1
    assert normal(Largest(Lambda(i, i + j), 1, n)) != normal(Largest(Lambda(j, j + j), 1, n))
    assert normal(Largest(f, 1, n)) != normal(Largest(f, n, 1))


def test_each_end_of_a_range_counts():
    for ranged in (Sum, Largest):
        forms = [
            normal(ranged(f, *ends)) for ends in [(k, n), (n, n), (k, k), (n, k), (j, n), (k, j)]
        ]
        assert all((a == b) == (a is b) for a in forms for b in forms)


def test_an_index_does_not_capture_a_variable_of_its_name():
    """`f` has no index of its own, so it is given one called i."""
    assert not same(forall([x], x >= y), forall([y], y >= y)) and not same(
        forall([y], y >= y), forall([x], x >= y)
    )
    assert not same(forall([x], x >= x), forall([y], y >= x)) and not same(
        forall([y], y >= x), forall([x], x >= x)
    )
    for summand, low, high in [(f, i, n), (f, 1, i), (Lambda(j, at(j) * at(i)), 1, n)]:
        total = Sum(summand, low, high)
        assert normal(substitute(normalise(total), {i: k})) == normal(substitute(total, {i: k}))


def test_a_triangular_sum_keeps_its_inner_range():
    for inner in (Sum(f, 1, i), Sum(f, i, n), Sum(f, i, i + k)):
        total = Sum(Lambda(i, inner), 1, n)
        assert normalise(total).free == total.free
        assert normal(substitute(normalise(total), {n: Number(3)})) == normal(
            substitute(total, {n: Number(3)})
        )


def test_ranges_that_differ_only_at_the_bottom_are_not_swapped():
    def double(first, second):
        return normal(Sum(Lambda(i, Sum(Lambda(j, at(i) * at(j, g) * at(i + j)), *second)), *first))

    assert double((1, n), (k, n)) != double((k, n), (1, n))
    swapped = Sum(Lambda(j, Sum(Lambda(i, at(i) * at(j, g) * at(i + j)), 1, n)), k, n)
    assert double((1, n), (k, n)) == normal(swapped)
