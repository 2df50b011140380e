"""The printed proofs pass from an optimum to the KKT conditions. That step is sound."""

from verify.authoring import *
from verify.library.optima import margin_conditions
from verify.library.svm import alpha, gram, gram_is_psd, i, j, least_slack, n, phi, xi, y

from . import kkt_hard_margin, kkt_slack
from .programs import margin, r, true_dual

claim = Claim(
    "kkt-necessary",
    "The KKT conditions are necessary: an optimal α and its w satisfy (1)–(4)",
    place="Section 2.1",
    reading="The paper cites this for all convex problems. It is proved here for the hard margin.",
)
by_kernel = summation(j, n, gram(phi, y)[i, j] * alpha[j])
stationarity = Hypothesis(kkt_hard_margin.PRINTED["(2)"], "(2)")
AT_OPTIMUM = [kkt_hard_margin.derived.setting, kkt_hard_margin.printed, stationarity]


@claim.proves(given=AT_OPTIMUM, shows=kkt_hard_margin.printed_conditions)
def necessary() -> None:
    """Raising one αᵢ gains nothing, so each margin is at least 1. Scaling α gains nothing, so
    the margins exceed 1 only where αᵢ = 0.
    """
    know(gram_is_psd(phi, y))
    conditions = margin_conditions(kkt_hard_margin.printed)
    with fix(i, n):
        have(Eq(margin, by_kernel), rewriting=stationarity)
        have(And(1 - margin <= 0, Eq(alpha[i] * (1 - margin), 0)), by=conditions(i))


slack_claim = Claim(
    "kkt-slack-necessary",
    "The eight conditions are necessary: an optimum with slack satisfies them",
    place="Appendix A",
    reading="The optimum is that of the true dual. Its w and r are given by the two stationarity "
    "conditions, and the other six then follow. The printed proofs of Lemmas 2 and 3 start here.",
)
svm = true_dual.solution(*kkt_slack.AT_FEATURES)
gives_w, gives_r = (
    Hypothesis(kkt_slack.PRINTED[name], name) for name in ("Stationarity 1", "Stationarity 2")
)
AT_SLACK_OPTIMUM = [kkt_slack.derived.setting, svm, gives_w, gives_r]


@slack_claim.proves(
    given=AT_SLACK_OPTIMUM,
    shows=lambda: And(kkt_slack.printed_conditions, kkt_slack.derived.kkt.formula),
)
def necessary_with_slack() -> None:
    """At an optimum ξ = α/C, so r = 0. The problem is then a hard margin on K + I/C, where each
    margin is at least 1, and exceeds 1 only if αᵢ = 0.
    """
    know(gram_is_psd(phi, y))
    least_slack(svm)
    conditions = margin_conditions(svm)
    with fix(i, n):
        have(Eq(margin, by_kernel), rewriting=gives_w)
        have(Eq(r[i], 0), by=gives_r(i))
        slackness = And(Eq(alpha[i] * (1 - xi[i] - margin), 0), Eq(r[i] * xi[i], 0))
        have(And(1 - xi[i] - margin <= 0, xi[i] >= 0, slackness), by=conditions(i))
    have(kkt_slack.derived.kkt.formula, by=kkt_slack.conversely()[0]())
