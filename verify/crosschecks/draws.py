"""Small exact numbers and matrices, from which instances are made."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Self

from flint import fmpq

from ..logic.terms import Family, Variable
from ..tactics.statement import Statement
from .instances import INTEGERS

LARGEST_SIZE = 3
NUMBERS = [fmpq(text) for text in "1 -1 2 0 1/2 -2 3 -1/2 1/4 3/2 1/3 -3 10 1/10 100 1/100".split()]  # noqa: SIM905
SCALES = [number for number in NUMBERS if number > 0]
Choose = Callable[[Sequence[Any]], Any]  # picks among options that are listed simplest first


def simplest(options: Sequence[Any]) -> Any:
    """The choice of the first option."""
    return options[0]


def zeros(options: Sequence[Any]) -> Any:
    """0 for each real number, and otherwise the first option. It meets many hypotheses at once."""
    return fmpq(0) if options is NUMBERS else options[0]


def at_random(random: Random) -> Choose:
    """A random choice. It leans to the simple options by an amount that is itself random."""
    lean = random.choice([1, 1, 2, 4])
    return lambda options: options[int(len(options) * random.random() ** lean)]


class Draws:
    """A source of values for an instance. Matrices are multiplied by one of the `scales`."""

    def __init__(self, choose: Choose, scales: Sequence[fmpq] = SCALES) -> None:
        self.choose, self.scales, self.matrices = choose, scales, list[list[list[fmpq]]]()
        self.integers: Sequence[int] = INTEGERS
        self.at_most: Mapping[Variable, int] = {}

    def sized_for(self, statement: Statement) -> Self:
        """With the statement's own caps; and with small positive integers, if it has arrays."""
        self.at_most = statement.at_most
        if any(isinstance(variable.sort, Family) for variable in statement.variables):
            self.integers = range(1, LARGEST_SIZE + 1)
        return self

    def integer(self, variable: Variable) -> int:
        capped = range(1, self.at_most[variable] + 1) if variable in self.at_most else None
        return self.choose(capped or self.integers)

    def real(self, indices: tuple[int, ...], in_program: bool) -> fmpq:
        return self.choose(NUMBERS)

    def psd_matrix(self, size: int) -> list[list[fmpq]]:
        """A multiple of an earlier matrix, or of a Gram matrix that may have a diagonal added."""
        earlier = [each for each in self.matrices if len(each) == size]
        if (matrix := self.choose([None, None, *earlier[-1:]])) is None:
            rank, ridge = self.choose(range(1, size + 1)), self.choose([0, 1, fmpq(1, 4)])
            rows = [[self.choose(NUMBERS[:9]) for _ in range(rank)] for _ in range(size)]
            matrix = [
                [sum(map(fmpq.__mul__, a, b, strict=True)) + ridge * (a is b) for b in rows]
                for a in rows
            ]
            self.matrices.append(matrix)
        scale = self.choose(self.scales)
        return [[scale * entry for entry in row] for row in matrix]
