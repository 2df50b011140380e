"""When the SVM's dual has an optimum."""

from functools import cache

from ..logic.terms import Term
from ..notation.abbreviations import Eq, exists, total
from ..notation.arrays import Array, summation, tabulate
from ..tactics.facts import Hypothesis
from ..tactics.lemma import Lemma, lemma
from ..tactics.steps import derive, fix, have, know, obtain, suppose
from .complementarity import bounded_has_kkt_point, is_bounded
from .inner_products import combination_is_psd, identity, identity_in_form, norm_is_nonnegative
from .optima import K, by_margins
from .sums import count, unit_picks
from .svm import C, DualSVM, V, alpha, beta, bounded_by, hard_margin, i, j, n

ONES = tabulate({i: n}, 1)
_bounded = Hypothesis(bounded_by(K, V))


def has_optimum(program: DualSVM, *parameters: Array | Term) -> Term:
    """That the dual has an optimum at these parameters."""
    return exists(program.variables, program.optimal(*parameters, *program.variables))


@lemma(K, V, given=[K, _bounded], shows=has_optimum(hard_margin, K))
def bounded_has_optimum() -> None:
    """A bounded dual has an optimum."""
    with suppose(beta >= 0, for_any=[beta]):
        derive(ONES.T @ beta - (beta.T @ K @ beta) / 2 <= V / 2, by=_bounded(beta))
    have(is_bounded(n, K, ONES, V / 2))
    with obtain(alpha, by=bounded_has_kkt_point(n)[0](K, ONES, V / 2)):
        have(hard_margin.optimal(K, alpha), by=by_margins(hard_margin)(K, alpha))
        have(has_optimum(hard_margin, K), witness=[alpha])


@cache
def slack_has_optimum(program: DualSVM) -> Lemma:
    """The lemma that a dual with a penalty on its slack has an optimum, for every K ⪰ 0 and C > 0."""
    ridge = program.penalty / C**2
    M, bound = K + ridge * identity(n), n / ridge / 2

    def proof() -> None:
        """Slack adds a multiple of I to K, and then the objective is bounded, whatever K is."""
        derive(ridge > 0)
        cancelled = derive(Eq(ridge / ridge, 1))
        combination_is_psd(M)
        with suppose(beta >= 0, for_any=[beta]):
            spread = norm_is_nonnegative(beta - ONES / ridge, n) * ridge
            facts = [
                spread,
                identity_in_form(beta, beta) * ridge,
                K.nonnegative_at(beta),
                count(n) * (1 / ridge),
            ]
            facts += [cancelled * total(beta), cancelled * (total(ONES) / ridge)]
            have(
                ONES.T @ beta - (beta.T @ M @ beta) / 2 <= bound,
                by=facts,
                why="completing the square",
            )
        with obtain(alpha, by=bounded_has_kkt_point(n)[0](M, ONES, bound)):
            with fix(i, n):
                margin = summation(j, n, K[i, j] * alpha[j]) + ridge * alpha[i]
                derive(margin >= 1, by=unit_picks(alpha, i) * ridge)
            know(identity_in_form(alpha, alpha) * ridge)
            have(program.optimal(K, C, alpha, alpha / C), by=by_margins(program)(K, alpha))
            have(has_optimum(program, K, C), witness=[alpha, alpha / C])

    return Lemma([K, C > 0], has_optimum(program, K, C), proof, "Slack bounds the dual", [K, C])
