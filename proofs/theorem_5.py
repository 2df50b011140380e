"""Theorem 5: the Rademacher complexity of kernel subsets. It holds for m ≥ 2."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.reals import root_monotone, square, two_to_is_power
from verify.library.signs import N, s
from verify.library.svm import d, m, n, t

from . import witnesses
from .classes import (
    READING,
    SAMPLE,
    SMALL,
    SUBSET_CLASS,
    B,
    P,
    R,
    chosen,
    complexity,
    own_weights,
    phi,
    psi,
    radius,
    subsets,
    y,
)
from .moment_lemma import ETA
from .sharp_rademacher import for_subsets, kernel_moment, p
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
    derive(p > 0, by=derive(Log(m) > 0))
    rate = exps.log2_at_most(Rational(3, 2), 1, two_to_is_power(1))
    grows = have(
        growth >= 1,
        by=[exps.larger_exponent(m, 0, 1 - log2(Rational(3, 2)), rate), exps.exp_of_zero],
    )
    roots = root_monotone(Exp(1) * ETA * p, 3 * Exp(1) * ETA * growth * p, grows * (Exp(1) * p))
    calc(complexity).le(for_subsets.shows.second, by=for_subsets()).le(
        bound.second, by=roots * (B * R / Sqrt(n))
    )


theorem_5.witnessed_by(witnesses.of_subsets)


@claim.audits("Appendix D, by its key steps", given=TWO_OR_MORE, at_most=SMALL)
def appendix_d() -> None:
    size, share = summation(t, m, P[s, t]), squared_norm(own_weights[s, t])
    first_term = B * Sqrt(3 * real_power(size, 1 - log2(Rational(3, 2))))
    with fix(s, N), fix(t, m):
        derive(P[s, t] >= 0, by=square(P[s, t]))
    with fix(s, N):
        derive(chosen.q >= 0, by=derive(summation(t, m, P[s, t] * share) >= 0))
    with fix(s, N):
        marked = summation(t, m, P[s, t] * share)
        squares = derive(Eq(summation(t, m, P[s, t] ** 2 * share), marked), rewriting=subsets(s))
        have(
            Eq(marked, summation(t, m, share)),
            by=squares,
            why="from a sum over P to a sum over all t, shown at the exponent 2: w must be 0 outside P",
            correction=Eq(marked, summation(t, m, squared_norm(P[s, t] * own_weights[s, t]))),
        )
        (
            calc(summation(t, m, P[s, t] * Sqrt(share)))
            .le(Sqrt(size * marked), why="Jensen's inequality")
            .eq(Sqrt(size * chosen.q))
            .le(first_term, why="the paper cites Theorem 2, and means Theorem 3")
        )
    derive(p > 0, by=derive(Log(m) > 0))
    with fix(t, m):
        kernel_moment()
    fraction = derive(Log(m) / p <= 1, by=derive(Log(m) <= p) * (1 / p))
    have(
        real_power(m, 1 / p) <= Exp(1),
        by=exps.exp_monotone(Log(m) / p, 1, fraction),
        why="p = ⌈ln m⌉",
    )
    have(bound, by=theorem_5(), why="combining the two terms")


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
