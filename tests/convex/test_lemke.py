"""Lemke's method, with and without a guess from floats."""

from operator import mul

import mpmath
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify.convex import lemke
from verify.logic.evaluator import Problem
from verify.logic.polynomial import Polynomial
from verify.numerics.rationals import as_fraction

MP = mpmath.MPContext()
MP.dps = 80
affine = st.lists(st.integers(-3, 3), min_size=4, max_size=4)


def program(squares, cost, rows, number):
    def linear(entries):
        return Polynomial(((k,) if k else (), number(a)) for k, a in enumerate(entries))

    objective = Polynomial.total([linear(cost), *(linear(x) * linear(x) for x in squares)])
    signs = [(linear([0] * k + [1]), False) for k in (1, 2)]
    return Problem(3, objective, signs + [(linear(row), equal) for row, equal in rows])


@given(st.lists(affine, max_size=3), affine, st.lists(st.tuples(affine, st.booleans()), max_size=3))
def test_a_guess_from_floats_gives_the_exact_least_value(squares, cost, rows):
    exact, rounded = (program(squares, cost, rows, number) for number in (fmpq, MP.mpf))
    found = lemke.minimise(exact, fmpq)
    guessed = lemke.minimise(rounded, MP.convert, MP.mpf(10) ** -65, guessing=True)
    assert (found is None) == (guessed is None)
    if found:
        least = as_fraction(exact.objective.at(found.point))
        assert abs(as_fraction(rounded.objective.at(guessed.point)) - least) < 1e-50


def test_a_guess_that_floats_get_wrong_is_put_right():
    tiny = MP.mpf(10) ** -30
    problem = program([[-tiny, 1, 0, 0], [1, 0, 1, 0], [-1, 0, 0, 1]], [], [], MP.mpf)
    assert lemke.minimise(problem, MP.convert, tiny**2, guessing=True).point == [tiny, 0, 1]


def test_a_guess_must_meet_its_own_equations_where_points_nearly_coincide():
    e = fmpq(1, 10**7)
    points = [[2 + e, 2 + e, -2], [1, -1, 0], [e - 2, 2 + e, e], [e - 1, e, -2]]
    x = [Polynomial([((k,), fmpq(1))]) for k in (1, 2, 3, 4)]
    sums = [
        Polynomial.total(map(mul, x, feature, strict=True)) for feature in zip(*points, strict=True)
    ]
    exact = Polynomial.total(each * each * 500_000 for each in sums) - Polynomial.total(x)
    cost, *rows = (
        Polynomial(
            (monomial, MP.mpf(int(c.numerator)) / int(c.denominator))
            for monomial, c in each.items()
        )
        for each in (exact, *x, *(1 + each * -1 for each in x))
    )
    problem = Problem(4, cost, [(row, False) for row in rows])
    plain, guessed = (lemke.minimise(problem, MP.convert, MP.mpf(10) ** -65, g) for g in (0, 1))
    assert max(abs(a - b) for a, b in zip(plain.point, guessed.point, strict=True)) < 1e-40
