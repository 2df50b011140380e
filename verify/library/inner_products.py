"""Inner products and PSD matrices."""

from ..logic.substitution import call, index_for
from ..logic.terms import FALSE, Add, And, Mul, Number, Sqrt, Sum, Term
from ..notation.abbreviations import Eq, exists, for_all, psd, squared_norm, total, trace
from ..notation.arrays import Array, Definition, array, each, indices_for, summation, tabulate
from ..tactics.facts import Fact, Hypothesis
from ..tactics.lemma import lemma
from ..tactics.steps import by_cases, derive, fix, know, suppose
from .reals import below_roots, c, discriminant, from_squares, x, y, z
from .sums import a, b, i, j, k, n, unit, unit_here, unit_picks
from .svm import d, kernel, m, run_is_psd, t

K, L, u, v = kernel("K"), kernel("L"), array("u", n), array("v", n)
identity = Definition("I({1})", [n], tabulate({i: n, j: n}, unit(n, i)[j]))


@lemma(K, u, v, given=psd(K), shows=Eq(u.T @ K @ v, v.T @ K @ u))
def symmetric() -> None:
    """K is symmetric."""
    swapped = each(i, n, each(j, n, Eq(u[i] * K[i, j] * v[j], v[j] * K[j, i] * u[i])))
    derive(symmetric.shows, by=derive(swapped))


@lemma(v, shows=squared_norm(v) >= 0)
def norm_is_nonnegative() -> None:
    """A squared norm."""


@lemma(K, v, given=psd(K), shows=v.T @ K @ v >= 0)
def form_is_nonnegative() -> None:
    """The matrix is PSD."""


_at_every_c = Hypothesis(for_all([c], 2 * c * x <= c**2 * y + z))


@lemma(x, y, z, given=[y >= 0, _at_every_c], shows=x**2 <= y * z)
def weak_discriminant() -> None:
    """The best choice of c, where y may be 0."""
    with suppose(y > 0) as positive:
        know(discriminant(x, y, z))
    with suppose(y <= 0) as zero:
        derive(z >= 0, by=_at_every_c(0))
        for side in (1, -1):
            with suppose(side * x > 0):
                step = side * (z + 1) / (side * x)
                one = derive(Eq(side * x / (side * x), 1))
                derive(FALSE, by=[_at_every_c(step), zero.given * step**2, one * (z + 1)])
        derive(x**2 <= y * z, by=[derive(Eq(x, 0)) * x, derive(y * z >= 0)])
    by_cases(positive, zero)


@lemma(u, v, shows=(u.T @ v) ** 2 <= squared_norm(u) * squared_norm(v))
def cauchy_schwarz() -> None:
    """Cauchy–Schwarz."""
    with suppose(for_any=[c]):
        spread = norm_is_nonnegative(c * u - v, n)
        derive(2 * c * (u.T @ v) <= c**2 * squared_norm(u) + squared_norm(v), by=spread)
    know(weak_discriminant(u.T @ v, squared_norm(u), squared_norm(v)))


@lemma(u, v, n, shows=u.T @ v <= Sqrt(squared_norm(u)) * Sqrt(squared_norm(v)))
def cauchy_schwarz_with_roots() -> None:
    """Cauchy–Schwarz, with roots."""
    derive((u.T @ v) ** 2 <= cauchy_schwarz_with_roots.shows.second**2, by=cauchy_schwarz(u, v))
    know(from_squares(*cauchy_schwarz_with_roots.shows.args))


mu, U, W = array("mu", m), array("U", m, d), array("W", m, d)
_product = summation(t, m, mu[t] * (W[t].T @ U[t]))
_first, _second = (summation(t, m, mu[t] * squared_norm(blocks[t])) for blocks in (W, U))


@lemma(mu, W, U, m, d, given=mu >= 0, shows=_product <= Sqrt(_first) * Sqrt(_second))
def cauchy_schwarz_in_blocks() -> None:
    """Cauchy–Schwarz, over several spaces."""
    with suppose(for_any=[c]):
        spread = derive(summation(t, m, mu[t] * squared_norm(c * W[t] - U[t])) >= 0)
        derive(2 * c * _product <= c**2 * _first + _second, by=spread)
    know(below_roots(_product, _first, _second))


_size = summation(t, m, squared_norm(U[t]))
_reaches = And(
    summation(t, m, squared_norm(W[t])) <= x,
    Eq(summation(t, m, W[t].T @ U[t]), Sqrt(x) * Sqrt(_size)),
)


@lemma(U, x, m, d, given=x >= 0, shows=exists([W], _reaches))
def supremum_is_reached() -> None:
    """The supremum over a ball is reached along the vector itself."""
    root = Sqrt(_size)
    squares = [derive(Eq(root**2, _size)), derive(Eq(Sqrt(x) ** 2, x))]
    with suppose(_size > 0) as long:
        one = derive(Eq(root / root, 1), by=derive(root > 0))
        know(squares[0] * (Sqrt(x) / root), one * (Sqrt(x) * root))
        know(squares[0] * (Sqrt(x) / root) ** 2, one * (Sqrt(x) ** 2 * (root / root + 1)))
        derive(exists([W], _reaches), witness=[Sqrt(x) / root * U])
    with suppose(_size <= 0) as zero:
        know(derive(Eq(root, 0), by=from_squares(root, 0)) * Sqrt(x))
        derive(exists([W], _reaches), witness=[0 * U])
    by_cases(long, zero)


@lemma(K, u, v, given=psd(K), shows=(u.T @ K @ v) ** 2 <= (u.T @ K @ u) * (v.T @ K @ v))
def cauchy_schwarz_in_form() -> None:
    """Cauchy–Schwarz, in a PSD form."""
    with suppose(for_any=[c]):
        facts = [form_is_nonnegative(K, c * u - v, n), symmetric(K, u, v) * c]
        derive(2 * c * (u.T @ K @ v) <= c**2 * (u.T @ K @ u) + v.T @ K @ v, by=facts)
    know(weak_discriminant(u.T @ K @ v, u.T @ K @ u, v.T @ K @ v))


@lemma(K, u, v, given=[psd(K), u.T @ K @ u <= 0], shows=Eq(u.T @ K @ v, 0))
def null_vector() -> None:
    """The two optima differ by a null vector."""
    bound = derive(
        (u.T @ K @ v) ** 2 <= 0,
        by=[cauchy_schwarz_in_form(K, u, v), derive(u.T @ K @ u <= 0) * (v.T @ K @ v)],
    )
    for side in (1, -1):
        with suppose(side * (u.T @ K @ v) > 0) as case:
            derive(FALSE, by=[bound, case.given * case.given])


@lemma(u, v, shows=Eq(u.T @ identity(n) @ v, u.T @ v))
def identity_in_form() -> None:
    """I is the identity."""
    with fix(i, n) as rows:
        know(unit_picks(v, i, n) * u[i])
    derive(identity_in_form.shows, by=rows)


@lemma(n, shows=psd(identity(n)))
def identity_is_psd() -> None:
    """I is PSD."""
    with suppose(for_any=[v]):
        derive(v.T @ identity(n) @ v >= 0, by=[identity_in_form(v, v), norm_is_nonnegative(v)])


@lemma(
    K,
    a,
    b,
    n,
    given=[1 <= a, a <= n, 1 <= b, b <= n],
    shows=Eq(unit(n, a).T @ K @ unit(n, b), K[a, b]),
)
def units_pick_entry() -> None:
    """Unit vectors pick an entry."""
    with fix(i, n) as rows:
        know(unit_picks(K[i], b, n) * unit(n, a)[i])
    derive(units_pick_entry.shows, by=[rows, unit_picks(tabulate({i: n}, K[i, b]), a, n)])


@lemma(K, n, given=psd(K), shows=each(k, n, K[k, k] >= 0))
def diagonal_is_nonnegative() -> None:
    """A PSD matrix has a nonnegative diagonal."""
    with fix(k, n):
        derive(K[k, k] >= 0, by=[units_pick_entry(K, k, k), form_is_nonnegative(K, unit(n, k))])


@lemma(K, v, given=psd(K), shows=v.T @ K @ v <= trace(K) * squared_norm(v))
def below_trace() -> None:
    """No eigenvalue exceeds the trace."""
    with fix(a, n) as rows, fix(b, n):
        pairs = [(a, a, v[b] ** 2), (b, b, v[a] ** 2), (a, b, v[a] * v[b]), (b, a, v[a] * v[b])]
        facts = [units_pick_entry(K, row, column) * weight for row, column, weight in pairs]
        facts.append(form_is_nonnegative(K, v[b] * unit(n, a) - v[a] * unit(n, b)))
        derive(
            v[a] * v[b] * (K[a, b] + K[b, a]) <= v[b] ** 2 * K[a, a] + v[a] ** 2 * K[b, b], by=facts
        )
    derive(below_trace.shows, by=rows)


@lemma(k, n, given=[1 <= k, k <= n], shows=Eq(total(unit(n, k)), 1))
def unit_total() -> None:
    """A unit vector's entries add up to 1."""
    know(unit_picks(tabulate({i: n}, 1), k, n))


@lemma(k, n, given=[1 <= k, k <= n], shows=Eq(squared_norm(unit(n, k)), 1))
def unit_norm() -> None:
    """A unit vector has norm 1."""
    know(unit_picks(unit(n, k), k, n), unit_here(k, k))


@lemma(K, L, n, given=[psd(K), psd(L)], shows=psd(K + L))
def _sum_is_psd() -> None:
    """The sum of two PSD matrices is PSD."""


@lemma(K, c, n, given=[psd(K), c >= 0], shows=psd(c * K))
def _multiple_is_psd() -> None:
    """A multiple of a PSD matrix is PSD."""
    with suppose(for_any=[v]):
        derive(v.T @ (c * K) @ v >= 0, by=form_is_nonnegative(K, v) * c)


def combination_is_psd(matrix: Array) -> Fact:
    """That a sum of nonnegative multiples of PSD matrices is PSD. Raises Stuck."""
    size, (row, column) = matrix.shape[0], indices_for(2, [matrix])

    def whole(entry: Term) -> Array:
        return tabulate({row: size, column: size}, entry)

    def is_psd(entry: Term) -> Fact:
        varying, facts = [part for part in entry.args if row in part.free], []
        if entry == identity(size)[row, column]:
            facts = [identity_is_psd(size)]
        elif isinstance(entry, Add) and len(varying) == len(entry.args):
            rest = Add(*entry.args[1:]) if entry.args[2:] else entry.second
            facts = [_sum_is_psd(is_psd(entry.first), is_psd(rest))]
        elif isinstance(entry, Mul) and len(varying) == 1:
            factor = Mul(*(part for part in entry.args if part not in varying))
            facts = [_multiple_is_psd(is_psd(varying[0]), c=factor)]
        elif isinstance(entry, Sum) and entry.second == Number(1):
            index, count = index_for(entry.first, {*entry.free, *size.free}), entry.third
            with fix(index, count):
                is_psd(member := call(entry.first, index))
            facts = [run_is_psd(tabulate({index: count}, whole(member)), 1, count, n=size, m=count)]
        return derive(psd(whole(entry)), by=facts)

    return derive(psd(matrix), by=is_psd(matrix[row, column]))
