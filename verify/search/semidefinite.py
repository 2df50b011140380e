"""Linear matrix inequalities, and their solution in floats by Clarabel."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import isfinite, sqrt
from typing import Any

import clarabel
from flint import fmpq

from ..logic.polynomial import Polynomial
from ..time_limit import seconds_left

Block = list[list[Polynomial]]
Row = list[tuple[int, float]]  # an affine function: each unknown, or 0, with its coefficient
MAX_ITERATIONS = 80
LEEWAY = 1e-10  # by which a minimum may break the blocks, so that a solver always has room


@dataclass
class MatrixInequalities:
    """Each block is PSD and each equation is zero. Entries are affine in unknowns 1, 2, …."""

    size: int = 0
    blocks: list[Block] = field(default_factory=list)
    equations: list[Polynomial] = field(default_factory=list)

    def unknown(self) -> Polynomial:
        self.size += 1
        return Polynomial([((self.size,), fmpq(1))])

    def nonnegative(self, entry: Polynomial | None = None) -> Polynomial:
        self.blocks.append([[self.unknown() if entry is None else entry]])
        return self.blocks[-1][0][0]

    def semidefinite(self, order: int) -> Block:
        upper = {(i, j): self.unknown() for i in range(order) for j in range(i, order)}
        self.blocks.append(
            [[upper[min(i, j), max(i, j)] for j in range(order)] for i in range(order)]
        )
        return self.blocks[-1]

    def geometric_mean(self, factors: Sequence[Polynomial]) -> Polynomial:
        """An unknown that can be as large as the geometric mean of the factors, and no larger."""
        mean = self.unknown()
        level = [*factors, *[mean] * (2 ** (len(factors) - 1).bit_length() - len(factors))]
        while len(level) > 1:
            roots = [self.unknown() for _ in level[::2]]
            self.blocks += [
                [[a, x], [x, b]] for a, b, x in zip(level[::2], level[1::2], roots, strict=True)
            ]
            level = roots
        self.nonnegative(level[0] - mean)
        return mean

    def in_floats(self, minimise: Polynomial | None = None) -> list[float] | None:
        """A point that minimises this, or else lies as far inside as it can. It may be wrong."""
        margin = self.size + 1  # a last unknown, by which each block is to exceed the zero matrix
        rows, cones = list(map(_row, self.equations)), [clarabel.ZeroConeT(len(self.equations))]
        for block in sorted(self.blocks, key=len):
            cone, entries = _in_a_cone(block, margin)
            rows += entries
            cones.append(cone)
        rows.append([(0, 1 if minimise is None else -LEEWAY), (margin, -1)])
        cones.append((clarabel.NonnegativeConeT if minimise is None else clarabel.ZeroConeT)(1))
        cost = dict(_row(minimise or Polynomial())) | {margin: -1}
        point = _solved([cost.get(k + 1, 0) for k in range(margin)], rows, cones)
        return point[:-1] if point and point[-1] > -1e-7 else None


def at(block: Block, point: Sequence[fmpq]) -> list[list[fmpq]]:
    """The block's entries at an exact point."""
    return [[entry.at(point) + fmpq(0) for entry in row] for row in block]


def float_at(entry: Polynomial, point: Sequence[float]) -> float:
    """An entry's value at a point in floats."""
    return sum(c * (point[k - 1] if k else 1) for k, c in _row(entry))


def floats_at(block: Block, point: Sequence[float]) -> list[list[float]]:
    """The block's entries at a point in floats."""
    return [[float_at(entry, point) for entry in row] for row in block]


def _row(entry: Polynomial, factor: float = 1) -> Row:
    return [((*monomial, 0)[0], factor * float(c)) for monomial, c in Polynomial.of(entry).items()]


def _in_a_cone(block: Block, margin: int) -> tuple[Any, list[Row]]:
    """One of Clarabel's cones, and rows that lie in it just when the block less the margin is PSD.

    Only the PSD cone needs LAPACK, for which Clarabel takes a fifth of a second to load SciPy.
    """
    match block:
        case [[a]]:
            return clarabel.NonnegativeConeT(1), [[*_row(a), (margin, -1)]]
        case [[a, b], [_, c]]:
            half = sqrt(0.5)  # so that lengths are those of the PSD cone
            trace = [*_row(a + c, half), (margin, -2 * half)]
            return clarabel.SecondOrderConeT(3), [trace, _row(a - c, half), _row(b, 2 * half)]
    upper = [
        _row(block[i][j], sqrt(2)) if i < j else [*_row(block[j][j]), (margin, -1)]
        for j in range(len(block))
        for i in range(j + 1)
    ]
    return clarabel.PSDTriangleConeT(len(block)), upper


class _ByColumns:
    """What Clarabel reads of a SciPy matrix. Each column lists its rows in order, with their entries."""

    has_canonical_format = True

    def __init__(self, columns: Sequence[Row], height: int) -> None:
        self.shape, self.indptr = (height, len(columns)), [0, *accumulate(map(len, columns))]
        self.indices = [i for column in columns for i, _ in column]
        self.data = [entry for column in columns for _, entry in column]


def _solved(cost: list[float], rows: Sequence[Row], cones: list[Any]) -> list[float] | None:
    """The point of least cost at which the rows lie in the cones."""
    constants, columns = [0.0] * len(rows), [Row() for _ in cost]
    for i, row in enumerate(rows):
        for k, coefficient in row:
            if not isfinite(coefficient):
                return None
            if k:
                columns[k - 1].append((i, -coefficient))
            else:
                constants[i] = coefficient
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.time_limit, settings.max_threads = False, seconds_left(), 1
    settings.max_iter = MAX_ITERATIONS
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-12
    no_quadratic, matrix = _ByColumns([[]] * len(cost), len(cost)), _ByColumns(columns, len(rows))
    try:
        solver = clarabel.DefaultSolver(no_quadratic, cost, matrix, constants, cones, settings)
        found = solver.solve()
    except BaseException as failure:  # Clarabel's panics have no class that can be imported
        if type(failure).__name__ != "PanicException":
            raise
        return None
    return (
        found.x if "Infeasible" not in str(found.status) and all(map(isfinite, found.x)) else None
    )
