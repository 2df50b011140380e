"""Theorem 5: the Rademacher complexity of kernel subsets. It holds for m ≥ 2."""

from verify.authoring import *
from verify.library.reals import root_monotone
from verify.library.svm import d, m, n

from . import appendix_d, remarks, suprema
from .appendix_c import growth
from .appendix_d import bound, growth_increases
from .beyond.sharp_rademacher import for_subsets, p, subset_bound
from .classes import (
    LETTERS,
    SAMPLE,
    SMALL,
    SUBSET_CLASS,
    SUBSETS,
    B,
    P,
    R,
    complexity,
    phi,
    psi,
    radius,
    y,
)
from .moment_lemma import ETA

TWO_OR_MORE, AS_PRINTED = [m >= 2, SAMPLE, radius, SUBSET_CLASS], [SUBSETS.at_most(phi, B, bound)]

claim = Claim(
    "theorem-5",
    "Theorem 5, for m ≥ 2: the Rademacher complexity of kernel subsets",
    place="Section 4 and Appendix D",
    reading="Our own proof draws it from a sharper bound. The paper's follows, line by line.",
    replaced_by=["sharp-rademacher-subset"],
    letters=LETTERS,
    shorthands=appendix_d.SHORTHANDS,
)


@claim.proves(given=TWO_OR_MORE, shows=complexity <= bound, stated_as=AS_PRINTED, at_most=SMALL)
def theorem_5() -> None:
    """The sharper bound for subsets is this one without the factor 3, η₀ and the power of m. Each of
    those is at least 1.
    """
    derive(p > 0)
    have(growth >= 1, by=growth_increases(m, m))
    roots = root_monotone(Exp(1) * p, 3 * Exp(1) * ETA * growth * p)
    calc(complexity).le(subset_bound, by=for_subsets()).le(bound, by=roots * (B * R / Sqrt(n)))


theorem_5.tabulate_on(suprema.of_subsets)
claim.audits("Appendix D", given=TWO_OR_MORE, stated_as=[SUBSETS.members], at_most=SMALL)(
    appendix_d.printed_proof
)
claim.audits("The labels", given=appendix_d.WITH_LABELS, at_most=SMALL)(
    appendix_d.dropping_the_labels
)


@claim.audits("The choice of p", given=remarks.least_at_log.given)
def best_p() -> None:
    """Here p is any positive number. The square of the bound is a multiple of the right side."""
    have(
        remarks.least_at_log.shows.first,
        by=remarks.least_at_log(),
        why="the least value is at p = ln m",
    )


one_kernel = Claim(
    "theorem-5-one-kernel",
    "Theorem 5 at m = 1: the same bound for one kernel",
    place="Section 4",
    fault="⌈ln 1⌉ = 0, so the bound is 0. The theorem needs m ≥ 2.",
    touches="For one kernel, see single-kernel-bound.",
    replaced_by=["theorem-5", "single-kernel-bound"],
    slip=True,
    letters=LETTERS,
    shorthands=appendix_d.SHORTHANDS,
)
one_kernel.refutes(
    given=[Eq(m, 1), SAMPLE, radius, SUBSET_CLASS],
    shows=complexity <= bound,
    stated_as=AS_PRINTED,
    example={
        n: 1,
        d: 1,
        B: 1,
        R: 1,
        phi: [[[1]]],
        psi: [[[[1]]]] * 2,
        y: [[1], [-1]],
        P: [[1], [1]],
    },
    at_most=SMALL,
)
