"""Section 2.1: the dual and the KKT conditions of Definition 1."""

from verify.authoring import *
from verify.library.svm import alpha, gram, i, j, n, phi, y

from .programs import definition_1, definition_2, margin, w

claim = Claim(
    "kkt-hard-margin",
    "Definitions 1 and 2: the hard-margin dual and its KKT conditions",
    place="Section 2.1",
    reading="The Lagrangian, the conditions and the dual are derived from Definition 1, and then "
    "compared with the printed ones. Where α ≥ 0, the paper's ‖α‖₁ is written 𝟏ᵀα.",
)
printed = definition_2.solution(gram(phi, y), alpha)
derived = claim.derives(definition_1, printed=printed.value)
PRINTED = {
    "(1)": each(i, n, 1 - margin <= 0),
    "(2)": Eq(w, summation(j, n, alpha[j] * y[j] * phi[j])),
    "(3)": alpha >= 0,
    "(4)": each(i, n, Eq(alpha[i] * (1 - margin), 0)),
}
printed_conditions = And(*PRINTED.values())


@claim.proves(
    "The derived conditions give (1)–(4)", given=derived.at_kkt_point, shows=printed_conditions
)
def conditions() -> None:
    for number, condition in PRINTED.items():
        have(condition, why=number)


@claim.proves(
    "(1)–(4) give the derived conditions",
    given=derived.setting,
    shows=lambda: Implies(printed_conditions, derived.kkt.formula),
)
def conversely() -> None:
    have(Implies(printed_conditions, derived.kkt.formula), why="condition by condition")


claim.includes("Definition 2 is the derived dual", derived.dual_is(printed))
