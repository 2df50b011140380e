"""What Theorems 2 and 3 could have said: reciprocals of q add up."""

from verify.authoring import *
from verify.library.reals import square
from verify.library.sums import count, sum_below_largest
from verify.library.svm import m, n, t

from ..kernel_sums import (
    MANY_KERNELS,
    Ks,
    alpha_sum,
    base,
    bases,
    combined,
    largest_q,
    qs,
    sum_of_q,
)

claim = Claim(
    "sharp-sum",
    "The sharp bound: 1/q of a sum is at least the sum of the 1/q",
    reading="Equal kernels attain it. So Theorem 2's best constant is ¼, and Theorem 3 holds with "
    "1/m² in place of its power of m, with no factor 3, for every m.",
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
    given=MANY_KERNELS,
    shows=And(harmonic, by_sum, by_max),
    examples=[{n: 1, m: 2, Ks: [[[1]], [[1]]]}],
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
