"""Definition 4 is not the dual of Definition 3, unless C = 1."""

from verify.authoring import *
from verify.library.inner_products import norm_is_nonnegative
from verify.library.svm import HALF, C, alpha, d, gram, i, j, labels, n, phi, xi, y

from .kkt_necessary import necessary_with_slack
from .programs import definition_3, margin, printed_dual, true_dual, w

LETTERS = {"xi_P": "the primal's slack", "xi": "the dual's slack"}
claim = Claim(
    "definition-4",
    "Definition 4: the printed slack dual is the dual of Definition 3",
    place="Section 2.2",
    fault="Definition 4 subtracts ½‖ξ‖², where the derivation gives (C/2)‖ξ‖². The two agree only "
    "at C = 1, and Theorem 6 takes C = ½.",
    quoted="Definition 4 calls it the dual to maximise ‖α‖₁ − ½αᵀKα − ½‖ξ‖², subject to 0 ≤ αᵢ ≤ Cξᵢ.",
    touches="Compare lemma-3, for the corrected program, with lemma-3-printed-dual. Both programs are "
    "covered by lemma-2, and by theorem-6.",
    replaced_by=["slack-duality", "kkt-slack"],
    letters=LETTERS,
)
derived = definition_3.duality
primal = definition_3.solution(phi, y, C, w, array("xi_P", n))
dual = printed_dual.solution(gram(phi, y), C, alpha, xi)
ONE_POINT = {n: 1, d: 1, phi: [[1]], y: [1], C: HALF}

claim.shows_dual(definition_3, printed=dual.value)
claim.refutes(
    "The two optimal values are equal",
    given=[derived.setting, labels, primal, dual],
    shows=Eq(primal.value, dual.value),
    example=ONE_POINT,
)
claim.refutes(
    "The printed objective is the derived one",
    given=lambda: [derived.setting, labels, derived.kkt],
    shows=lambda: Eq(derived.dual.objective, dual.value),
    example=ONE_POINT,
)

corrected = Claim(
    "slack-duality",
    "Definition 4, corrected: with (C/2)‖ξ‖², its optimal value is that of Definition 3",
    place="Section 2.2",
    letters=LETTERS,
    shorthands=[shorthand("v", weights := summation(j, n, alpha[j] * y[j] * phi[j]))],
)
true = true_dual.solution(gram(phi, y), C, alpha, xi)


@corrected.proves(given=[derived.setting, primal, true], shows=Eq(primal.value, true.value))
def no_gap() -> None:
    """The dual's optimum gives weights v that meet the KKT conditions. They are feasible in the
    primal, with the dual's value. And by weak duality, no feasible point has less.
    """
    know(necessary_with_slack(w=weights, r=C * xi - alpha))
    slack, own = primal.point[1], squared_norm(weights) / 2 + C / 2 * squared_norm(xi)
    with fix(i, n) as slackness:
        know(derive(Eq(alpha[i] * (1 - xi[i] - y[i] * (weights.T @ phi[i])), 0)))
    balanced = derive(each(i, n, Eq(alpha[i] * xi[i], C * xi[i] ** 2)))
    have(Eq(true.value, own), by=[slackness, balanced], why="complementary slackness")
    have(primal.value <= own, by=primal.beats(weights, xi))
    with fix(i, n) as weighted:
        know(derive(1 - margin <= slack[i]) * alpha[i], derive(alpha[i] <= C * xi[i]) * slack[i])
        derive(alpha[i] * (1 - margin) <= C * xi[i] * slack[i])
    squares = [norm_is_nonnegative(w - weights, d), norm_is_nonnegative(slack - xi, n) * C]
    have(true.value <= primal.value, by=[weighted, *squares], why="weak duality")
