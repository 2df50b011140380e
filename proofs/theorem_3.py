"""Theorem 3: the sum of m kernels."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.reals import two_to_doubles
from verify.library.sums import sum_below_largest
from verify.library.svm import m

from . import appendix_b, theorem_2
from .kernel_sums import MANY_KERNELS, TWO_KERNELS, combined, largest_q, qs, sum_of_q
from .theorem_3_tree import THIRD, D, tree_bound

claim = Claim(
    "theorem-3",
    "Theorem 3: the four bounds for the sum of m kernels",
    place="Section 3 and Appendix B",
    replaced_by=["sharp-sum"],
    reading="Appendix B's tree is not deep enough at some m. A balanced tree mends the proof.",
)
x = real("x")
sum_factor, max_factor = real_power(m, -log2(3)), real_power(m, -log2(Rational(3, 2)))


@lemma(D, x, given=[D >= 0, x <= D], shows=THIRD**D <= Exp(-x * Log(3)))
def thirds_below() -> None:
    know(exps.log_of_product(THIRD, 3), exps.log_is(0, 1, exps.exp_of_zero))
    derive(Eq(Exp(D * Log(THIRD)), THIRD**D), by=exps.real_power_of_integer(THIRD, D))
    derive(D * Log(THIRD) <= -x * Log(3), by=derive(x <= D) * Log(3))
    derive(THIRD**D <= Exp(-x * Log(3)), by=exps.exp_monotone(D * Log(THIRD), -x * Log(3)))


@lemma(D, m, given=[D >= 0, m >= 1, m <= 2 * two_to(D)], shows=THIRD**D <= 3 * sum_factor)
def one_level_short() -> None:
    """log₂ m ≤ D + 1."""
    know(two_to_doubles(D))
    derive(log2(m) <= D + 1, by=exps.log2_at_most(m, D + 1))
    thrice = [exps.exp_of_sum(Log(3), -log2(3) * Log(m)), exps.exp_of_log(3)]
    derive(THIRD**D <= 3 * sum_factor, by=[thirds_below(D, log2(m) - 1), *thrice])


@lemma(m, given=m >= 1, shows=Eq(max_factor, m * sum_factor))
def one_more_m() -> None:
    """log₂(3/2) = log₂ 3 − 1."""
    know(exps.log2_of_half(3))
    know(exps.one_more_factor(m, -log2(3), -log2(Rational(3, 2))))


by_sum, by_max = combined.q <= 3 * sum_factor * sum_of_q, combined.q <= 3 * max_factor * largest_q


def sum_to_max() -> None:
    have(sum_of_q <= m * largest_q, by=sum_below_largest(qs, m))
    have(sum_factor * sum_of_q <= max_factor * largest_q, by=one_more_m(m))


@claim.proves("For every m", given=MANY_KERNELS, shows=And(by_sum, by_max))
def theorem_3() -> None:
    depth = floor(log2(m))
    know(exps.between_powers_of_two(m))
    (
        calc(combined.q)
        .le(THIRD**depth * sum_of_q, by=tree_bound(D=depth))
        .le(3 * sum_factor * sum_of_q, by=one_level_short(depth, m) * sum_of_q)
    )
    sum_to_max()
    have(by_max)


@claim.proves(
    "For a power of two",
    given=[MANY_KERNELS, And(D >= 0, Eq(m, two_to(D)))],
    shows=And(combined.q <= sum_factor * sum_of_q, sum_factor * sum_of_q <= max_factor * largest_q),
)
def power_of_two() -> None:
    know(exps.log2_at_most(m, D))
    (
        calc(combined.q)
        .le(THIRD**D * sum_of_q, by=tree_bound())
        .le(sum_factor * sum_of_q, by=thirds_below(D, log2(m)) * sum_of_q, why="D = log₂ m")
    )
    sum_to_max()


@claim.audits("Claim 1's step, at a node with two children", given=TWO_KERNELS)
def two_children() -> None:
    have(theorem_2.by_sum, by=theorem_2.theorem_2())


@claim.audits(
    "Each kernel has a label of length ℓ or ℓ − 1",
    given=appendix_b.as_printed.given,
    examples=appendix_b.as_printed.examples,
)
def labelling() -> None:
    have(appendix_b.as_printed.shows, why="the sets A and B are to hold every kernel")


@claim.audits("The last display", given=[m >= 2, appendix_b.LABEL_LENGTH])
def last_display() -> None:
    length = appendix_b.length
    know(exps.log2_at_most(m, length))
    derive(length > 0, by=derive(log2(m) > 0))
    know(two_to_doubles(length - 1))
    have(THIRD ** (length - 1) <= 3 * sum_factor, by=one_level_short(length - 1, m))
