import pytest
from flint import arb, ctx, fmpq

from tests.helpers.symbols import HALF, POSITIVE, TWICE, P, at, f, g, i, j, n, p, x, y
from verify.logic import terms as t
from verify.logic.certificate import Entries
from verify.logic.evaluator import MAX_UNKNOWNS, Evaluator
from verify.logic.terms import (
    FALSE,
    And,
    Apply,
    Each,
    Eq,
    Implies,
    Lambda,
    Largest,
    Not,
    Sum,
    forall,
)
from verify.logic.values import MAX_RANGE, Undefined, value

ENV = {
    x: fmpq(3),
    y: HALF,
    n: 3,
    i: 1,
    f: Entries({(1,): fmpq(4), (2,): fmpq(9), (3,): fmpq(-1)}),
    p: None,
    P: None,
}
TRUE, UNKNOWN = t.Le(0, 1), 1 / (x - 3) >= 0
ROOT_2 = t.Sqrt(2)


def truth(formula, advice=("none", [])):
    kind, numbers = advice
    with ctx.workprec(100):
        return Evaluator(lambda _: (kind, list(map(fmpq, numbers)))).truth(formula, ENV)


@pytest.mark.parametrize(
    "term, expected",
    [
        (t.Add(x, y, 1), fmpq(9, 2)),
        (t.Mul(x, y, 4), 6),
        (t.Add(), 0),
        (t.Mul(), 1),
        (x - y * 2, 2),
        (x**3, 27),
        (t.Power(0, 0), 1),
        (1 / n, fmpq(1, 3)),
        (1 / -y, -2),
        (t.Sqrt(y / 2 * 9), fmpq(3, 2)),
        (t.Sqrt(0), 0),
        (t.Exp(x - 3), 1),
        (t.Log(1), 0),
        (t.Ceiling(y), 1),
        (t.Ceiling(-y), 0),
        (t.Ceiling(x), 3),
        (t.Ceiling(2**199), 2**199),
        (t.Ceiling(ROOT_2), 2),
        (t.Ceiling(t.Log(y)), 0),
        (t.Max(x, y), 3),
        (t.Max(y, x), 3),
        (Sum(f, 1, n), 12),
        (Sum(f, 2, 2), 9),
        (Sum(f, n, 1), 0),
        (Largest(f, 1, n), 9),
        (Largest(f, 3, 3), -1),
        (Apply(TWICE, y), 1),
        (at(t.Ceiling(y) + 1), 9),
        (Sum(Lambda(i, Sum(Lambda(i, i), 1, i)), 1, n), 10),
        (Sum(Lambda(j, Sum(Lambda(n, j - n * i), 1, 2)), 1, n), 3),
        (Sum(Lambda(j, 1), 1, MAX_RANGE), MAX_RANGE),
    ],
)
def test_exact_values(term, expected):
    found = value(term, ENV)
    assert isinstance(found, int | fmpq) and found == expected
    assert term.sort != t.INTEGER or type(found) is int


@pytest.mark.parametrize(
    "term, nearly",
    [
        (ROOT_2, 2**0.5),
        (t.Sqrt(y), 0.5**0.5),
        (t.Sqrt(ROOT_2), 2**0.25),
        (t.Exp(1), 2.718281828459045),
        (t.Log(2), 0.6931471805599453),
        (t.Max(ROOT_2, 1), 2**0.5),
        (t.Max(y, ROOT_2), 2**0.5),
    ],
)
def test_irrational_values(term, nearly):
    assert isinstance(found := value(term, ENV), arb) and abs(found - nearly) < 1e-14


def test_the_larger_of_two_balls_holds_both_when_they_overlap():
    assert value(t.Max(x, y), {x: arb(0, 1), y: arb(0.5)}).contains(1)
    assert value(t.Max(y, x), {x: arb(0, 1), y: arb(0.5)}).contains(1)


@pytest.mark.parametrize(
    "term",
    [
        1 / (x - 3),
        t.Sqrt(-y),
        t.Log(0),
        t.Log(-y),
        x ** (n - 4),
        x**200,
        at(4),
        Largest(f, 2, 1),
        1 / (ROOT_2**2 - 2),
        t.Sqrt(ROOT_2**2 - 2),
        t.Ceiling(ROOT_2**2),
        t.Ceiling(t.Exp(1000)),
        t.Ceiling(2**200),
        Sum(Lambda(j, 1), 0, MAX_RANGE),
        x > 0,
    ],
)
def test_undefined_values(term):
    with pytest.raises(Undefined):
        value(t.as_term(term), ENV)


@pytest.mark.parametrize(
    "formula, expected",
    [
        (y <= x, True),
        (x <= x, True),
        (x <= y, False),
        (y < x, True),
        (x < x, False),
        (x < y, False),
        (Eq(x, 3), True),
        (Eq(x, y), False),
        (Eq(y, x), False),
        (ROOT_2 < 2, True),
        (Eq(ROOT_2, 1), False),
        (y <= y + y / 10, True),
        (y + y / 10 <= y, False),
        (Eq(ROOT_2**2, 2), None),
        (ROOT_2**2 < 2, None),
        (ROOT_2**2 <= 2, None),
        (UNKNOWN, None),
        (Apply(POSITIVE, y), True),
        (Apply(POSITIVE, -y), False),
        (And(), True),
        (And(TRUE, TRUE), True),
        (And(UNKNOWN, FALSE), False),
        (And(UNKNOWN, TRUE), None),
        (And(TRUE, UNKNOWN), None),
        (Implies(FALSE, UNKNOWN), True),
        (Implies(TRUE, FALSE), False),
        (Implies(TRUE, TRUE), True),
        (Implies(TRUE, UNKNOWN), None),
        (Implies(UNKNOWN, TRUE), True),
        (Implies(UNKNOWN, FALSE), None),
        (Not(FALSE), True),
        (p, None),
        (Each(P, 1, n), None),
        (Each(Lambda(i, at(i) > 0), 1, 2), True),
        (Each(Lambda(i, at(i) > 0), 1, n), False),
        (Each(Lambda(i, at(i) < 9), 2, n), False),
        (Each(Lambda(i, FALSE), 2, 1), True),
        (forall([x], x**2 >= 0), True),
        (forall([x], x**2 >= x), False),
        (forall([x], x**2 + y / 2 >= x), True),
        (forall([x], x**2 + y / 3 >= x), False),
        (forall([x], x >= 0), False),
        (forall([x], x**2 <= 1), False),
        (forall([x], x * 0 >= 1), False),
        (forall([x, y], x * y >= 0), False),
        (forall([x, y], x**2 + y >= 0), False),
        (forall([x, y], x**2 + 4 * y**2 >= 4 * x * y), True),
        (forall([x, y], x**2 + 3 * y**2 >= 4 * x * y), False),
        (forall([x, y], y**2 + 0 * x >= 0), True),
        (forall([x, y], x**2 + 0 * y >= 0), True),
        (forall([x, y], 0 * x * y >= x**2), False),
        (forall([x, y], y**2 - x**2 >= 0), False),
        (
            forall(
                [g], Sum(Lambda(j, at(j, g)), 1, n) ** 2 <= 3 * Sum(Lambda(j, at(j, g) ** 2), 1, n)
            ),
            True,
        ),
        (
            forall(
                [g], Sum(Lambda(j, at(j, g)), 1, n) ** 2 <= 2 * Sum(Lambda(j, at(j, g) ** 2), 1, n)
            ),
            False,
        ),
        (forall([f, g], at(1) * at(1, g) >= 0), False),
        (forall([f], at(1) * at(2) >= 0), False),
        (forall([x], x**4 >= 0), None),
        (forall([x], x**3 >= 0), None),
        (forall([x], x**2 > 0), None),
        (forall([x], Eq(x, 0)), None),
        (forall([j], j**2 >= j), None),
        (forall([x], ROOT_2 * x**2 >= 0), None),
        (forall([x], t.Exp(x) >= 0), None),
        (forall([x], t.Max(x, 0) >= 0), None),
        (forall([x], 1 / x >= 0), None),
        (forall([x], t.Sqrt(x) >= 0), None),
        (forall([x], t.Log(x) <= x), None),
        (forall([x], t.Ceiling(x) >= x), None),
        (forall([g], Sum(g, 0, MAX_UNKNOWNS) * 0 >= 0), None),
    ],
)
def test_truth(formula, expected):
    assert truth(formula) is expected


def test_a_family_of_a_real_argument_is_not_given_unknowns():
    h = t.Variable("h", t.Family((t.REAL,), t.REAL))
    assert truth(forall([h], Apply(h, ROOT_2) * Apply(h, ROOT_2) >= 0)) is None
    with pytest.raises(Undefined):
        Entries({(1, 1): 0})(1, fmpq(1))


ABOVE_ONE = forall([x], Implies(x >= 1, x**2 >= 1))
TOO_MUCH = forall([x], Implies(x >= 1, x**2 >= 2))
ON_A_LINE = forall([x, y], Implies(And(Eq(x, y), Each(Lambda(i, x >= i), 1, 2)), y >= 2))
OFF_A_LINE = forall([x, y], Implies(Eq(x, y), y >= 2))


@pytest.mark.parametrize(
    "formula, advice, expected",
    [
        (ABOVE_ONE, ("multipliers", [2]), True),
        (ABOVE_ONE, ("multipliers", [1]), None),
        (ABOVE_ONE, ("multipliers", []), None),
        (ABOVE_ONE, ("multipliers", [2, 0]), None),
        (ABOVE_ONE, ("none", [2]), None),
        (ABOVE_ONE, ("point", [2]), None),
        (ABOVE_ONE, ("point", [0]), None),
        (ABOVE_ONE, ("point", [1]), None),
        (TOO_MUCH, ("point", [1]), False),
        (TOO_MUCH, ("point", [1, 1]), None),
        (TOO_MUCH, ("multipliers", [1]), None),
        (ON_A_LINE, ("multipliers", [1, 0, 1]), True),
        (forall([x, y], Implies(And(Eq(y, x), x >= 2), y >= 2)), ("multipliers", [-1, 1]), True),
        (forall([x], Implies(x >= 0, x <= 0)), ("multipliers", [-1]), None),
        (forall([x, y], Implies(And(x >= 0, y >= 0), x >= y)), ("multipliers", [1, -1]), None),
        (OFF_A_LINE, ("point", [1, 1]), False),
        (forall([x], Implies(x >= 0, x <= 1)), ("point", [2]), False),
        (forall([x, y], Implies(And(Eq(x, y), x >= 2), y >= 2)), ("point", [2, 0]), None),
        (forall([x, y], Implies(And(Eq(x, y), x >= 0), x >= y)), ("point", [0, 1]), None),
        (forall([x], Implies(x > 0, x >= 0)), ("multipliers", [1]), None),
        (forall([x], Implies(x**2 >= 1, x**2 >= 1)), ("multipliers", [1]), None),
        (forall([x], Implies(x >= 0, Implies(x <= 0, x**2 >= 0))), ("multipliers", [0, 0]), True),
        (forall([x], Implies(x >= ROOT_2**2, x >= 2)), ("point", [2]), None),
        (forall([x], Implies(x >= 2, x >= ROOT_2**2)), ("point", [2]), None),
        (
            forall([x], Implies(Apply(t.Abbreviation("w", Lambda(y, y >= 1)), x), x >= 1)),
            ("multipliers", [1]),
            True,
        ),
    ],
)
def test_advice_is_never_believed(formula, advice, expected):
    assert truth(formula, advice) is expected
