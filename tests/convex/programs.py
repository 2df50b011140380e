"""Convex quadratic programs of many kinds, in our notation and in SymPy's."""

import sympy

from verify.authoring import (
    Eq,
    Program,
    Sqrt,
    array,
    each,
    psd,
    real,
    squared_norm,
    summation,
    total,
)
from verify.library.svm import HALF, C, alpha, d, gram, hard_margin, i, j, n, phi, with_slack, xi, y

w, r, c, v = array("w", d), array("r", n), array("c", n), array("v", 2)
W, M = array("W", n, d), array("M", n, d)
a, b, lam = real("a"), real("b"), real("lambda")
margin = y[i] * (w.T @ phi[i])


def slack_primal(penalty, signed=True):
    return Program(
        "Slack" if signed else "UnsignedSlack",
        parameters=[phi, y, C],
        variables=[w, xi],
        minimise=HALF * squared_norm(w) + penalty * squared_norm(xi),
        subject_to={alpha: each(i, n, 1 - margin <= xi[i]), **({r: xi >= 0} if signed else {})},
        given=C > 0,
    )


def ridge(name, penalty, loss, given, parameters=()):
    return Program(
        name,
        parameters=[phi, y, lam, *parameters],
        variables=[w, xi],
        minimise=penalty + loss,
        subject_to={alpha: each(i, n, Eq(y[i] - w.T @ phi[i], xi[i]))},
        given=given,
    )


def in_matrices():
    rows, columns = sympy.symbols("n d", integer=True, positive=True)
    X, w = sympy.MatrixSymbol("X", rows, columns), sympy.MatrixSymbol("w", columns, 1)
    y, alpha = (sympy.MatrixSymbol(name, rows, 1) for name in ("y", "alpha"))
    margins = sympy.Ge(sympy.DiagMatrix(y) * X * w, sympy.OneMatrix(rows, 1), evaluate=False)
    return Program(
        "Matrices",
        parameters=[X, y],
        variables=[w],
        minimise=w.T * w / 2,
        subject_to={alpha: margins},
    )


def in_indices():
    size = sympy.Symbol("n", integer=True, positive=True)
    x, p = (sympy.IndexedBase(name, shape=size) for name in "xp")
    k = sympy.Idx("k", (1, size))
    distance, mass = (sympy.Sum(each, (k, 1, size)) for each in ((x[k] - p[k]) ** 2, x[k]))
    constraints = [x[k] >= 0, sympy.Eq(mass, 1)]
    return Program(
        "Indices", parameters=[p], variables=[x], minimise=distance, subject_to=constraints
    )


def in_normal_equations():
    rows, columns = sympy.symbols("n d", integer=True, positive=True)
    X, w = sympy.MatrixSymbol("X", rows, columns), sympy.MatrixSymbol("w", columns, 1)
    y, weight = sympy.MatrixSymbol("y", rows, 1), sympy.Symbol("lambda", positive=True)
    objective = w.T * (X.T * X + weight * sympy.Identity(columns)) * w - 2 * y.T * X * w
    return Program("Normal", parameters=[X, y, weight], variables=[w], minimise=objective)


def in_explicit_matrices():
    x = sympy.ImmutableMatrix(sympy.symbols("a b"))
    A, least = sympy.ImmutableMatrix([[1, 2], [3, 1]]), sympy.ImmutableMatrix([1, 2])
    above = sympy.Ge(A * x, least, evaluate=False)
    return Program(
        "Explicit", parameters=[], variables=list(x), minimise=x.T * x, subject_to=[above]
    )


HINGE = Program(
    "Hinge",
    parameters=[phi, y, C],
    variables=[w, b, xi],
    minimise=HALF * squared_norm(w) + C * total(xi),
    subject_to={alpha: each(i, n, 1 - y[i] * (w.T @ phi[i] + b) <= xi[i]), r: xi >= 0},
    given=C > 0,
)
RIDGE = ridge("Ridge", lam / 2 * squared_norm(w), HALF * squared_norm(xi), lam > 0)
_WEIGHTED = summation(i, n, c[i] * xi[i] ** 2)
_POSITIVE = [lam > 0, each(i, n, c[i] > 0)]
PROGRAMS = [
    HINGE,
    RIDGE,
    hard_margin,
    with_slack,
    slack_primal(C / 2),
    slack_primal(C / 2, signed=False),
    in_matrices(),
    in_indices(),
    in_normal_equations(),
    in_explicit_matrices(),
    ridge("Divided", squared_norm(w) / (2 * lam), squared_norm(xi) / (lam + 1), lam > 0),
    ridge("MaybeZero", lam * squared_norm(w), squared_norm(xi), lam >= 0),
    ridge("Root", Sqrt(lam) * squared_norm(w), squared_norm(xi), lam >= 1),
    ridge("Weighted", lam * squared_norm(w), _WEIGHTED, _POSITIVE, [c]),
    ridge("Variances", squared_norm(w), summation(i, n, xi[i] ** 2 / (2 * c[i])), _POSITIVE, [c]),
    Program(
        "Fit",
        parameters=[phi, y],
        variables=[w],
        minimise=summation(i, n, (w.T @ phi[i] - y[i]) ** 2),
        subject_to=[Eq(total(w), 1), w >= 0],
    ),
    Program("LP", parameters=[y], variables=[r], maximise=y.T @ r, subject_to=[r >= 0, r <= 1]),
    Program(
        "Coupled",
        parameters=[C],
        variables=[a, b],
        minimise=a**2 + a * b + b**2,
        subject_to=[a + 2 * b >= C],
    ),
    Program(
        "CoupledVectors",
        parameters=[y],
        variables=[r, xi],
        minimise=squared_norm(r) + r.T @ xi + squared_norm(xi),
        subject_to=[r + xi >= y],
    ),
    Program("Free", parameters=[y], variables=[r], minimise=squared_norm(r - y)),
    Program(
        "TwoEntries",
        parameters=[C],
        variables=[v],
        minimise=v[1] ** 2 + 2 * v[2] ** 2,
        subject_to=[v[1] + v[2] >= C],
    ),
    Program(
        "MatrixVariable",
        parameters=[M],
        variables=[W],
        minimise=summation(i, n, summation(j, d, (W[i, j] - M[i, j]) ** 2)),
        subject_to=[each(i, n, Eq(total(W[i]), 1)), W >= 0],
    ),
    Program(
        "Abbreviated",
        parameters=[phi, y],
        variables=[alpha],
        maximise=total(alpha) - HALF * (alpha.T @ gram(phi, y) @ alpha),
        subject_to=[alpha >= 0, alpha <= 1],
        given=psd(gram(phi, y)),
    ),
]
