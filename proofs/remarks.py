"""The quantitative remarks between the theorems."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.inner_products import combination_is_psd
from verify.library.optima import tight
from verify.library.reals import exp_of_sum, exp_tangent, two_to_is_power
from verify.library.sums import largest_below, sum_at_most
from verify.library.svm import HALF, alpha, i, j, m, n, t, y

from . import lemma_1
from .beyond.sharp_sum import sharp_sum
from .kernel_sums import K1, K2, MANY_KERNELS, base, both, combined, first, largest_q, qs, sum_of_q
from .theorem_3 import max_factor, one_more_m, sum_factor, theorem_3

B = real("B")
BOUNDED = And(B > 0, each(t, m, base.q <= B**2))
RATE = log2(Rational(3, 2))

exponents = Claim(
    "exponents",
    "The exponents: 0.58 and 0.208 are rounded in the safe direction",
    place="Section 1",
)


@exponents.proves(shows=And(Rational(58, 100) <= RATE, (1 - RATE) / 2 <= Rational(208, 1000)))
def rounded_safely() -> None:
    """Both follow from 73/125 ≤ log₂(3/2), which compares two integers."""
    powers = [exps.log_of_power(2, 73), exps.log_of_power(Rational(3, 2), 125)]
    have(
        73 * Log(2) <= 125 * Log(Rational(3, 2)),
        by=[exps.log_monotone(2**73, Rational(3, 2) ** 125), *powers],
        why="2⁷³ ≤ (3/2)¹²⁵",
    )
    have(Rational(73, 125) <= RATE)


introduction = Claim(
    "introduction-bound",
    "The introduction's bound: q of the sum is at most 3B²/m^0.58",
    place="Section 1",
)


@introduction.proves(
    given=[MANY_KERNELS, BOUNDED], shows=combined.q <= 3 * real_power(m, -Rational(58, 100)) * B**2
)
def in_the_introduction() -> None:
    """It is Theorem 3's second bound, with the exponent rounded."""
    slower = exps.larger_exponent(m, -RATE, -Rational(58, 100), rounded_safely())
    (
        calc(combined.q)
        .le(3 * max_factor * largest_q, by=theorem_3())
        .le(3 * max_factor * B**2, by=largest_below(qs, 1, m, B**2))
        .le(in_the_introduction.shows.second, by=slower)
    )


optimal_value = Claim(
    "optimal-value", "After Lemma 1: the dual's optimal value is q/2", place="Section 3"
)


@optimal_value.proves(
    given=lemma_1.lemma_1.given, shows=Eq(lemma_1.svm.value, HALF * lemma_1.svm.q)
)
def half_of_q() -> None:
    """Put Lemma 1 into the objective."""
    have(half_of_q.shows, by=[lemma_1.lemma_1(), lemma_1.svm.l1_is_total])


more_kernels = Claim(
    "more-kernels", "After Theorem 3: adding a kernel never raises q", place="Section 3"
)


@more_kernels.proves(given=[K1, K2, first, both], shows=both.q <= first.q)
def never_rises() -> None:
    """The second kernel can only lower the objective, and the optimal value is q/2."""
    combination_is_psd(both.K)
    have(both.value <= first.value, by=[first.beats(both.alpha), K2.nonnegative_at(both.alpha)])
    have(both.q <= first.q, by=[tight(first), tight(both)])


labels_absorbed = Claim(
    "labels-absorbed",
    "After class (7): moving the labels from the matrix into α leaves the norm as it is",
    place="Section 2.3",
    letters={"G": "the kernel matrix without its labels"},
)
G = array("G", n, n)
signed, labelled = tabulate({i: n}, alpha[i] * y[i]), tabulate({i: n, j: n}, y[i] * y[j] * G[i, j])
labels_absorbed.proves(given=n >= 1, shows=Eq(signed.T @ G @ signed, alpha.T @ labelled @ alpha))(
    lambda: None
)

figure_1 = Claim(
    "figure-1-bounds",
    "Figure 1's bounds: the bounds for powers of two hold at every m",
    place="Section 6",
    reading="Figure 1 draws them at every m. Theorem 3 does not justify that, and the sharp bound does.",
    replaced_by=["sharp-sum"],
)
bound_by_sum, bound_by_largest = sum_factor * sum_of_q, max_factor * B**2


@figure_1.proves(
    given=[MANY_KERNELS, BOUNDED],
    shows=And(combined.q <= bound_by_sum, bound_by_sum <= bound_by_largest),
)
def at_every_m() -> None:
    """The sharp bound has 1/m², which is less than this power of m."""
    know(exps.log2_at_most(3, 2, two_to_is_power(2)), exps.real_power_of_integer(m, 2))
    faster = derive(
        1 <= sum_factor * m**2,
        by=[
            exps.larger_exponent(m, -2, -log2(3)),
            exp_of_sum(2 * Log(m), -2 * Log(m)),
            exps.exp_of_zero,
        ],
    )
    calc(combined.q).le(sum_of_q / m**2, by=sharp_sum()).le(
        bound_by_sum, by=faster * (sum_of_q / m**2)
    )
    have(bound_by_sum <= bound_by_largest, by=[sum_at_most(qs, m, B**2), one_more_m(m)])


subset_factor = Claim(
    "subset-factor",
    "The classical factor for subsets: √(2^m) = 2^(m−1)",
    place="Sections 1 and 4",
    fault="√(2^m) is 2^(m/2), which equals 2^(m−1) only at m = 2. Take m = 1.",
    touches="Nothing else depends on it.",
    slip=True,
)
subset_factor.refutes(given=m >= 1, shows=Eq(Sqrt(2**m), 2 ** (m - 1)), example={m: 1})

best_moment = Claim(
    "best-moment",
    "Appendix D's choice: p = ln m makes m^(1/p)·p least",
    place="Appendix D",
    shorthands=[shorthand("e", Exp(1))],
)
p = real("p")


@best_moment.proves(
    given=[m >= 2, p > 0],
    shows=And(Exp(1) * Log(m) <= real_power(m, 1 / p) * p, Eq(real_power(m, 1 / Log(m)), Exp(1))),
)
def least_at_log() -> None:
    """With x = (ln m)/p, the claim is that e·x ≤ exp x."""
    ratio = Log(m) / p
    have(
        Exp(1) * ratio <= Exp(ratio),
        by=[exp_tangent(ratio - 1), exp_of_sum(1, ratio - 1)],
        why="exp lies above its tangent at 1",
    )
    have(least_at_log.shows)
