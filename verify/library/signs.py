"""Averages over all 2ⁿ vectors of signs. Row s of σ is one of them."""

from ..logic.terms import And, Implies, Term
from ..notation.abbreviations import Eq, trace, two_to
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
from ..tactics.steps import derive, fix, induction, know, suppose
from .reals import above_tangent, next_power, two_to_doubles
from .sums import count, largest_below, last_row_and_column, shift, split, term_below_sum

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


def mean(term: Term) -> Term:
    """The expectation over σ of a term in s."""
    return summation(s, N, term) / N


def _form(row: Term, size: Term) -> Term:
    return summation(i, size, summation(j, size, sigma[row, i] * K[i, j] * sigma[row, j]))


def _products(row: Term) -> Array:
    return tabulate({i: n, j: n}, sigma[row, i] * K[i, j] * sigma[row, j])


@lemma(K, given=[n >= 0, cube], shows=Eq(summation(s, N, sigma[s].T @ K @ sigma[s]), N * trace(K)))
def second_moment() -> None:
    """Distinct signs are uncorrelated."""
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
    """The largest is at most the sum of p-th powers, to the power 1/p."""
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
