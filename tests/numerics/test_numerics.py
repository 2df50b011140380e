from fractions import Fraction

import pytest
from flint import arb, fmpq, fmpq_mat
from hypothesis import given
from hypothesis import strategies as st

from verify.numerics.formatting import as_typed, known_digits, outward, readable
from verify.numerics.ldl import ldl

rows = st.lists(st.lists(st.integers(-3, 3), min_size=2, max_size=2), min_size=1, max_size=4)


@given(rows, st.integers(0, 3))
def test_ldl_gives_the_matrix_back_or_finds_it_indefinite(features, shift):
    size, F = len(features), fmpq_mat(features)
    matrix = (F * F.transpose()).tolist()
    matrix[-1][-1] -= shift
    coefficients = (-fmpq_mat(matrix)).charpoly().coeffs()
    squares = ldl(matrix)
    assert (squares is not None) == (min(coefficients) >= 0)
    for i in range(size if squares is not None else 0):
        assert matrix[i] == [sum(d * v[i] * v[j] for _, d, v in squares) for j in range(size)]


@pytest.mark.parametrize(
    "shown, expected",
    [
        (readable(fmpq(2, 27)), "2/27"),
        (readable(fmpq(1000, 7001)), "1000/7001 ≈ 0.1428367376"),
        (readable(arb(3).sqrt()), "about 1.73205080757"),
        (readable(arb(0)), "0"),
        (as_typed(Fraction(1, 8)), "0.125"),
        (as_typed(Fraction(1, 3)), "1/3"),
        (outward((Fraction(1, 3), Fraction(2, 3)), 2), ("0.33", "0.67")),
        (known_digits((Fraction("1.2345671"), Fraction("1.2345672")), 10_000), "1.234567"),
        (known_digits((Fraction(1), Fraction(2)), 50), "between 1 and 2"),
        (known_digits((Fraction(5), None), 50), "at least 5"),
    ],
)
def test_only_digits_that_are_known_are_printed(shown, expected):
    assert shown == expected
