"""Theorem 2: the sum of two kernels."""

from verify.authoring import *
from verify.library.svm import HALF, bounded_by, dual_objective, n

from .kernel_sums import K1, K2, TWO_KERNELS, both, first, second
from .lemma_1 import lemma_1

claim = Claim(
    "theorem-2",
    "Theorem 2: the bound for the sum of two kernels",
    place="Section 3",
    replaced_by=["sharp-sum"],
)
THIRD = Rational(1, 3)
by_sum = both.q <= THIRD * (first.q + second.q)
by_max = both.q <= 2 * THIRD * Max(first.q, second.q)


@claim.proves("As printed", given=TWO_KERNELS, shows=And(by_sum, by_max), as_printed=True)
def theorem_2() -> None:
    """The sum's α is feasible in each kernel's own problem, so it cannot beat either optimum.
    Adding the two inequalities, and using Lemma 1, gives the bound.
    """
    know(first.l1_is_total, second.l1_is_total, both.l1_is_total)
    alpha, l1 = both.alpha, both.l1
    half_1, half_2 = HALF * (alpha.T @ K1 @ alpha), HALF * (alpha.T @ K2 @ alpha)
    best_1, best_2 = first.l1 - HALF * first.q, second.l1 - HALF * second.q

    have(l1 - half_1 <= best_1, by=first.beats(alpha), why="(10)")
    have(l1 - half_2 <= best_2, by=second.beats(alpha), why="(10)")
    (
        calc(l1 - HALF * both.q)
        .eq(l1 - half_1 - half_2, why="distributing")
        .eq(l1 - half_1 - half_2 + l1 - l1, why="adding zero")
        .eq((l1 - half_1) + (l1 - half_2) - l1)
        .le(best_1 + best_2 - l1, why="(10), twice")
    )
    have(2 * l1 - HALF * both.q <= best_1 + best_2, why="(11)")
    have(Eq(2 * l1 - HALF * both.q, 3 * HALF * l1), by=lemma_1(both.optimal))
    have(Eq(best_1, HALF * first.l1), by=lemma_1(first.optimal))
    have(Eq(best_2, HALF * second.l1), by=lemma_1(second.optimal))
    have(3 * HALF * l1 <= HALF * first.l1 + HALF * second.l1, why="(12)")
    have(by_sum, why="rearranging")
    have(by_max, why="(9)")


c = real("c")


@claim.solves(
    "The constant, by matching coefficients",
    given=TWO_KERNELS,
    shows=both.q <= c * (first.q + second.q),
    unknowns=[c],
    printed=by_sum,
)
def constant() -> list[Fact]:
    """The same five facts are added up, with weights that are solved for and not chosen."""
    know(first.l1_is_total, second.l1_is_total, both.l1_is_total)
    facts = []
    for svm in (first, second):
        value = both.l1 - HALF * (both.alpha.T @ svm.K @ both.alpha)
        facts.append(have(value <= svm.l1 - HALF * svm.q, by=svm.beats(both.alpha), why="(10)"))
    return facts + [have(Eq(x.l1, x.q), by=lemma_1(x.optimal)) for x in (first, second, both)]


V1, V2, beta = real("V_1"), real("V_2"), array("beta", n)
bound_1, bound_2 = Hypothesis(bounded_by(K1, V1)), Hypothesis(bounded_by(K2, V2))


@claim.proves(
    "As a bound on the objective, which needs no optimum",
    given=[K1, K2, bound_1, bound_2],
    shows=bounded_by(K1 + K2, THIRD * (V1 + V2)),
)
def on_objectives() -> None:
    """Try twice the point in each kernel's problem, and add."""
    with suppose(beta >= 0, for_any=[beta]):
        have(V1 + V2 >= 0, by=[bound_1(0 * beta), bound_2(0 * beta)], why="at 0")
        doubled = dual_objective(K1, 2 * beta) + dual_objective(K2, 2 * beta)
        have(doubled <= HALF * (V1 + V2), by=[bound_1(2 * beta), bound_2(2 * beta)], why="at 2β")
        have(dual_objective(K1 + K2, beta) <= HALF * THIRD * (V1 + V2))
