"""The bridge to and from SymPy, against the checker's evaluator on one side and SymPy's on the other."""

import subprocess
import sys

import pytest
import sympy
from flint import fmpq
from hypothesis import assume, given
from hypothesis import strategies as st

import verify
from tests.helpers import ROOT
from verify import authoring as a
from verify import from_sympy, to_sympy
from verify.claims.runner import check_claims
from verify.logic.domains import domain
from verify.logic.evaluator import Evaluator
from verify.logic.normal import normal
from verify.logic.terms import Rejected, as_term
from verify.logic.values import Undefined, value
from verify.notation.arrays import variable_of
from verify.notation.assumptions import plainly_follows
from verify.notation.structure import subterms

x, y, n, i, j = a.real("x"), a.real("alpha_1"), *map(a.integer, "nij")
v = a.array("v", n)
X, Y, N, I, J, V = map(to_sympy, (x, y, n, i, j, v))  # noqa: E741
small = st.integers(-3, 3)
fractions = st.builds(a.Rational, small, st.integers(1, 3))
points = st.tuples(fractions, fractions, small, small, small)


def entry(k):
    return k * k - 2 * k + 3


def ours(term, point):
    env = {
        name: fmpq(at.numerator, at.denominator) for name, at in zip((x, y), point, strict=False)
    }
    env |= dict(zip((n, i, j), point[2:], strict=True)) | {v.family: entry}
    return Evaluator().truth(term, env) if term.sort == "formula" else value(term, env)


def theirs(expression, point):
    """SymPy's own value. A sum is added up by its convention, since `doit` seeks closed forms."""

    def evaluated(part):
        if isinstance(part, sympy.Sum):
            *inner, (index, low, high) = part.limits
            body, low, high = (
                sympy.Sum(part.function, *inner) if inner else part.function,
                evaluated(low),
                evaluated(high),
            )
            sign, indices = (1, range(low, high + 1)) if low <= high else (-1, range(high + 1, low))
            return sign * sympy.Add(*(evaluated(body.subs(index, k)) for k in indices))
        if isinstance(part, sympy.Indexed):
            return entry(evaluated(part.indices[0]))
        if part.args and isinstance(part.args[0], sympy.Lambda):
            family, low, high = part.args
            cases = [evaluated(family(k)) for k in range(evaluated(low), evaluated(high) + 1)]
            return (sympy.Max if isinstance(part, sympy.Expr) else sympy.And)(*cases)
        return part.func(*map(evaluated, part.args)) if part.args else part

    numbers = (sympy.Rational(at.numerator, at.denominator) for at in point)
    return evaluated(expression.subs(dict(zip((X, Y, N, I, J), numbers, strict=True))))


ends = st.sampled_from([1, 2, -1, n, i, j, n + 1])
indices = st.sampled_from([i, j, n])
terms = st.recursive(
    st.sampled_from([x, y, n, i, v[i], v[j + 1], a.squared_norm(v)]) | fractions.map(as_term),
    lambda inner: st.one_of(
        *(st.builds(f, inner, inner) for f in (a.Term.__add__, a.Term.__sub__, a.Term.__mul__)),
        *(st.builds(f, inner, inner) for f in (a.Term.__truediv__, a.Max, a.Min)),
        *(st.builds(f, inner) for f in (a.absolute, a.floor, a.Ceiling, lambda t: t**2)),
        *(
            st.builds(f, indices, st.tuples(ends, ends), inner)
            for f in (a.summation, a.summation, a.largest)
        ),
    ),
    max_leaves=6,
)
formulas = st.recursive(
    st.one_of(*(st.builds(f, terms, terms) for f in (a.Term.__le__, a.Term.__lt__, a.Eq))),
    lambda inner: st.one_of(
        st.builds(a.And, inner, inner),
        st.builds(a.Implies, inner, inner),
        st.builds(a.Not, inner),
        st.builds(a.each, indices, st.tuples(ends, ends), inner),
    ),
    max_leaves=2,
)
limits = st.sampled_from([1, 2, -1, N, I, J, N + 1])
expressions = st.recursive(
    st.sampled_from([X, Y, N, I, V[I], V[J + 1]]) | fractions.map(sympy.Rational),
    lambda inner: st.one_of(
        *(st.builds(f, inner, inner) for f in (sympy.Add, sympy.Mul, sympy.Max, sympy.Min)),
        *(
            st.builds(f, inner)
            for f in (sympy.Abs, sympy.floor, lambda e: e**3, lambda e: 1 / (1 + e**2))
        ),
        st.builds(sympy.Sum, inner, st.tuples(st.sampled_from([I, J]), limits, limits)),
    ),
    max_leaves=6,
)


def defined(term, point):
    try:
        return all(ours(part, point) is not None for part in (term, domain(term))) and ours(
            domain(term), point
        )
    except Undefined:
        return False


@given(terms | formulas, points)
def test_a_term_keeps_its_value_in_sympy_and_back(term, point):
    assume(defined(term, point) and not has_zero_divisor(term))
    expected, expression = ours(term, point), to_sympy(term)
    assert str(theirs(expression, point)) == str(expected)
    assert ours(from_sympy(expression), point) == expected


def has_zero_divisor(term):
    """In an empty sum it does no harm, but SymPy makes it complex infinity at once."""
    return any(
        type(part).__name__ == "Inverse" and to_sympy(part.first) == 0
        for part in subterms([term])[::-1]
    )


@given(expressions, points)
def test_an_expression_keeps_its_value_as_a_term_and_back(expression, point):
    expected, term = theirs(expression, point), from_sympy(expression)
    assert str(ours(term, point)) == str(expected)
    assert theirs(to_sympy(term), point) == expected


@given(st.lists(small, min_size=10, max_size=10), st.integers(0, 11))
def test_matrix_expressions_agree_with_sympys_on_explicit_matrices(numbers, which):
    A, u, w = (
        sympy.MatrixSymbol("A", 2, 3),
        sympy.MatrixSymbol("u", 2, 1),
        sympy.MatrixSymbol("w", 3, 1),
    )
    G, D = A * A.T, sympy.DiagMatrix(u)
    expression = [
        u.T * A * w, (A * w - u).T * (A * w - u), sympy.Trace(G * G), u.T * (G + 2 * sympy.Identity(2)) * u,
        w.T * A.T * D * u, (u * w.T)[1, 2], u.T * G**2 * u / 3, sympy.HadamardProduct(u, u).T * u,
        sympy.Matrix([[1, 2]]) * u, w.T * A.T * A * w, sympy.Trace(A.T * G * A), u.T * (G - 3 * D) * A * w,
    ][which]  # fmt: skip
    values = {
        A: sympy.Matrix(2, 3, numbers[:6]),
        u: sympy.Matrix(numbers[6:8]),
        w: sympy.Matrix(numbers[7:]),
    }
    expected = expression.subs(D, sympy.diag(*values[u])).subs(values).doit()
    env = {
        from_sympy(u).family: lambda k: numbers[5 + k],
        from_sympy(w).family: lambda k: numbers[6 + k],
    }
    env[from_sympy(A).family] = lambda row, column: numbers[3 * row + column - 4]
    assert str(value(from_sympy(expression), env)) == str(
        expected[0, 0] if expected.is_Matrix else expected
    )


def test_sympys_functions_work_on_terms():
    term = (x + y) ** 2 - x * (x + 2 * y)
    assert sympy.simplify(term) == sympy.expand(term) == Y**2
    assert sympy.diff(x**3 * y, x) == 3 * X**2 * Y
    assert sympy.latex(y / 2) == r"\frac{\alpha_{1}}{2}"
    assert sympy.sympify(term).free_symbols == {X, Y}
    assert sympy.lambdify([X, Y], term)(2, 3) == 9
    assert isinstance(sympy.Rational(1, 3) * (x / x), a.Term)  # and is not rewritten


@pytest.mark.parametrize("modules", ["math", "numpy", "mpmath"])
def test_lambdify_takes_ordinary_sequences(modules):
    term = a.squared_norm(v) + v[1] + a.largest(i, n, v[i])
    assert sympy.lambdify([N, V], to_sympy(term, given=n >= 1), modules)(3, [1, 5, 2]) == 36
    assert not sympy.lambdify([N, V], to_sympy(v >= 2), modules)(3, [1, 5, 2])


def test_lambdify_does_not_count_from_the_end():
    with pytest.raises(IndexError):
        sympy.lambdify([I, V], to_sympy(v[i]))(0, [1, 5, 2])


def test_differentiating_by_an_entry_is_right_whatever_its_index_is_called():
    slope = to_sympy(a.summation(i, n, v[i] ** 2)).diff(V[I])
    assert slope.subs({N: 3, I: 2}).doit() == 2 * V[2]


def test_psd_goes_out_and_comes_back():
    formula = a.psd(K := a.array("K", n, n))
    assert r"\forall" in sympy.latex(formula) and from_sympy(to_sympy(formula)).free == formula.free
    for matrix, truth in (([[1, 0], [0, 1]], True), ([[1, 2], [2, 1]], False)):
        env = {n: 2, K.family: lambda row, column, matrix=matrix: matrix[row - 1][column - 1]}
        assert Evaluator().truth(from_sympy(to_sympy(formula)), env) is truth


def judged(proof=None, **statement):
    claim = a.Claim("mine", "Mine")
    part = claim.proves(**statement)(proof or (lambda: None))
    return check_claims(claim)[0].verdict, str(part.formula)


P, T = sympy.Symbol("p", positive=True), sympy.Symbol("t")


@pytest.mark.parametrize("received", [lambda it: it, from_sympy], ids=["directly", "converted"])
def test_an_assumption_becomes_a_visible_hypothesis(received):
    assert judged(shows=received(sympy.Ge(P * T**2, -P, evaluate=False))) == (
        "proved",
        "∀p, ∀t: p > 0 ⇒ −p ≤ p·t²",
    )
    plain = sympy.Symbol("p")
    assert judged(shows=received(plain * T**2 >= -plain))[0] == "refuted"
    assert judged(given=received(P * T >= 1), shows=received(T > 0))[1].startswith(
        "∀p, ∀t: p > 0 ⇒ p·t ≥ 1"
    )


def test_an_assumption_follows_its_symbol_into_a_term_and_under_a_quantifier():
    assert judged(shows=x**2 + P > 0) == ("proved", "∀p, ∀x: p > 0 ⇒ x² + p > 0")
    assert judged(shows=a.for_all([P], x**2 + P > 0)) == ("proved", "∀x: ∀p: p > 0 ⇒ x² + p > 0")


SIZE = sympy.Symbol("n", integer=True, positive=True)
POSITIVE = sympy.IndexedBase("c", shape=SIZE, positive=True)
U, RANGED = sympy.MatrixSymbol("u", SIZE, 1), sympy.Idx("i", (1, SIZE))


def at_least(left, right):
    return sympy.Ge(left, right, evaluate=False)


@pytest.mark.parametrize(
    "shows",
    [
        lambda: a.total(POSITIVE) >= 0,
        lambda: at_least(POSITIVE, 0),
        lambda: at_least(POSITIVE[0], 0),
        lambda: at_least(POSITIVE[J], 0),
        lambda: at_least(sympy.Sum(POSITIVE[RANGED], RANGED), 0),
        lambda: x**2 + RANGED >= 1,
        lambda: sympy.Eq(U[-1, 0], U[SIZE - 1, 0], evaluate=False),
        lambda: at_least(sympy.MatrixSymbol("z", N, 1)[0, 0] ** 2 + N, 0),
    ],
)
def test_what_sympy_knows_of_arrays_and_indices_is_not_lost(shows):
    assert judged(shows=shows())[0] == "proved"


def test_an_array_with_a_sign_is_still_a_variable():
    assert variable_of(POSITIVE) == a.array("c", n).family


def test_an_index_is_bound_after_those_in_its_range():
    inner = sympy.Idx("a", (1, RANGED))
    assert from_sympy(V[inner] >= 0).free == {n, v.family}


def test_a_symbol_is_no_integer_for_being_an_index_elsewhere():
    assert judged(shows=at_least(T**2 + sympy.Sum(T, (T, 0, 0)), T))[0] == "refuted"


def test_the_range_of_an_index_overrides_its_sign():
    k = sympy.Symbol("k", integer=True, positive=True)
    assert value(from_sympy(sympy.Sum(sympy.Sum(1, (J, 1, k)), (k, -2, -2))), {}) == -2


def test_a_step_cannot_assume_what_the_statement_does_not():
    step = sympy.Gt(P, 0, evaluate=False)
    assert judged(lambda: a.have(step), shows=a.real("p") > 0)[0] == "refuted"
    assert judged(lambda: a.have(step), given=a.real("p") > 1, shows=a.real("p") > 0)[0] == "proved"


def test_steps_take_sympy_objects():
    assert judged(lambda: a.have((T - 1) ** 2 >= 0), shows=2 * T - 1 <= T**2)[0] == "proved"
    assert (
        judged(lambda: a.have(a.Eq((x + 1) ** 2, sympy.expand((x + 1) ** 2))), shows=x <= x + 1)[0]
        == "proved"
    )


def test_a_reversed_sum_keeps_sympys_meaning():
    squares = sympy.Ge(sympy.Sum(V[I] ** 2, (I, 1, N)), 0, evaluate=False)
    assert judged(given=N >= 1, shows=squares)[0] == "proved"
    assert judged(shows=squares, given=sympy.Eq(N, -1))[0] != "proved"
    assert ours(from_sympy(sympy.Sum(I, (I, 5, 2))), (a.Rational(0),) * 2 + (0,) * 3) == -7
    assert to_sympy(a.summation(i, (5, 2), i)).doit() == 0


@pytest.mark.parametrize(
    ("expression", "complaint"),
    [
        (T + 0.5, "float"),
        (T + sympy.oo, "Infinity"),
        (sympy.nan, "NaN"),
        (T * sympy.pi, "Pi"),
        (sympy.sin(T), "sin"),
        (sympy.Function("f")(T), "f has no term"),
        (sympy.Symbol("k", even=True), "even"),
        (sympy.Symbol("z", imaginary=True), "only integer, real and signs"),
        (sympy.Symbol("A", commutative=False), "commutative"),
        (P + sympy.Symbol("p"), "two different symbols"),
        (sympy.Symbol("x<y"), "not a symbol's name"),
        (sympy.Sum(T, (I, 1, T / 2)), "must be an integer"),
        (sympy.IndexedBase("u", positive=True)[1], "shape"),
        (sympy.Sum(POSITIVE[I], (I, 0, SIZE - 1)), "may lie outside"),
        (sympy.Dummy("x") >= 1, "Dummy"),
        (V[RANGED] >= V[I], "two different symbols"),
        (V[RANGED] >= V[sympy.Idx("i", (1, J))], "two different symbols"),
        (sympy.Function("f")(T) - sympy.Function("f", real=True)(T), "two different symbols"),
        (sympy.Eq(U, U.T, evaluate=False), "differ in shape"),
        (V[T + sympy.Symbol("s")], "integer"),
    ],
)
def test_what_has_no_exact_meaning_is_refused(expression, complaint):
    with pytest.raises(Rejected, match=complaint):
        from_sympy(expression)


def test_a_statement_that_sympy_has_already_decided_is_refused():
    with pytest.raises(Rejected, match="already"):
        judged(shows=sympy.Eq(T / T, 1))


@pytest.mark.parametrize(
    ("relation", "known", "follows"),
    [(n >= 0, n >= 1, True), (n >= 1, n > 0, True), (n > 1, n > 0, False), (x > 0, x >= 0, False),
     (x > 0, x > 0, True), (x >= 1, x > 0, False), (n > 0, n > 0, True), (x >= 0, y >= 0, False)],
)  # fmt: skip
def test_what_plainly_follows(relation, known, follows):
    assert plainly_follows(relation, [known]) is follows


def test_solve_finds_the_constant_that_the_facts_give():
    def found(lower):
        claim, c = a.Claim("mine", "Mine"), a.real("c")
        part = claim.solves(given=[x <= y, lower * y <= 1], shows=x <= c, unknowns=[c])(
            lambda: [a.derive(x <= y), a.derive(lower * y <= 1)]
        )
        return check_claims(claim)[0], part

    for lower in (3, 5):
        result, part = found(lower)
        assert result.verdict == "proved" and normal(part.shows.second) == fmpq(1, lower)
    result, _ = found(-1)
    assert result.verdict == "error" and "does not fix c" in result.notes.problems[0]


def test_prove_takes_a_sympy_relation_and_shows_it():
    q, (K1, K2) = sympy.Function("q"), sympy.symbols("K1 K2")
    answer = verify.prove(q(K1 + K2) <= (q(K1) + q(K2)) / 4)
    assert answer.verdict == "proved" and str(answer).startswith("q(K1 + K2) <= q(K1)/4 + q(K2)/4")
    assert verify.prove(sympy.Eq(q(K1, sympy.Rational(1, 2)), q(K1))).verdict == "refuted"
    with pytest.raises(verify.BadInput, match="float"):
        verify.prove(q(K1 + K2) <= 0.25 * q(K1))


@pytest.mark.parametrize(
    "command", ["--help", "list", "recheck tests/stored/format-1", "data docs/examples/rings.csv"]
)
def test_a_command_that_derives_nothing_does_not_import_sympy(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "verify", *command.split()]
    done = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "verify.cli" in done.stderr and "sympy" not in done.stderr


def test_prove_makes_a_hypothesis_of_what_a_parameter_assumes():
    q, K = sympy.Function("q"), sympy.Symbol("K")
    answer = verify.prove(P * q(K) > -P)
    assert answer.verdict == "proved" and str(answer).startswith("if p > 0 then")
    assert verify.prove(T * q(K) > -T).verdict == "refuted"
    assert (
        verify.prove(sympy.Implies(sympy.And(T >= 1, T <= 2), q(T * K) <= q(K))).verdict == "proved"
    )
    with pytest.raises(verify.BadInput, match="real number"):
        verify.prove(sympy.Symbol("k", integer=True) ** 2 * q(K) >= q(K))
