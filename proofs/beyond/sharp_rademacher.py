"""The Rademacher bounds with no power of m."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.optima import positive, tight
from verify.library.reals import (
    discriminant,
    divided,
    power_monotone,
    power_of_product,
    square,
    two_to_is_power,
)
from verify.library.signs import N, mean, mean_of_largest, s, sigma
from verify.library.sums import below_largest, count
from verify.library.svm import beta, c, gram_is_psd, i, m, n, t

from .. import suprema
from ..classes import (
    READING,
    SAMPLE,
    SMALL,
    SUBSET_CLASS,
    SUM_CLASS,
    B,
    P,
    R,
    alpha_sum,
    base,
    bases,
    chosen,
    chosen_optima,
    complexity,
    h,
    own_weights,
    phi,
    psi,
    radius,
    root_of_both,
    signed_sum,
    subset_values,
    unlabelled,
    within_radius,
    y,
)
from ..moment_lemma import moment_lemma
from ..theorem_4 import from_radius
from .sharp_sum import at_best_multiple, sharp_sum

sum_claim = Claim(
    "sharp-rademacher-sum",
    "Kernel sums, sharply: the Rademacher complexity is at most BR/√n, as for one kernel",
    reading=READING,
)


@sum_claim.proves(
    given=[SAMPLE, radius, SUM_CLASS],
    shows=complexity <= B * R / Sqrt(n),
    at_most=SMALL,
    attained_at=suprema.ORTHOGONAL,
)
def for_sums() -> None:
    squared = from_radius(sharp_sum, 1 / m)
    have(for_sums.shows, by=root_of_both(complexity, B * R, n, squared))


for_sums.tabulate_on(suprema.of_sums)

subset_claim = Claim(
    "sharp-rademacher-subset",
    "Kernel subsets, more sharply: the Rademacher complexity grows only as √ln m",
    reading="P[s] marks the kernels that member s uses. " + READING,
)
p = Ceiling(Log(m))
moment = p * n * R**2
squared_norms = tabulate({s: N, t: m}, squared_norm(signed_sum[s, t]))
largest_norm = largest(t, m, squared_norms[s, t])


def kernel_moment() -> Fact:
    """The moment lemma, for kernel t."""
    with suppose(for_any=[beta]):
        norm = derive(squared_norm(summation(i, n, beta[i] * phi[t, i])) >= 0)
        derive(beta.T @ unlabelled[t] @ beta >= 0, by=norm)
    small = derive(trace(unlabelled[t]) <= n * R**2, by=[radius[within_radius](t), count(n) * R**2])
    derive(trace(unlabelled[t]) >= 0, by=derive(summation(i, n, squared_norm(phi[t, i])) >= 0))
    raised = power_monotone(p * trace(unlabelled[t]), moment, p, small * p)
    bound = moment_lemma(K=unlabelled[t], p=p)
    return have(mean(squared_norms[s, t] ** p) <= moment**p, by=[bound, raised])


def mean_of_largest_norm() -> None:
    """The p-th moments of the m kernels add up to at most m·momentᵖ, and m ≤ eᵖ."""
    with fix(t, m) as moments:
        derive(summation(s, N, squared_norms[s, t] ** p) <= N * moment**p, by=kernel_moment() * N)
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
    bound = mean_of_largest(squared_norms, N, m, p, Exp(1) * moment, *facts)
    have(summation(s, N, largest_norm) <= N * Exp(1) * moment, by=bound)


q, size = chosen.q, summation(t, m, P[s, t])
shares = tabulate({t: m}, squared_norm(own_weights[s, t]))
fit = sigma[s].T @ h[s]


def q_times_size() -> Fact:
    """For member s: the more kernels it uses, the smaller its q."""
    with fix(t, m):
        derive(P[s, t] >= 0, by=square(P[s, t]))
    with suppose(for_any=[beta]):
        parts = summation(
            t, m, P[s, t] * squared_norm(summation(i, n, beta[i] * y[s, i] * psi[s, t, i]))
        )
        derive(beta.T @ chosen.K @ beta >= 0, by=derive(parts >= 0))
    member = chosen.at(s, s, chosen_optima)
    know(tight(member), positive(member))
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
    return derive(q * size <= B**2, by=derive(q**2 * size <= B**2 * q, by=tested) * (1 / q))


def fit_by_features() -> Fact:
    """Member s's correlation with its signs, as a sum over its kernels."""
    by_features = summation(t, m, P[s, t] * (own_weights[s, t].T @ signed_sum[s, t]))
    return derive(Eq(fit, by_features), rewriting=subset_values(s))


def below_largest_norm() -> Fact:
    """No kernel's squared norm exceeds the largest, which is nonnegative."""
    highest = below_largest(squared_norms[s], 1, m)
    derive(largest_norm >= 0, by=[highest(1), derive(squared_norms[s, 1] >= 0)])
    return highest


def one_member() -> None:
    """Cauchy–Schwarz, for member s."""
    why = "testing each base problem, as in the sharp bound"
    q_by_size, highest = have(q * size <= B**2, by=q_times_size(), why=why), below_largest_norm()
    with fix(t, m) as products:
        gap = derive(squared_norm(c * B**2 * own_weights[s, t] - q * signed_sum[s, t]) >= 0)
        derive(
            2 * c * B**2 * q * P[s, t] * (own_weights[s, t].T @ signed_sum[s, t])
            <= c**2 * B**4 * P[s, t] * shares[t] + q**2 * P[s, t] * largest_norm,
            by=[gap * P[s, t], highest(t)],
        )
    values = fit_by_features()
    scaled = derive(
        B**2 * q * (2 * c * fit) <= B**2 * q * (c**2 * B**2 + largest_norm),
        by=[products, values * (c * B**2 * q), q_by_size],
    )
    have(
        2 * c * fit <= c**2 * B**2 + largest_norm,
        by=divided(B**2 * q, 2 * c * fit, c**2 * B**2 + largest_norm, scaled),
        why="Cauchy–Schwarz",
    )


@subset_claim.proves(
    given=[m >= 2, SAMPLE, radius, SUBSET_CLASS],
    shows=complexity <= B * R * Sqrt(Exp(1) * p) / Sqrt(n),
    at_most=SMALL,
)
def for_subsets() -> None:
    know(two_to_is_power(n)[N >= 1])
    derive(p > 0)
    mean_of_largest_norm()
    with suppose(for_any=[c]):
        with fix(s, N) as members:
            one_member()
        have(
            2 * c * (n * complexity) <= c**2 * B**2 + Exp(1) * moment,
            by=[members, count(N) * (c**2 * B**2)],
            why="averaging",
        )
    squared = have(
        (n * complexity) ** 2 <= B**2 * Exp(1) * moment,
        by=discriminant(n * complexity, B**2, Exp(1) * moment),
    )
    have(for_subsets.shows, by=root_of_both(complexity, B * R * Sqrt(Exp(1) * p), n, squared))


for_subsets.tabulate_on(suprema.of_subsets)
