"""What Theorems 2 and 3 could have said: reciprocals of q add up."""

from verify.authoring import *
from verify.library.inner_products import combination_is_psd
from verify.library.optima import positive, tight
from verify.library.reals import square
from verify.library.sums import count, sum_below_largest
from verify.library.svm import hard_margin, kernel, m, n, t

from ..kernel_sums import (
    K1,
    K2,
    MANY_KERNELS,
    TWO_KERNELS,
    Ks,
    alpha_sum,
    base,
    bases,
    both,
    combined,
    first,
    largest_q,
    qs,
    second,
    sum_of_q,
)

claim = Claim(
    "sharp-sum",
    "The sharp bound: 1/q of a sum is at least the sum of the 1/q",
    reading="Theorem 3 therefore holds with 1/m² in place of its power of m, with no factor 3, for "
    "every m. The last two parts show that neither this nor the ¼ for two kernels can be lowered.",
)
V, W, Q = map(real, "VWQ")
tested_there = Hypothesis(W / V * V - (W / V) ** 2 * Q / 2 <= W / 2)


@lemma(V, W, Q, given=[V > 0, W > 0, tested_there], shows=V**2 / W <= Q)
def at_best_multiple() -> None:
    """Testing at the best multiple."""
    derive(V**2 / W <= Q, by=tested_there * (2 * V**2 / W**2))


q = combined.q
harmonic = summation(t, m, 1 / base.q) <= 1 / q
by_sum, by_max = q <= sum_of_q / m**2, q <= largest_q / m


@claim.proves(
    "For m kernels",
    given=MANY_KERNELS,
    shows=And(harmonic, by_sum, by_max),
    attained_at={n: 1, m: 2, Ks: [[[1]], [[1]]]},
)
def sharp_sum() -> None:
    derive(q > 0)
    derive(each(t, m, base.q > 0))
    with fix(t, m) as tested:
        share = alpha_sum.T @ Ks[t] @ alpha_sum
        have(
            q**2 / base.q <= share,
            by=base.at(t, t, bases).beats(base.q / q * alpha_sum),
            why="base problem t, at a multiple of the sum's α",
        )
    added = have(q**2 * summation(t, m, 1 / base.q) <= q, by=tested, why="summing over t")
    have(harmonic)

    with fix(t, m) as tangents:
        have(2 * m * q - base.q <= (m * q) ** 2 / base.q, by=square(m * q - base.q) * (1 / base.q))
    have(m**2 * q <= sum_of_q, by=[tangents, count(m) * (2 * m * q), added * m**2])
    have(by_sum)
    have(by_max, by=derive(m**2 * q <= m * largest_q, by=sum_below_largest(qs, m)) * (1 / m**2))


@claim.proves(
    "For two kernels",
    given=TWO_KERNELS,
    shows=both.q <= (first.q + second.q) / 4,
    attained_at={n: 1, K1: [[1]], K2: [[1]]},
)
def for_two() -> None:
    know(tight(first), tight(second), tight(both))
    for svm in (first, second):
        have(svm.objective(2 * both.alpha) <= svm.value, by=svm.beats(2 * both.alpha))
    have(for_two.shows, why="adding")


K = kernel("K")
single = hard_margin.solution(K, array("alpha", n))
copies = hard_margin.solution(m * K, alpha_sum)


@claim.proves(
    "For m equal kernels it is an equation",
    given=[K, m >= 1, single, copies],
    shows=And(Eq(copies.q, single.q / m), single.q > 0),
)
def equal_kernels() -> None:
    combination_is_psd(m * K)
    know(tight(single), tight(copies), positive(single))
    have(m * copies.q <= single.q, by=[single.beats(m * alpha_sum), tight(copies) * m])
    have(single.q / m <= copies.q, by=[copies.beats(single.alpha / m), tight(single) * (1 / m)])
    have(equal_kernels.shows)
