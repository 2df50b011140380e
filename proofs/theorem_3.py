"""Theorem 3: the sum of m kernels."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.reals import two_to_doubles
from verify.library.sums import sum_below_largest
from verify.library.svm import m

from . import appendix_b, claim_1
from .kernel_sums import MANY_KERNELS, combined, largest_q, qs, sum_of_q
from .theorem_3_tree import THIRD, D, tree_bound

claim = Claim(
    "theorem-3",
    "Theorem 3: the four bounds for the sum of m kernels",
    place="Section 3 and Appendix B",
    replaced_by=["sharp-sum"],
    reading="Our proof uses a balanced tree. For Appendix B's own, see appendix-b-labelling.",
    letters=claim_1.LETTERS | {"D": "a depth"},
    shorthands=claim_1.SHORTHANDS,
)
x = real("x")
sum_factor, max_factor = real_power(m, -log2(3)), real_power(m, -log2(Rational(3, 2)))


@lemma(D, x, given=[D >= 0, x <= D], shows=THIRD**D <= Exp(-x * Log(3)))
def thirds_below() -> None:
    """A power of ⅓ as an exponential."""
    know(exps.log_of_product(THIRD, 3), exps.log_is(0, 1, exps.exp_of_zero))
    derive(Eq(Exp(D * Log(THIRD)), THIRD**D), by=exps.real_power_of_integer(THIRD, D))
    derive(D * Log(THIRD) <= -x * Log(3), by=derive(x <= D) * Log(3))
    derive(THIRD**D <= Exp(-x * Log(3)), by=exps.exp_monotone(D * Log(THIRD), -x * Log(3)))


@lemma(D, m, given=[D >= 0, m >= 1, m <= 2 * two_to(D)], shows=THIRD**D <= 3 * sum_factor)
def one_level_short() -> None:
    """One level short costs a factor of 3."""
    know(two_to_doubles(D))
    derive(log2(m) <= D + 1, by=exps.log2_at_most(m, D + 1))
    thrice = [exps.exp_of_sum(Log(3), -log2(3) * Log(m)), exps.exp_of_log(3)]
    derive(THIRD**D <= 3 * sum_factor, by=[thirds_below(D, log2(m) - 1), *thrice])


@lemma(m, given=m >= 1, shows=Eq(max_factor, m * sum_factor))
def one_more_m() -> None:
    """The two powers of m differ by a factor m."""
    know(exps.log2_of_half(3))
    know(exps.one_more_factor(m, -log2(3), -log2(Rational(3, 2))))


by_sum, by_max = combined.q <= 3 * sum_factor * sum_of_q, combined.q <= 3 * max_factor * largest_q


def sum_to_max() -> None:
    have(sum_of_q <= m * largest_q, by=sum_below_largest(qs, m))
    have(sum_factor * sum_of_q <= max_factor * largest_q, by=one_more_m(m))


@claim.proves("For every m", given=MANY_KERNELS, shows=And(by_sum, by_max))
def theorem_3() -> None:
    """In a balanced tree on m kernels, every leaf lies at depth ⌊log₂ m⌋ or more, and each level
    gains a factor of ⅓. Rounding the depth down costs the factor 3.
    """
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
    """The tree has a depth of exactly log₂ m, so nothing is lost to rounding."""
    know(exps.log2_at_most(m, D))
    (
        calc(combined.q)
        .le(THIRD**D * sum_of_q, by=tree_bound())
        .le(sum_factor * sum_of_q, by=thirds_below(D, log2(m)) * sum_of_q, why="D = log₂ m")
    )
    sum_to_max()


claim.audits(
    "Claim 1 and the main display, on a full tree",
    given=claim_1.FULL_TREE,
    examples=[claim_1.THREE_KERNELS],
)(claim_1.for_a_full_tree)
claim.audits(
    "Claim 1, with the paper's labels", given=claim_1.OWN_LABELS, examples=[claim_1.NINE_KERNELS]
)(claim_1.with_the_papers_labels)


@claim.audits(
    "The main display's last equation",
    given=appendix_b.as_printed.given,
    examples=appendix_b.as_printed.examples,
)
def labelling() -> None:
    """The display ends by equating the sums over A and B with the sum of q over all m kernels.
    That needs A and B to hold every kernel, which is to say that each lies at depth ℓ − 1 or
    more. This line states that.
    """
    have(appendix_b.as_printed.shows)


claim.audits("The last two displays", given=claim_1.AFTER_MAIN_DISPLAY)(claim_1.last_display)
