"""The SVM that is trained without one point, and when it gets that point right."""

from functools import cache

from ..convex.program import QuadraticProgram, assignment, replacing
from ..logic.substitution import substitute
from ..logic.terms import FALSE, And, Term
from ..notation.abbreviations import Eq, squared_norm
from ..notation.arrays import Array, array, integer
from ..tactics.facts import Hypothesis
from ..tactics.lemma import Lemma, lemma
from ..tactics.steps import by_cases, derive, fix, have, know, suppose
from .inner_products import (
    diagonal_is_nonnegative,
    identity,
    identity_in_form,
    symmetric,
    unit_total,
    units_pick_entry,
)
from .optima import K, margin_conditions
from .sums import entry_removed, unit, unit_here, unit_picks
from .svm import (
    C,
    DualSVM,
    V,
    alpha,
    beta,
    bounded_by,
    c,
    dual_objective,
    hard_margin,
    i,
    n,
    with_slack,
    xi,
)

k, a = integer("k"), array("a", n)


def _left_out(program: DualSVM) -> QuadraticProgram:
    """The same program with α[k] held at 0, which takes point k out of it. k is its last parameter."""
    parameters = [*program.parameters, k]
    return QuadraticProgram(
        f"{program.name}Without",
        parameters=parameters,
        variables=program.variables,
        maximise=program.objective,
        subject_to=[*program.feasibility.args, Eq(alpha[k], 0)],
        notation=assignment(f"{program.name}Without", len(parameters), len(program.variables)),
    )


LEFT_OUT = {program: _left_out(program) for program in (hard_margin, with_slack)}
_others, _svm = LEFT_OUT[hard_margin].solution(K, k, beta), hard_margin.solution(K, alpha)
_bounded, _margin, _e = Hypothesis(bounded_by(K, V)), K[k].T @ beta, unit(n, k)
_POINT = And(1 <= k, k <= n)


def without(weights: Array) -> Array:
    """The weights, with 0 in place of the k-th."""
    return weights - weights[k] * _e


@lemma(
    K,
    beta,
    c,
    k,
    given=[K, _POINT],
    shows=Eq(
        dual_objective(K, beta + c * _e),
        dual_objective(K, beta) + c * (1 - _margin) - c**2 * K[k, k] / 2,
    ),
)
def one_coordinate() -> None:
    """The objective along one coordinate."""
    facts = [
        unit_total(k) * c,
        units_pick_entry(K, k, k) * c**2,
        symmetric(K, beta, _e) * c,
        unit_picks(K @ beta, k) * c,
    ]
    derive(one_coordinate.shows, by=facts)


_gap = V - 2 * dual_objective(K, without(a))


@lemma(
    K,
    a,
    V,
    beta,
    k,
    given=[K, _POINT, a >= 0, _bounded, _others, K[k, k] * _gap < 1],
    shows=_margin > 0,
)
def cleared() -> None:
    """A point that cannot err.

    Without point k the objective is at least that of a with its k-th weight removed. If the
    point were then misclassified, giving it some weight would add 1/(2Kₖₖ), and pass the bound.
    """
    know(entry_removed(a, k), diagonal_is_nonnegative(K)(k))
    have(dual_objective(K, without(a)) <= _others.value, by=_others.beats(without(a)))
    with suppose(_margin <= 0) as wrong:
        with suppose(c >= 0, for_any=[c]) as steps:
            have(
                2 * c - c**2 * K[k, k] <= _gap,
                by=[_bounded(beta + c * _e), one_coordinate(K, beta, c, k), wrong.given * c],
                why="giving point k the weight c",
            )
        with suppose(K[k, k] > 0) as curved:
            have(FALSE, by=steps(1 / K[k, k]) * K[k, k], why="at c = 1/Kₖₖ")
        with suppose(K[k, k] <= 0) as flat:
            know(steps(0))
            have(FALSE, by=[steps(_gap + 1), flat.given * (_gap + 1) ** 2], why="at a large c")
        by_cases(curved, flat)


@lemma(
    K, alpha, beta, k, given=[K, _POINT, _svm, _others, _margin <= 0], shows=alpha[k] * K[k, k] >= 1
)
def errs_only_if() -> None:
    """Only a point of large weight can err.

    At the optimum, removing αₖ costs just αₖ²Kₖₖ/2. Unless αₖKₖₖ ≥ 1, that is less than an
    error would gain.
    """
    share = alpha[k] * K[k, k]
    derive(share >= 0, by=diagonal_is_nonnegative(K)(k) * _svm.feasible[0](k))
    with suppose(a >= 0, for_any=[a]):
        know(_svm.beats(a))
    lost = have(
        Eq(2 * _svm.value - 2 * dual_objective(K, without(alpha)), alpha[k] * share),
        by=[one_coordinate(K, alpha, -alpha[k], k), margin_conditions(_svm)(k)],
    )
    with suppose(share < 1) as small:
        derive(share**2 < 1, by=small.given * derive(share + 1 > 0))
        have(FALSE, by=cleared(K, alpha, 2 * _svm.value, beta, k, lost * K[k, k]))


def with_ridge(matrix: Array, penalty: Term) -> Array:
    """K + I/C."""
    return matrix + identity(n) / penalty


_M = with_ridge(K, C)


@lemma(
    K,
    C,
    beta,
    k,
    given=[_POINT, Eq(beta[k], 0)],
    shows=And(Eq(_M[k].T @ beta, _margin), Eq(_M[k, k], K[k, k] + 1 / C)),
)
def ridge_at() -> None:
    """I/C adds to the diagonal only."""
    know(unit_picks(beta, k) * (1 / C), derive(Eq(beta[k], 0)) * (1 / C), unit_here(k, k) * (1 / C))


@cache
def is_hard_margin(program: QuadraticProgram) -> Lemma:
    """The lemma that an optimum with slack, with a point left out or not, is one without on K + I/C."""
    soft, others = program.solution(*program.arguments), program.parameters[2:]
    plain = LEFT_OUT[hard_margin] if others else hard_margin
    hard = plain.solution(_M, *others, alpha)

    def proof() -> None:
        cancelled = derive(Eq(C / C, 1))
        with fix(i, n) as least:
            above = derive(alpha[i] / C <= xi[i])
            derive((alpha[i] / C) ** 2 <= xi[i] ** 2, by=above * derive(alpha[i] / C + xi[i] >= 0))
        facts = [
            least.summed() * C,
            identity_in_form(alpha, alpha) * (1 / C),
            cancelled * (squared_norm(alpha) / C),
        ]
        have(soft.value <= hard.value, by=facts, why="ξ ≥ α/C")
        with suppose(substitute(plain.feasibility, replacing([alpha], [beta])), for_any=[beta]):
            derive(Eq(C * (beta / C), beta))
            facts = [
                soft.beats(beta, beta / C),
                identity_in_form(beta, beta) * (1 / C),
                cancelled * (squared_norm(beta) / C),
            ]
            have(hard.objective(beta) <= hard.value, by=facts)

    return Lemma([C > 0, soft], hard.optimal.formula, proof, "Slack is a hard margin on K + I/C")
