"""Theorem 4: the Rademacher complexity of kernel sums. Its second bound holds; its first, only for a ball."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.optima import positive, tight
from verify.library.reals import (
    below_roots,
    from_squares,
    root_monotone,
    root_of_product,
    two_to_is_power,
)
from verify.library.signs import N, mean, s, second_moment, sigma
from verify.library.sums import largest_below, mean_of_roots
from verify.library.svm import c, d, gram, gram_is_psd, hard_margin, i, m, n, run_is_psd, t

from . import classes, suprema
from .classes import (
    READING,
    SAMPLE,
    SMALL,
    SUM_CLASS,
    B,
    R,
    at_pattern,
    ball_bound,
    complexity,
    in_ball,
    own_weights,
    phi,
    predicts,
    radius,
    root_of_both,
    signed_sum,
    summed,
    traces,
    traces_at_most,
    w,
)
from .theorem_3 import max_factor, sum_factor, theorem_3

growth = real_power(m, 1 - log2(Rational(3, 2)))


def from_radius(many_kernels: Fact, factor: Term) -> Fact:
    """The class lies in a ball, by a claim whose last bound is q ≤ factor · max q."""
    with fix(s, N):
        largest = largest_below(tabulate({t: m}, classes.base.q), 1, m, B**2)
        have(
            summed.q <= factor * B**2,
            by=[at_pattern(many_kernels), largest],
            why="for every member",
        )
    bound = ball_bound(own_weights, factor * B**2, m * n * R**2, phi, traces_at_most(phi, R))
    return have((n * complexity) ** 2 <= factor * B**2 * m * n * R**2, by=bound)


claim = Claim(
    "theorem-4",
    "Theorem 4: the Rademacher complexity of kernel sums, in terms of B and R",
    place="Section 4 and Appendix C",
    reading="The radius must bound the whole class, and not the sample's own solution. " + READING,
    replaced_by=["sharp-rademacher-sum"],
)


@claim.proves(
    given=[SAMPLE, radius, SUM_CLASS],
    shows=complexity <= B * R / Sqrt(n) * Sqrt(3 * growth),
    at_most=SMALL,
)
def theorem_4() -> None:
    squared = from_radius(theorem_3, 3 * max_factor)
    know(exps.one_more_factor(m, -log2(Rational(3, 2)), 1 - log2(Rational(3, 2))))
    have(theorem_4.shows, by=root_of_both(complexity, B * R * Sqrt(3 * growth), n, squared))


theorem_4.tabulate_on(suprema.of_sums)

# The first bound speaks of the sample's own solutions.
own_labels = array("y_S", n)
Ks = tabulate({t: m}, gram(phi[t], own_labels))
base = hard_margin.solution(Ks[t], array("beta", m, n)[t])
combined = hard_margin.solution(summation(t, m, Ks[t]), array("beta_Sigma", n))
labelled = Hypothesis(each(i, n, Eq(own_labels[i] ** 2, 1)), "each label is ±1")
OWN_SOLUTIONS = [labelled, base.for_each(t, m), combined]
sum_of_traces, sum_of_q = summation(t, m, trace(Ks[t])), summation(t, m, base.q)
first_bound = complexity <= Sqrt(3 * sum_factor * sum_of_traces * sum_of_q) / n

trace_claim = Claim(
    "theorem-4-trace",
    "Theorem 4's first bound: in terms of the traces and the sample's own q",
    place="Section 4 and Appendix C",
    fault="The class holds classifiers trained on other points, which may be larger than the sample's "
    "own. That is so even where B² is the sample's own largest q, as it is in the counterexample. The "
    "bound does hold for the ball that Appendix C treats.",
    reading="The sample has labels y_S and solutions β. " + READING,
    replaced_by=["theorem-4-ball", "sharp-rademacher-sum"],
)
# One point. Fifteen kernels make it easy, and a member of the class is trained on a harder one.
HARDER_POINT = {n: 1, m: 16, d: 1, B: 1, phi: [[[1]]] + [[[10]]] * 15, own_labels: [1]}
HARDER_POINT |= {classes.psi: [[[[1]]] * 16] * 2, classes.y: [[1], [-1]]}
FOR_THE_CLASS = [SAMPLE, OWN_SOLUTIONS, SUM_CLASS]
trace_claim.refutes(given=FOR_THE_CLASS, shows=first_bound, example=HARDER_POINT, at_most=SMALL)


@claim.audits(
    "Appendix C's first step, for the class",
    given=FOR_THE_CLASS,
    examples=[HARDER_POINT],
    at_most=SMALL,
)
@trace_claim.audits(
    "Appendix C's first step", given=FOR_THE_CLASS, examples=[HARDER_POINT], at_most=SMALL
)
def inside_the_ball() -> None:
    have(
        each(s, N, summed.q <= combined.q), why="the class is said to lie in the sample's own ball"
    )


ball_claim = Claim(
    "theorem-4-ball",
    "Theorem 4's first bound, for a ball: all w with ‖w‖² at most the sample's own q",
    place="Appendix C",
    reading="This is the class that Appendix C treats. The supremum is read as 'for every choice of "
    "one w[s] per sign vector'. The sample has features φ, labels y_S and solutions β.",
    replaced_by=["sharp-rademacher-sum"],
)
FOR_THE_BALL = [SAMPLE, OWN_SOLUTIONS, in_ball(combined.q), predicts(w)]


def by_theorem_3() -> Fact:
    with fix(t, m):
        know(gram_is_psd(phi[t], own_labels))
    know(run_is_psd(Ks, 1, m))
    know(tight(combined), positive(combined))
    diagonal = derive(each(t, m, each(i, n, Eq(Ks[t, i, i], classes.unlabelled[t, i, i]))))
    derive(Eq(sum_of_traces, traces), by=diagonal)
    derive(
        sum_of_traces >= 0,
        by=derive(summation(t, m, summation(i, n, squared_norm(phi[t, i]))) >= 0),
    )
    derive(sum_of_q >= 0)
    return theorem_3(K=Ks, alpha=array("beta", m, n), alpha_Sigma=combined.alpha)[
        combined.q <= 3 * sum_factor * sum_of_q
    ]


@ball_claim.proves(given=FOR_THE_BALL, shows=first_bound, at_most=SMALL)
def for_the_ball() -> None:
    smaller, product = by_theorem_3(), 3 * sum_factor * sum_of_traces * sum_of_q
    (
        calc((n * complexity) ** 2)
        .le(combined.q * sum_of_traces, by=ball_bound(w, combined.q, sum_of_traces, phi))
        .le(product, by=smaller)
    )
    have(first_bound, by=from_squares(n * complexity, Sqrt(product)))


@ball_claim.audits(
    "Appendix C, by its key steps, with σᵢ for σᵢyᵢ, which has the same distribution",
    given=FOR_THE_BALL,
    at_most=SMALL,
)
def appendix_c() -> None:
    smaller, scale = by_theorem_3(), Sqrt(combined.q) / n
    G = summation(t, m, classes.unlabelled[t])
    forms = tabulate({s: N}, sigma[s].T @ G @ sigma[s])
    know(two_to_is_power(n)[N >= 1])
    with fix(s, N):
        derive(forms[s] >= 0, by=derive(summation(t, m, squared_norm(signed_sum[s, t])) >= 0))
    with fix(s, N) as suprema_over_the_ball:
        fit = sigma[s].T @ classes.h[s]
        values = derive(
            Eq(fit, summation(t, m, w[s, t].T @ signed_sum[s, t])), rewriting=predicts(w)(s)
        )
        with suppose(for_any=[c]):
            squares = derive(summation(t, m, squared_norm(c * w[s, t] - signed_sum[s, t])) >= 0)
            in_radius = in_ball(combined.q)(s) * c**2
            derive(2 * c * fit <= c**2 * combined.q + forms[s], by=[squares, values * c, in_radius])
        know(below_roots(fit, combined.q, forms[s]))
    exact = derive(Eq(mean(forms[s]), trace(G)), by=second_moment(G) * (1 / N))
    derive(Eq(Sqrt(mean(forms[s])) ** 2 * N, summation(s, N, forms[s])))
    jensen = mean_of_roots(forms, N, Sqrt(mean(forms[s]))) * (scale / N)
    supremum = suprema_over_the_ball.summed() * (1 / n / N)
    (
        calc(complexity)
        .le(scale * mean(Sqrt(forms[s])), by=supremum, why="the supremum over the ball")
        .le(scale * Sqrt(mean(forms[s])), by=jensen)
        .eq(
            scale * Sqrt(trace(G)),
            by=derive(Eq(Sqrt(mean(forms[s])), Sqrt(trace(G))), by=exact) * scale,
        )
        .eq(scale * Sqrt(sum_of_traces), by=derive(Eq(Sqrt(trace(G)), Sqrt(sum_of_traces))) * scale)
    )

    def with_factor(factor: Term) -> Term:
        return Sqrt(3 * factor * sum_of_q) * Sqrt(sum_of_traces) / n

    printed, rest = real_power(m, 1 - log2(3)), Sqrt(sum_of_traces) / n
    mended = root_monotone(combined.q, 3 * sum_factor * sum_of_q, smaller) * rest
    weaker = exps.larger_exponent(m, -log2(3), 1 - log2(3)) * sum_of_q
    have(
        scale * Sqrt(sum_of_traces) <= with_factor(printed),
        by=root_monotone(combined.q, 3 * printed * sum_of_q, smaller, weaker) * rest,
    )
    have(
        Eq(with_factor(printed), first_bound.second),
        by=[mended, root_of_product(3 * sum_factor * sum_of_q, sum_of_traces) * (1 / n)],
        why="the exponent 1 − log₂ 3, here and above, should be −log₂ 3",
        correction=And(
            scale * Sqrt(sum_of_traces) <= with_factor(sum_factor),
            Eq(with_factor(sum_factor), first_bound.second),
        ),
    )
    have(first_bound, why="the two ends of the chain")
