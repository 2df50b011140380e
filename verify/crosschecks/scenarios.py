"""Scenarios: the matrices and numbers on which statements are evaluated at high precision.

A variable gets its value from the part that it plays in the statement, never from its name.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from random import Random
from typing import Any

from flint import fmpq

from ..convex.lemke import Scalar
from ..logic.terms import INTEGER, And, Variable
from ..notation.legibility import hidden_sizes
from ..notation.structure import is_abbreviated, subterms
from ..numerics.ldl import ldl
from ..numerics.rationals import as_fraction
from ..tactics.statement import Statement

GUARD_DIGITS = 30
USUAL_COUNT, LARGEST_COUNT = 3, 17
Matrix = Sequence[Sequence[Scalar]]


@cache
def mpmath_context(digits: int) -> Any:
    """An mpmath context with guard digits to spare. No global precision is touched."""
    import mpmath  # `prove` has no need of it

    context = mpmath.MPContext()
    context.dps = digits + GUARD_DIGITS
    return context


@dataclass(frozen=True)
class Scenario:
    """`matrix(k)` is the k-th PSD matrix, from 0; all have one size. `scalar` is the first number."""

    matrix: Callable[[int], Matrix]
    scalar: fmpq


def random_scenarios(seed: int, digits: int) -> list[Scenario]:
    """For a paper with none of its own: Gram matrices of six random points, of each rank."""

    @cache
    def matrix(rank: int, trial: int, k: int) -> Matrix:
        random = Random(f"{seed} {rank} {trial} {k}")
        rows = [[_number(random) for _ in range(rank)] for _ in range(6)]
        return [[sum(map(fmpq.__mul__, a, b, strict=True)) for b in rows] for a in rows]

    scalars = [fmpq(1, 10), fmpq(3)]
    return [
        Scenario(partial(matrix, rank, trial), scalar)
        for rank in (7, 6, 5, 4, 3, 2, 1)
        for trial, scalar in enumerate(scalars)
    ]


def _number(random: Random) -> fmpq:
    return fmpq(random.randint(-16, 32) or 1, 16)


@lru_cache(maxsize=1)  # each scenario asks again
def counts_in(statement: Statement) -> list[Variable]:
    """The integers that are not the size of a vector or a matrix in the hypotheses."""
    uses = filter(is_abbreviated, subterms([And(*statement.premises)], in_definitions=False))
    sizes = {size for use in uses for size in hidden_sizes(use)}
    return [x for x in statement.variables if x.sort == INTEGER and x not in sizes]


class FromScenario:
    """A source of values. Sizes are those of the scenario's matrices, and the first count is given.

    A program's matrices get the Cholesky factors of the scenario's, and other entries are random.
    """

    def __init__(
        self, statement: Statement, scenario: Scenario, count: int, random: Random, digits: int
    ) -> None:
        self.scenario, self.random, self.digits = scenario, random, digits
        self.at_most, self.size, self.matrices = statement.at_most, len(scenario.matrix(0)), 0
        counts = counts_in(statement)
        self.counts = dict.fromkeys(counts, 2) | dict.fromkeys(counts[:1], count)
        self.scalars = iter([scenario.scalar])

    def integer(self, variable: Variable) -> int:
        wanted = self.counts.get(variable, self.size)
        return min(wanted, self.at_most.get(variable, wanted))

    def real(self, indices: tuple[int, ...], in_program: bool) -> Scalar:
        if in_program and len(indices) > 1 and all(0 < i <= self.size for i in indices[-2:]):
            *which, row, column = indices
            return _factor(self.scenario, sum(which), self.digits)[row - 1][column - 1]
        return _number(self.random) if indices else next(self.scalars, _number(self.random))

    def psd_matrix(self, size: int) -> Matrix:
        matrix, self.matrices = self.scenario.matrix(self.matrices), self.matrices + 1
        return [[matrix[i % self.size][j % self.size] for j in range(size)] for i in range(size)]


@cache
def _factor(scenario: Scenario, k: int, digits: int) -> Matrix:
    mp = mpmath_context(digits)
    matrix = [[mp.convert(as_fraction(entry)) for entry in row] for row in scenario.matrix(k)]
    squares = ldl(matrix, mp.mpf(10) ** -(digits + GUARD_DIGITS // 2)) or []
    rows = [[mp.sqrt(each.pivot) * each.vector[i] for each in squares] for i in range(len(matrix))]
    return [row + [mp.zero] * (len(matrix) - len(row)) for row in rows]
