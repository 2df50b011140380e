"""Section 5 says that with slack, at C = ½, "all the other bounds hold"."""

from verify.authoring import *
from verify.library.signs import N, s
from verify.library.svm import HALF, C, DualSVM, d, m, n, t

from . import classes
from .appendix_c import second_bound
from .appendix_d import bound
from .classes import (
    LETTERS,
    SAMPLE,
    SMALL,
    B,
    HypothesisClass,
    P,
    R,
    complexity,
    phi,
    psi,
    radius,
    y,
)
from .kernel_sums import C_IS_HALF, K_sum, Ks, alpha_sum, alphas
from .programs import DUALS
from .theorem_3 import by_sum

claim = Claim(
    "section-5",
    "Section 5: with slack at C = ½, all the other bounds hold",
    place="Section 5",
    fault="With slack, Theorem 3 fails for four equal kernels on one point, under both duals. So "
    "do Theorems 4 and 5, for four kernels and for sixteen.",
    quoted="Section 5 says that at C = ½ all the other bounds hold, with the SVM with slack in "
    "place of the separable one.",
    touches="No result for separable data uses it.",
    reading="Theorem 3's first bound is taken, and the bounds of Theorems 4 and 5 in B and R.",
    replaced_by=["slack-repair"],
    letters={
        "h": LETTERS["h"],
        "psi": LETTERS["psi"],
        "P": LETTERS["P"],
        "phi": LETTERS["phi"],
        "y": LETTERS["y"],
    },
)
for title, dual in DUALS.items():
    bases = dual.solution(Ks[t], C, alphas[t], array("xi", m, n)[t]).for_each(t, m)
    combined = dual.solution(K_sum, C, alpha_sum, array("xi_Sigma", n))
    example = {n: 1, m: 4, Ks: [[[Rational(1, 4)]]] * 4}
    claim.refutes(
        f"Theorem 3, {title[0].lower()}{title[1:]}",
        given=[Ks, C_IS_HALF, bases, combined],
        shows=by_sum,
        example=example,
    )

CLASSES: dict[str, HypothesisClass] = {}


def refute_with_slack(
    title: str,
    name: str,
    dual: DualSVM,
    marks: list[Array],
    kernels: int,
    feature: Rational,
    root_of_q: object,
) -> None:
    """Theorem 4, or with `marks` Theorem 5, for its class with this dual at C = ½ in every problem."""
    slack, slack_of_sum = array("xi", N, m, n), array("xi_Sigma", N, n)
    hard = classes.chosen if marks else classes.summed
    base = dual.solution(classes.base.K, HALF, classes.base.alpha, slack[s, t])
    hypotheses = [
        classes.labels,
        *[classes.subsets] * bool(marks),
        Hypothesis(each(s, N, each(t, m, base.optimal.formula))),
        classes.bounded,
        dual.solution(hard.K, HALF, hard.alpha, slack_of_sum[s]).for_each(s, N),
        (classes.SUBSET_CLASS if marks else classes.SUM_CLASS)[-1],
    ]
    training = [psi, y, *marks, classes.alphas, slack, classes.alpha_sum, slack_of_sum]
    CLASSES[title] = found = HypothesisClass(name, [phi, B], hypotheses, training)
    most, features = bound if marks else second_bound, [[[feature]]] * kernels
    claim.refutes(
        title,
        given=[m >= 2, SAMPLE, radius, hypotheses],
        shows=complexity <= most,
        stated_as=[found.at_most(phi, B, most)],
        example={
            n: 1,
            d: 1,
            m: kernels,
            B: root_of_q,
            R: feature,
            phi: features,
            psi: [features] * 2,
            y: [[1], [-1]],
            P: [[1] * kernels] * 2,
        },
        at_most=SMALL,
    )


# Slack is a hard margin on K + λI, so one point with the feature x has √q = x/(x² + λ).
for (title, dual), name, ridge in zip(DUALS.items(), ("Slack", "Printed"), (2, 4), strict=True):
    for theorem, kind, marks, kernels, x in (
        ("4", "Sums", [], 4, Rational(1, 2)),
        ("5", "Subsets", [P], 16, Rational(1, 8)),
    ):
        heading = f"Theorem {theorem}, {title[0].lower()}{title[1:]}"
        refute_with_slack(heading, name + kind, dual, marks, kernels, x, x / (x * x + ridge))
