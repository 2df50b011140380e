"""Lemke's method, with and without a guess from floats."""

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
