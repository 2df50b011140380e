"""A concave quadratic that is bounded on β ≥ 0 has a KKT point there.

The proof is by induction on the size, and needs no limit and no completeness of the reals. Each
abbreviation here shows its size, since one matrix is used at two sizes.
"""

from ..logic.terms import FALSE, And, Implies, Term, as_term
from ..notation.abbreviations import Eq, exists, for_all, psd
from ..notation.arrays import Array, Definition, array, each, integer, real, summation, tabulate
from ..tactics.facts import Fact, Hypothesis
from ..tactics.lemma import lemma
from ..tactics.steps import by_cases, derive, fix, have, induction, know, obtain, suppose
from .inner_products import symmetric
from .sums import split, unit, unit_elsewhere, unit_here

n, i, j, k = map(integer, "nijk")
V, x = real("V"), real("x")
K, b = array("K", k, k), array("b", k)
alpha, beta, gamma, f = (array(name, k) for name in ("alpha", "beta", "gamma", "f"))

is_psd = Definition("PSD({1}, {2})", [k, K], psd(K))
is_bounded = Definition(
    "Bounded({1}, {2}, {3}, {4})",
    [k, K, b, V],
    for_all([beta], Implies(beta >= 0, b.T @ beta - (beta.T @ K @ beta) / 2 <= V)),
)
is_kkt_point = Definition(
    "KKT({1}, {2}, {3}, {4})",
    [k, K, b, alpha],
    And(alpha >= 0, K @ alpha >= b, Eq(alpha.T @ K @ alpha, b.T @ alpha)),
)


def _sized(whole: Array, size: Term) -> Array:
    return Array(whole.family, (size,) * len(whole.shape))


def _has_kkt_point(size: Term) -> Term:
    return exists([alpha], is_kkt_point(size, *(_sized(x, size) for x in (K, b, alpha))))


# From size k to k + 1: a vector gains the entry x, and K gains a column and a corner.
last = k + 1
K_whole, b_whole = _sized(K, last), _sized(b, last)
column, corner = tabulate({i: k}, K[i, last]), K[last, last]
joined = Definition(
    "Join({1}, {2}, {3})",
    [k, beta, x],
    tabulate({i: last}, beta[i] + unit(last, last)[i] * (x - beta[last])),
)
whole = joined(k, beta, x)
semidefinite = Hypothesis(is_psd(last, K_whole))
bounded = Hypothesis(is_bounded(last, K_whole, b_whole, V))


def _form(point: Array, entry: Term | int) -> Term:
    return point.T @ K @ point + 2 * entry * (column.T @ point) + corner * entry**2


def _objective(point: Array, entry: Term | int) -> Term:
    return b.T @ point + b[last] * entry - _form(point, entry) / 2


@lemma(beta, x, k, given=k >= 0, shows=And(each(i, k, Eq(whole[i], beta[i])), Eq(whole[last], x)))
def _entries() -> None:
    """The entries of a joined vector."""
    with fix(i, k):
        derive(Eq(whole[i], beta[i]), by=unit_elsewhere(last, i) * (x - beta[last]))
    derive(Eq(whole[last], x), by=unit_here(last, last) * (x - beta[last]))


@lemma(
    f,
    beta,
    x,
    k,
    given=k >= 0,
    shows=Eq(summation(i, last, f[i] * whole[i]), f.T @ beta + f[last] * x),
)
def _product_in_blocks() -> None:
    """A product, in blocks."""
    entries = _entries(beta, x)
    with fix(i, k) as earlier:
        know(entries[0](i) * f[i])
    cut = split(tabulate({i: last}, f[i] * whole[i]), 1, k, last)
    derive(_product_in_blocks.shows, by=[cut, earlier, entries[1] * f[last]])


def _for_each_entry(holds: Term, earlier: Fact, at_last: Fact) -> Fact:
    """A formula in i for each i up to k + 1, from the fact for each i up to k and that at k + 1."""
    with fix(i, last) as every:
        with suppose(i <= k) as before:
            derive(holds, by=earlier(i))
        with suppose(i > k) as there:
            derive(holds, by=at_last, rewriting=derive(Eq(i, last)))
        by_cases(before, there)
    return every


@lemma(beta, x, k, given=[k >= 0, beta >= 0, x >= 0], shows=whole >= 0)
def _joined_is_nonnegative() -> None:
    """A joined vector is nonnegative."""
    entries = _entries(beta, x)
    know(entries)
    _for_each_entry(whole[i] >= 0, derive(each(i, k, whole[i] >= 0)), entries[1])


@lemma(
    K, beta, x, k, given=[k >= 0, semidefinite], shows=Eq(whole.T @ K_whole @ whole, _form(beta, x))
)
def form_in_blocks() -> None:
    """The form, in blocks."""
    with fix(i, last) as rows:
        know(_product_in_blocks(K[i], beta, x) * whole[i])
    with fix(i, k) as mirrored:
        know(semidefinite[0](last, i) * (x * beta[i]))
    by_rows = _product_in_blocks(tabulate({i: k}, K[i].T @ beta + K[i, last] * x), beta, x)
    derive(form_in_blocks.shows, by=[rows, by_rows, mirrored])


@lemma(K, beta, x, k, given=[k >= 0, semidefinite], shows=_form(beta, x) >= 0)
def blocks_are_nonnegative() -> None:
    """The form in blocks is nonnegative."""
    know(form_in_blocks(K, beta, x), semidefinite[1](whole))


@lemma(
    beta,
    x,
    given=[k >= 0, semidefinite, bounded, beta >= 0, x >= 0],
    shows=_objective(beta, x) <= V,
)
def blocks_are_bounded() -> None:
    """The objective in blocks is bounded."""
    know(_joined_is_nonnegative(beta, x))
    know(form_in_blocks(K, beta, x), _product_in_blocks(b, beta, x), bounded(whole))


_gradient = b[last] - column.T @ beta - corner * x  # along the last coordinate
_others = b - x * column


@lemma(
    beta,
    x,
    given=[
        k >= 0,
        semidefinite,
        is_kkt_point(k, K, _others, beta),
        x >= 0,
        _gradient <= 0,
        Eq(x * _gradient, 0),
    ],
    shows=_has_kkt_point(last),
)
def kkt_in_blocks() -> None:
    """The KKT conditions, in blocks."""
    know(
        _joined_is_nonnegative(beta, x), form_in_blocks(K, beta, x), _product_in_blocks(b, beta, x)
    )
    holds = b[i] <= K_whole[i].T @ whole
    with fix(i, k) as earlier:
        derive(holds, by=_product_in_blocks(K[i], beta, x))
    with fix(i, k) as mirrored:
        know(semidefinite[0](last, i) * beta[i])
    at_last = derive(
        b[last] <= K_whole[last].T @ whole, by=[_product_in_blocks(K[last], beta, x), mirrored]
    )
    _for_each_entry(holds, earlier, at_last)
    have(_has_kkt_point(last), witness=[whole])


@lemma(
    K,
    b,
    alpha,
    beta,
    given=[is_kkt_point(k, K, b, alpha), beta >= 0],
    shows=b.T @ beta <= beta.T @ K @ alpha,
)
def no_feasible_ascent() -> None:
    """At a KKT point no gradient is positive."""
    with fix(i, k) as rows:
        know(derive(b[i] <= K[i].T @ alpha) * beta[i])
    derive(no_feasible_ascent.shows, by=rows)


def _is_psd(matrix: Array, entry: Term | int) -> Fact:
    """That a matrix is PSD whose form at β is the whole form at β and this entry."""
    with fix(i, k), fix(j, k):
        derive(Eq(matrix[i, j], matrix[j, i]), by=semidefinite[0](i, j))
    with suppose(for_any=[beta]):
        derive(beta.T @ matrix @ beta >= 0, by=blocks_are_nonnegative(K, beta, entry))
    return have(is_psd(k, matrix))


@lemma(given=[k >= 0, semidefinite, bounded], shows=And(is_psd(k, K), is_bounded(k, K, b, V)))
def leading_block() -> None:
    """With the last coordinate at 0."""
    _is_psd(K, 0)
    with suppose(beta >= 0, for_any=[beta]):
        know(blocks_are_bounded(beta, 0))


def _solvable(size: Term) -> Term:
    matrix, vector = _sized(K, size), _sized(b, size)
    premise = And(is_psd(size, matrix), is_bounded(size, matrix, vector, V))
    return for_all([K, b, V], Implies(premise, _has_kkt_point(size)))


_smaller = Hypothesis(_solvable(k), "by induction")
_slope = b[last] - column.T @ alpha
schur = Definition(
    "Schur({1}, {2})", [k, K], tabulate({i: k, j: k}, K[i, j] - column[i] * column[j] / corner)
)


def _best_entry(point: Array) -> Term:
    return (b[last] - column.T @ point) / corner


@lemma(
    given=[k >= 0, _smaller, semidefinite, bounded, is_kkt_point(k, K, b, alpha), _slope > 0],
    shows=_has_kkt_point(last),
)
def by_elimination() -> None:
    """Eliminating the last coordinate.

    Here the objective rises along the last coordinate, so it must curve there. Maximise over
    that coordinate, whatever its sign. What is left is a smaller problem on the Schur
    complement, which is bounded, and so has a KKT point. The last coordinate then turns out to
    be nonnegative.
    """
    know(leading_block())
    at_alpha = blocks_are_bounded(alpha, 0)
    with suppose(corner <= 0) as no_curvature:
        far = (V - _objective(alpha, 0) + 1) / _slope
        derive(V - _objective(alpha, 0) + 1 > 0, by=at_alpha)
        reached = derive(Eq(_slope / _slope, 1)) * (V - _objective(alpha, 0) + 1)
        have(
            FALSE,
            by=[blocks_are_bounded(alpha, far), no_curvature.given * far**2, reached],
            why="far along the last coordinate",
        )
    cancelled = derive(Eq(corner / corner, 1))
    S, reduced = schur(k, K), b - b[last] / corner * column
    _is_psd(S, -(column.T @ beta) / corner)
    with suppose(beta >= 0, for_any=[beta]):
        best = _best_entry(beta)
        with suppose(best >= 0) as feasible:
            have(_objective(beta, best) <= V, by=blocks_are_bounded(beta, best))
        with suppose(best <= 0) as infeasible:
            tangent = [
                blocks_are_nonnegative(K, beta - alpha, best),
                symmetric(K, alpha, beta, n=k),
                no_feasible_ascent(K, b, alpha, beta),
            ]
            have(
                _objective(beta, best) <= V,
                by=[*tangent, infeasible.given * _slope, at_alpha],
                why="the objective lies below its tangent at α",
            )
        derive(
            reduced.T @ beta - (beta.T @ S @ beta) / 2 <= V - b[last] ** 2 / corner / 2,
            by=[
                by_cases(feasible, infeasible),
                cancelled * ((b[last] - column.T @ beta) ** 2 / corner),
            ],
        )
    have(is_bounded(k, S, reduced, V - b[last] ** 2 / corner / 2))
    with obtain(gamma, by=_smaller(S, reduced, V - b[last] ** 2 / corner / 2)):
        entry = _best_entry(gamma)
        flat = have(
            Eq(b[last] - column.T @ gamma - corner * entry, 0),
            by=cancelled * (b[last] - column.T @ gamma),
        )
        have(is_kkt_point(k, K, b - entry * column, gamma))
        facts = [
            blocks_are_nonnegative(K, gamma - alpha, entry),
            no_feasible_ascent(K, b, alpha, gamma),
            no_feasible_ascent(K, b - entry * column, gamma, alpha),
            flat * entry,
        ]
        signed = have(entry * _slope >= 0, by=facts, why="the gradient is monotone")
        derive(entry >= 0, by=[signed * (1 / _slope), derive(Eq(_slope / _slope, 1)) * entry])
        have(_has_kkt_point(last), by=kkt_in_blocks(gamma, entry, flat * entry))


@lemma(n, given=n >= 0, shows=_solvable(n))
def bounded_has_kkt_point() -> None:
    """A bounded concave quadratic has a KKT point.

    Induct on the size. First solve with the last coordinate held at 0. If the objective does
    not rise along that coordinate, the point will do. Otherwise eliminate the coordinate, and
    use the smaller size again.
    """
    with suppose(for_any=[K, b, V]) as empty:
        with fix(i, 0):
            derive(FALSE)
        derive(_has_kkt_point(as_term(0)), witness=[b])
    with induction(k, _solvable(k), base=empty) as every:
        with suppose(semidefinite.assumed, bounded.assumed, for_any=[K, b, V]):
            have(leading_block.shows, by=leading_block())
            with obtain(alpha, by=every.given(K, b, V)):
                with suppose(_slope <= 0) as stays:
                    have(_has_kkt_point(last), by=kkt_in_blocks(alpha, 0))
                with suppose(_slope > 0) as moves:
                    have(_has_kkt_point(last), by=by_elimination())
                by_cases(stays, moves)
    know(every(n))
