"""Plain variables for the tests of the trusted code."""

from flint import fmpq

from verify.logic.terms import (
    FORMULA,
    INTEGER,
    REAL,
    SEQUENCE,
    Abbreviation,
    Apply,
    Family,
    Lambda,
    Variable,
)

x, y, z = (Variable(name, REAL) for name in "xyz")
i, j, k, n = (Variable(name, INTEGER) for name in "ijkn")
f, g = (Variable(name, SEQUENCE) for name in "fg")
p = Variable("p", FORMULA)
P = Variable("P", Family((INTEGER,), FORMULA))
HALF = fmpq(1, 2)
POSITIVE = Abbreviation("{0} is positive", Lambda(x, x > 0))
TWICE = Abbreviation("twice({0})", Lambda(x, x + x))


def at(index, family=f):
    return Apply(family, index)
