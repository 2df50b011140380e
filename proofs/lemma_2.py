"""Lemma 2: ξ = α/C at the optimum with slack."""

from functools import partial

from verify.authoring import *
from verify.library.svm import SVM, C, alpha, i, kernel, least_slack, n, xi

from .kkt_slack import PRINTED, conditions, derived
from .programs import DUALS, r

claim = Claim("lemma-2", "Lemma 2: ξ = α/C at the optimum", place="Appendix A")
K = kernel("K")
consequence = Eq(alpha.T @ xi, C * squared_norm(xi))
statement = And(Eq(xi, alpha / C), consequence)


def hence() -> None:
    have(consequence, rewriting=derive(Eq(alpha, C * xi)))


def from_optimality(svm: SVM) -> None:
    """The constraint says that ξ ≥ α/C. Lowering ξ to α/C is feasible, and would raise the
    objective unless they were equal.
    """
    least_slack(svm)
    hence()


under_true_dual, under_printed_dual = (
    claim.proves(title, given=[K, C > 0, svm], shows=statement)(partial(from_optimality, svm))
    for title, dual in DUALS.items()
    for svm in [dual.solution(K, C, alpha, xi)]
)


@claim.proves(
    "From the KKT conditions, as printed",
    given=derived.at_kkt_point,
    shows=statement,
    as_printed=True,
)
def from_kkt() -> None:
    """An optimum of the true dual meets these conditions, by kkt-slack-necessary."""
    stationarity = conditions()[PRINTED["Stationarity 2"]]
    slackness = conditions()[PRINTED["Complementary Slackness 2"]]
    with fix(i, n):
        have(Eq(r[i] * xi[i], 0), by=slackness, why="Complementary Slackness 2")
        have(Eq((C * xi[i] - alpha[i]) * xi[i], 0), by=stationarity, why="Stationarity 2")
        squared = have(Eq(C * xi[i] ** 2, alpha[i] * xi[i]))
        with suppose(Not(Eq(xi[i], 0))) as nonzero:
            cancelled = derive(Eq(C * xi[i], alpha[i]), by=squared * (1 / xi[i]))
            have(Eq(xi[i], alpha[i] / C), by=cancelled)
        with suppose(xi[i] > 0) as positive:
            derive(xi[i] <= alpha[i] / C, by=nonzero())
        with suppose(xi[i] <= 0) as zero:
            derive(xi[i] <= alpha[i] / C)
        have(xi[i] <= alpha[i] / C, by=by_cases(positive, zero), why="α and C are nonnegative")
        have(alpha[i] / C <= xi[i], why="α ≤ Cξ")
        have(Eq(xi[i], alpha[i] / C))
    hence()
