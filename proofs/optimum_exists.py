"""When each dual has an optimum."""

from verify.authoring import *
from verify.convex.program import PointOf
from verify.library.existence import bounded_has_optimum, has_optimum, slack_has_optimum
from verify.library.inner_products import norm_is_nonnegative
from verify.library.optima import margin_conditions
from verify.library.sums import term_below_sum
from verify.library.svm import (
    alpha,
    beta,
    d,
    dual_objective,
    gram,
    gram_is_psd,
    hard_margin,
    i,
    j,
    m,
    n,
    phi,
    run_is_psd,
    t,
    y,
)

from .kernel_sums import K_sum, Ks
from .programs import DUALS, definition_1, margin, w

claim = Claim(
    "optimum-exists",
    "When an optimum exists: just when the data are separable, and always with slack",
    reading="Section 2.2 assumes that the kernel separates the data, which is to say that some w "
    "meets the constraints of Definition 1. That is just what is needed.",
    new=True,
    letters={"k": "the kernel that has an optimum", "beta": "that optimum"},
)
K, SIZES = gram(phi, y), [n >= 1, d >= 1]
separates = definition_1.feasible(phi, y, w)


@claim.proves(
    "Separable data have an optimum",
    given=[SIZES, PointOf(definition_1, separates, "w separates", optimal=False)],
    shows=has_optimum(hard_margin, K),
)
def if_separable() -> None:
    """Separating weights bound the dual's objective, by weak duality. And a concave quadratic
    that is bounded on α ≥ 0 reaches its maximum there.
    """
    know(gram_is_psd(phi, y))
    with suppose(beta >= 0, for_any=[beta]):
        combined = summation(i, n, beta[i] * y[i] * phi[i])
        with fix(i, n) as weighted:
            know(derive(margin >= 1) * beta[i])
        have(total(beta) <= w.T @ combined, by=weighted, why="every margin is at least 1")
        have(
            dual_objective(K, beta) <= squared_norm(w) / 2,
            by=norm_is_nonnegative(w - combined, d),
            why="weak duality",
        )
    have(if_separable.shows, by=bounded_has_optimum(K, squared_norm(w)))


svm = hard_margin.solution(K, alpha)


@claim.proves("Only separable data have one", given=[SIZES, svm], shows=exists([w], separates))
def only_if_separable() -> None:
    """At an optimum every margin is at least 1, so its own weights separate the data."""
    know(gram_is_psd(phi, y))
    weights = summation(j, n, alpha[j] * y[j] * phi[j])
    have(definition_1.feasible(phi, y, weights), by=margin_conditions(svm))
    have(only_if_separable.shows, witness=[weights])


for title, dual in DUALS.items():
    claim.includes(f"{title}, there is always one", slack_has_optimum(dual))

k = integer("k")
one = hard_margin.solution(Ks[k], beta)


@claim.proves(
    "A sum has one if any of its kernels does",
    given=[Ks, And(1 <= k, k <= m), one],
    shows=has_optimum(hard_margin, K_sum),
)
def for_a_sum() -> None:
    """The other kernels can only lower the objective, so the one optimum bounds it."""
    know(run_is_psd(Ks, 1, m))
    with suppose(alpha >= 0, for_any=[alpha]):
        forms = tabulate({t: m}, alpha.T @ Ks[t] @ alpha)
        derive(forms >= 0)
        (
            calc(dual_objective(K_sum, alpha))
            .le(dual_objective(Ks[k], alpha), by=term_below_sum(forms, m)(k))
            .le(one.value, by=one.beats(alpha))
        )
        derive(dual_objective(K_sum, alpha) <= one.value)
    have(for_a_sum.shows, by=bounded_has_optimum(K_sum, 2 * one.value))
