"""The data sets and kernels on which every claim is evaluated in mpmath."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import cycle
from random import Random
from typing import Any

from flint import fmpq

from ..library import svm
from ..logic.terms import INTEGER, Variable
from ..svm.kernels import Kernel
from ..svm.precise import context

LABELS = (1, -1, 1, -1, 1, -1)
VALUES_OF_C = (fmpq(1, 10), fmpq(1, 2), fmpq(1), fmpq(3), fmpq(100))
KERNELS = (
    Kernel("linear"),
    Kernel("rbf", Fraction(1, 2)),
    Kernel("poly", Fraction(1, 2), 2, Fraction(1)),
    Kernel("cosine"),
    *(Kernel("rbf", Fraction(1, width)) for width in (1, 3, 5, 8, 13, 21)),
    *(Kernel("rbf", Fraction(gamma)) for gamma in (2, 4)),
    *(Kernel("poly", Fraction(1, 4), degree, Fraction(1)) for degree in (1, 3, 4)),
    *(Kernel("poly", Fraction(1, 2), degree) for degree in (3, 5)),
)
DATA_SETS = ("general position", "a plane, so singular", "repeated points", "contradictory labels")


@cache
def points(name: str, seed: int) -> list[list[Fraction]]:
    """Six points, in sixteenths so that binary arithmetic holds them exactly."""
    random = Random(f"{name} {seed}")
    width = {"general position": 6, "a plane, so singular": 2}.get(name, 3)
    rows = [
        [Fraction(label * random.randint(8, 24), 16)]
        + [Fraction(random.randint(-24, 24), 16) for _ in range(width - 1)]
        for label in LABELS
    ]
    if name == "repeated points":
        rows[4:] = rows[:2]
    if name == "contradictory labels":
        rows[1] = rows[0]
    return rows


@cache
def _gram(name: str, seed: int, kernel: Kernel, digits: int) -> list[list[Any]]:
    return kernel.gram(points(name, seed), context(digits))


@cache
def _features(name: str, seed: int, kernel: Kernel, digits: int) -> list[list[Any]]:
    """Rows whose inner products are the Gram matrix: its Cholesky factor, singular or not."""
    mp, gram = context(digits), _gram(name, seed, kernel, digits)
    rows: list[list[Any]] = []
    for i in range(len(gram)):
        row: list[Any] = []
        for j, earlier in enumerate(rows):
            row.append(earlier[j] and (gram[i][j] - mp.fdot(row, earlier[:j])) / earlier[j])
        pivot = gram[i][i] - mp.fdot(row, row)
        row.append(mp.sqrt(pivot) if pivot > mp.mpf(10) ** -(digits + 15) else mp.zero)
        rows.append(row + [mp.zero] * (len(gram) - len(row)))
    return rows


@dataclass
class Scenario:
    """A source of values. It knows n, d, m, C, φ, y and P by their names."""

    data: str
    first_kernel: int
    m: int
    C: fmpq
    seed: int
    digits: int
    at_most: dict[Any, int]

    def __post_init__(self) -> None:
        self.random = Random(f"{self.data} {self.first_kernel} {self.seed}")
        self.drawn_kernels = 0

    def _kernel(self, offset: int) -> tuple[str, int, Kernel, int]:
        return (
            self.data,
            self.seed,
            KERNELS[(self.first_kernel + offset) % len(KERNELS)],
            self.digits,
        )

    def draw(self, variable: Variable, indices: tuple[int, ...]) -> Any:
        in_data = bool(indices) and max(indices[-2:]) <= len(LABELS) and min(indices) > 0
        if variable.sort == INTEGER:
            size = {svm.n: len(LABELS), svm.d: len(LABELS), svm.m: self.m}.get(variable, 2)
            return min(size, self.at_most.get(variable, size))
        if variable == svm.C:
            return self.C
        if variable == svm.y.family and in_data:
            return LABELS[indices[0] - 1]
        if variable.name == "y":
            return self.random.choice([1, -1])
        if variable.name == "P":  # a subset that is not empty
            return 1 if indices[-1:] == (1,) else self.random.choice([0, 1])
        if variable.name == "φ" and in_data and len(indices) in (2, 3):
            *which, i, k = indices
            return _features(*self._kernel(which[0] - 1 if which else 0))[i - 1][k - 1]
        return fmpq(self.random.randint(-24, 24) or 1, 16)

    def kernel(self, size: int) -> list[list[Any]]:
        gram = _gram(*self._kernel(self.drawn_kernels))
        self.drawn_kernels += 1
        rows = [k % len(LABELS) for k in range(size)]
        return [[LABELS[i] * LABELS[j] * gram[i][j] for j in rows] for i in rows]


def scenarios(
    variables: Collection[Any], at_most: dict[Any, int], seed: int, digits: int
) -> list[Scenario]:
    """Each data set under each kind of kernel, with C in rotation; and every m from 1 to 17."""
    settings = [(data, kind, 3) for data in DATA_SETS for kind in range(4)]
    if not variables:
        settings = settings[:1]
    if svm.m in variables:
        most = at_most.get(svm.m, len(KERNELS))
        settings += [(DATA_SETS[0], 0, m) for m in range(1, most + 1) if m != 3]
    return [
        Scenario(*setting, C, seed, digits, at_most)
        for setting, C in zip(settings, cycle(VALUES_OF_C))
    ]
