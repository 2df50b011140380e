"""The axioms: classical logic, the ordered field of reals, and what each operator means."""

from .rules import Theorem, rule
from .substitution import call
from .terms import (
    FORMULA,
    INTEGER,
    REAL,
    SEQUENCE,
    And,
    Ceiling,
    Each,
    Eq,
    Exp,
    Family,
    Implies,
    Lambda,
    Largest,
    Log,
    Max,
    Not,
    Sqrt,
    Sum,
    Term,
    Variable,
    forall,
    implying,
)

AXIOMS: dict[str, Theorem] = {}


def _axiom(name: str, variables: list[Variable], *premises_then_conclusion: Term) -> Theorem:
    *premises, conclusion = premises_then_conclusion

    def state() -> Term:
        return forall(variables, implying(premises, conclusion))

    state.__name__ = name
    AXIOMS[name] = rule(state)()
    return AXIOMS[name]


x, y = (Variable(name, REAL) for name in "xy")
i, k, a, b = (Variable(name, INTEGER) for name in "ikab")
f = Variable("f", SEQUENCE)
p = Variable("p", FORMULA)
P = Variable("P", Family((INTEGER,), FORMULA))
Q = Variable("Q", Family((REAL,), FORMULA))

# fmt: off
double_negation = _axiom("double_negation", [p], Not(Not(p)), p)
equal_integers = _axiom("equal_integers", [P, a, b], Eq(a, b), call(P, a), call(P, b))
equal_reals = _axiom("equal_reals", [Q, x, y], Eq(x, y), call(Q, x), call(Q, y))
induction = _axiom("induction", [P, a], call(P, a),
                   forall([k], Implies(a <= k, Implies(call(P, k), call(P, k + 1)))),
                   forall([k], Implies(a <= k, call(P, k))))
discrete = _axiom("discrete", [a, b], a < b, a + 1 <= b)

total_order = _axiom("total_order", [x, y], Not(x < y), y <= x)
antisymmetry = _axiom("antisymmetry", [x, y], x <= y, y <= x, Eq(x, y))
nonnegative_product = _axiom("nonnegative_product", [x, y], x >= 0, y >= 0, x * y >= 0)
positive_product = _axiom("positive_product", [x, y], x > 0, y > 0, x * y > 0)
square = _axiom("square", [x], x**2 >= 0)

nonnegative_sum = _axiom("nonnegative_sum", [f, a, b], Each(Lambda(i, call(f, i) >= 0), a, b),
                         Sum(f, a, b) >= 0)
split_sum = _axiom("split_sum", [f, a, k, b], a <= k + 1, k <= b,
                   Eq(Sum(f, a, b), Sum(f, a, k) + Sum(f, k + 1, b)))
shift_sum = _axiom("shift_sum", [f, a, b, k],
                   Eq(Sum(f, a + k, b + k), Sum(Lambda(i, call(f, i + k)), a, b)))
below_largest = _axiom("below_largest", [f, a, b],
                       Each(Lambda(i, call(f, i) <= Largest(f, a, b)), a, b))
largest_below = _axiom("largest_below", [f, a, b, x], a <= b,
                       Each(Lambda(i, call(f, i) <= x), a, b), Largest(f, a, b) <= x)

maximum = _axiom("maximum", [x, y], x <= y, And(Eq(Max(x, y), y), Eq(Max(y, x), y)))
inverse = _axiom("inverse", [x], Not(Eq(x, 0)), Eq(x / x, 1))
root = _axiom("root", [x], x >= 0, And(Sqrt(x) >= 0, Eq(Sqrt(x) ** 2, x)))
next_power = _axiom("next_power", [x, k], k >= 0, Eq(x ** (k + 1), x * x**k))
ceiling = _axiom("ceiling", [x], And(x <= Ceiling(x), Ceiling(x) < x + 1))
exp_of_sum = _axiom("exp_of_sum", [x, y], Eq(Exp(x + y), Exp(x) * Exp(y)))
exp_tangent = _axiom("exp_tangent", [x], x + 1 <= Exp(x))
exp_of_log = _axiom("exp_of_log", [x], x > 0, Eq(Exp(Log(x)), x))
# fmt: on
