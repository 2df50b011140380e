"""Lemma 3: ‖α‖₁ = αᵀKα + C‖ξ‖². It holds for the true dual, and not for the printed one."""

from verify.authoring import *
from verify.library.sums import norm_of_nonnegative
from verify.library.svm import HALF, C, alpha, by_scaling, gram, i, j, kernel, n, phi, xi, y

from . import lemma_2
from .kkt_slack import PRINTED, conditions, derived
from .programs import definition_3, margin, printed_dual, true_dual

claim = Claim(
    "lemma-3",
    "Lemma 3, under the true dual: ‖α‖₁ = q + C‖ξ‖²",
    place="Appendix A",
    reading="Where α ≥ 0, the paper's ‖α‖₁ is also written 𝟏ᵀα.",
)
svm = true_dual.solution(kernel("K"), C, alpha, xi)
statement = Eq(svm.l1, svm.q + C * squared_norm(xi))


@claim.proves("From optimality alone", given=[svm.K, C > 0, svm], shows=statement)
def lemma_3() -> None:
    """Every multiple of (α, ξ) is feasible. So along that ray the objective is a parabola that
    peaks at the optimum, and its slope there is 0.
    """
    by_scaling(svm, total(alpha), statement.second)
    have(statement, by=svm.l1_is_total)


K = gram(phi, y)
q = alpha.T @ K @ alpha
found = claim.derives_identity(
    "From complementary slackness",
    definition_3,
    writing=[q],
    printed=Eq(total(alpha), q + C * squared_norm(xi)),
)


@claim.proves(
    "From the KKT conditions, as printed",
    given=derived.at_kkt_point,
    shows=Eq(norm1(alpha), q + C * squared_norm(xi)),
    as_printed=True,
)
def from_kkt() -> None:
    """An optimum of the true dual meets these conditions, by kkt-slack-necessary."""
    stationarity = conditions()[PRINTED["Stationarity 1"]]
    slackness = conditions()[PRINTED["Complementary Slackness 1"]]
    w = summation(j, n, alpha[j] * y[j] * phi[j])
    row = summation(j, n, alpha[i] * alpha[j] * K[i, j])
    with fix(i, n) as every:
        last = have(
            Eq(0, alpha[i] * (1 - xi[i] - margin)), by=slackness, why="Complementary Slackness 1"
        )
        have(
            Eq(0, alpha[i] * (1 - xi[i] - y[i] * (w.T @ phi[i]))),
            by=last,
            rewriting=stationarity,
            why="substituting Stationarity 1",
        )
        features = summation(j, n, alpha[j] * y[i] * y[j] * (phi[j].T @ phi[i]))
        have(Eq(0, alpha[i] * (1 - xi[i] - features)))
        have(Eq(0, alpha[i] * (1 - xi[i] - summation(j, n, alpha[j] * K[i, j]))))
        have(Eq(0, alpha[i] - alpha[i] * xi[i] - row))
        have(Eq(alpha[i], alpha[i] * xi[i] + row))
    sums = summation(i, n, alpha[i] * xi[i]) + summation(i, n, row)
    have(Eq(summation(i, n, alpha[i]), sums), by=every, why="summing over i")
    have(Eq(norm1(alpha), alpha.T @ xi + q), by=norm_of_nonnegative(alpha))
    have(Eq(norm1(alpha), C * squared_norm(xi) + q), by=lemma_2.from_kkt())


printed_dual_claim = Claim(
    "lemma-3-printed-dual",
    "Lemma 3 under Definition 4: the same equation for the dual as printed",
    place="Appendix A",
    fault="The lemma holds for the true dual, but not for Definition 4 as printed. Its proof uses the "
    "KKT conditions of Definition 3, which do not describe the printed program's optimum.",
    touches="With Definition 4 corrected, it is lemma-3. Only theorem-6 uses the lemma.",
    replaced_by=["lemma-3"],
)
printed_dual_claim.refutes(
    given=[svm.K, C > 0, printed_dual.solution(*svm.arguments)],
    shows=statement,
    example={n: 1, svm.K: [[1]], C: HALF},
)
