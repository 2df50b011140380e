"""Section 7 asks about products of kernels. Their q has no bound in terms of the factors'."""

from verify.authoring import *
from verify.library.optima import written_out_is_optimal
from verify.library.svm import SVM, hard_margin, i, j

claim = Claim(
    "kernel-products",
    "Products of kernels: q₁ and q₂ give no bound on q of the product",
    place="Section 7",
    reading="There are two points, with the labels 1 and −1, and the two factors are the same "
    "kernel. G(c) is its matrix without the labels, and a product of kernels multiplies "
    "such matrices entry by entry.",
    new=True,
)
c, y = real("c"), listed([1, -1])
overlap = c / (c + 1)
G = Definition("G({1})", [c], listed([[1, -overlap], [-overlap, 1]]))(c)


def labelled(name: str, entry: Term) -> Array:
    return Definition(name + "({1})", [c], tabulate({i: 2, j: 2}, y[i] * y[j] * entry))(c)


def with_equal_weights(matrix: Array, weight: Term) -> SVM:
    return hard_margin.solution(matrix, listed([weight, weight]))


factor = with_equal_weights(labelled("Factor", G[i, j]), (c + 1) / (2 * c + 1))
product = with_equal_weights(labelled("Product", G[i, j] ** 2), (c + 1) ** 2 / (2 * c + 1))
far_apart = And(factor.q <= 2, c < product.q)


@claim.proves(
    "q of the product is finite, and as large as one likes",
    given=c >= 0,
    shows=And(psd(factor.K), factor.optimal.formula, product.optimal.formula, far_apart),
    examples=[{c: 1000}],
)
def as_large_as_one_likes() -> None:
    """As c grows the two points become opposite, which the factor separates with ease. Squaring
    loses the sign, so to the product they become alike.
    """
    for svm in (factor, product):
        written_out_is_optimal(svm)
    have(far_apart, why="clearing denominators")


# In the limit both kernels are linear, on the points 1 and −1.
linear = hard_margin.solution(listed([[1, 1], [1, 1]]), listed([1, 0]))
alpha = array("alpha", 2)
squared = hard_margin.solution(listed([[1, -1], [-1, 1]]), alpha)


@claim.proves(
    "In the limit, the product cannot separate the points",
    shows=And(linear.optimal.formula, Eq(linear.q, 1), Not(squared.optimal.formula)),
)
def no_optimum() -> None:
    """The product gives both points the same features. Raising both weights then costs nothing."""
    written_out_is_optimal(linear)
    have(Eq(linear.q, 1))
    with suppose(squared.optimal.formula):
        higher = alpha + listed([1, 1])
        have(squared.objective(higher) <= squared.value, by=squared.beats(higher))
        have(FALSE, why="the left side is larger by 2")
