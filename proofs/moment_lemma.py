"""The moment bound that Appendix D cites."""

from random import Random
from typing import Any

from verify.authoring import *
from verify.library.signs import cube, mean, p, s, sigma
from verify.library.svm import kernel, n

ETA = Rational(23, 22)
K = kernel("K")
claim = Claim(
    "moment-lemma",
    "The moment lemma: 𝔼(σᵀKσ)^p ≤ (η₀ p Tr K)^p, with η₀ = 23/22",
    place="Appendix D",
)
moment_lemma = claim.cites(
    "Lemma 1 of the paper's reference [11]",
    given=[K, p >= 1, cube],
    shows=mean((sigma[s].T @ K @ sigma[s]) ** p) <= (ETA * p * trace(K)) ** p,
    at_most={n: 4},
)


def small_cases() -> dict[str, Any]:
    """The matrix of ones is the hardest case: there σᵀKσ is the square of one random walk."""
    cases = {}
    for size, power in [(2, 1), (3, 2), (4, 3), (5, 4), (6, 6)]:
        rows = [[Random(size * row + k).randint(-2, 2) for k in range(2)] for row in range(size)]
        gram = [[a[0] * b[0] + a[1] * b[1] for b in rows] for a in rows]
        for name, matrix in (("all ones", [[1] * size] * size), ("rank two", gram)):
            cases[f"n = {size}, p = {power}, {name}"] = {n: size, p: power, K: matrix}
    return cases


moment_lemma.tabulate_on(small_cases)
