"""Appendix C's proof of Theorem 4, line by line."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.inner_products import cauchy_schwarz_in_blocks, supremum_is_reached
from verify.library.optima import positive, tight
from verify.library.reals import root_monotone, root_of_product, same_squares, two_to_is_power
from verify.library.signs import N, entries_are_signs, mean, mean_of_root, s, second_moment, sigma
from verify.library.sums import count
from verify.library.svm import d, gram, gram_is_psd, hard_margin, i, j, m, n, run_is_psd, t
from verify.library.symmetry import flipping_signs

from . import classes
from .classes import (
    SAMPLE,
    B,
    R,
    complexity,
    fit,
    in_ball,
    phi,
    predicts,
    radius,
    signed_sum,
    traces,
    unlabelled,
    w,
)
from .theorem_3 import one_more_m, sum_factor, theorem_3

# The first bound speaks of the sample's own solutions.
own_labels, betas = array("y_S", n), array("beta", m, n)
Ks = tabulate({t: m}, gram(phi[t], own_labels))
K_sum = summation(t, m, Ks[t])
base = hard_margin.solution(Ks[t], betas[t])
combined = hard_margin.solution(K_sum, array("beta_Sigma", n))
labelled = Hypothesis(each(i, n, Eq(own_labels[i] ** 2, 1)), "each label is ±1")
OWN_SOLUTIONS = [labelled, base.for_each(t, m), combined]
FOR_THE_BALL = [SAMPLE, OWN_SOLUTIONS, in_ball(combined.q), predicts(w)]

growth = real_power(m, 1 - log2(Rational(3, 2)))
sum_of_traces, sum_of_q = summation(t, m, trace(Ks[t])), summation(t, m, base.q)
under_the_root = 3 * sum_factor * sum_of_traces * sum_of_q
small_radius = combined.q <= 3 * sum_factor * sum_of_q
first_bound, second_bound = Sqrt(under_the_root) / n, B * R / Sqrt(n) * Sqrt(3 * growth)
with_labels = tabulate({s: N, t: m}, summation(i, n, sigma[s, i] * own_labels[i] * phi[t, i]))
SHORTHANDS = [
    shorthand("q_S", tabulate({t: m}, base.q)),
    shorthand("q_SΣ", combined.q),
    shorthand("K_Sigma", K_sum),
    shorthand("K", Ks),
    shorthand("u", with_labels),
    *classes.SHORTHANDS,
]


def about_the_sample() -> None:
    """Know that the labels leave the traces as they are, and the signs of the sums."""
    with fix(t, m):
        know(gram_is_psd(phi[t], own_labels))
    diagonal = derive(each(t, m, each(i, n, Eq(Ks[t, i, i], unlabelled[t, i, i]))))
    derive(Eq(sum_of_traces, traces), by=diagonal)
    derive(
        sum_of_traces >= 0,
        by=derive(summation(t, m, summation(i, n, squared_norm(phi[t, i]))) >= 0),
    )
    derive(sum_of_q >= 0)


def by_theorem_3() -> Fact:
    """Theorem 3 on the sample."""
    about_the_sample()
    know(run_is_psd(Ks, 1, m))
    derive(combined.q > 0, by=[tight(combined), positive(combined)])
    return theorem_3(K=Ks, alpha=betas, alpha_Sigma=combined.alpha)[small_radius]


def _length(signs: Array) -> Term:
    return Sqrt(summation(t, m, squared_norm(summation(i, n, signs[i] * phi[t, i]))))


_u = array("u", n)
norm_of_sum = Definition("Norm({1}, {2})", [phi, _u], _length(_u))
_flipping = flipping_signs(lambda signs: norm_of_sum(phi, signs))


def main_display() -> None:
    """A norm over all m feature spaces is written as the root of a sum over t, so the paper's
    step from ‖·‖ to √‖·‖² needs no line. Lines 1 to 5 are ours, and together they are its first
    two: no w in the ball does better than the norm, one does as well, and the labels may multiply
    the signs.
    """
    smaller, scale = by_theorem_3(), Sqrt(combined.q) / n
    know(two_to_is_power(n)[N >= 1])
    length, spread = _length(sigma[s]), summation(t, m, squared_norm(with_labels[s, t]))
    with fix(s, N) as members:
        product = summation(t, m, w[s, t].T @ signed_sum[s, t])
        inside = root_monotone(summation(t, m, squared_norm(w[s, t])), combined.q) * length
        blocks = cauchy_schwarz_in_blocks(tabulate({t: m}, 1), w[s], signed_sum[s], m, d)
        calc(fit).eq(product, rewriting=predicts(w)(s)).le(
            Sqrt(combined.q) * length, by=[blocks, inside]
        )
        reached = supremum_is_reached(signed_sum[s], combined.q, m, d)[0]
        have(reached.formula, by=reached)
        derive(fit <= Sqrt(combined.q) * length)

    terms = summation(i, n, summation(j, n, sigma[s, i] * sigma[s, j] * K_sum[i, j]))
    squares = summation(i, n, sigma[s, i] ** 2 * K_sum[i, i])
    diagonal = summation(i, n, K_sum[i, i])
    with fix(s, N):
        derive(terms >= 0, by=derive(spread >= 0))
    with fix(s, N) as ones, fix(i, n):
        know(entries_are_signs(n)(s, i) * K_sum[i, i])
    no_squares = derive(Eq(mean(squares), mean(diagonal)), by=ones.summed() * (1 / N))
    constant = derive(Eq(mean(diagonal), trace(K_sum)), by=count(N) * (diagonal / N))
    uncorrelated = derive(
        Eq(mean(terms), mean(squares)), by=[second_moment(K_sum) * (1 / N), no_squares, constant]
    )

    def with_factor(factor: Term) -> Term:
        return Sqrt(3 * factor * sum_of_q) * Sqrt(sum_of_traces) / n

    printed, rest = real_power(m, 1 - log2(3)), Sqrt(sum_of_traces) / n
    weaker = exps.larger_exponent(m, -log2(3), 1 - log2(3)) * sum_of_q
    (
        calc(complexity)
        .le(scale * mean(length), by=members.summed() * (1 / n / N), why="averaging")
        .eq(scale * mean(Sqrt(spread)), by=_flipping(own_labels) * (scale / N))
        .eq(scale * mean(Sqrt(terms)), why="multiplying out")
        .le(scale * Sqrt(mean(terms)), by=mean_of_root(tabulate({s: N}, terms)) * scale)
        .eq(scale * Sqrt(mean(squares)), rewriting=uncorrelated)
        .eq(scale * Sqrt(mean(diagonal)), rewriting=no_squares)
        .eq(scale * Sqrt(trace(K_sum)), rewriting=constant)
        .eq(scale * Sqrt(sum_of_traces))
        .le(
            with_factor(printed),
            by=root_monotone(combined.q, 3 * printed * sum_of_q, smaller, weaker) * rest,
        )
    )
    mended = root_monotone(combined.q, 3 * sum_factor * sum_of_q, smaller) * rest
    have(
        Eq(with_factor(printed), first_bound),
        by=[mended, root_of_product(3 * sum_factor * sum_of_q, sum_of_traces) * (1 / n)],
        why="in the display's next-to-last line, the exponent 1 − log₂ 3 should be −log₂ 3",
        correction=And(
            scale * Sqrt(sum_of_traces) <= with_factor(sum_factor),
            Eq(with_factor(sum_factor), first_bound),
        ),
    )
    have(complexity <= first_bound, why="the two ends of the chain")


small_q = Hypothesis(And(B > 0, each(t, m, base.q <= B**2)), "q ≤ B²")
WITH_B_AND_R = [n >= 1, m >= 1, d >= 1, radius, labelled, base.for_each(t, m), small_q]


def last_display() -> None:
    """Its first line is theorem-4-trace. These are the lines after that."""
    about_the_sample()
    most_trace, most_q = summation(t, m, n * R**2), summation(t, m, B**2)
    trace_sum = derive(Eq(most_trace, m * n * R**2), by=count(m) * (n * R**2))
    q_sum = derive(Eq(most_q, m * B**2), by=count(m) * B**2)
    small_traces = derive(
        sum_of_traces <= most_trace, by=[classes.traces_at_most(phi, R), trace_sum]
    )
    products = [
        small_traces * (3 * sum_factor * sum_of_q),
        small_q[1].summed() * (3 * sum_factor * most_trace),
    ]
    bounded = 3 * sum_factor * most_trace * most_q
    counted = 3 * sum_factor * (m * n * R**2) * (m * B**2)
    factors = [
        one_more_m(m) * m,
        exps.one_more_factor(m, -log2(Rational(3, 2)), 1 - log2(Rational(3, 2))),
    ]
    twice = derive(Eq(growth, m**2 * sum_factor), by=factors)
    square = 3 * B**2 * R**2 * growth / n
    derive(
        Eq((Sqrt(counted) / n) ** 2, square),
        by=[derive(Eq(Sqrt(counted) ** 2, counted)) * (1 / n) ** 2, twice * (3 * B**2 * R**2 / n)],
    )
    derive(Eq(second_bound**2, square), by=derive(Eq((1 / Sqrt(n)) ** 2, 1 / n)) * (square * n))
    (
        calc(first_bound)
        .le(Sqrt(bounded) / n, by=root_monotone(under_the_root, bounded, *products) * (1 / n))
        .eq(Sqrt(counted) / n, rewriting=[trace_sum, q_sum])
        .eq(second_bound, by=same_squares(Sqrt(counted) / n, second_bound))
    )
