"""The hypothesis classes (6) and (7), and their Rademacher complexity.

A supremum is read as "for every choice of one classifier per sign vector". Classifier s was trained
on the points whose features are ψ[s], with labels y[s], and h[s, i] is its value at the sample's xᵢ.
"""

from verify.authoring import *
from verify.library.reals import discriminant, two_to_is_power
from verify.library.signs import N, cube, mean, s, second_moment, sigma
from verify.library.sums import count
from verify.library.svm import c, d, gram, gram_is_psd, hard_margin, i, j, m, n, t
from verify.logic.substitution import substitute
from verify.logic.terms import Each
from verify.notation.structure import conjuncts

READING = (
    "The classes are read as written: a member is trained on any n points and labels, and its base "
    "problems have q ≤ B². The supremum is read as 'for every choice of one member per sign vector', "
    "and the expectation is the average over all 2ⁿ of them. Member s was trained on features ψ[s] "
    "with labels y[s], and h[s, i] is its value at the sample's point i, whose features under kernel t "
    "are φ[t, i]. Only finitely many points occur, so features of some finite length d lose nothing."
)
B, R, rho, tau, x, z = map(real, ["B", "R", "rho", "tau", "x", "z"])
phi, h = array("phi", m, n, d), array("h", N, n)
psi, y, P = array("psi", N, m, n, d), array("y", N, n), array("P", N, m)
alphas, alpha_sum = array("alpha", N, m, n), array("alpha_Sigma", N, n)

mean_correlation = Definition("ℜ({2}, {3})", [n, sigma, h], mean(sigma[s].T @ h[s] / n))
complexity = mean_correlation(n, sigma, h)
SAMPLE = [n >= 1, m >= 1, d >= 1, cube]
SMALL = {n: 2, m: 3, d: 2}  # an instance has 2ⁿ classifiers to train
within_radius = each(t, m, each(i, n, squared_norm(phi[t, i]) <= R**2))
within = Definition("Radius({1}) ≤ {2}", [phi, R], within_radius)
radius = Hypothesis(And(R > 0, within_radius), "k(x, x) ≤ R²")
signed_sum = tabulate({s: N, t: m}, summation(i, n, sigma[s, i] * phi[t, i]))
unlabelled = tabulate({t: m, i: n, j: n}, phi[t, i].T @ phi[t, j])

Ks = tabulate({s: N, t: m}, gram(psi[s, t], y[s]))
base = hard_margin.solution(Ks[s, t], alphas[s, t])
bases = Hypothesis(
    each(s, N, each(t, m, base.optimal.formula)),
    "optimality of the base problems",
    hard_margin.remark,
)
bounded = Hypothesis(And(B > 0, each(s, N, each(t, m, base.q <= B**2))), "q ≤ B²")
labels = Hypothesis(each(s, N, each(j, n, Eq(y[s, j] ** 2, 1))))
own_weights = tabulate({s: N, t: m}, summation(j, n, alpha_sum[s, j] * y[s, j] * psi[s, t, j]))


def predicts(weights: Array) -> Hypothesis:
    values = Eq(h[s, i], summation(t, m, weights[s, t].T @ phi[t, i]))
    return Hypothesis(each(s, N, each(i, n, values)), "the classifiers' values")


# Class (6) trains on the sum of all the kernels, and class (7) on those that P[s] marks with 1.
summed = hard_margin.solution(summation(t, m, Ks[s, t]), alpha_sum[s])
chosen = hard_margin.solution(summation(t, m, P[s, t] * Ks[s, t]), alpha_sum[s])
summed_optima, chosen_optima = summed.for_each(s, N), chosen.for_each(s, N)
subsets = Hypothesis(each(s, N, each(t, m, Eq(P[s, t] ** 2, P[s, t]))), "P is 0 or 1")
subset_values = predicts(tabulate({s: N, t: m}, P[s, t] * own_weights[s, t]))
SUM_CLASS = [labels, bases, bounded, summed_optima, predicts(own_weights)]
SUBSET_CLASS = [labels, subsets, bases, bounded, chosen_optima, subset_values]


def _membership(letter: str, hypotheses: list[Hypothesis], *training: Array) -> Definition:
    """That one classifier is in a class: what the hypotheses say of member s, with no s."""
    single = {x: array(x.family.name, *x.shape[1:]) for x in (h, *training)}
    rows = {x.family: tabulate({s: N}, one).family for x, one in single.items()}
    parts = (part for each_one in hypotheses for part in conjuncts(each_one.assumed))
    about_s = [substitute(part, rows).first.body for part in parts if isinstance(part, Each)]
    slots = ", ".join(f"{{{k + 4}}}" for k in range(len(training)))
    values, *others = single.values()
    return Definition(
        f"{{1}} ∈ F_{letter}({{2}}, {{3}}) by {slots}", [values, phi, B, *others], And(*about_s)
    )


in_sum_class = _membership("Σ", SUM_CLASS, psi, y, alphas, alpha_sum)
in_subset_class = _membership("P", SUBSET_CLASS, psi, y, P, alphas, alpha_sum)

w = array("w", N, m, d)
traces = summation(t, m, trace(unlabelled[t]))


def in_ball(squared_radius: Term) -> Hypothesis:
    return Hypothesis(
        each(s, N, summation(t, m, squared_norm(w[s, t])) <= squared_radius), "the ball"
    )


@lemma(
    w,
    rho,
    tau,
    phi,
    given=[n >= 1, cube, rho > 0, in_ball(rho), predicts(w), traces <= tau],
    shows=(n * complexity) ** 2 <= rho * tau,
)
def ball_bound() -> None:
    """Cauchy–Schwarz, and distinct signs are uncorrelated."""
    know(two_to_is_power(n)[N >= 1])
    correlation = summation(s, N, sigma[s].T @ h[s])
    by_features = derive(
        Eq(correlation, summation(s, N, summation(t, m, w[s, t].T @ signed_sum[s, t]))),
        rewriting=predicts(w),
    )
    uncorrelated = second_moment(summation(t, m, unlabelled[t]))
    with suppose(for_any=[c]):
        gaps = summation(s, N, summation(t, m, squared_norm(c * w[s, t] - signed_sum[s, t])))
        sizes = [in_ball(rho).summed() * c**2, count(N) * (c**2 * rho)]
        derive(
            2 * c * correlation <= N * (c**2 * rho + tau),
            by=[derive(gaps >= 0), by_features * c, uncorrelated, *sizes],
        )
        derive(2 * c * (n * complexity) <= c**2 * rho + tau)
    know(discriminant(n * complexity, rho, tau))


@lemma(phi, R, given=[n >= 1, m >= 1, radius], shows=traces <= m * n * R**2)
def traces_at_most() -> None:
    """k(x, x) ≤ R²."""
    derive(traces <= m * n * R**2, by=radius[within_radius])


@lemma(x, z, n, given=[n >= 1, z >= 0, (n * x) ** 2 <= n * z**2], shows=x <= z / Sqrt(n))
def root_of_both() -> None:
    """Taking roots."""


def at_pattern(claim: Fact, *facts: Fact) -> Fact:
    """A claim about m kernels, for the training set of classifier s."""
    with fix(t, m):
        know(gram_is_psd(psi[s, t], y[s]))
    return claim(*facts, K=Ks[s], alpha=alphas[s], alpha_Sigma=alpha_sum[s])
