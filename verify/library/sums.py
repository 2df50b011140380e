"""Finite sums."""

from ..logic import axioms
from ..logic.terms import Largest, Sum
from ..notation.arrays import array, each, integer, largest, real, summation, tabulate
from ..notation.words import Eq, absolute, norm1, total
from ..tactics.facts import Fact
from ..tactics.lemma import lemma
from ..tactics.steps import derive, fix, induction
from .reals import absolute_of_nonnegative

n, i, j, k, a, b = map(integer, "nijkab")
x = real("x")
f = array("f", n)

split = Fact(axioms.split_sum, ("splitting the sum",))  # split(f, a, k, b) cuts after k
shift = Fact(axioms.shift_sum)  # shift(f, a, b, k) moves the range by k
below_largest = Fact(axioms.below_largest)


@lemma(n, given=n >= 0, shows=Eq(summation(i, n, 1), n))
def count() -> None:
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
