"""Section 7 asks about products of kernels. Their q has no bound in terms of the factors'."""

from verify.authoring import *
from verify.library.optima import written_out_is_optimal
from verify.library.svm import hard_margin, i, j

claim = Claim(
    "kernel-products",
    "Products of kernels: q₁ and q₂ give no bound on q of the product",
    place="Section 7",
    reading="The points are 1 and −1, each labelled by its sign, and both kernels are linear. Each "
    "has q = 1. Their product gives the two points the same features, so its dual has no optimum.",
)
x = y = listed([1, -1])
linear = tabulate({i: 2, j: 2}, y[i] * y[j] * (x[i] * x[j]))
product = tabulate({i: 2, j: 2}, y[i] * y[j] * (x[i] * x[j]) ** 2)
alpha = array("alpha", 2)
factor, attempt = hard_margin.solution(linear, listed([1, 0])), hard_margin.solution(product, alpha)


@claim.proves(shows=And(factor.optimal.formula, Eq(factor.q, 1), Not(attempt.optimal.formula)))
def no_bound() -> None:
    written_out_is_optimal(factor)
    have(Eq(factor.q, 1))
    with suppose(attempt.optimal.formula):
        higher = alpha + listed([1, 1])
        have(attempt.objective(higher) <= attempt.value, by=attempt.beats(higher))
        have(FALSE, why="the left side is larger by 2")
