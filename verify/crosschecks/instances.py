"""Instances, built from a statement alone: draw what is free, and solve for the rest."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from itertools import product
from typing import Any, Protocol

from flint import fmpq

from ..convex import lemke
from ..convex.lemke import Optimum, Scalar
from ..convex.program import PointOf
from ..logic.certificate import Entries
from ..logic.evaluator import Evaluator, Problem, cases, difference_value
from ..logic.polynomial import Polynomial
from ..logic.substitution import call
from ..logic.terms import (
    INTEGER,
    And,
    Apply,
    Each,
    Eq,
    Family,
    Number,
    Rejected,
    Relation,
    Term,
    Variable,
    as_term,
)
from ..logic.values import Environment, Undefined, need, span, value
from ..notation.abbreviations import psd
from ..notation.arrays import term_of, variable_of
from ..notation.optimality import as_optimality, asserted_optimum
from ..notation.structure import is_abbreviated
from ..tactics.facts import Hypothesis
from ..tactics.statement import Statement

Example = Mapping[Any, Any]  # from variables and arrays to numbers, or to nested lists of them
Values = dict[Variable, dict[tuple[int, ...], Scalar]]  # an example, with each entry by its indices
Cell = tuple[Variable, tuple[int, ...]]  # a number's place: a variable, and indices into it
INTEGERS = [*range(1, 21), 0, -1, -2]
REALS = [fmpq(k, 4) for k in (4, 0, 2, -4, 1, 3, 6)] + [fmpq(2) ** k for k in range(1, 16)]


class Unmet(Exception):
    """The hypotheses could not be met."""


class NoOptimum(Unmet):
    """A program has no optimum, as when the data are not separable."""


class Source(Protocol):
    """Where the free choices come from."""

    def integer(self, variable: Variable) -> int: ...
    def real(self, indices: tuple[int, ...], in_program: bool) -> Scalar: ...
    def psd_matrix(self, size: int) -> Sequence[Sequence[Scalar]]: ...


class Instance(Evaluator):
    """Values for a statement's variables that meet its hypotheses. Raises Unmet.

    What the example leaves open is solved for, or else drawn from the source when it is needed.
    """

    tolerance: Scalar = 0
    without_optimum: bool | None = None  # no certificate can show that a program has none

    def __init__(
        self, statement: Statement, source: Source, example: Example | None = None
    ) -> None:
        super().__init__(partial(lemke.hint, number=self.number, tolerance=self.tolerance))
        self.statement, self.source = statement, source
        self._variables = set(statement.variables)
        self.cells: dict[Cell, Scalar] = {}
        self.solved: set[Cell] = set()
        self.env: Environment = {
            variable: cache(partial(self._entry, variable))
            for variable in statement.variables
            if isinstance(variable.sort, Family)
        }
        self._in_program = False
        for variable, given in (example or {}).items():
            if variable_of(variable) in statement.variables:
                self._fill(variable_of(variable), (), given)
        try:
            for hypothesis in statement.given:
                self._satisfy(hypothesis)
        except Undefined as undefined:
            raise Unmet from undefined
        self._draw_scalars(statement.shows)

    @cached_property
    def holds(self) -> bool | None:
        """The truth of the conclusion; None if it is undefined or too close to call."""
        if (optimal := asserted_optimum(self.statement.shows)) is not None:
            return self.has_optimum(optimal)
        return self.truth(self.statement.shows, self.env)

    def values(self, with_solved: bool = True) -> Values:
        """The value of each variable; or only those entries that were not solved for."""
        found: Values = {variable: {} for variable in self.statement.variables}
        for (variable, indices), number in self.cells.items():
            if with_solved or (variable, indices) not in self.solved:
                found[variable][indices] = number
        return found

    def minimise(self, problem: Problem) -> Optimum | None:
        """An optimum of a convex program, in this instance's arithmetic."""
        return lemke.minimise(problem, self.number)

    def _entry(self, variable: Variable, *indices: int) -> Scalar:
        if (known := self.cells.get(cell := (variable, indices))) is not None:
            return known
        if _is_integer(variable):
            self._assign(cell, self.source.integer(variable))
        else:
            self._assign(cell, self.source.real(indices, self._in_program))
        return self.cells[cell]

    def _assign(self, cell: Cell, number: Scalar) -> None:
        variable, indices = cell
        self.cells[cell] = int(number) if _is_integer(variable) else self.number(number)
        if indices:
            self.env[variable].cache_clear()
        else:
            self.env[variable] = self.cells[cell]

    def _fill(self, variable: Variable, indices: tuple[int, ...], given: object) -> None:
        if isinstance(given, Mapping):
            for at, entry in given.items():
                self._fill(variable, at, entry)
        elif isinstance(given, Sequence) and not isinstance(given, str):
            for position, entry in enumerate(given, 1):
                self._fill(variable, (*indices, position), entry)
        elif len(indices) != len(getattr(variable.sort, "takes", ())):
            raise Rejected(f"the example's {variable} has the wrong number of dimensions")
        else:
            self._assign((variable, indices), value(as_term(given), {}))

    def _draw_scalars(self, formula: Term) -> list[Cell]:
        missing = [v for v in self.statement.variables if v in formula.free and v not in self.env]
        for variable in missing:
            self._entry(variable)
        return [(variable, ()) for variable in missing]

    def _satisfy(self, hypothesis: Hypothesis) -> None:
        """Build what the hypothesis asks for; failing that, adjust a number that it introduced."""
        formula = hypothesis.assumed
        self._provisional = scalars = self._draw_scalars(formula)
        if isinstance(hypothesis, PointOf) and self._build_point(hypothesis):
            met = bool(self.truth(formula, self.env))
        else:
            met = self._build(formula, self.env, may_adjust=not scalars)
        if not (met or (scalars and self._adjust(scalars[-1], formula, {}))):
            raise Unmet

    def _build(self, formula: Term, env: Environment, may_adjust: bool) -> bool:
        if isinstance(formula, And | Each):
            return {self._build(*case, may_adjust) for case in cases(formula, env)} <= {True}
        if is_abbreviated(formula):
            if formula.first == psd.abbreviation:
                return self._build_psd(formula, env) or bool(self.truth(formula, env))
            if self._build_optimum(formula, env) is not None:
                return True
            return self._build(call(formula.first.first, *formula.args[1:]), env, may_adjust)
        known = len(self.cells)
        if self.truth(formula, env):
            return True
        drawn = list(self.cells)[known:] if may_adjust else []
        for _ in range(12 if len(drawn) > 1 and not isinstance(formula, Eq) else 0):
            for cell in drawn:  # as when a vector must lie in a ball
                self._assign(cell, self.cells[cell] / self.number(2))
            if self.truth(formula, env):
                return True
        return bool(drawn) and self._adjust(drawn[-1], formula, env)

    def _adjust(self, cell: Cell, formula: Term, env: Environment) -> bool:
        """Try values for one number until the formula holds."""
        for candidate in self._candidates(cell, formula, env):
            self._assign(cell, candidate)
            if self.truth(formula, env | self.env):
                return True
        return False

    def _candidates(self, cell: Cell, formula: Term, env: Environment) -> Iterator[Scalar]:
        """The root of a linear equation, or simple numbers, the nearest to a drawn one first.

        Where no simple number meets a linear inequality, its root does, or a number beyond that.
        """
        if _is_integer(cell[0]):
            yield from sorted(INTEGERS, key=lambda k: abs(k - self.cells[cell]))
            return
        height, slope = self._affine(cell, formula, env) or (0, 0)
        if slope != 0 and isinstance(formula, Eq):
            self.solved.add(cell)
            yield height / -slope
        aim = float(self.source.real((1,), in_program=False))
        simple = sorted(REALS, key=lambda x: abs(float(x) - aim))
        if slope != 0 and not isinstance(formula, Eq):
            yield from (x for x in simple if self.compare(type(formula), height + slope * x))
            yield from (height / -slope + step * slope / abs(slope) for step in (0, 1))
        yield from simple

    def _affine(self, cell: Cell, formula: Term, env: Environment) -> tuple[Scalar, Scalar] | None:
        """a and b, if a relation's right side less its left seems to be a + b·x in this number x."""
        heights = []
        with suppress(Undefined):
            need(isinstance(formula, Relation))
            for x in range(3):
                self._assign(cell, x)
                heights.append(self.number(difference_value(formula, env | self.env)))
            if self.compare(Eq, heights[0] + heights[2] - 2 * heights[1]):
                return heights[0], heights[1] - heights[0]
        return None

    def _open_cell(self, array: Term, indices: tuple[int, ...], env: Environment) -> Cell | None:
        """The place of an array's entry, if it belongs to a variable and is not yet settled."""
        variable, *at = _place(array, indices)
        if variable not in self._variables:
            return None
        cell = variable, tuple([x if type(x) is int else value(x, env) for x in at])
        return cell if cell not in self.cells or cell in self._provisional else None

    def _settle(self, cells: Sequence[Cell | None], numbers: Sequence[Scalar]) -> None:
        for cell, number in zip(cells, numbers, strict=True):
            if cell:
                self._assign(cell, number)
                self.solved.add(cell)

    def _build_psd(self, formula: Term, env: Environment) -> bool:
        _, size, matrix = formula.args
        places = product(span(1, value(size, env)), repeat=2)
        cells = [self._open_cell(matrix, at, env) for at in places]
        if not cells or None in cells:
            return False
        entries = [entry for row in self.source.psd_matrix(value(size, env)) for entry in row]
        for cell, entry in zip(filter(None, cells), entries, strict=True):
            self._assign(cell, entry)
        return True

    def _build_point(self, hypothesis: PointOf) -> bool:
        program = hypothesis.program
        self._provisional += self._draw_scalars(optimal := program.optimal(*program.arguments))
        found = self._build_optimum(optimal, self.env, nearest=not hypothesis.optimal)
        if found and hypothesis.optimal:
            cells = [
                self._open_cell(term_of(multiplier), at, self.env)
                for multiplier, each in zip(program.multipliers, program.constraints, strict=True)
                for at in product(*(span(1, value(size, self.env)) for size in each.shape))
            ]
            self._settle(cells, found.multipliers)
        return found is not None

    def _build_optimum(
        self, formula: Term, env: Environment, nearest: bool = False
    ) -> Optimum | None:
        """Solve for the last arguments of an abbreviation that says "they are optimal".

        With `nearest`, take the feasible point nearest to a drawn one. None if it says otherwise.
        """
        if (optimality := as_optimality(formula)) is None:
            return None
        self._in_program = True
        cells, problem = optimality.problem(env, partial(self._open_cell, env=env))
        self._in_program = False
        if None in cells:
            return None
        if nearest:
            unknowns = (Polynomial([((k,), 1)]) for k in range(1, problem.size + 1))
            offsets = [x - self.number(self.source.real((1,), False)) for x in unknowns]
            problem.objective = Polynomial.total(offset * offset for offset in offsets)
        found = self._solved(formula, problem)
        self._settle(cells, found.point)
        return found

    def _solved(self, formula: Term, problem: Problem) -> Optimum:
        if problem.objective.degree > 2 or any(row.degree > 1 for row, _ in problem.rows):
            raise Rejected(
                f"in {formula}, the objective must be quadratic and the constraints affine"
            )
        curvature = Polynomial(pair for pair in problem.objective.items() if len(pair[0]) == 2)
        if not self.is_nonnegative(curvature, problem.size):
            raise Unmet  # it is not convex, so a KKT point need not be optimal
        if (found := self.minimise(problem)) is None:
            raise NoOptimum
        return found

    def has_optimum(self, optimal: Term) -> bool | None:
        """Solve for the point that the formula says is optimal, and evaluate the formula there."""
        optimality, env = as_optimality(optimal), dict(self.env)
        assert optimality
        try:
            places, problem = optimality.problem(env, lambda array, at: (array, at))
            solved = dict(zip(places, self._solved(optimal, problem).point, strict=True))
        except NoOptimum:
            return self.without_optimum
        except Unmet, Undefined, Rejected:
            return None
        for x in optimality.point:
            entries = Entries((at, number) for (y, at), number in solved.items() if y == x)
            env[x] = entries if isinstance(x.sort, Family) else entries()
        return self.truth(optimal, env) or None


@lru_cache(maxsize=1 << 14)
def _place(array: Term, indices: tuple[int, ...]) -> list[Any]:
    """What an array's entry is an entry of, and then its indices there: integers, or else terms."""
    entry = call(array, *indices) if indices else array
    whole, *at = entry.args if isinstance(entry, Apply) else [entry]
    return [
        whole,
        *(int(x.value) if isinstance(x, Number) and x.sort == INTEGER else x for x in at),
    ]


def _is_integer(variable: Variable) -> bool:
    return getattr(variable.sort, "gives", variable.sort) == INTEGER
