"""No constant in place of ⅓ would make Theorem 6 true."""

from functools import partial

from verify.authoring import *
from verify.library.optima import written_out_is_optimal
from verify.library.svm import HALF, SVM, DualSVM

from ..programs import DUALS, true_dual

claim = Claim(
    "slack-no-constant",
    "No constant repairs Theorem 6: for every c, two kernels break the bound c(q₁ + q₂)",
    reading="One kernel separates only the first point, and the other neither, so both of their q are "
    "small. Together they separate both points, and q stays large.",
    new=True,
)
c = real("c")
M = 50 * c + 10
K1 = Definition("K₁({1})", [c], listed([[M, 0], [0, 0]]))(c)
K2 = Definition("K₂({1})", [c], listed([[1, -1], [-1, 1]]))(c)


def solutions(dual: DualSVM, letter: str, ridge: int) -> list[SVM]:
    """At C = ½ each dual is a hard margin on K + ridge·I, which gives α in closed form."""
    determinant = (1 + ridge) * (M + (1 + ridge)) - 1
    weights: dict[str, list[object]] = {
        "₁": [1 / (M + ridge), Rational(1, ridge)],
        "₂": [Rational(1, ridge)] * 2,
        "₃": [(2 + ridge) / determinant, (M + (2 + ridge)) / determinant],
    }
    alphas = [
        Definition(letter + at + "({1})", [c], listed(entries))(c)
        for at, entries in weights.items()
    ]
    return [
        dual.solution(K, HALF, a, 2 * a) for K, a in zip((K1, K2, K1 + K2), alphas, strict=True)
    ]


def proof(svms: list[SVM], exceeded: Term) -> None:
    """The optima are given in closed form, and meet the KKT conditions. The inequality is then
    one between rational functions of c.
    """
    for svm in svms:
        written_out_is_optimal(svm)
    have(exceeded, why="clearing denominators")


for title, dual in DUALS.items():
    first, second, both = svms = solutions(dual, *(("α", 2) if dual is true_dual else ("β", 4)))
    exceeded = c * (first.q + second.q) < both.q
    shows = And(psd(K1), psd(K2), *(svm.optimal.formula for svm in svms), exceeded)
    claim.proves(title, given=c >= 0, shows=shows, examples=[{c: 1000}])(
        partial(proof, svms, exceeded)
    )
