"""Theorem 6 is false, under the true dual and under the printed one."""

from functools import partial

from verify.authoring import *
from verify.library.svm import HALF, SVM, C, n

from .kernel_sums import C_IS_HALF, K1, K2, two_with_slack
from .lemma_3 import lemma_3
from .programs import DUALS, true_dual

claim = Claim(
    "theorem-6",
    "Theorem 6: Theorem 2 with slack, at C = ½",
    place="Section 5 and Appendix A",
    replaced_by=["slack-repair", "slack-no-constant"],
    fault="It fails for one point and two equal kernels, under the true dual and the printed one. "
    "Its proof takes its objective from Definition 4 and its KKT conditions from the true "
    "dual, and the two agree only at C = 1.",
    quoted="Theorem 6 gives Theorem 2's two bounds for the dual with slack, at C = ½.",
    touches="It is the ground for section-5. On other constants in place of ⅓, see slack-no-constant. No "
    "result for separable data uses it.",
)
ONE_POINT = {n: 1, K1: [[1]], K2: [[1]]}


def appendix_a(first: SVM, second: SVM, both: SVM) -> None:
    """The proof as printed, its last two equals signs included."""
    know(first.l1_is_total, second.l1_is_total, both.l1_is_total)
    alpha, l1, slack = both.alpha, both.l1, squared_norm(both.xi)
    slack_1, slack_2 = squared_norm(first.xi), squared_norm(second.xi)

    def objective(svm: SVM, q: Term) -> Term:
        return svm.l1 - HALF * q - HALF * squared_norm(svm.xi)

    def by_lemma_3(svm: SVM) -> list:
        return [lemma_3(svm.optimal)] if svm.program is true_dual else []

    best_1, best_2, rest = objective(first, first.q), objective(second, second.q), HALF * slack - l1
    (
        calc(objective(both, both.q))
        .eq(objective(both, alpha.T @ K1 @ alpha + alpha.T @ K2 @ alpha))
        .eq(objective(both, alpha.T @ K1 @ alpha) + objective(both, alpha.T @ K2 @ alpha) + rest)
        .le(best_1 + best_2 + rest, by=[first.beats(*both.point), second.beats(*both.point)])
    )
    left, new_left = 2 * l1 - HALF * both.q - slack, 3 * HALF * both.q + (2 * C - 1) * slack
    new_1 = HALF * first.q + (2 * C - 1) / 2 * slack_1
    new_2 = HALF * second.q + (2 * C - 1) / 2 * slack_2
    have(left <= best_1 + best_2)
    have(Eq(left, new_left), by=by_lemma_3(both), why="the first useful equation")
    have(Eq(best_1, new_1), by=by_lemma_3(first), why="the second")
    have(Eq(best_2, new_2), by=by_lemma_3(second), why="the third")
    have(new_left <= new_1 + new_2)
    q_sum = first.q + second.q
    have(3 * HALF * both.q <= HALF * q_sum + (2 * C - 1) / 2 * (slack_1 + slack_2 - 2 * slack))
    have(Eq(3 * HALF * both.q, HALF * q_sum + 0), why="C = ½")
    have(Eq(both.q, Rational(1, 3) * q_sum))


for title, dual in DUALS.items():
    first, second, both = svms = two_with_slack(dual)
    given = [K1, K2, C_IS_HALF, *svms]
    by_sum = both.q <= Rational(1, 3) * (first.q + second.q)
    by_max = both.q <= Rational(2, 3) * Max(first.q, second.q)
    claim.refutes(title, given=given, shows=And(by_sum, by_max), example=ONE_POINT)
    claim.audits(title, given=given, examples=[ONE_POINT])(partial(appendix_a, *svms))
