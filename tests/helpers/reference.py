"""An exact evaluator that shares no logic with the product, and random terms to try it on.

Families and the inert functions get arbitrary total meanings: the normal form and substitution
must keep a term's value whatever those mean.
"""

import math
from fractions import Fraction

import mpmath
from hypothesis import strategies as st

from verify.logic import terms as t

CLOSE = Fraction(1, 10**40)
WINDOW = range(-8, 9)  # for the "for all k" inside induction
INTEGERS = [t.Variable(name, t.INTEGER) for name in ("i", "j", "n", "i'", "#0")]
REALS = [t.Variable(name, t.REAL) for name in "xy"]
VECTOR = t.Variable("v", t.Family((t.INTEGER,), t.REAL))
MATRIX = t.Variable("K", t.Family((t.INTEGER, t.INTEGER), t.REAL))
MEANINGS = {
    "Add": lambda *parts: sum(parts, Fraction(0)),
    "Mul": lambda *parts: math.prod(parts, start=Fraction(1)),
    "Power": lambda x, k: x ** int(k) if k >= 0 else Fraction(7, 2),
    "Inverse": lambda x: 1 / x if x else Fraction(5),
    "Sqrt": lambda x: x / 3 + 1,
    "Exp": lambda x: x * x - 2,
    "Log": lambda x: 3 - x,
    "Ceiling": lambda x: Fraction(math.ceil(x)),
    "Max": max,
    "Apply": lambda f, *at: f(*at),
    "Sum": lambda f, a, b: sum((f(k) for k in between(a, b)), Fraction(0)),
    "Largest": lambda f, a, b: max((f(k) for k in between(a, b)), default=Fraction(11)),
    "Each": lambda f, a, b: all(f(k) for k in between(a, b)),
    "And": lambda *parts: all(parts),
    "Implies": lambda p, q: q or not p,
    "Le": lambda x, y: x <= y,
    "Lt": lambda x, y: x < y,
    "Eq": lambda x, y: x == y,
}


def between(low, high):
    assert low.denominator == high.denominator == 1
    return [Fraction(k) for k in range(int(low), int(high) + 1)]


def value(term, env, meanings=MEANINGS):
    kind = type(term).__name__
    if kind == "Number":
        return Fraction(str(term.label[0]))
    if kind == "Variable":
        return env[term]
    if kind == "Abbreviation":
        return value(term.args[0], {}, meanings)
    if kind == "Lambda":
        *bound, body = term.args
        return lambda *at: value(body, {**env, **dict(zip(bound, at, strict=True))}, meanings)
    return meanings[kind](*(value(operand, env, meanings) for operand in term.args))


indices = st.one_of(
    st.sampled_from(INTEGERS),
    st.integers(-1, 3).map(t.as_term),
    st.builds(t.Add, st.sampled_from(INTEGERS), st.sampled_from([-1, 1, *INTEGERS[:2]])),
)
atoms = st.one_of(
    st.builds(t.Apply, st.just(VECTOR), indices),
    st.builds(t.Apply, st.just(MATRIX), indices, indices),
    st.sampled_from(REALS),
    st.fractions(-2, 2, max_denominator=3).map(t.as_term),
    indices,
)
SQUARE = t.Abbreviation("sq({0})", t.Lambda(REALS[0], REALS[0] * REALS[0] + 1))


def _compound(parts):
    family = st.builds(t.Lambda, st.sampled_from(INTEGERS), parts)
    return st.one_of(
        st.builds(t.Sum, family, st.just(1), st.just(INTEGERS[2])),
        st.builds(t.Sum, family, indices, indices),
        st.builds(t.Mul, parts, parts),
        st.builds(t.Add, parts, parts),
        st.builds(t.Largest, family, indices, indices),
        st.builds(t.Power, parts, st.sampled_from([0, 1, 2, INTEGERS[0]])),
        st.builds(t.Max, parts, parts),
        st.builds(t.Apply, st.just(SQUARE), parts),
        st.builds(lambda f, x: f(x), st.sampled_from([t.Inverse, t.Sqrt, t.Exp, t.Ceiling]), parts),
    )


terms = st.deferred(lambda: st.recursive(atoms, _compound, max_leaves=6))


@st.composite
def environments(draw):
    env = {variable: Fraction(draw(st.integers(-1, 3))) for variable in INTEGERS}
    env |= {variable: draw(st.fractions(-3, 3, max_denominator=4)) for variable in REALS}
    salt = draw(st.integers(1, 12))
    env[VECTOR] = lambda i: (i * i * salt + i) % 13 / 2 - 3
    env[MATRIX] = lambda i, j: (i * salt + j * j * 3 + i * j) % 11 / 3 - 1
    return env


def precisely(function):
    def at(x):
        with mpmath.workdps(60):
            result = function(mpmath.mpf(x.numerator) / x.denominator)
            if result and abs(mpmath.mag(result)) > 10_000:
                raise OverflowError  # its fraction would take too long to write out
            return Fraction(mpmath.nstr(result, 55))

    return at


# Outside its domain, each function gets a value that would show if an axiom said anything of it.
REAL_MEANINGS = MEANINGS | {
    "Sqrt": lambda x: precisely(mpmath.sqrt)(x) if x >= 0 else Fraction(-7),
    "Log": lambda x: precisely(mpmath.log)(x) if x > 0 else Fraction(3),
    "Exp": precisely(mpmath.exp),
    "Eq": lambda x, y: abs(x - y) < CLOSE,
    "Forall": lambda predicate: all(predicate(Fraction(k)) for k in WINDOW),
}
