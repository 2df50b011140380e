"""Matrix inequalities, in floats and exactly."""

import subprocess
import sys

import pytest
from flint import fmpq

from verify.authoring import integer, real, summation
from verify.search.counterexamples import guesses
from verify.search.exact_points import exact_points
from verify.search.semidefinite import MatrixInequalities, at, float_at
from verify.tactics.statement import Statement


def with_a_unit_diagonal(order):
    system = MatrixInequalities()
    block = system.semidefinite(order)
    system.equations += [block[k][k] - 1 for k in range(order)]
    return system, block


@pytest.mark.parametrize("order", [2, 3])
def test_each_kind_of_cone_bounds_a_correlation(order):
    system, block = with_a_unit_diagonal(order)
    assert float_at(block[0][1], system.in_floats(block[0][1])) == pytest.approx(-1)
    system.equations.append(block[0][1] - fmpq(101, 100))
    assert system.in_floats() is None


def test_a_singular_solution_is_made_exact():
    system, block = with_a_unit_diagonal(3)
    system.equations.append(block[0][1] + block[0][2] + block[1][2] + fmpq(3, 2))
    assert at(block, next(exact_points(system)))[0] == [1, fmpq(-1, 2), fmpq(-1, 2)]


def test_a_parameter_may_be_an_exponent_or_the_end_of_a_sum():
    x, i, k = real("x"), integer("i"), integer("k")
    assert not list(guesses(Statement([2**k >= 2, summation(i, k, i) >= 1], x * k <= 2**k)))


def test_small_conjectures_load_no_slow_library():
    code = """if True:
        import sys, verify
        assert "1/4" in str(verify.best("q(K1+K2) <= c*(q(K1)+q(K2))"))
        sys.exit(" ".join({"numpy", "scipy", "sympy", "mpmath", "jinja2"} & set(sys.modules)) or 0)"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""
