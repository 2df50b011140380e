"""How many points the classifier gets wrong when each is left out of its own training."""

from verify.authoring import *
from verify.library.inner_products import combination_is_psd, diagonal_is_nonnegative
from verify.library.leaving_out import (
    LEFT_OUT,
    cleared,
    errs_only_if,
    is_hard_margin,
    ridge_at,
    with_ridge,
)
from verify.library.optima import tight
from verify.library.reals import at_most_zero, counted, not_counted
from verify.library.sums import count, largest_below
from verify.library.svm import C, alpha, hard_margin, i, kernel, m, n, run_is_psd, t, with_slack, xi

from ..classes import B, R
from ..kernel_sums import MANY_KERNELS, K_sum, Ks, alpha_sum, base, combined, qs
from .sharp_sum import sharp_sum

claim = Claim(
    "leave-one-out",
    "Leave-one-out: a sum of m kernels makes at most B²R² errors, whatever m is",
    reading="The classifier that is trained without point k errs if its margin there is at most 0. "
    "The first part is due to Jaakkola and Haussler.",
    new=True,
    letters={
        "beta": "the solution without point k; with n of them, row k",
        "zeta": "their slack",
        "k": "the point that is left out",
        "a": "any feasible weights",
        "V": "a bound on twice the objective",
    },
    shorthands=[shorthand("K_Sigma", K_sum)],
)
k, K, betas, zetas = integer("k"), kernel("K"), array("beta", n, n), array("zeta", n, n)
svm, soft = hard_margin.solution(K, alpha), with_slack.solution(K, C, alpha, xi)
errors = Definition(
    "Errors({1}, {2})", [K, betas], summation(k, n, at_most_zero(K[k].T @ betas[k]))
)


def each_left_out(matrix: Array) -> Hypothesis:
    return LEFT_OUT[hard_margin].solution(matrix, k, betas[k]).for_each(k, n)


def at_most_weighted_diagonal(matrix: Array, weights: Array, margin: Term) -> None:
    """Point k counts as an error only where αₖKₖₖ ≥ 1."""
    share = weights[k] * matrix[k, k]
    with suppose(margin <= 0) as wrong:
        have(share >= 1, by=errs_only_if(matrix, weights, betas[k], k))
        derive(at_most_zero(margin) <= share, by=counted(margin))
    with suppose(margin > 0) as right:
        derive(
            at_most_zero(margin) <= share,
            by=[not_counted(margin), diagonal_is_nonnegative(matrix)(k) * weights[k]],
        )
    have(at_most_zero(margin) <= share, by=by_cases(wrong, right), why="in either case")


@lemma(
    K,
    alpha,
    given=[K, svm, each_left_out(K)],
    shows=errors(K, betas) <= summation(k, n, alpha[k] * K[k, k]),
)
def for_one_kernel() -> None:
    """Counting the points that may err.

    Leaving out point k can misclassify it only if αₖKₖₖ ≥ 1. So each error is paid for by its
    own term.
    """
    with fix(k, n) as points:
        at_most_weighted_diagonal(K, alpha, K[k].T @ betas[k])
    have(for_one_kernel.shows, by=points, why="summing over k")


SMALL = {n: 4, m: 5}  # an instance has n + 1 programs to solve
claim.includes("For one kernel", for_one_kernel, at_most=SMALL)
small_q = Hypothesis(And(B > 0, each(t, m, base.q <= B**2)), "q ≤ B²")
radius = Hypothesis(And(R > 0, each(t, m, each(i, n, Ks[t, i, i] <= R**2))), "k(x, x) ≤ R²")


@claim.proves(
    "For a sum of kernels",
    given=[MANY_KERNELS, small_q, radius, each_left_out(K_sum)],
    shows=errors(K_sum, betas) <= B**2 * R**2,
    at_most=SMALL,
)
def for_a_sum() -> None:
    """The diagonal of the sum is at most mR², and by the sharp bound its weights add up to at
    most B²/m. So m cancels.
    """
    know(run_is_psd(Ks, 1, m))
    with fix(i, n) as diagonal:
        entry = derive(
            K_sum[i, i] <= m * R**2, by=[derive(each(t, m, Ks[t, i, i] <= R**2)), count(m) * R**2]
        )
        know(entry * alpha_sum[i])
    small = have(combined.q <= B**2 / m, by=[sharp_sum(), largest_below(qs, 1, m, B**2) * (1 / m)])
    (
        calc(errors(K_sum, betas))
        .le(summation(k, n, alpha_sum[k] * K_sum[k, k]), by=for_one_kernel(K_sum, alpha_sum))
        .le(m * R**2 * total(alpha_sum), by=diagonal, why="k(x, x) ≤ R²")
        .eq(m * R**2 * combined.q, by=tight(combined) * (m * R**2))
        .le(B**2 * R**2, by=small * (m * R**2))
    )


claim.main = for_a_sum
soft_left_out = LEFT_OUT[with_slack].solution(K, C, k, betas[k], zetas[k])
soft_each = soft_left_out.for_each(k, n)


@claim.proves(
    "With slack",
    given=[K, C > 0, soft, soft_each],
    shows=errors(K, betas) <= summation(k, n, alpha[k] * (K[k, k] + 1 / C)),
    at_most=SMALL,
)
def with_slack_too() -> None:
    """Slack is a hard margin on K + I/C. That adds 1/C to the diagonal, and does not change the
    margin of a point that has no weight.
    """
    M = with_ridge(K, C)
    combination_is_psd(M)
    have(hard_margin.optimal(M, alpha), by=is_hard_margin(with_slack)(soft.optimal))
    with fix(k, n) as points:
        have(
            LEFT_OUT[hard_margin].optimal(M, k, betas[k]),
            by=is_hard_margin(LEFT_OUT[with_slack])(soft_each(k)),
        )
        margin = K[k].T @ betas[k]
        same = have(
            And(Eq(M[k].T @ betas[k], margin), Eq(M[k, k], K[k, k] + 1 / C)),
            by=ridge_at(K, C, betas[k], k),
        )
        at_most_weighted_diagonal(M, alpha, margin)
        derive(at_most_zero(margin) <= alpha[k] * (K[k, k] + 1 / C), by=same[1] * alpha[k])
    have(with_slack_too.shows, by=points, why="summing over k")


claim.includes("A test that needs no optimum of the whole problem", cleared, at_most={n: 2})
