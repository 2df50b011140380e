"""A statement evaluated on optima that mpmath solves for. It is a cross-check, and proves nothing."""

import math
from collections.abc import Sequence
from functools import cache
from random import Random

from flint import arb

from ..convex import lemke
from ..convex.lemke import Optimum, Scalar
from ..logic.evaluator import Problem
from ..logic.polynomial import Polynomial
from ..logic.terms import Eq, Le, Lt, Number
from ..logic.values import Undefined, scalar
from ..notation.optimality import asserted_optimum
from ..notation.structure import conjuncts
from ..numerics.precision import working_precision
from ..results.notes import Outcome, Tally
from ..results.sides import sides_in
from ..tactics.statement import Statement
from .instances import Instance, NoOptimum, Unmet
from .scenarios import (
    GUARD_DIGITS,
    LARGEST_COUNT,
    USUAL_COUNT,
    FromScenario,
    Scenario,
    counts_in,
    mpmath_context,
)

ATTEMPTS = 5  # at a scenario whose random entries miss the hypotheses
Frozen = tuple[tuple[tuple[int, ...], tuple[int, ...]], ...]  # monomial, (mantissa, exponent)


def evaluate(statement: Statement, scenarios: Sequence[Scenario], seed: int, digits: int) -> Tally:
    """What the statement comes to in each scenario; and in the first, as its first count grows."""
    tally, solves, counts = Tally(), dict[object, bool](), counts_in(statement)
    cases = [
        (scenario, USUAL_COUNT) for scenario in scenarios[: None if statement.variables else 1]
    ]
    largest = statement.at_most.get(counts[0], LARGEST_COUNT) if counts else 0
    cases += [(scenarios[0], count) for count in range(1, largest + 1) if count != USUAL_COUNT]
    for position, (scenario, count) in enumerate(cases):
        random, outcome = Random(f"{seed} {position}"), Outcome.UNMET
        for _ in range(ATTEMPTS):
            source = FromScenario(statement, scenario, count, random, digits)
            before = random.getstate()
            with working_precision(mpmath_context(digits).prec):
                outcome = _outcome(statement, source, tally, solves)
            if outcome not in (Outcome.UNMET, Outcome.NO_OPTIMUM) or random.getstate() == before:
                break
        tally.outcomes[outcome] = tally.outcomes.get(outcome, 0) + 1
    tally.mpmath_solves, tally.cvxpy_agrees = len(solves), sum(solves.values())
    return tally


def _outcome(
    statement: Statement, source: FromScenario, tally: Tally, solves: dict[object, bool]
) -> Outcome:
    try:
        instance = _Precise(statement, source, tally, solves)
        counts = [(str(x), instance.env[x]) for x in counts_in(statement)[:1]]
        for name, count in counts:
            tally.count_name, tally.largest_count = name, max(tally.largest_count, count)
        return _measured(instance, tally, is_trivial=any(count == 1 for _, count in counts))
    except NoOptimum:
        return Outcome.NO_OPTIMUM
    except Unmet:
        return Outcome.UNMET
    except Undefined:
        return Outcome.UNCLEAR


class _Precise(Instance):
    """Its numbers are midpoints of balls. Differences below 10^-digits count as equality."""

    without_optimum = False

    def __init__(
        self, statement: Statement, source: FromScenario, tally: Tally, solves: dict[object, bool]
    ) -> None:
        self.digits, self.tally, self.solves = source.digits, tally, solves
        self.tolerance = (arb(10) ** -self.digits).mid()
        super().__init__(statement, source)

    def number(self, coefficient: Scalar) -> arb:
        return (coefficient if type(coefficient) is arb else arb(scalar(coefficient))).mid()

    def compare(self, relation: type, difference: Scalar) -> bool | None:
        if not abs(difference := self.number(difference)) > self.tolerance:
            return None if relation is Lt or not difference.is_finite() else True
        return relation is not Eq and difference > 0

    def minimise(self, problem: Problem) -> Optimum | None:
        def frozen(polynomial: Polynomial) -> Frozen:
            return tuple(
                (m, tuple(map(int, arb(c).mid().man_exp()))) for m, c in polynomial.items()
            )

        rows = tuple((frozen(row), equal) for row, equal in problem.rows)
        key = problem.size, frozen(problem.objective), rows
        if (solved := _solved_in_mpmath(*key, self.digits)) is None:
            return None
        optimum, residual, self.solves[key] = solved
        _note_residual(self.tally, self.number(residual))
        return Optimum(*([self.number(x) for x in part] for part in optimum))


@cache
def _solved_in_mpmath(
    size: int, objective: Frozen, rows: tuple[tuple[Frozen, bool], ...], digits: int
) -> tuple[Optimum, Scalar, bool] | None:
    """An optimum, its worst violation of the KKT conditions, and whether cvxpy agrees with it."""
    from .floats import cvxpy_agrees  # cvxpy is slow to import

    mp = mpmath_context(digits)

    def thawed(polynomial: Frozen) -> Polynomial:
        return Polynomial((monomial, mp.mpf(number)) for monomial, number in polynomial)

    problem = Problem(size, thawed(objective), [(thawed(row), equal) for row, equal in rows])
    tolerance = mp.mpf(10) ** -(digits + GUARD_DIGITS // 2)
    found = lemke.minimise(problem, mp.convert, tolerance, guessing=True)
    if found is None:
        return None
    point = [x if abs(x) > tolerance else mp.zero for x in found.point]  # rounding sets no scale
    return found, _kkt_residual(problem, found), cvxpy_agrees(problem, found._replace(point=point))


def _kkt_residual(problem: Problem, found: Optimum) -> Scalar:
    errors, lagrangian = [], problem.objective
    for (row, equal), multiplier in zip(problem.rows, found.multipliers, strict=True):
        errors.append(row.at(found.point) if equal else min(row.at(found.point), multiplier))
        lagrangian -= row * multiplier
    gradient = [0] * problem.size
    for monomial, coefficient in lagrangian.items():
        for k, i in enumerate(monomial):
            gradient[i - 1] += coefficient * (
                found.point[monomial[1 - k] - 1] if monomial[1:] else 1
            )
    return max(map(abs, errors + gradient))


def _note_residual(tally: Tally, residual: Scalar) -> None:
    if (size := abs(arb(residual).mid())) > 0:
        digits = math.ceil(-float(size.log_base(10))) - 1
        tally.residual_digits = min(digits, tally.residual_digits or digits)


def _measured(instance: _Precise, tally: Tally, is_trivial: bool) -> Outcome:
    """The conclusion's outcome. Its residuals, and how near its bounds come, go into the tally."""
    if asserted_optimum(instance.statement.shows) is not None:
        return {True: Outcome.HOLDS, False: Outcome.FAILS, None: Outcome.UNCLEAR}[instance.holds]
    truths = set()
    for position, part in enumerate(conjuncts(instance.statement.shows)):
        for relation, left, right, truth in sides_in(part, instance.env, instance):
            truths.add(truth)
            if isinstance(relation, Eq) and truth:
                _note_residual(tally, right - left)
            is_bound = isinstance(part, Le | Lt) and part.first != Number(0) and right is not None
            if is_bound and right > instance.tolerance and not is_trivial:
                ratio = round(float(instance.number(left) / right), 4)
                tally.nearest[position] = max(tally.nearest.get(position, ratio), ratio)
    if False in truths:
        return Outcome.FAILS
    return Outcome.UNCLEAR if None in truths else Outcome.HOLDS
