"""Averages over all 2ⁿ vectors of signs. Row s of σ is one of them."""

from collections.abc import Callable

from ..logic.terms import And, Ceiling, Implies, Sqrt, Term
from ..notation.abbreviations import Eq, total, trace, two_to
from ..notation.arrays import (
    Array,
    Definition,
    array,
    each,
    integer,
    largest,
    real,
    summation,
    tabulate,
)
from ..tactics.derived import conjuncts_of
from ..tactics.facts import Fact, Hypothesis
from ..tactics.lemma import lemma
from ..tactics.steps import by_cases, derive, fix, induction, know, suppose
from .reals import (
    above_tangent,
    at_most_zero,
    ceiling_of_integer,
    counted,
    next_power,
    not_counted,
    two_to_doubles,
)
from .sums import (
    count,
    largest_below,
    last_row_and_column,
    shift,
    split,
    sum_of_roots,
    term_below_sum,
)

n, m, i, j, k, p, s, t = map(integer, "nmijkpst")
c = real("c")
N = two_to(n)
sigma, K = array("sigma", N, n), array("K", n, n)

# The rows for i signs are those for i − 1 signs, first with +1 added and then with −1.
_half = two_to(i - 1)
all_signs = Definition(
    "{2} lists all sign vectors",
    [n, sigma],
    each(
        i,
        n,
        each(
            s,
            _half,
            And(
                Eq(sigma[s, i], 1),
                Eq(sigma[s + _half, i], -1),
                each(j, i - 1, Eq(sigma[s + _half, j], sigma[s, j])),
            ),
        ),
    ),
)
cube = Hypothesis(all_signs(n, sigma), "σ lists all sign vectors")


_values = array("f", N)
expectation = Definition("𝔼[{2}]", [n, _values], summation(s, N, _values[s]) / N)


def mean(term: Term) -> Term:
    """The expectation over σ of a term in s."""
    return expectation(n, tabulate({s: N}, term))


def _form(row: Term, size: Term) -> Term:
    return summation(i, size, summation(j, size, sigma[row, i] * K[i, j] * sigma[row, j]))


def _products(row: Term) -> Array:
    return tabulate({i: n, j: n}, sigma[row, i] * K[i, j] * sigma[row, j])


@lemma(K, given=[n >= 0, cube], shows=Eq(summation(s, N, sigma[s].T @ K @ sigma[s]), N * trace(K)))
def second_moment() -> None:
    """Distinct signs are uncorrelated.

    Induct on the number of signs. The rows come in pairs that differ in the last sign only, and
    in each pair the terms with that sign cancel.
    """
    diagonal, half = tabulate({i: n}, K[i, i]), two_to(k)
    claim = Eq(summation(s, half, _form(s, k)), half * summation(i, k, K[i, i]))
    with induction(k, Implies(k <= n, claim)) as every, suppose(k + 1 <= n):
        know(two_to_doubles(k), every.given())
        with fix(s, half) as pairs:
            rows = cube(k + 1, s)
            sides = [last_row_and_column(_products(row), k) for row in (s, s + half)]
            both = _form(s, k + 1) + _form(s + half, k + 1)
            derive(
                Eq(both, 2 * _form(s, k) + 2 * K[k + 1, k + 1]),
                by=sides,
                rewriting=[Fact(each) for each in conjuncts_of(rows.theorem)],
            )
        forms = tabulate({s: N}, _form(s, k + 1))
        halves = [split(forms, 1, half, 2 * half), shift(forms, 1, half, half)]
        constant = [count(half) * K[k + 1, k + 1], split(diagonal, 1, k, k + 1) * half]
        longer = Eq(
            summation(s, 2 * half, _form(s, k + 1)), 2 * half * summation(i, k + 1, K[i, i])
        )
        derive(longer, by=[pairs, *halves, *constant])
        derive(
            Eq(
                summation(s, two_to(k + 1), _form(s, k + 1)),
                two_to(k + 1) * summation(i, k + 1, K[i, i]),
            ),
            rewriting=derive(Eq(two_to(k + 1), 2 * half)),
        )
    know(every(n))


X = array("X", N, m)
_size = integer("N")


@lemma(
    X,
    _size,
    m,
    p,
    c,
    given=[
        _size >= 0,
        m >= 1,
        p >= 1,
        c > 0,
        each(s, _size, X[s] >= 0),
        summation(s, _size, summation(t, m, X[s, t] ** p)) <= _size * c**p,
    ],
    shows=summation(s, _size, largest(t, m, X[s, t])) <= _size * c,
)
def mean_of_largest() -> None:
    """The largest term, by p-th moments.

    A p-th power lies above its tangent at c, so each term is bounded by the sum of all the p-th
    powers. Add that over s.
    """
    slope = p * c ** (p - 1)
    know(next_power(c, p - 1))
    derive(slope > 0)
    with fix(s, _size) as patterns:
        powers = tabulate({t: m}, X[s, t] ** p)
        bound = ((p - 1) * c**p + summation(t, m, powers[t])) / slope
        within = term_below_sum(powers, m)
        with fix(t, m):
            tangent = [above_tangent(X[s, t], c, p - 1), next_power(X[s, t], p - 1), within(t)]
            line = derive(
                slope * X[s, t] <= (p - 1) * c**p + summation(j, m, powers[j]), by=tangent
            )
            derive(X[s, t] <= bound, by=line * (1 / slope))
        greatest = largest_below(X[s], 1, m, bound)
        derive(
            slope * largest(t, m, X[s, t]) <= (p - 1) * c**p + summation(t, m, powers[t]),
            by=greatest * slope,
        )
    total = summation(s, _size, largest(t, m, X[s, t]))
    scaled = derive(
        slope * total <= slope * _size * c,
        by=[patterns, count(_size) * ((p - 1) * c**p), next_power(c, p - 1) * (_size * p)],
    )
    derive(total <= _size * c, by=scaled * (1 / slope))


def _in_halves(row: Term, goal: Term, use: Callable[[Term, int, Fact], object]) -> None:
    """The goal for a row of the first 2ᵏ⁺¹, which is row r of the first 2ᵏ with a sign added."""
    half, cases = two_to(k), []
    for side, earlier, sign in ((row <= half, row, 1), (half < row, row - half, -1)):
        with suppose(side) as case:
            use(earlier, sign, cube(k + 1, earlier))
            derive(goal)
        cases.append(case)
    by_cases(*cases)


@lemma(n, given=[n >= 0, cube], shows=each(s, N, each(i, n, Eq(sigma[s, i] ** 2, 1))))
def entries_are_signs() -> None:
    """Each entry of σ is ±1."""
    goal = Eq(sigma[s, i] ** 2, 1)

    def from_earlier(row: Term, sign: int, doubling: Fact) -> None:
        with suppose(i <= k) as copied:
            copy = doubling[2](i) * (sigma[row + two_to(k), i] + sigma[row, i])
            derive(goal, by=[every.given()(row, i), copy])
        with suppose(k < i) as added:
            last = derive(Eq(sigma[s, i], sign), by=doubling, rewriting=derive(Eq(i, k + 1)))
            derive(goal, by=last * (sigma[s, i] + sign))
        by_cases(copied, added)

    with fix(s, two_to(0)), fix(i, 0):
        derive(goal)
    with induction(k, Implies(k <= n, each(s, two_to(k), each(i, k, goal)))) as every:
        with suppose(k + 1 <= n):
            know(two_to_doubles(k))
            with fix(s, two_to(k + 1)), fix(i, k + 1):
                _in_halves(s, goal, from_earlier)
    know(every(n))


x = array("x", n)
row_with_signs = Definition(
    "Row({2}, {3})", [n, x, k], Ceiling(1 + summation(i, k, two_to(i - 1) * at_most_zero(x[i])))
)


def _has_signs(size: Term | int) -> Term:
    row = row_with_signs(n, x, size)
    return And(
        1 <= row, row <= two_to(size), each(i, size, Eq(sigma[row, i], 1 - 2 * at_most_zero(x[i])))
    )


@lemma(x, p, given=[cube, 0 <= p, p <= n], shows=_has_signs(p))
def every_pattern_occurs() -> None:
    """Some row of σ has the signs of x."""
    terms = tabulate({i: n}, two_to(i - 1) * at_most_zero(x[i]))
    half = two_to(k)
    row = row_with_signs(n, x, k)
    longer = row_with_signs(n, x, k + 1)

    def claim(size: Term | int) -> Term:
        is_whole = Eq(row_with_signs(n, x, size), 1 + summation(i, size, terms[i]))
        return And(is_whole, _has_signs(size))

    derive(claim(0), by=[ceiling_of_integer(1), two_to_doubles(0)])
    with induction(k, Implies(k <= n, claim(k))) as every, suppose(k + 1 <= n):
        know(two_to_doubles(k), shorter := every.given())
        doubling, cases = cube(k + 1, row), []
        for side, value, place in (
            (x[k + 1] > 0, not_counted, row),
            (x[k + 1] <= 0, counted, row + half),
        ):
            with suppose(side) as case:
                know(indicator := value(x[k + 1]))
                total = derive(
                    Eq(1 + summation(i, k + 1, terms[i]), place),
                    by=[split(terms, 1, k, k + 1), indicator * half],
                )
                moved = derive(Eq(longer, place), by=ceiling_of_integer(place), rewriting=total)
                with fix(i, k + 1):
                    goal = Eq(sigma[longer, i], 1 - 2 * at_most_zero(x[i]))
                    with suppose(i <= k) as copied:
                        derive(goal, by=[shorter[1][2](i), doubling[2](i)], rewriting=moved)
                    with suppose(k < i) as added:
                        derive(goal, by=doubling, rewriting=[moved, derive(Eq(i, k + 1))])
                    by_cases(copied, added)
                derive(claim(k + 1))
            cases.append(case)
        by_cases(*cases)
    know(every(p))


@lemma(
    _values, given=[n >= 0, _values >= 0], shows=mean(Sqrt(_values[s])) <= Sqrt(mean(_values[s]))
)
def mean_of_root() -> None:
    """Jensen's inequality.

    It is the inequality for a weighted sum of roots, with the weights 1/2ⁿ.
    """
    know(two_to_doubles(n))
    weights, average = tabulate({s: N}, 1 / N), mean(_values[s])
    one = derive(Eq(total(weights), 1), by=count(N) * (1 / N))
    same = derive(Eq(Sqrt(total(weights) * average), Sqrt(average)), by=one * average)
    derive(mean_of_root.shows, by=[sum_of_roots(weights, _values, N), same])
