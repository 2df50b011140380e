"""Finite sums."""

from collections.abc import Callable

from ..logic import axioms
from ..logic.terms import FALSE, And, Implies, Largest, Max, Sqrt, Sum, Term
from ..notation.abbreviations import Eq, absolute, norm1, total
from ..notation.arrays import Definition, array, each, integer, largest, real, summation, tabulate
from ..tactics.facts import Fact, Hypothesis
from ..tactics.lemma import lemma
from ..tactics.residual import Stuck
from ..tactics.steps import by_cases, derive, fix, induction, know, suppose
from .reals import (
    absolute_of_nonnegative,
    below_roots,
    discriminant,
    max_below,
    root_of_product,
    square,
)

n, i, j, k, a, b = map(integer, "nijkab")
c, x = map(real, "cx")
f = array("f", n)

split = Fact(axioms.split_sum, ("splitting the sum",))  # split(f, a, k, b) cuts after k
shift = Fact(axioms.shift_sum)  # shift(f, a, b, k) moves the range by k
below_largest, largest_below = Fact(axioms.below_largest), Fact(axioms.largest_below)


@lemma(n, given=n >= 0, shows=Eq(summation(i, n, 1), n))
def count() -> None:
    """Counting terms."""
    with induction(k, Eq(summation(i, k, 1), k)) as every:
        derive(Eq(summation(i, k + 1, 1), k + 1), by=split(tabulate({i: n}, 1), 1, k, k + 1))
    derive(Eq(summation(i, n, 1), n), by=every(n))


@lemma(f, n, x, given=[n >= 0, f <= x], shows=total(f) <= n * x)
def sum_at_most() -> None:
    """Bounding each term."""
    derive(total(f) <= n * x, by=[derive(f <= x), count(n) * x])


@lemma(f, n, given=n >= 0, shows=total(f) <= n * largest(i, n, f[i]))
def sum_below_largest() -> None:
    """No term exceeds the largest."""
    greatest = Largest(f.family, 1, n)
    derive(total(f) <= n * greatest, by=sum_at_most(f, n, greatest, below_largest(f, 1, n)))


@lemma(f, n, given=f >= 0, shows=each(j, n, f[j] <= total(f)))
def term_below_sum() -> None:
    """A nonnegative term is at most the sum."""
    nonnegative = derive(f >= 0)
    with fix(j, n):
        for extent in ((1, j - 1), (j + 1, n)):
            with fix(i, extent):
                derive(f[i] >= 0, by=nonnegative(i))
            derive(Sum(f.family, *extent) >= 0)
        derive(f[j] <= total(f), by=[split(f, 1, j, n), split(f, 1, j - 1, j)])


@lemma(f, n, given=f >= 0, shows=Eq(norm1(f), total(f)))
def norm_of_nonnegative() -> None:
    """‖α‖₁ = Σα when α ≥ 0."""
    with fix(i, n) as entries:
        derive(Eq(absolute(f[i]), f[i]), by=absolute_of_nonnegative(f[i]))
    derive(Eq(norm1(f), total(f)), by=entries)


@lemma(f, n, x, given=[n >= 1, each(i, n, f[i] < x)], shows=largest(i, n, f[i]) < x)
def largest_is_attained() -> None:
    """The largest term is one of the terms."""
    below = derive(each(i, n, f[i] < x))
    derive(Largest(f.family, 1, 1) <= f[1], by=largest_below(f, 1, 1, f[1]))
    know(below(1))
    with induction(k, Implies(k <= n, Largest(f.family, 1, k) < x), start=1) as every:
        with suppose(k + 1 <= n):
            so_far = Largest(f.family, 1, k)
            bound = Max(so_far, f[k + 1])
            know(every.given(), below(k + 1))
            with fix(i, k + 1):
                with suppose(i <= k) as earlier:
                    derive(f[i] <= bound, by=below_largest(f, 1, k)(i))
                with suppose(i > k) as last:
                    derive(f[i] <= bound, by=derive(Eq(f[i], f[k + 1])))
                by_cases(earlier, last)
            cases = []
            for low, high in ((so_far, f[k + 1]), (f[k + 1], so_far)):
                with suppose(low <= high) as case:
                    derive(bound < x, by=max_below(so_far, f[k + 1], high))
                cases.append(case)
            derive(
                Largest(f.family, 1, k + 1) < x,
                by=[largest_below(f, 1, k + 1, bound), by_cases(*cases)],
            )
    know(every(n))


F = array("F", n, n)


def _square_sum(size: Term) -> Term:
    return summation(i, size, summation(j, size, F[i, j]))


_border = summation(i, k, F[i, k + 1]) + summation(j, k, F[k + 1, j]) + F[k + 1, k + 1]


@lemma(F, k, given=k >= 0, shows=Eq(_square_sum(k + 1), _square_sum(k) + _border))
def last_row_and_column() -> None:
    """Splitting off the last row and column."""
    rows = split(tabulate({i: n}, summation(j, k + 1, F[i, j])), 1, k, k + 1)
    with fix(i, k) as columns:
        know(split(F[i], 1, k, k + 1))
    derive(last_row_and_column.shows, by=[rows, columns, split(F[k + 1], 1, k, k + 1)])


mu = array("mu", n)
_marks = Hypothesis(each(i, n, Eq(mu[i] ** 2, mu[i])))


@lemma(
    mu,
    f,
    n,
    given=[mu >= 0, f >= 0],
    shows=summation(i, n, mu[i] * Sqrt(f[i])) <= Sqrt(total(mu) * (mu.T @ f)),
)
def sum_of_roots() -> None:
    """Jensen's inequality for a weighted sum of roots.

    The root lies below each of its tangents. Add those bounds, and choose the best tangent.
    """
    roots = sum_of_roots.shows.first
    with suppose(for_any=[c]):
        with fix(i, n) as terms:
            tangent = square(c - Sqrt(f[i])) * mu[i]
            derive(2 * c * mu[i] * Sqrt(f[i]) <= c**2 * mu[i] + mu[i] * f[i], by=tangent)
        derive(2 * c * roots <= c**2 * total(mu) + mu.T @ f, by=terms)
    know(root_of_product(total(mu), mu.T @ f), below_roots(roots, total(mu), mu.T @ f))


@lemma(
    mu,
    f,
    n,
    given=[n >= 0, _marks, f >= 0, mu.T @ f > 0],
    shows=And(1 <= total(mu), total(mu) <= n),
)
def marked_count() -> None:
    """Counting marks that are 0 or 1."""
    with fix(i, n) as at_most_one:
        derive(And(mu[i] >= 0, mu[i] <= 1), by=[square(mu[i]), square(1 - mu[i])])
    within = term_below_sum(mu, n)
    with suppose(total(mu) < 1):
        with fix(i, n) as unmarked:
            below_one = derive(mu[i] < 1, by=within(i))
            with suppose(mu[i] > 0) as case:
                derive(FALSE, by=case.given * below_one)
            derive(mu[i] * f[i] <= 0, by=derive(mu[i] <= 0) * f[i])
        derive(FALSE, by=unmarked)
    know(sum_at_most(mu, n, 1, at_most_one))


@lemma(
    f,
    k,
    given=k >= 0,
    shows=Eq(summation(i, 2 * k, f[i]), summation(i, k, f[2 * i - 1] + f[2 * i])),
)
def in_pairs() -> None:
    """Adding terms in pairs."""
    pairs = tabulate({i: n}, f[2 * i - 1] + f[2 * i])
    with induction(j, Eq(summation(i, 2 * j, f[i]), summation(i, j, pairs[i]))) as every:
        cuts = [split(f, 1, 2 * j, 2 * j + 2), split(pairs, 1, j, j + 1)]
        derive(Eq(summation(i, 2 * (j + 1), f[i]), summation(i, j + 1, pairs[i])), by=cuts)
    know(every(k))


_reciprocals = summation(i, n, 1 / f[i])


@lemma(f, n, given=[n >= 1, each(i, n, f[i] > 0)], shows=n**2 <= total(f) * _reciprocals)
def harmonic_below_mean() -> None:
    """The harmonic mean is at most the mean."""
    with suppose(for_any=[c]):
        with fix(i, n) as terms:
            derive(2 * c <= c**2 * f[i] + 1 / f[i], by=square(c * f[i] - 1) * (1 / f[i]))
        derive(2 * c * n <= c**2 * total(f) + _reciprocals, by=[terms, count(n) * c])
    derive(total(f) > 0, by=[term_below_sum(f, n)(1), derive(each(i, n, f[i] > 0))(1)])
    know(discriminant(n, total(f), _reciprocals))


unit = Definition("e({2})", [n, k], tabulate({i: n}, Max(0, 1 - (i - k) ** 2)))  # 1 at k, else 0


@lemma(k, i, given=Eq(i, k), shows=Eq(unit(n, k)[i], 1))
def unit_here() -> None:
    """A unit vector is 1 at its place."""
    flat = derive(Eq(i, k)) * (i - k)
    derive(unit_here.shows, by=[flat, max_below(0, 1 - (i - k) ** 2, 1, flat)])


@lemma(k, i, given=(i - k) ** 2 >= 1, shows=Eq(unit(n, k)[i], 0))
def _unit_far() -> None:
    """A unit vector is 0 elsewhere."""
    know(max_below(0, 1 - (i - k) ** 2, 0))


def unit_elsewhere(place: Term, index: Term) -> Fact:
    """That e(place) is 0 at an index that is known to lie on one side of that place."""
    try:
        far = derive(index - place >= 1)
    except Stuck:
        far = derive(place - index >= 1)
    return _unit_far(place, index, far * far)


@lemma(f, k, n, given=[1 <= k, k <= n], shows=Eq(unit(n, k).T @ f, f[k]))
def unit_picks() -> None:
    """A unit vector picks an entry."""
    picked = tabulate({i: n}, unit(n, k)[i] * f[i])
    for extent in ((1, k - 1), (k + 1, n)):
        with fix(i, extent) as elsewhere:
            derive(Eq(picked[i], 0), by=unit_elsewhere(k, i) * f[i])
        know(elsewhere.summed())
    facts = [split(picked, 1, k, n), split(picked, 1, k - 1, k), unit_here(k, k) * f[k]]
    derive(unit_picks.shows, by=facts)


def _by_place(goal: Term, value: Callable[[Fact], Fact]) -> None:
    """A goal about entry i of e(k), from what `value` makes of that entry's being 0, or 1."""
    with suppose(i < k) as before:
        derive(goal, by=value(unit_elsewhere(k, i)))
    with suppose(i >= k) as not_before:
        with suppose(i > k) as after:
            derive(goal, by=value(unit_elsewhere(k, i)))
        with suppose(i <= k) as here:
            derive(goal, by=value(unit_here(k, i)), rewriting=derive(Eq(i, k)))
        by_cases(after, here)
    by_cases(before, not_before)


@lemma(k, i, shows=Eq(unit(n, k)[i] ** 2, unit(n, k)[i]))
def unit_is_zero_or_one() -> None:
    """A unit vector's entries are 0 or 1."""
    _by_place(
        unit_is_zero_or_one.shows, lambda entry: entry * (unit(n, k)[i] - 1 + entry.formula.second)
    )


_rest = f - f[k] * unit(n, k)


@lemma(f, k, given=f >= 0, shows=And(_rest >= 0, Eq(_rest[k], 0)))
def entry_removed() -> None:
    """Setting one entry to 0."""
    with fix(i, n):
        _by_place(_rest[i] >= 0, lambda entry: entry * f[k])
    know(unit_here(k, k) * f[k])


@lemma(
    f,
    a,
    b,
    given=[f >= 0, a >= 0, b >= 0, a + b <= n, each(i, (a + 1, a + b), f[i] >= 1)],
    shows=b <= total(f),
)
def interval_below_sum() -> None:
    """Counting b terms that are at least 1."""
    nonnegative = derive(f >= 0)
    for extent in ((1, a), (a + b + 1, n)):
        with fix(i, extent):
            know(nonnegative(i))
        derive(Sum(f.family, *extent) >= 0)
    inside = derive(each(i, (a + 1, a + b), f[i] >= 1)).summed()
    ones = [count(b), shift(tabulate({i: n}, 1), 1, b, a)]
    derive(b <= total(f), by=[inside, *ones, split(f, 1, a + b, n), split(f, 1, a, a + b)])
