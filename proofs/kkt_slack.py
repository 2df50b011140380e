"""Appendix A: the eight KKT conditions of Definition 3, and its dual."""

from verify.authoring import *
from verify.library.svm import C, alpha, gram, i, j, n, phi, xi, y

from .programs import definition_3, margin, printed_dual, r, true_dual, w

claim = Claim(
    "kkt-slack",
    "Appendix A's conditions: the KKT conditions with slack",
    place="Definition 3 and Appendix A",
    reading="The Lagrangian, the conditions and the dual are derived from Definition 3. The derived "
    "dual, called the true dual here, subtracts (C/2)‖ξ‖² where Definition 4 subtracts ½‖ξ‖².",
)
AT_FEATURES = gram(phi, y), C, alpha, xi
derived = claim.derives(definition_3, printed=printed_dual.solution(*AT_FEATURES).value)
PRINTED = {
    "Primal Feasibility 1": each(i, n, 1 - xi[i] - margin <= 0),
    "Primal Feasibility 2": xi >= 0,
    "Stationarity 1": Eq(w, summation(j, n, alpha[j] * y[j] * phi[j])),
    "Stationarity 2": Eq(r, C * xi - alpha),
    "Dual Feasibility 1": alpha >= 0,
    "Dual Feasibility 2": r >= 0,
    "Complementary Slackness 1": each(i, n, Eq(alpha[i] * (1 - xi[i] - margin), 0)),
    "Complementary Slackness 2": each(i, n, Eq(r[i] * xi[i], 0)),
}
printed_conditions = And(*PRINTED.values())


@claim.proves(
    "The derived conditions give the eight", given=derived.at_kkt_point, shows=printed_conditions
)
def conditions() -> None:
    for name, condition in PRINTED.items():
        have(condition, why=name)


@claim.proves(
    "The eight give the derived conditions",
    given=derived.setting,
    shows=lambda: Implies(printed_conditions, derived.kkt.formula),
)
def conversely() -> None:
    have(Implies(printed_conditions, derived.kkt.formula), why="condition by condition")


claim.includes(
    "The true dual is the derived dual", derived.dual_is(true_dual.solution(*AT_FEATURES))
)
