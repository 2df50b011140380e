"""Theorem 1, which the paper quotes. It speaks of probability, which the checker does not express."""

from verify.authoring import *
from verify.claims.paper import Settings
from verify.library.svm import i, n
from verify.results.exhibits import Block

claim = Claim(
    "theorem-1",
    "Theorem 1: the risk is at most the empirical loss plus a Rademacher term",
    place="Section 2.3",
    reading="It is a statement about probability, which this checker does not express.",
    source="Bartlett and Mendelson, as the paper quotes them (their Theorem 22)",
)
risk, gamma, delta, x = map(real, ["Risk", "gamma", "delta", "x"])
margins = array("z", n)
LETTERS = {
    "Risk": "the probability that a classifier of the class errs on a new point",
    "z": "its margins on the sample",
    "gamma": "the margin at which the loss reaches 0",
    "delta": "the probability that Theorem 1's inequality fails",
}
PARAMETERS = [And(0 < gamma, gamma < 1), And(0 < delta, delta < 1)]
loss = Definition("Loss({1}, {2})", [gamma, x], Min(1, Max(0, 1 - x / gamma)))
epsilon = Definition(
    "ε({1}, {2}, {3})", [n, gamma, delta], (8 / gamma + 1) * Sqrt(Log(4 / delta) / (2 * n))
)


def risk_bound(complexity: Term) -> Term:
    """The theorem's inequality, with this in place of the Rademacher complexity."""
    empirical = summation(i, n, loss(gamma, margins[i])) / n
    return risk <= empirical + 2 / gamma * complexity + epsilon(n, gamma, delta)


@claim.exhibit("The formula")
def formula(_: Settings) -> list[Block]:
    return [
        "Fix γ and δ between 0 and 1, and draw n points independently from one distribution. With "
        "probability at least 1 − δ, every classifier f in the class (5) satisfies",
        risk_bound(real("Complexity")),
        "Risk is the probability that f errs on a new point, zᵢ is its margin yᵢf(xᵢ) on the sample, "
        "and Complexity is the class's empirical Rademacher complexity. Loss is the paper's ψ.",
    ]
