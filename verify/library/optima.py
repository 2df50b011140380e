"""What holds at the optimum of an SVM dual, with slack or without; and how to show optimality."""

from functools import cache
from typing import Any, NamedTuple

from ..convex.program import QuadraticProgram, replacing
from ..logic.substitution import substitute
from ..logic.terms import FALSE, And, Term, as_term
from ..notation.abbreviations import Eq, psd, squared_norm, total
from ..notation.arrays import Array, array, each, summation, tabulate
from ..tactics.facts import Fact, Hypothesis
from ..tactics.lemma import Lemma, lemma
from ..tactics.steps import derive, fix, have, know, suppose
from .inner_products import cauchy_schwarz_in_form, unit_total, weak_discriminant
from .inner_products import norm_is_nonnegative as norm_is_nonnegative
from .inner_products import symmetric as symmetric
from .reals import square
from .sums import count, term_below_sum, unit, unit_picks
from .svm import (
    DUAL_SVMS,
    SVM,
    C,
    alpha,
    beta,
    by_scaling,
    c,
    dual_objective,
    hard_margin,
    i,
    j,
    kernel,
    least_slack,
    n,
    no_ascent,
    xi,
    y,
)

K = kernel("K")


def inner(svm: SVM, left: Array, right: Array) -> Term:
    """leftᵀ(K + I/C)right: slack is a hard margin on that matrix."""
    form = left.T @ svm.K @ right
    return form if svm.C is None else form + (left.T @ right) / svm.C


def point(svm: SVM, weights: Array) -> list[Array]:
    """The best feasible point with these weights."""
    return [weights] if svm.C is None else [weights, weights / svm.C]


class _AtOptimum(NamedTuple):
    tight: Lemma
    margins: Lemma
    positive: Lemma
    norm_bound: Lemma


def _lemmas(svm: SVM) -> _AtOptimum:
    given, balanced = [svm.program.given, svm], [] if svm.y is None else [Eq(y.T @ beta, 0)]

    @lemma(given=given, shows=Eq(total(alpha), inner(svm, alpha, alpha)))
    def tight() -> None:
        """Scaling α gains nothing.

        Every multiple of the optimum is feasible, so the objective along that ray is flat at α.
        """
        if svm.C is None:
            by_scaling(svm, total(alpha), svm.q)
        else:
            know(least := least_slack(svm))
            scaled = by_scaling(svm, total(alpha), svm.q + C * squared_norm(xi))
            derive(tight.shows, by=scaled, rewriting=least)

    @lemma(beta, given=[given, beta >= 0, balanced], shows=total(beta) <= inner(svm, beta, alpha))
    def margins() -> None:
        """Every margin is at least 1."""
        gain, quadratic = total(beta) - inner(svm, beta, alpha), inner(svm, beta, beta) / 2
        least = [] if svm.C is None else [least_slack(svm)]
        with suppose(c > 0, c <= 1, for_any=[c]):
            step = svm.beats(*point(svm, alpha + c * beta))
            derive(
                c * gain <= c**2 * quadratic,
                by=[step, symmetric(K, alpha, beta) * c],
                rewriting=least,
            )
        know(no_ascent(gain, quadratic))

    @lemma(given=given, shows=total(alpha) > 0)
    def positive() -> None:
        """α is not zero."""
        ones, norm = tabulate({i: n}, 1), inner(svm, alpha, alpha)
        know(tight(), count(n), margins(ones))
        with suppose(norm <= 0) as case:
            with suppose(c > 0, c <= 1, for_any=[c]):
                spread = derive(inner(svm, c * ones - alpha, c * ones - alpha) >= 0)
                derive(
                    c * inner(svm, ones, alpha) <= c**2 * (inner(svm, ones, ones) / 2),
                    by=[spread, symmetric(K, alpha, ones) * c, case.given],
                )
            derive(FALSE, by=no_ascent(inner(svm, ones, alpha), inner(svm, ones, ones) / 2))

    @lemma(
        beta,
        given=[given, beta >= 0, balanced],
        shows=total(beta) ** 2 <= total(alpha) * inner(svm, beta, beta),
    )
    def norm_bound() -> None:
        """Margins and Cauchy–Schwarz."""
        overlap, own = inner(svm, beta, alpha), inner(svm, beta, beta)
        with suppose(for_any=[c]):
            spread = derive(inner(svm, c * beta - alpha, c * beta - alpha) >= 0)
            derive(
                2 * c * overlap <= c**2 * own + total(alpha),
                by=[spread, tight(), symmetric(K, alpha, beta) * c],
            )
        squares = margins(beta) * derive(
            total(beta) + overlap >= 0, by=[margins(beta), derive(total(beta) >= 0)]
        )
        derive(norm_bound.shows, by=[weak_discriminant(overlap, own, total(alpha)), squares])

    return _AtOptimum(tight, margins, positive, norm_bound)


@cache
def _lemmas_of(program: QuadraticProgram) -> _AtOptimum:
    return _lemmas(SVM(program, program.arguments))


def tight(svm: SVM) -> Fact:
    """Σα = αᵀ(K + I/C)α, unless the loss is the hinge."""
    return _lemmas_of(svm.program).tight(svm.optimal)


def margins(svm: SVM, weights: Array) -> Fact:
    """Σβ ≤ βᵀ(K + I/C)α, for weights β ≥ 0, which with a bias have yᵀβ = 0. Not for the hinge."""
    return _lemmas_of(svm.program).margins(svm.optimal, weights)


def norm_bound(svm: SVM, weights: Array) -> Fact:
    """(Σβ)² ≤ Σα · βᵀ(K + I/C)β, for weights β as in `margins`."""
    return _lemmas_of(svm.program).norm_bound(svm.optimal, weights)


def positive(svm: SVM) -> Fact:
    """Σα > 0, without a bias."""
    lemma = _hinge_is_positive if svm.cap is not None else _lemmas_of(svm.program).positive
    return lemma(svm.optimal)


def margin_conditions(svm: SVM) -> Fact:
    """For each i, the margin ((K + I/C)α)ᵢ is at least 1, and is 1 unless αᵢ = 0. Without a bias."""
    return _margin_conditions(svm.program)(svm.optimal)


@cache
def _margin_conditions(program: QuadraticProgram) -> Lemma:
    svm = SVM(program, program.arguments)
    margin = K @ alpha if svm.C is None else K @ alpha + alpha / C
    excess = tabulate({i: n}, alpha[i] * (margin[i] - 1))

    def proof() -> None:
        with fix(i, n):
            facts = [margins(svm, unit(n, i)), unit_picks(margin, i), unit_total(i)]
            have(margin[i] >= 1, by=facts, why="raising αᵢ gains nothing")
        have(Eq(total(excess), 0), by=tight(svm))
        within = term_below_sum(excess, n)
        with fix(i, n):
            have(Eq(excess[i], 0), by=within(i))

    shows = each(i, n, And(margin[i] >= 1, Eq(excess[i], 0)))
    return Lemma([program.given, svm], shows, proof, "The margins at an optimum")


def no_gain(svm: SVM, weights: Array) -> Fact:
    """Σβ − Σα ≤ (β − α)ᵀKα with the hinge loss, for feasible weights β."""
    return _hinge_no_gain(svm.program)(svm.optimal, weights)


@cache
def _hinge_no_gain(program: QuadraticProgram) -> Lemma:
    svm = SVM(program, program.arguments)
    gain, step = total(beta) - total(alpha) - beta.T @ K @ alpha + svm.q, beta - alpha
    feasible = substitute(program.feasibility, replacing([alpha], [beta]))
    shows = total(beta) - total(alpha) <= beta.T @ K @ alpha - svm.q

    def proof() -> None:
        with suppose(c > 0, c <= 1, for_any=[c]):
            with fix(i, n):
                for mine, theirs in ((alpha[i], beta[i]), (C - alpha[i], C - beta[i])):
                    know(derive(mine >= 0) * (1 - c), derive(theirs >= 0) * c)
                derive(And((alpha + c * step)[i] >= 0, (alpha + c * step)[i] <= C))
            facts = [svm.beats(alpha + c * step), symmetric(K, alpha, beta) * c]
            derive(c * gain <= c**2 * ((step.T @ K @ step) / 2), by=facts)
        know(no_ascent(gain, (step.T @ K @ step) / 2))

    return Lemma([program.given, svm, feasible], shows, proof, "No step towards β gains", [beta])


_hinge = DUAL_SVMS["hinge", False].solution(K, C, alpha)


@lemma(given=[K, C > 0, _hinge], shows=total(alpha) > 0)
def _hinge_is_positive() -> None:
    """α is not zero."""
    ones = tabulate({i: n}, 1)
    know(count(n), no_gain(_hinge, 0 * ones), cauchy_schwarz_in_form(K, ones, alpha))
    with suppose(total(alpha) <= 0) as case:
        derive(Eq(total(alpha), 0), by=derive(total(alpha) >= 0))
        flat = derive(Eq(_hinge.q, 0), by=derive(_hinge.q >= 0))
        overlap = derive(
            C * n <= C * (ones.T @ K @ alpha), by=[no_gain(_hinge, C * ones), count(n) * C]
        )
        positive = derive(ones.T @ K @ alpha > 0, by=overlap * (1 / C))
        derive(FALSE, by=[positive * positive, flat * (ones.T @ K @ ones), case.given])


@cache
def by_margins(program: Any) -> Lemma:
    """The KKT conditions of a dual, in K and α alone, imply that α is optimal."""
    slack = program.penalty is not None
    ridge: Any = program.penalty / C**2 if slack else 0
    margin = tabulate({i: n}, summation(j, n, K[i, j] * alpha[j]) + ridge * alpha[i])
    arguments = [K, C, alpha, alpha / C] if slack else [K, alpha]
    given = [
        psd(K),
        *([C > 0] if slack else []),
        alpha >= 0,
        margin >= 1,
        Eq(total(alpha), alpha.T @ margin),
    ]
    shows = program.optimal(*arguments)

    def proof() -> None:
        competitor, svm = program.competitors[0], program.solution(*arguments)
        feasible = substitute(
            program.feasibility, replacing(program.variables, program.competitors)
        )
        with suppose(feasible, for_any=program.competitors):
            step = competitor - alpha
            facts = [
                derive(each(i, n, competitor[i] <= competitor[i] * margin[i])),
                symmetric(K, alpha, competitor),
                derive(step.T @ K @ step >= 0),
            ]
            if slack:
                theirs = program.competitors[1]
                with fix(i, n) as lowered:
                    least = derive(competitor[i] / C <= theirs[i])
                    derive(
                        (competitor[i] / C) ** 2 <= theirs[i] ** 2,
                        by=least * derive(competitor[i] / C + theirs[i] >= 0),
                    )
                facts += [
                    lowered.summed() * program.penalty,
                    derive(ridge * squared_norm(step) >= 0),
                ]
            derive(svm.objective(*program.competitors) <= svm.value, by=facts)

    return Lemma(given, shows, proof, "the KKT conditions", [K, alpha])


_L = kernel("L")
_equal, _on_K = Hypothesis(Eq(K, _L)), hard_margin.solution(K, alpha)


@lemma(
    K,
    _L,
    alpha,
    given=[_equal, _on_K],
    shows=And(hard_margin.optimal(_L, alpha), Eq(alpha.T @ _L @ alpha, _on_K.q)),
)
def same_matrix() -> None:
    """Equal matrices have the same optima."""
    derive(Eq(_on_K.q, alpha.T @ _L @ alpha), rewriting=_equal)
    with suppose(And(beta >= 0), for_any=[beta]):
        same = derive(Eq(beta.T @ K @ beta, beta.T @ _L @ beta), rewriting=_equal)
        derive(dual_objective(_L, beta) <= dual_objective(_L, alpha), by=[same, _on_K.beats(beta)])


def written_out_is_psd(matrix: Array) -> Fact:
    """For one or two points, and a matrix that is diagonally dominant."""
    v = array("v", matrix.shape[0])
    bases = [v[1]] if v.shape == (as_term(1),) else [v[1], v[2], v[1] + v[2], v[1] - v[2]]
    with suppose(for_any=[v]):
        derive(v.T @ matrix @ v >= 0, by=[square(base) for base in bases])
    return derive(psd(matrix))


def written_out_is_optimal(svm: SVM) -> Fact:
    """For such a matrix, and α in closed form."""
    size = svm.alpha.shape[0]
    written_out_is_psd(svm.K)
    slack = {} if svm.C is None else {"C": svm.C}
    return have(svm.optimal.formula, by=by_margins(svm.program)(svm.K, svm.alpha, n=size, **slack))
