"""Instances, built from a statement alone: draw what is free, and solve for the rest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import product
from typing import Any, NamedTuple, Protocol

from flint import fmpq

from ..convex import lemke
from ..convex.program import MEANINGS, Program
from ..logic.certificate import Table
from ..logic.evaluator import Evaluator, Problem, cases, gap, rows_of
from ..logic.polynomial import Polynomial
from ..logic.substitution import call
from ..logic.terms import (
    INTEGER,
    And,
    Apply,
    Each,
    Eq,
    Family,
    Rejected,
    Relation,
    Term,
    Variable,
    Word,
    as_term,
)
from ..logic.values import Environment, Undefined, span, value
from ..notation.arrays import term_of
from ..notation.words import Definition, psd
from ..tactics.lemma import Lemma
from .claims import Example

Cell = tuple[Any, tuple[int, ...]]  # a number's place: a variable, and indices into it
INTEGERS = [*range(1, 21), 0, -1, -2]
REALS = [fmpq(k, 4) for k in (4, 0, 2, -4, 1, 3, 6)] + [fmpq(2) ** k for k in range(1, 16)]


class Unmet(Exception):
    """The hypotheses could not be met, as when the data are not separable."""


class Source(Protocol):
    """Where the free choices come from."""

    def draw(self, variable: Variable, indices: tuple[int, ...]) -> Any: ...
    def kernel(self, size: int) -> Sequence[Sequence[Any]]: ...


class Sides(NamedTuple):
    """One relation in a formula, at particular indices, with its two values."""

    relation: Term
    indices: dict[Variable, int]
    left: Any
    right: Any
    truth: bool | None


class Instance(Evaluator):
    """Values for a statement's variables. Its evaluation is untrusted: it draws what is missing."""

    tolerance: Any = 0

    def __init__(self, statement: Lemma, source: Source, example: Example | None = None) -> None:
        super().__init__(partial(lemke.advice, number=self.number, tolerance=self.tolerance))
        self.statement, self.source = statement, source
        self.cells: dict[Cell, Any] = {}
        self.env: Environment = {}
        for variable in statement.variables:
            if isinstance(variable.sort, Family):
                self.env[variable] = partial(self._entry, variable)
        for variable, given in (example or {}).items():
            if term_of(variable) in statement.variables:
                self._fill(term_of(variable), (), given)
        for hypothesis in statement.premises:
            self._satisfy(hypothesis)
        self._draw_scalars(statement.shows)

    @cached_property
    def holds(self) -> bool | None:
        return self.truth(self.statement.shows, self.env)

    @cached_property
    def is_genuine(self) -> bool:
        """Do the hypotheses really hold? A program that is not convex can mislead the solver."""
        return all(self.truth(hypothesis, self.env) for hypothesis in self.statement.premises)

    def as_example(self) -> dict[Any, Any]:
        """Its values, for another statement with the same variables."""
        return {
            variable: {at: x for (owner, at), x in self.cells.items() if owner == variable}
            for variable in self.statement.variables
        }

    def sides(self, formula: Term, env: Environment | None = None) -> Iterator[Sides]:
        """Each relation that the formula asserts; a part that is no relation has no values."""
        env = self.env if env is None else env
        indices = {variable: env[variable] for variable in env if variable not in self.env}
        if isinstance(formula, And | Each):
            for case in cases(formula, env):
                yield from self.sides(*case)
            return
        left = right = None
        if isinstance(formula, Relation):
            with suppress(Undefined):
                left, right = (value(side, env) for side in formula.args)
        if right is None:
            yield Sides(formula, indices, None, None, self.truth(formula, env))
        else:
            yield Sides(formula, indices, left, right, self.compare(type(formula), right - left))

    def _entry(self, variable: Any, *indices: int) -> Any:
        if (variable, indices) not in self.cells:
            self._assign((variable, indices), self.source.draw(variable, indices))
        return self.cells[variable, indices]

    def _assign(self, cell: Cell, number: Any) -> None:
        variable = cell[0]
        gives = variable.sort.gives if isinstance(variable.sort, Family) else variable.sort
        self.cells[cell] = int(number) if gives == INTEGER else self.number(number)
        if not cell[1]:
            self.env[variable] = self.cells[cell]

    def _fill(self, variable: Any, indices: tuple[int, ...], given: Any) -> None:
        if isinstance(given, Mapping):
            for at, entry in given.items():
                self._fill(variable, at, entry)
        elif isinstance(given, Sequence):
            for position, entry in enumerate(given, 1):
                self._fill(variable, (*indices, position), entry)
        elif len(indices) != len(getattr(variable.sort, "takes", ())):
            raise Rejected(f"the example's {variable.name} has the wrong number of dimensions")
        else:
            self._assign((variable, indices), as_term(given).value)

    def _draw_scalars(self, formula: Term) -> list[Cell]:
        missing = [v for v in self.statement.variables if v in formula.free and v not in self.env]
        for variable in missing:
            self._entry(variable)
        return [(variable, ()) for variable in missing]

    def _satisfy(self, hypothesis: Term) -> None:
        """Build what the hypothesis asks for; failing that, adjust a number that it introduced."""
        scalars = self._draw_scalars(hypothesis)
        self.unsettled = set(scalars)
        try:
            met = self._build(hypothesis, self.env, may_adjust=not scalars)
            if not (met or (scalars and self._adjust(scalars[-1], hypothesis, {}))):
                raise Unmet
        except Undefined as undefined:
            raise Unmet from undefined

    def _build(self, formula: Term, env: Environment, may_adjust: bool) -> bool:
        if isinstance(formula, And | Each):
            return {self._build(*case, may_adjust) for case in cases(formula, env)} <= {True}
        if isinstance(formula, Apply) and isinstance(word := formula.first, Word):
            if word == psd.word:
                return self._build_kernel(formula, env) or bool(self.truth(formula, env))
            if word in MEANINGS and self._build_optimum(formula, env, *MEANINGS[word]):
                return True
            return self._build(call(word.first, *formula.args[1:]), env, may_adjust)
        known = len(self.cells)
        if self.truth(formula, env):
            return True
        fresh = list(self.cells)[known:] if may_adjust else []
        for _ in range(12 if len(fresh) > 1 and not isinstance(formula, Eq) else 0):
            for cell in fresh:  # as when a vector must lie in a ball
                self._assign(cell, self.cells[cell] / self.number(2))
            if self.truth(formula, env):
                return True
        return bool(fresh) and self._adjust(fresh[-1], formula, env)

    def _adjust(self, cell: Cell, formula: Term, env: Environment) -> bool:
        """Try values for one number until the formula holds, first the root of an equation."""
        candidates: list[Any] = list(INTEGERS if type(self.cells[cell]) is int else REALS)
        if isinstance(formula, Eq) and type(self.cells[cell]) is not int:
            gaps = []
            for trial in (0, 1):
                self._assign(cell, trial)
                gaps.append(gap(formula, env | self.env))
            with suppress(Undefined):
                if gaps[0] != gaps[1]:
                    candidates.insert(0, self.number(gaps[0]) / self.number(gaps[0] - gaps[1]))
        for candidate in candidates:
            self._assign(cell, candidate)
            if self.truth(formula, env | self.env):
                return True
        return False

    def _open_cells(
        self, family: Term, shape: Sequence[int], env: Environment
    ) -> list[Cell] | None:
        """The places of an array's entries, if it is part of a variable and none is yet set."""
        cells = []
        for at in product(*(span(1, size) for size in shape)):
            entry = call(family, *at) if at else family
            variable, *indices = entry.args if isinstance(entry, Apply) else [entry]
            cell: Any = (variable, tuple(value(index, env) for index in indices))
            if variable not in self.statement.variables or (
                cell in self.cells and cell not in self.unsettled
            ):
                return None
            cells.append(cell)
        return cells

    def _build_kernel(self, formula: Term, env: Environment) -> bool:
        size = value(formula.second, env)
        if not (cells := self._open_cells(formula.third, [size, size], env)):
            return False
        entries = [entry for row in self.source.kernel(size) for entry in row]
        for cell, entry in zip(cells, entries, strict=True):
            self._assign(cell, entry)
        return True

    def _build_optimum(
        self, formula: Term, env: Environment, program: Program, meaning: str
    ) -> bool:
        definition: Definition = program.optimal
        fixed = len(definition.sizes) + len(program.parameters)
        operands = formula.args[1:]
        own = dict(
            zip(definition.variables[:fixed], (value(x, env) for x in operands), strict=False)
        )
        unknowns = [*program.variables, *program.multipliers][: len(operands) - fixed]
        shapes = [[value(size, own) for size in getattr(x, "shape", ())] for x in unknowns]
        places = [
            self._open_cells(*pair, env) for pair in zip(operands[fixed:], shapes, strict=True)
        ]
        if any(cells is None for cells in places):
            return False
        cells = [cell for group in places for cell in group or ()]
        values = self.optimum(program, own, shapes[: len(program.variables)], meaning, cells)
        for cell, found in zip(cells, values, strict=False):
            self._assign(cell, found)
        return True

    def optimum(
        self,
        program: Program,
        env: Environment,
        shapes: Sequence[Sequence[int]],
        meaning: str,
        cells: Sequence[Cell],
    ) -> list[Any]:
        """The entries of an optimum and then its multipliers; or of a feasible point."""
        unknowns: list[Polynomial] = []
        for variable, shape in zip(program.variables, shapes, strict=True):
            table = Table()
            for at in product(*(span(1, size) for size in shape)):
                unknowns.append(Polynomial([((len(unknowns) + 1,), 1)]))
                table[at] = unknowns[-1]
            env = env | {term_of(variable): table if shape else table[()]}
        if meaning == "feasible":  # the feasible point nearest to a drawn one
            aims = [
                x - self.number(self.source.draw(*cell))
                for x, cell in zip(unknowns, cells, strict=True)
            ]
            cost = Polynomial.total(aim * aim for aim in aims)
        else:
            cost = Polynomial.of(value(program.cost, env))
        problem = Problem(len(unknowns), cost, list(rows_of(program.feasibility, env)))
        if cost.degree > 2 or any(row.degree > 1 for row, _ in problem.rows):
            raise Rejected(f"{program.name} needs a quadratic objective and affine constraints")
        found = lemke.minimise(problem, self.number, self.tolerance)
        if found is None:
            raise Unmet
        return [*found[0], *found[1]]
