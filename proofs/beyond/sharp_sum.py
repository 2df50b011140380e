"""What Theorems 2 and 3 could have said: reciprocals of q add up."""

from verify.authoring import *
from verify.library.inner_products import combination_is_psd
from verify.library.optima import positive, tight
from verify.library.sums import harmonic_below_mean, sum_below_largest
from verify.library.svm import hard_margin, kernel, m, n, run_is_psd, t

from ..kernel_sums import (
    K1,
    K2,
    MANY_KERNELS,
    TWO_KERNELS,
    Ks,
    alpha_sum,
    alphas,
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
    "The sharp bound: with q = αᵀKα at the optimum, 1/q of a sum is at least the sum of the 1/q",
    reading="It puts 1/m² in place of Theorem 3's power of m, with no factor 3, for every m. The last two"
    " statements are about whether that, or the ¼ for two kernels, could be lowered.",
    new=True,
)
V, W, Q = map(real, "VWQ")
tested_there = Hypothesis(W / V * V - (W / V) ** 2 * Q / 2 <= W / 2)


@lemma(V, W, Q, given=[V > 0, W > 0, tested_there], shows=V**2 / W <= Q)
def at_best_multiple() -> None:
    """Clearing denominators."""
    derive(V**2 / W <= Q, by=tested_there * (2 * V**2 / W**2))


q = combined.q
reciprocals = summation(t, m, 1 / base.q)
harmonic = reciprocals <= 1 / q
by_sum, by_max = q <= sum_of_q / m**2, q <= largest_q / m


@claim.proves(
    "For m kernels",
    given=MANY_KERNELS,
    shows=And(harmonic, by_sum, by_max),
    attained_at={n: 1, m: 2, Ks: [[[1]], [[1]]]},
)
def sharp_sum() -> None:
    """The sum's α is feasible in each kernel's own problem, and so is any multiple of it. None can beat
    that problem's optimum. At the best multiple, this bounds from below kernel t's share of the sum's
    q, and the shares add up to that q.
    """
    know(run_is_psd(Ks, 1, m))
    whole = have(And(Eq(total(alpha_sum), q), q > 0), by=[tight(combined), positive(combined)])
    with fix(t, m):
        own = base.at(t, t, bases)
        have(And(Eq(total(alphas[t]), base.q), base.q > 0), by=[tight(own), positive(own)])
    with fix(t, m) as tested:
        share, multiple = alpha_sum.T @ Ks[t] @ alpha_sum, base.q / q
        have(
            multiple * q - multiple**2 * share / 2 <= base.q / 2,
            by=[base.at(t, t, bases).beats(multiple * alpha_sum), whole[0] * multiple],
            why="kernel t's objective at a multiple of the sum's α",
        )
        have(q**2 / base.q <= share, by=at_best_multiple(q, base.q, share))
    added = have(q**2 * reciprocals <= q, by=tested, why="summing over t")
    smaller = have(
        harmonic,
        by=[added * (1 / q) ** 2, derive(Eq(q / q, 1)) * (reciprocals * (q / q + 1) - 1 / q)],
        why="dividing",
    )
    means = have(m**2 <= sum_of_q * reciprocals, by=harmonic_below_mean(qs, m))
    scaled = derive(
        m**2 * q <= sum_of_q,
        by=[means * q, smaller * (sum_of_q * q), derive(Eq(q / q, 1)) * sum_of_q],
    )
    have(by_sum, by=scaled * (1 / m**2))
    have(by_max, by=derive(m**2 * q <= m * largest_q, by=sum_below_largest(qs, m)) * (1 / m**2))


@claim.proves(
    "For two kernels",
    given=TWO_KERNELS,
    shows=both.q <= (first.q + second.q) / 4,
    attained_at={n: 1, K1: [[1]], K2: [[1]]},
)
def for_two() -> None:
    """Twice the sum's α is feasible in each kernel's problem. The paper's proof tries α itself."""
    for svm in (first, second, both):
        have(Eq(total(svm.alpha), svm.q), by=tight(svm))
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
    """Each of the two optima, scaled by m or by 1/m, is feasible in the other's problem."""
    combination_is_psd(m * K)
    know(tight(single), tight(copies), positive(single))
    have(m * copies.q <= single.q, by=[single.beats(m * alpha_sum), tight(copies) * m])
    have(single.q / m <= copies.q, by=[copies.beats(single.alpha / m), tight(single) * (1 / m)])
    have(equal_kernels.shows)
