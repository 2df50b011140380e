"""The moment bound that Appendix D cites. It holds with 1 in place of η₀."""

from random import Random
from typing import Any

from verify.authoring import *
from verify.library.inner_products import diagonal_is_nonnegative
from verify.library.moments import moments, next_moment
from verify.library.reals import (
    above_tangent,
    next_power,
    power_monotone,
    power_of_product,
    two_to_is_power,
)
from verify.library.signs import N, cube, k, mean, p, s, sigma
from verify.library.sums import count
from verify.library.svm import kernel, n

ETA = Rational(23, 22)
K = kernel("K")
claim = Claim(
    "moment-lemma",
    "The moment lemma: 𝔼(σᵀKσ)^p ≤ (η₀ p Tr K)^p, even with η₀ = 1",
    place="Appendix D",
    reading="The paper cites it from Lemma 1 of its reference [11], with η₀ = 23/22.",
    letters={"K": "a kernel matrix", "p": "the order of the moment"},
)
moment = mean((sigma[s].T @ K @ sigma[s]) ** p)
with_one, with_eta = moment <= (p * trace(K)) ** p, moment <= (ETA * p * trace(K)) ** p


@claim.proves(given=[K, p >= 1, cube], shows=And(with_one, with_eta), at_most={n: 4})
def moment_lemma() -> None:
    """Each moment of σᵀKσ is at most 2k + 1 times the trace times the one before. So the p-th
    is at most 1·3·5⋯(2p − 1) times the p-th power of the trace, and that product is at most pᵖ.
    """
    know(two_to_is_power(n)[N >= 1], diagonal_is_nonnegative(K))
    T = trace(K)
    derive(T >= 0)
    with induction(k, moments(k) <= N * k**k * T**k, base=count(N)) as every:
        grows = have(
            (2 * k + 1) * k**k <= (k + 1) ** (k + 1),
            by=[above_tangent(k + 1, k, k), next_power(k + 1, k)],
        )
        (
            calc(moments(k + 1))
            .le((2 * k + 1) * T * moments(k), by=next_moment(K, k))
            .le(
                (2 * k + 1) * T * N * k**k * T**k,
                by=every.given * ((2 * k + 1) * T),
                why="by induction",
            )
            .le(
                N * (k + 1) ** (k + 1) * T ** (k + 1),
                by=[grows * (N * T * T**k), next_power(T, k) * (N * (k + 1) ** (k + 1))],
            )
        )
    added = derive(moments(p) <= N * (p * T) ** p, by=[every(p), power_of_product(p, T, p) * N])
    have(with_one, by=added * (1 / N), why="at k = p")
    have(with_eta, by=power_monotone(p * T, ETA * p * T, p))


def small_cases() -> dict[str, Any]:
    """With the matrix of ones, σᵀKσ is the square of one random walk."""
    cases = {}
    for size, power in [(2, 1), (3, 2), (4, 3), (5, 4), (6, 6)]:
        rows = [[Random(size * row + k).randint(-2, 2) for k in range(2)] for row in range(size)]
        gram = [[a[0] * b[0] + a[1] * b[1] for b in rows] for a in rows]
        for name, matrix in (("all ones", [[1] * size] * size), ("rank two", gram)):
            cases[f"n = {size}, p = {power}, {name}"] = {n: size, p: power, K: matrix}
    return cases


moment_lemma.tabulate_on(small_cases)
