"""Lemma 1: ‖α‖₁ = αᵀKα at the hard-margin optimum."""

from verify.authoring import *
from verify.library.sums import norm_of_nonnegative
from verify.library.svm import alpha, by_scaling, gram, hard_margin, i, j, kernel, n, phi, y

from .kkt_hard_margin import PRINTED, conditions, derived
from .programs import definition_1, margin

claim = Claim(
    "lemma-1",
    "Lemma 1: ‖α‖₁ = q at the optimum",
    place="Section 3",
    reading="Where α ≥ 0, the paper's ‖α‖₁ is also written 𝟏ᵀα.",
)
svm = hard_margin.solution(kernel("K"), alpha)
K = gram(phi, y)


@claim.proves("From optimality alone", given=[svm.K, svm], shows=Eq(svm.l1, svm.q))
def lemma_1() -> None:
    """Every multiple of α is feasible. So along that ray the objective is a parabola that peaks
    at α, and its slope there is 0.
    """
    by_scaling(svm, total(alpha), svm.q)
    have(Eq(svm.l1, svm.q), by=svm.l1_is_total)


q = alpha.T @ K @ alpha
found = claim.derives_identity(
    "From complementary slackness", definition_1, writing=[q], printed=Eq(total(alpha), q)
)


@claim.proves(
    "From the KKT conditions, as printed",
    given=derived.at_kkt_point,
    shows=Eq(norm1(alpha), q),
    as_printed=True,
)
def from_kkt() -> None:
    """An optimum meets these conditions, by kkt-necessary."""
    stationarity, slackness = conditions()[PRINTED["(2)"]], conditions()[PRINTED["(4)"]]
    w, inner = summation(j, n, alpha[j] * y[j] * phi[j]), phi[j].T @ phi[i]
    with fix(i, n) as every:
        last = have(Eq(0, alpha[i] * (1 - margin)), by=slackness, why="(4)")
        have(
            Eq(0, alpha[i] * (1 - (w.T @ phi[i]) * y[i])),
            by=last,
            rewriting=stationarity,
            why="substituting (2)",
        )
        have(Eq(0, alpha[i] * (1 - summation(j, n, alpha[j] * y[i] * y[j] * inner))))
        have(Eq(0, alpha[i] - summation(j, n, alpha[i] * alpha[j] * y[i] * y[j] * inner)))
        have(Eq(alpha[i], summation(j, n, alpha[i] * alpha[j] * K[i, j])))
    double_sum = summation(i, n, summation(j, n, alpha[i] * alpha[j] * K[i, j]))
    have(Eq(summation(i, n, alpha[i]), double_sum), by=every, why="summing over i")
    have(Eq(norm1(alpha), q), by=norm_of_nonnegative(alpha), why="(8)")
