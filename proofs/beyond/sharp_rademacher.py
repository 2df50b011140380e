"""The Rademacher bounds with no power of m."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.inner_products import cauchy_schwarz_in_blocks
from verify.library.optima import positive, tight
from verify.library.reals import (
    power_monotone,
    power_of_product,
    product_of_roots,
    root_monotone,
    root_of_square,
    square,
    two_to_is_power,
)
from verify.library.signs import N, mean, mean_of_largest, mean_of_root, s
from verify.library.sums import below_largest, count
from verify.library.svm import beta, d, gram_is_psd, i, m, n, t

from .. import suprema
from ..classes import (
    LETTERS,
    SAMPLE,
    SHORTHANDS,
    SMALL,
    SUBSET_CLASS,
    SUBSETS,
    SUM_CLASS,
    SUMS,
    B,
    P,
    R,
    alpha_sum,
    base,
    bases,
    bound_for_sums,
    bounded,
    chosen,
    chosen_optima,
    complexity,
    fit,
    own_weights,
    phi,
    psi,
    radius,
    signed_sum,
    subset_values,
    subsets,
    under_one_root,
    unlabelled,
    within_radius,
    y,
)
from ..moment_lemma import moment_lemma
from .sharp_sum import at_best_multiple, sharp_sum

sum_claim = Claim(
    "sharp-rademacher-sum",
    "Kernel sums, sharply: the Rademacher complexity is at most BR/√n, as for one kernel",
    new=True,
    letters=LETTERS,
    shorthands=SHORTHANDS,
)


@sum_claim.proves(
    given=[SAMPLE, radius, SUM_CLASS],
    shows=complexity <= B * R / Sqrt(n),
    stated_as=[SUMS.at_most(phi, B, B * R / Sqrt(n))],
    at_most=SMALL,
    attained_at=suprema.ORTHOGONAL,
)
def for_sums() -> None:
    """It is the proof of Theorem 4, with the sharp bound in place of Theorem 3. The squared radius
    falls as 1/m, and the traces grow as m, so m cancels.
    """
    bound = bound_for_sums(sharp_sum, 1 / m)
    have(bound <= B * R / Sqrt(n), by=under_one_root(1 / m * B**2, m * n * R**2, B * R, n))


for_sums.tabulate_on(suprema.of_sums)

p = Ceiling(Log(m))
moment = p * n * R**2
squared_norms = tabulate({s: N, t: m}, squared_norm(signed_sum[s, t]))
largest_norm = largest(t, m, squared_norms[s, t])
q, size = chosen.q, summation(t, m, P[s, t])
shares = tabulate({t: m}, squared_norm(own_weights[s, t]))
by_features = summation(t, m, P[s, t] * (own_weights[s, t].T @ signed_sum[s, t]))
SUBSET_SHORTHANDS = [
    shorthand("M", tabulate({s: N}, largest_norm)),
    shorthand("p", p),
    shorthand("e", Exp(1)),
    *SHORTHANDS,
]
subset_claim = Claim(
    "sharp-rademacher-subset",
    "Kernel subsets, more sharply: the Rademacher complexity grows only as √ln m",
    new=True,
    letters=LETTERS,
    shorthands=SUBSET_SHORTHANDS,
)


@lemma(
    phi,
    R,
    given=[n >= 1, radius],
    shows=each(
        t, m, And(psd(unlabelled[t]), 0 <= trace(unlabelled[t]), trace(unlabelled[t]) <= n * R**2)
    ),
)
def sample_matrices() -> None:
    """The sample's kernel matrices are PSD, and their traces are small."""
    with fix(t, m):
        with suppose(for_any=[beta]):
            norm = derive(squared_norm(summation(i, n, beta[i] * phi[t, i])) >= 0)
            derive(beta.T @ unlabelled[t] @ beta >= 0, by=norm)
        signed = derive(summation(i, n, squared_norm(phi[t, i])) >= 0)
        derive(
            sample_matrices.shows.first.body, by=[signed, radius[within_radius](t), count(n) * R**2]
        )


@lemma(
    given=[n >= 1, subsets, bases, bounded, chosen_optima],
    shows=each(s, N, And(P[s] >= 0, q > 0, q * size <= B**2)),
    shorthands=SHORTHANDS,
)
def more_kernels_less_q() -> None:
    """The more kernels a member uses, the smaller its q.

    This is the sharp bound for a subset. Try the member's α in each kernel's own problem, at the best
    multiple, and add over the kernels that it uses.
    """
    with fix(s, N):
        with fix(t, m):
            derive(P[s, t] >= 0, by=square(P[s, t]))
        with suppose(for_any=[beta]):
            norms = squared_norm(summation(i, n, beta[i] * y[s, i] * psi[s, t, i]))
            derive(beta.T @ chosen.K @ beta >= 0, by=derive(summation(t, m, P[s, t] * norms) >= 0))
        member = chosen.at(s, s, chosen_optima)
        derive(And(Eq(total(alpha_sum[s]), q), q > 0), by=[tight(member), positive(member)])
        with fix(t, m) as tested:
            own = base.at(t, t, bases(s))
            know(gram_is_psd(psi[s, t], y[s]))
            know(tight(own), positive(own))
            competitor = own.beats(base.q / q * alpha_sum[s])
            best = at_best_multiple(q, base.q, shares[t], competitor, tight(member) * (base.q / q))
            least = derive(
                q**2 <= B**2 * shares[t], by=[best * base.q, derive(base.q <= B**2) * shares[t]]
            )
            derive(P[s, t] * q**2 <= B**2 * P[s, t] * shares[t], by=least * P[s, t])
        added = derive(q**2 * size <= B**2 * q, by=tested)
        derive(more_kernels_less_q.shows.first.body, by=added * (1 / q))


def mean_of_largest_norm() -> None:
    """The p-th moments of the m kernels add up to at most m·momentᵖ, and m ≤ eᵖ."""
    with fix(t, m) as moments:
        know(sample_matrices(phi, R)(t))
        raised = power_monotone(
            p * trace(unlabelled[t]), moment, p, derive(trace(unlabelled[t]) <= n * R**2) * p
        )
        bound = have(
            mean(squared_norms[s, t] ** p) <= moment**p,
            by=[moment_lemma(K=unlabelled[t], p=p), raised],
        )
        derive(summation(s, N, squared_norms[s, t] ** p) <= N * moment**p, by=bound * N)
    few = have(
        m <= Exp(1) ** p,
        by=[exps.exp_monotone(Log(m), p), exps.exp_of_log(m), exps.exp_of_multiple(1, p)],
    )
    facts = [
        moments,
        count(m) * (N * moment**p),
        few * (N * moment**p),
        power_of_product(Exp(1), moment, p) * N,
    ]
    have(
        mean(largest_norm) <= Exp(1) * moment,
        by=mean_of_largest(squared_norms, N, m, p, Exp(1) * moment, *facts) * (1 / N),
    )


subset_bound = B * R * Sqrt(Exp(1) * p) / Sqrt(n)


@subset_claim.proves(
    given=[m >= 2, SAMPLE, radius, SUBSET_CLASS],
    shows=complexity <= subset_bound,
    stated_as=[SUBSETS.at_most(phi, B, subset_bound)],
    at_most=SMALL,
)
def for_subsets() -> None:
    """A member that uses N kernels has q ≤ B²/N. By Cauchy–Schwarz, its correlation with its signs is
    then at most B times the longest of the m signed sums v, whichever subset it uses. The longest is
    bounded through its p-th moment, as in Appendix D, and with p = ⌈ln m⌉ that costs a factor of √(e·p).
    """
    know(two_to_is_power(n)[N >= 1])
    derive(p > 0)
    with fix(s, N):
        derive(
            largest_norm >= 0,
            by=[below_largest(squared_norms[s], 1, m)(1), derive(squared_norms[s, 1] >= 0)],
        )
    with fix(s, N) as members:
        know(member := more_kernels_less_q()(s))
        small = have(And(P[s] >= 0, q > 0, q * size <= B**2), by=member)[2]
        with fix(t, m) as marked:
            know(below_largest(squared_norms[s], 1, m)(t) * P[s, t])
        spread = summation(t, m, P[s, t] * squared_norms[s, t])
        longest = have(spread <= size * largest_norm, by=marked, why="no term exceeds the largest")
        have(Eq(P[s].T @ shares, q), why="multiplying out")
        (
            calc(fit)
            .eq(by_features, rewriting=subset_values(s))
            .le(
                Sqrt(q) * Sqrt(spread),
                by=cauchy_schwarz_in_blocks(P[s], own_weights[s], signed_sum[s], m, d),
            )
            .le(
                B * Sqrt(largest_norm),
                by=product_of_roots(
                    q, spread, B * Sqrt(largest_norm), longest * q, small * largest_norm
                ),
            )
        )
        derive(fit <= B * Sqrt(largest_norm))
    mean_of_largest_norm()
    scale, most = B / n, Exp(1) * moment
    squares = derive(Eq(n * (B * R * Sqrt(Exp(1) * p)) ** 2, B**2 * most))
    roots = [
        under_one_root(B**2, most, B * R * Sqrt(Exp(1) * p), n, squares),
        root_of_square(B) * (Sqrt(most) / n),
    ]
    (
        calc(complexity)
        .le(scale * mean(Sqrt(largest_norm)), by=members.summed() * (1 / n / N), why="averaging")
        .le(
            scale * Sqrt(mean(largest_norm)),
            by=mean_of_root(tabulate({s: N}, largest_norm)) * scale,
        )
        .le(scale * Sqrt(most), by=root_monotone(mean(largest_norm), most) * scale)
        .le(subset_bound, by=roots)
    )


for_subsets.tabulate_on(suprema.of_subsets)
