"""Section 4 quotes the classical bound for one kernel."""

from verify.authoring import *
from verify.library.signs import N, cube, s
from verify.library.svm import d, i, j, m, n, phi, t

from .classes import B, R, ball_bound, complexity, h, root_of_both, traces_at_most
from .suprema import IDENTITY, sign_vectors

claim = Claim(
    "single-kernel-bound",
    "The classical bound: one kernel's Rademacher complexity is at most BR/√n",
    place="Section 4",
    reading="The class is (5). The supremum is read as 'for every choice of one member per sign "
    "vector'. Member s has coefficients α[s] on the points with features ψ[s], and h[s, i] is its "
    "value at the sample's point i, whose features are φ[i].",
)
psi, alpha = array("psi", N, n, d), array("alpha", N, n)
K = tabulate({i: n, j: n}, psi[s, i].T @ psi[s, j])
values = each(s, N, each(i, n, Eq(h[s, i], summation(j, n, alpha[s, j] * (psi[s, j].T @ phi[i])))))


@claim.proves(
    given=[
        n >= 1,
        d >= 1,
        cube,
        And(R > 0, each(i, n, squared_norm(phi[i]) <= R**2)),
        And(B > 0, each(s, N, alpha[s].T @ K @ alpha[s] <= B**2)),
        values,
    ],
    shows=complexity <= B * R / Sqrt(n),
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
    weights = tabulate({s: N, t: m}, summation(j, n, alpha[s, j] * psi[s, j]))
    alone = tabulate({t: m}, phi)
    bound = ball_bound(weights, B**2, n * R**2, alone, traces_at_most(alone, R, m=1), m=1)
    squared = have((n * complexity) ** 2 <= B**2 * n * R**2, by=bound)
    have(single_kernel.shows, by=root_of_both(complexity, B * R, n, squared))
