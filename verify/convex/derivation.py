"""From a primal program to its Lagrangian, its stationarity conditions and its dual, by SymPy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy

from ..logic.normal import normal
from ..logic.terms import And, Eq, Not, Rejected, Term, Variable
from ..notation.arrays import indices_for, tabulate, term_of
from ..notation.structure import sum_of
from . import calculus
from .calculus import Expression, Translation, collected, part_of_degree, substituted, summed
from .program import Indexed, QuadraticProgram, unsigned

CanProve = Callable[[Term], bool]


@dataclass(frozen=True)
class Pivot:
    """One step of elimination: "`slope` = 0" is solved for an unknown that has this `coefficient`."""

    slope: Indexed
    coefficient: Term
    equation: Indexed  # the unknown = its value
    earlier: list[Term]  # the equations of the steps before, with that value put in


@dataclass(frozen=True)
class Derivation:
    """What SymPy proposes. A `Duality` has the checker confirm it.

    `gradients` and `stationarity` have one item for each of the program's variables.
    """

    lagrangian: Term
    gradients: list[Indexed]
    curvature: Term  # the Lagrangian's part of degree two in the variables
    pivots: list[Pivot]
    stationarity: list[Term]  # "the gradient is 0", solved for one unknown where that can be done
    solved: dict[Variable, Term]  # those unknowns, in terms of the others
    substituted: Term  # the Lagrangian with their values put in
    dual_objective: Term
    dual_constraints: list[Term]
    slackness: Term  # Σ multiplier · constraint with their values put in, which is 0 at a KKT point


def derivation_of(
    program: QuadraticProgram, can_prove: CanProve, keep: Sequence[Any] = ()
) -> Derivation:
    """Derive the dual, in which the unknowns in `keep` stay. Raises Rejected if it is not quadratic.

    `can_prove` tells whether a formula follows from what is given of the program's parameters.
    """
    unknowns = [*program.variables, *program.multipliers]
    mentioned = And(program.feasibility, Eq(program.cost, 0)).free
    translation = Translation(unknowns, mentioned | set(map(term_of, unknowns)))
    out, back, x = translation.out, translation.back, list(map(translation.out, program.variables))

    cost = out(program.cost)
    penalties = [summed(out(each.body), each) for each in program.multiplied]
    penalty = sympy.Add(*penalties)
    if _degree_exceeds(cost, x, 2) or _degree_exceeds(penalty, x, 1):
        raise Rejected(
            f"in {program.name}, the objective must be quadratic and the constraints affine"
        )
    lagrangian = cost + penalty
    gradients = [_gradient(lagrangian, each, mentioned, translation) for each in program.variables]

    elimination = _Elimination(translation)
    for variable, slope in zip(program.variables, gradients, strict=True):
        elsewhere = And(*(Eq(other.body, 0) for other in gradients if other is not slope)).free
        own = [each for each in reversed(program.multipliers) if term_of(each) not in elsewhere]
        allowed = [each for each in (variable, *own) if term_of(each) not in map(term_of, keep)]
        elimination.solve(slope, allowed, can_prove)
    values = elimination.values

    def eliminated(ranged: Indexed) -> Term:
        body = out(ranged.body)
        return ranged.body if (new := substituted(body, values)) == body else back(collected(new))

    constraints = [each.each(eliminated(each) >= 0) for each in program.signed]
    for slope in elimination.unsolved:
        constraints.append(slope.each(Eq(unsigned(eliminated(slope)), 0)))

    # Where its gradient is 0, a quadratic equals its constant term less its part of degree two.
    curvature = part_of_degree(cost, x, 2)
    if not can_prove(back(curvature) >= 0):
        squares = calculus.with_completed_squares(curvature, x)
        curvature = squares if can_prove(back(squares) >= 0) else curvature
    least = substituted(collected(part_of_degree(lagrangian, x, 0)) - curvature, values)

    def in_order(values: dict[Expression, Expression]) -> Term:
        """The Lagrangian at the values, with the objective first."""
        return sum_of(back(substituted(part, values)) for part in (cost, *penalties))

    return Derivation(
        lagrangian=in_order({}),
        gradients=gradients,
        curvature=back(curvature),
        pivots=elimination.pivots,
        stationarity=[each.formula for each in elimination.equations()],
        solved=elimination.solved(),
        substituted=in_order(values),
        dual_objective=back(least if program.minimises else -least),
        dual_constraints=constraints,
        slackness=back(collected(substituted(penalty, values))),
    )


def _degree_exceeds(polynomial: Expression, x: Sequence[Expression], most: int) -> bool:
    parts = (part_of_degree(polynomial, x, degree) for degree in range(most + 1))
    return collected(polynomial - sympy.Add(*parts)) != 0


def _gradient(
    lagrangian: Expression, variable: Any, mentioned: frozenset[Variable], translation: Translation
) -> Indexed:
    shape = getattr(variable, "shape", ())
    indices = indices_for(len(shape), [variable, *mentioned])
    extents = tuple(zip(indices, shape, strict=True))
    entry = translation.out(variable[tuple(indices)] if shape else variable)
    if (slope := calculus.gradient(lagrangian, entry, shape)) is None:
        return Indexed(
            extents, calculus.gradient_by_entries(lagrangian, variable, indices, translation)
        )
    return Indexed(extents, translation.back(slope))


class _Elimination:
    """Gaussian elimination on "each gradient is 0". `values` has what is solved so far, for SymPy."""

    def __init__(self, translation: Translation) -> None:
        self.out, self.back = translation.out, translation.back
        self.values: dict[Expression, Expression] = {}
        self.rows: list[tuple[Indexed, Any]] = []  # each gradient, and its pivot or None
        self.pivots: list[Pivot] = []

    def solve(self, slope: Indexed, unknowns: Sequence[Any], can_prove: CanProve) -> None:
        """Solve for the first unknown that stands alone with a number for its coefficient.

        Failing that, take the first whose coefficient can be proved not to be 0.
        """
        equation, options = collected(substituted(self.out(slope.body), self.values)), []
        for unknown in (x for x in unknowns if getattr(x, "shape", ()) == slope.shape):
            found = calculus.solved_for(equation, self.out(slope.entry(unknown)))
            if found and can_prove(slope.each(Not(Eq(self.back(found[0]), 0)))):
                options.append((unknown, *found))
        if not options:
            self.rows.append((slope, None))
            return
        unknown, coefficient, value = min(options, key=lambda option: not option[1].is_number)
        indices = tuple(self.out(index) for index, _ in slope.extents)
        new = {self.out(unknown): sympy.Lambda(indices, value) if indices else value}
        self.values = {x: substituted(old, new) for x, old in self.values.items()} | new
        self.rows.append((slope, unknown))
        *earlier, last = (self._equation(*row) for row in self.rows if row[1] is not None)
        self.pivots.append(Pivot(slope, self.back(coefficient), last, [x.formula for x in earlier]))

    @property
    def unsolved(self) -> list[Indexed]:
        return [slope for slope, pivot in self.rows if pivot is None and normal(slope.body) != 0]

    def equations(self) -> list[Indexed]:
        return [self._equation(*row) for row in self.rows]

    def solved(self) -> dict[Variable, Term]:
        values = ((slope, x, self._value(slope, x)) for slope, x in self.rows if x is not None)
        return {
            term_of(x): tabulate(dict(slope.extents), value).family if slope.shape else value
            for slope, x, value in values
        }

    def _value(self, slope: Indexed, unknown: Any) -> Term:
        return self.back(substituted(self.out(slope.entry(unknown)), self.values))

    def _equation(self, slope: Indexed, unknown: Any) -> Indexed:
        if unknown is None:
            return Indexed(slope.extents, Eq(slope.body, 0))
        return Indexed(slope.extents, Eq(slope.entry(unknown), self._value(slope, unknown)))
