"""Section 4 quotes the classical bound for one kernel."""

from verify.authoring import *
from verify.library.signs import N, cube, s
from verify.library.svm import d, i, j, m, n, phi, t

from .classes import (
    LETTERS,
    B,
    HypothesisClass,
    R,
    ball_bound,
    complexity,
    h,
    traces_at_most,
    under_one_root,
)
from .suprema import IDENTITY, sign_vectors

psi, alpha = array("psi", N, n, d), array("alpha", N, n)
K = tabulate({i: n, j: n}, psi[s, i].T @ psi[s, j])
weights = tabulate({s: N}, summation(j, n, alpha[s, j] * psi[s, j]))
small = Hypothesis(And(B > 0, each(s, N, alpha[s].T @ K @ alpha[s] <= B**2)))
values = Hypothesis(
    each(s, N, each(i, n, Eq(h[s, i], summation(j, n, alpha[s, j] * (psi[s, j].T @ phi[i])))))
)
ONE_KERNEL = HypothesisClass("F", [phi, B], [small, values], [psi, alpha])

claim = Claim(
    "single-kernel-bound",
    "The classical bound: one kernel's Rademacher complexity is at most BR/√n",
    place="Section 4",
    letters=LETTERS
    | {
        "phi": "row i is the features of the sample's point i",
        "alpha": "each member's coefficients",
    },
    shorthands=[shorthand("w", weights)],
)


@claim.proves(
    given=[
        n >= 1,
        d >= 1,
        cube,
        And(R > 0, each(i, n, squared_norm(phi[i]) <= R**2)),
        small,
        values,
    ],
    shows=complexity <= B * R / Sqrt(n),
    stated_as=[ONE_KERNEL.at_most(phi, B, B * R / Sqrt(n))],
    at_most={n: 3},
    attained_at={
        n: 4,
        d: 4,
        B: 2,
        R: 1,
        phi: IDENTITY,
        psi: [IDENTITY] * 16,
        alpha: sign_vectors(4),
    },
)
def single_kernel() -> None:
    """Each member's weights lie in the ball of radius B, and the kernel matrix has a trace of at most nR²."""
    with fix(s, N):
        have(squared_norm(weights[s]) <= B**2, why="multiplying out")
    blocks, alone = tabulate({s: N, t: m}, weights[s]), tabulate({t: m}, phi)
    ball = ball_bound(blocks, B**2, n * R**2, alone, traces_at_most(alone, R, m=1), m=1)
    calc(complexity).le(Sqrt(B**2) / n * Sqrt(n * R**2), by=ball).le(
        B * R / Sqrt(n), by=under_one_root(B**2, n * R**2, B * R, n)
    )
