"""The printed proofs pass from an optimal α to the KKT conditions. That step is sound."""

from verify.authoring import *
from verify.library.optima import margins, tight
from verify.library.sums import term_below_sum, unit, unit_picks
from verify.library.svm import alpha, gram_is_psd, i, j, n, phi, y

from .kkt_hard_margin import PRINTED, derived, printed, printed_conditions
from .programs import margin

claim = Claim(
    "kkt-necessary",
    "The KKT conditions are necessary: an optimal α and its w satisfy (1)–(4)",
    place="Section 2.1",
    reading="The paper cites this for all convex problems. It is proved here for the hard margin.",
)
stationarity = Hypothesis(PRINTED["(2)"], "(2)")


@claim.proves(given=[derived.setting, printed, stationarity], shows=printed_conditions)
def necessary() -> None:
    know(gram_is_psd(phi, y))
    margin_at = tabulate({i: n}, summation(j, n, printed.K[i, j] * alpha[j]))
    with fix(i, n):
        know(picked := unit_picks(margin_at, i), unit_picks(tabulate({j: n}, 1), i))
        have(
            margin_at[i] >= 1,
            by=[margins(printed, unit(n, i)), picked],
            why="raising αᵢ gains nothing",
        )
    excess = tabulate({i: n}, alpha[i] * (margin_at[i] - 1))
    have(Eq(summation(i, n, excess[i]), 0), by=tight(printed))
    within = term_below_sum(excess, n)
    with fix(i, n):
        have(Eq(margin, margin_at[i]), rewriting=stationarity)
        have(And(1 - margin <= 0, Eq(alpha[i] * (1 - margin), 0)), by=within(i))
