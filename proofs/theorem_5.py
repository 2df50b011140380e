"""Theorem 5: the Rademacher complexity of kernel subsets. It holds for m ≥ 2."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.reals import root_monotone, two_to_is_power
from verify.library.svm import d, m, n

from . import appendix_d, suprema
from .beyond.sharp_rademacher import for_subsets, p
from .classes import READING, SAMPLE, SMALL, SUBSET_CLASS, B, P, R, complexity, phi, psi, radius, y
from .moment_lemma import ETA
from .theorem_4 import growth

SUBSETS = "P[s] marks the kernels that member s uses. " + READING
bound = complexity <= B * R * Sqrt(3 * Exp(1) * ETA * growth * p) / Sqrt(n)
TWO_OR_MORE = [m >= 2, SAMPLE, radius, SUBSET_CLASS]

claim = Claim(
    "theorem-5",
    "Theorem 5: the Rademacher complexity of kernel subsets, for m ≥ 2",
    place="Section 4 and Appendix D",
    reading=SUBSETS,
    replaced_by=["sharp-rademacher-subset"],
)


@claim.proves(given=TWO_OR_MORE, shows=bound, at_most=SMALL)
def theorem_5() -> None:
    derive(p > 0)
    rate = exps.log2_at_most(Rational(3, 2), 1, two_to_is_power(1))
    have(
        growth >= 1,
        by=[exps.larger_exponent(m, 0, 1 - log2(Rational(3, 2)), rate), exps.exp_of_zero],
    )
    roots = root_monotone(Exp(1) * p, 3 * Exp(1) * ETA * growth * p)
    calc(complexity).le(for_subsets.shows.second, by=for_subsets()).le(bound.second, by=roots)


theorem_5.tabulate_on(suprema.of_subsets)
claim.audits(
    "Appendix D, by its key steps, with the largest term in place of its r-norm",
    given=TWO_OR_MORE,
    at_most=SMALL,
)(appendix_d.printed_proof)


one_kernel = Claim(
    "theorem-5-one-kernel",
    "Theorem 5 at m = 1: the same bound for one kernel",
    place="Section 4",
    fault="⌈ln 1⌉ = 0, so the bound is 0. The theorem needs m ≥ 2.",
    reading=SUBSETS,
    replaced_by=["theorem-5", "single-kernel-bound"],
    slip=True,
)
one_kernel.refutes(
    given=[Eq(m, 1), SAMPLE, radius, SUBSET_CLASS],
    shows=bound,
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
