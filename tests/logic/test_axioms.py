"""Each axiom is true in concrete models, at the edges of its domain too."""

import operator
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from tests.helpers import EFFORT
from tests.helpers.reference import REAL_MEANINGS, value
from verify.logic import terms as t
from verify.logic.axioms import AXIOMS
from verify.logic.certificate import split_statement

SAMPLES = {
    t.INTEGER: list(map(Fraction, range(-2, 4))),
    t.REAL: list(map(Fraction, ["0", "1", "-1", "1/2", "-1/2", "2", "-7/3", "1/1000", "3"])),
    t.FORMULA: [True, False],
    t.SEQUENCE: [
        lambda i: i,
        lambda i: -i,
        lambda i: i * i - 2,
        lambda i: Fraction(0),
        lambda i: Fraction(-1),
        lambda i: 1 / (2 * i + 1),
    ],
}
PREDICATES = [
    *(
        lambda x, test=test, edge=edge: test(x, edge)
        for test in (operator.le, operator.ge, operator.eq, operator.ne)
        for edge in (0, 1)
    ),
    lambda x: x % 2 == 0,
]


def counterexamples(formula):
    variables, premises, conclusion = split_statement(formula)
    models = list(product(*(SAMPLES.get(variable.sort, PREDICATES) for variable in variables)))
    met = 0
    for model in Random(0).sample(models, min(len(models), 700 * EFFORT)):
        env = dict(zip(variables, model, strict=True))
        if all(value(premise, env, REAL_MEANINGS) for premise in premises):
            met += 1
            if not value(conclusion, env, REAL_MEANINGS):
                yield env
    assert met


@pytest.mark.parametrize("name", AXIOMS)
def test_an_axiom_holds_in_every_model(name):
    assert not AXIOMS[name].assumptions and not AXIOMS[name].formula.free
    assert next(counterexamples(AXIOMS[name].formula), None) is None


@pytest.mark.parametrize("name", AXIOMS)
def test_the_models_show_that_each_premise_is_needed(name):
    variables, premises, conclusion = split_statement(AXIOMS[name].formula)
    for dropped in premises:
        weaker = t.Implies(t.And(*(each for each in premises if each is not dropped)), conclusion)
        assert next(counterexamples(t.forall(variables, weaker)), None) is not None
