from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers.reference import (
    INTEGERS,
    MATRIX,
    REALS,
    VECTOR,
    environments,
    indices,
    terms,
    value,
)
from verify.authoring import array, integer, summation
from verify.logic.normal import normal, normalise, same
from verify.logic.substitution import substitute
from verify.logic.terms import INTEGER, Lambda, Rejected

n, m, i, j, k = map(integer, "nmijk")
v, K = array("v", n), array("K", n, n)


@given(terms, environments())
def test_the_normal_form_keeps_the_value(term, env):
    assert value(normalise(term), env) == value(term, env)


@given(terms)
def test_the_normal_form_of_an_integer_is_an_integer(term):
    assert term.sort != INTEGER or normalise(term).sort == INTEGER


@given(terms, terms, indices, terms, st.sampled_from(INTEGERS), environments())
def test_substitution_is_evaluation_in_a_changed_environment(term, real, index, entry, bound, env):
    values = {REALS[0]: real, INTEGERS[0]: index, VECTOR: Lambda(bound, entry)}
    changed = env | {variable: value(replacement, env) for variable, replacement in values.items()}
    assert value(substitute(term, values), env) == value(term, changed)


@given(terms, terms, environments())
def test_formulas_that_are_the_same_are_true_together(left, right, env):
    assert same(left <= right, 0 <= normalise(right - left))
    if same(left <= right, right <= left):
        assert value(left, env) == value(right, env)


def test_sums_commute_and_factors_move():
    one_way = summation(i, n, v[i] * summation(j, m, K[i, j]))
    assert normal(one_way) == normal(summation(k, m, summation(j, n, K[j, k] * v[j])))


@pytest.mark.parametrize(
    "left, right",
    [
        (summation(i, n, v[i] ** 2), summation(i, n, v[i]) ** 2),
        (summation(i, n, v[i]), summation(i, m, v[i])),
        (summation(i, n, K[i, i]), summation(i, n, summation(j, n, K[i, j]))),
        (summation(i, n, summation(j, i, K[i, j])), summation(i, n, summation(j, i, K[j, i]))),
        (summation(i, n, summation(j, m, K[i, j])), summation(i, m, summation(j, n, K[i, j]))),
        (K[i, j], K[j, i]),
    ],
)
def test_different_sums_stay_different(left, right):
    assert normal(left) != normal(right)


def test_too_many_indices_are_refused_rather_than_permuted():
    bound = [integer(f"i_{place}") for place in range(9)]
    term = 1
    for first, second in pairwise(bound):
        term = term * K[first, second]
    for index in bound:
        term = summation(index, n, term)
    with pytest.raises(Rejected, match="too many indices"):
        normal(term)


def test_a_family_cannot_stand_for_one_of_another_shape():
    with pytest.raises(Rejected):
        substitute(v[i], {VECTOR: MATRIX})
