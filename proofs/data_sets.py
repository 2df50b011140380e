"""The data sets and kernels on which every claim is cross-checked in mpmath."""

from fractions import Fraction
from functools import cache, partial
from itertools import cycle, product
from random import Random

from flint import fmpq

from verify.crosschecks.scenarios import Matrix, Scenario, mpmath_context
from verify.svm.kernels import Kernel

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


def scenarios(seed: int, digits: int) -> list[Scenario]:
    """Each data set, starting from each kind of kernel, with C in rotation."""

    @cache
    def labelled(name: str, kernel: Kernel) -> Matrix:
        gram = kernel.gram(points(name, seed), mpmath_context(digits))
        return [[a * b * gram[i][j] for j, b in enumerate(LABELS)] for i, a in enumerate(LABELS)]

    def matrix(name: str, first: int, k: int) -> Matrix:
        return labelled(name, KERNELS[(first + k) % len(KERNELS)])

    settings = zip(product(DATA_SETS, range(4)), cycle(VALUES_OF_C))
    return [Scenario(partial(matrix, *setting), C) for setting, C in settings]
