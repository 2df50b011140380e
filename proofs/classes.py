"""The hypothesis classes (5), (6) and (7), and their Rademacher complexity.

A supremum is read as "for every choice of one classifier per sign vector". Classifier s was trained
on the points whose features are ψ[s], with labels y[s], and h[s, i] is its value at the sample's xᵢ.
"""

from verify.authoring import *
from verify.library.inner_products import cauchy_schwarz_in_blocks
from verify.library.reals import product_of_roots, root_monotone, two_to_is_power
from verify.library.signs import N, cube, mean, mean_of_root, s, second_moment, sigma
from verify.library.sums import count, largest_below
from verify.library.svm import d, gram, gram_is_psd, hard_margin, i, j, m, n, t
from verify.logic.substitution import substitute
from verify.logic.terms import Each, implying
from verify.notation.structure import conjuncts

B, R, V, rho, tau = map(real, ["B", "R", "V", "rho", "tau"])
phi, h, w = array("phi", m, n, d), array("h", N, n), array("w", N, m, d)
psi, y, P = array("psi", N, m, n, d), array("y", N, n), array("P", N, m)
alphas, alpha_sum = array("alpha", N, m, n), array("alpha_Sigma", N, n)

fit = sigma[s].T @ h[s]
complexity = mean(fit / n)
SAMPLE = [n >= 1, m >= 1, d >= 1, cube]
SMALL = {n: 2, m: 3, d: 2}  # an instance has 2ⁿ classifiers to train
within_radius = each(t, m, each(i, n, squared_norm(phi[t, i]) <= R**2))
radius = Hypothesis(And(R > 0, within_radius), "k(x, x) ≤ R²")
signed_sum = tabulate({s: N, t: m}, summation(i, n, sigma[s, i] * phi[t, i]))
unlabelled = tabulate({t: m, i: n, j: n}, phi[t, i].T @ phi[t, j])
traces = summation(t, m, trace(unlabelled[t]))

Ks = tabulate({s: N, t: m}, gram(psi[s, t], y[s]))
base = hard_margin.solution(Ks[s, t], alphas[s, t])
bases = Hypothesis(each(s, N, each(t, m, base.optimal.formula)), "optimality of the base problems")
bounded = Hypothesis(And(B > 0, each(s, N, each(t, m, base.q <= B**2))), "q ≤ B²")
labels = Hypothesis(each(s, N, each(j, n, Eq(y[s, j] ** 2, 1))))
own_weights = tabulate({s: N, t: m}, summation(j, n, alpha_sum[s, j] * y[s, j] * psi[s, t, j]))


def predicts(weights: Array) -> Hypothesis:
    """That h holds the values of the classifiers with these weights."""
    values = Eq(h[s, i], summation(t, m, weights[s, t].T @ phi[t, i]))
    return Hypothesis(each(s, N, each(i, n, values)), "the members' values")


def in_ball(squared_radius: Term) -> Hypothesis:
    """That each classifier's weights lie in a ball."""
    inside = summation(t, m, squared_norm(w[s, t])) <= squared_radius
    return Hypothesis(each(s, N, inside), "the ball")


# Class (6) trains on the sum of all the kernels, and class (7) on those that P[s] marks with 1.
summed = hard_margin.solution(summation(t, m, Ks[s, t]), alpha_sum[s])
chosen = hard_margin.solution(summation(t, m, P[s, t] * Ks[s, t]), alpha_sum[s])
summed_optima, chosen_optima = summed.for_each(s, N), chosen.for_each(s, N)
subsets = Hypothesis(each(s, N, each(t, m, Eq(P[s, t] ** 2, P[s, t]))), "P is 0 or 1")
subset_values = predicts(tabulate({s: N, t: m}, P[s, t] * own_weights[s, t]))
SUM_CLASS = [labels, bases, bounded, summed_optima, predicts(own_weights)]
SUBSET_CLASS = [labels, subsets, bases, bounded, chosen_optima, subset_values]


class HypothesisClass:
    """The abbreviations of a class, made from what the `hypotheses` say of each member s.

    `member` says that one classifier is in it, `members` that each row of h is, and `at_most` bounds
    its Rademacher complexity. `training` holds the arrays that tell how each member was made.
    """

    def __init__(
        self, name: str, parameters: list, hypotheses: list[Hypothesis], training: list[Array]
    ) -> None:
        single = [array(x.family.name, *x.shape[1:]) for x in (h, *training)]
        rows = {
            x.family: tabulate({s: N}, one).family
            for x, one in zip((h, *training), single, strict=True)
        }
        parts = (part for hypothesis in hypotheses for part in conjuncts(hypothesis.assumed))
        about_one = [substitute(part, rows).first.body for part in parts if isinstance(part, Each)]
        made_by = ", ".join(f"{{{k + 4}}}" for k in range(len(training)))
        self.member = Definition(
            f"{{1}} ∈ {name}({{2}}, {{3}}) by {made_by}",
            [single[0], *parameters, *single[1:]],
            And(*about_one),
        )
        self.members = each(s, N, self.member(h[s], *parameters, *(x[s] for x in training)))
        every_choice = for_all(
            [sigma, h, *training], implying([cube.assumed, self.members], complexity <= V)
        )
        self.at_most = Definition(
            f"ℜ({name}({{1}}, {{2}})) ≤ {{3}}", [*parameters, V], every_choice
        )


SUMS = HypothesisClass("F_Σ", [phi, B], SUM_CLASS, [psi, y, alphas, alpha_sum])
SUBSETS = HypothesisClass("F_P", [phi, B], SUBSET_CLASS, [psi, y, P, alphas, alpha_sum])
BALL = HypothesisClass("Ball", [phi, rho], [in_ball(rho), predicts(w)], [w])

LETTERS = {
    "phi": "the sample: entry (t, i) is the features of point i under kernel t",
    "h": "row s is member s's values on the sample",
    "psi": "the features of the points on which each member was trained",
    "y": "the labels on which each member was trained",
    "alpha": "each member's solution for each kernel alone",
    "alpha_Sigma": "each member's solution for its sum of kernels",
    "P": "1 where a member uses a kernel, and otherwise 0",
    "w": "entry (s, t) is member s's weights on the features of kernel t",
    "y_S": "the sample's own labels",
    "beta": "the sample's own solution for each kernel",
    "beta_Sigma": "the sample's own solution for the sum",
}
SHORTHANDS = [
    shorthand("q", tabulate({s: N, t: m}, base.q)),
    shorthand("q_Sigma", tabulate({s: N}, summed.q)),
    shorthand("q_P", tabulate({s: N}, chosen.q)),
    shorthand("N", tabulate({s: N}, summation(t, m, P[s, t]))),
    shorthand("w", own_weights),
    shorthand("v", signed_sum),
    shorthand("G", unlabelled),
]


def by_radius(weights: Array, squared_radius: Term, most_trace: Term, traced: Fact) -> Term:
    """The classical argument, for members whose weights are known to lie in a ball. Gives its bound."""
    know(two_to_is_power(n)[N >= 1])
    spread, scale = summation(t, m, squared_norm(signed_sum[s, t])), Sqrt(squared_radius) / n
    with fix(s, N) as members:
        size = summation(t, m, squared_norm(weights[s, t]))
        products = have(
            Eq(fit, summation(t, m, weights[s, t].T @ signed_sum[s, t])),
            rewriting=predicts(weights)(s),
        )
        inside = root_monotone(size, squared_radius) * Sqrt(spread)
        blocks = cauchy_schwarz_in_blocks(tabulate({t: m}, 1), weights[s], signed_sum[s], m, d)
        have(
            fit <= Sqrt(squared_radius) * Sqrt(spread),
            by=[products, blocks, inside],
            why="w lies in the ball",
        )
    exact = derive(
        Eq(mean(spread), traces), by=second_moment(summation(t, m, unlabelled[t])) * (1 / N)
    )
    derive(traces >= 0, by=derive(summation(t, m, summation(i, n, squared_norm(phi[t, i]))) >= 0))
    (
        calc(complexity)
        .le(scale * mean(Sqrt(spread)), by=members.summed() * (1 / n / N), why="averaging")
        .le(scale * Sqrt(mean(spread)), by=mean_of_root(tabulate({s: N}, spread)) * scale)
        .eq(scale * Sqrt(traces), rewriting=exact)
        .le(
            scale * Sqrt(most_trace),
            by=root_monotone(traces, most_trace, traced) * scale,
            why="the bound on the traces",
        )
    )
    return scale * Sqrt(most_trace)


_traced = Hypothesis(traces <= tau)


@lemma(
    w,
    rho,
    tau,
    phi,
    given=[n >= 1, cube, rho > 0, in_ball(rho), predicts(w), _traced],
    shows=complexity <= Sqrt(rho) / n * Sqrt(tau),
)
def ball_bound() -> None:
    """The complexity of a ball.

    Cauchy–Schwarz bounds each member's correlation with its signs. Jensen's inequality takes the
    average inside the root, and there distinct signs are uncorrelated, which leaves the trace.
    """
    by_radius(w, rho, tau, _traced)


@lemma(phi, R, given=[n >= 1, m >= 1, radius], shows=traces <= m * n * R**2)
def traces_at_most() -> None:
    """The traces, by the radius."""
    with fix(t, m) as kernels:
        have(trace(unlabelled[t]) <= n * R**2, by=[radius[within_radius](t), count(n) * R**2])
    have(traces_at_most.shows, by=[kernels, count(m) * (n * R**2)])


z = real("z")


@lemma(
    rho,
    tau,
    z,
    n,
    given=[n >= 1, rho >= 0, tau >= 0, z >= 0, rho * tau <= n * z**2],
    shows=Sqrt(rho) / n * Sqrt(tau) <= z / Sqrt(n),
)
def under_one_root() -> None:
    """Collecting the roots."""
    have(Sqrt(rho) * Sqrt(tau) <= Sqrt(n) * z, by=product_of_roots(rho, tau, Sqrt(n) * z))
    have(Eq(Sqrt(n) / n, 1 / Sqrt(n)))
    have(
        under_one_root.shows,
        by=[
            derive(Sqrt(rho) * Sqrt(tau) <= Sqrt(n) * z) * (1 / n),
            derive(Eq(Sqrt(n) / n, 1 / Sqrt(n))) * z,
        ],
    )


def for_member(claim: Fact, *facts: Fact) -> Fact:
    """A claim about m kernels, for the training set of member s."""
    with fix(t, m):
        know(gram_is_psd(psi[s, t], y[s]))
    return claim(*facts, K=Ks[s], alpha=alphas[s], alpha_Sigma=alpha_sum[s])


def bound_for_sums(many_kernels: Fact, factor: Term) -> Term:
    """A bound on the complexity of class (6), from a claim whose last bound is q ≤ factor · max q."""
    with fix(s, N):
        greatest = largest_below(tabulate({t: m}, base.q), 1, m, B**2)
        small = have(
            summed.q <= factor * B**2,
            by=[for_member(many_kernels), greatest * factor],
            why="each kernel's q is at most B²",
        )
        size = summation(t, m, squared_norm(own_weights[s, t]))
        have(Eq(size, summed.q), why="multiplying out")
        derive(size <= factor * B**2, by=small)
    return by_radius(own_weights, factor * B**2, m * n * R**2, traces_at_most(phi, R))
