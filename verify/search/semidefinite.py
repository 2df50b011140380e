"""Linear matrix inequalities: solved in floats by Clarabel, and then rounded to exact solutions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat, nmod, nmod_mat
from scipy import sparse
from scipy.linalg import qr

from ..logic.polynomial import Polynomial
from ..numerics.ldl import ldl
from ..numerics.rationals import as_fmpq, simplest
from ..time_limit import seconds_left
from .surds import Surd, nearest_surd, parts_of

Block = list[list[Polynomial]]
PRIME, MAX_RANK = 2**61 - 1, 400  # one exact solve cannot be interrupted, so its size is capped
DENOMINATORS = [1, 2, 4, 12, 60, 10**3, 10**4, 10**6, 10**8, 10**12]
MAX_ITERATIONS = 80
LEEWAY = 1e-10  # by which a minimum may break the blocks, so that a solver always has room
NEGLIGIBLE = [1e-8, 1e-6, 1e-4, 1e-2]  # eigenvalues below each in turn are taken for exact zeros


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

    def _affine(self, entries: Sequence[Any]) -> Any:
        """As a sparse matrix that acts on (1, unknowns)."""
        cells = [
            (row, (*monomial, 0)[0], float(c))
            for row, entry in enumerate(entries)
            for monomial, c in Polynomial.of(entry).items()
        ]
        rows, columns, numbers = zip(*cells, strict=True) if cells else ((), (), ())
        return sparse.csr_array((numbers, (rows, columns)), shape=(len(entries), self.size + 1))

    def in_floats(self, minimise: Polynomial | None = None) -> np.ndarray | None:
        """A point that minimises this, or else lies as far inside as it can. It may be wrong."""
        blocks = sorted(self.blocks, key=len)
        places = [
            (block, i, j) for block in blocks for j in range(len(block)) for i in range(j + 1)
        ]
        entries = self._affine([*self.equations, *(block[i][j] for block, i, j in places)])
        on_diagonal = np.array([False] * len(self.equations) + [i == j for _, i, j in places])
        weights = np.where(on_diagonal, 1, np.sqrt(2))  # Clarabel takes the upper triangle
        entries = sparse.diags_array(weights) @ entries
        # The last unknown is the margin, by which each block is to exceed the zero matrix.
        matrix = sparse.block_array(
            [[-entries[:, 1:], on_diagonal[:, None] * 1.0], [None, [[1.0]]]], format="csc"
        )
        constants = np.append(entries[:, [0]].toarray(), 1 if minimise is None else -LEEWAY)
        cones = [
            clarabel.ZeroConeT(len(self.equations)),
            clarabel.NonnegativeConeT(sum(len(x) == 1 for x in blocks)),
        ]
        cones += [clarabel.PSDTriangleConeT(len(block)) for block in blocks if len(block) > 1]
        cones.append((clarabel.NonnegativeConeT if minimise is None else clarabel.ZeroConeT)(1))
        cost = np.append(self._affine([minimise or 0]).toarray()[0, 1:], -1)
        if not (np.isfinite(matrix.data).all() and np.isfinite(constants).all()):
            return None
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.time_limit, settings.max_threads = False, seconds_left(), 1
        settings.max_iter = MAX_ITERATIONS
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-12
        no_quadratic = sparse.csc_array((self.size + 1,) * 2)
        solver = clarabel.DefaultSolver(no_quadratic, cost, matrix, constants, cones, settings)
        try:
            solution = solver.solve()
        except BaseException as failure:  # Clarabel's panics have no class that can be imported
            if type(failure).__name__ != "PanicException":
                raise
            return None
        *point, margin = solution.x
        usable = "Infeasible" not in str(solution.status) and np.isfinite(solution.x).all()
        return np.array(point) if usable and margin > -1e-7 else None

    def exact_points(self) -> Iterator[list[fmpq]]:
        """Exact solutions near the float one, the simplest first."""
        if (point := self.in_floats()) is None:
            return
        tried = []
        for negligible in [None, *NEGLIGIBLE]:
            for face in [[]] if negligible is None else self._faces(point, negligible):
                if face not in tried:
                    tried.append(face)
                    yield from filter(
                        self._is_solved_by, self._rounded(point, self.equations + face)
                    )

    def _faces(self, point: np.ndarray, negligible: float) -> Iterator[list[Polynomial]]:
        """Equations that keep the blocks' near-null vectors exactly null."""
        spaces = []
        for block in self.blocks:
            spectrum, vectors = np.linalg.eigh(self.floats(block, point))
            if (null := vectors[:, spectrum < negligible].T).size:
                pivots = qr(null, pivoting=True)[2][: len(null)]
                spaces.append((block, np.linalg.solve(null[:, pivots], null)))
        for accuracy in (1e-3, 1e-5, 1e-7):
            yield [
                Polynomial.total(entry * weight for entry, weight in zip(row, vector, strict=True))
                for block, null in spaces
                for vector in ([self._recognised(x, accuracy) for x in each] for each in null)
                for row in block
            ]

    @cached_property
    def _root(self) -> Surd | None:
        """The square root that the coefficients have, if any."""
        surds = (c for each in self.equations for _, c in each.items() if isinstance(c, Surd))
        return next((Surd(fmpq(0), fmpq(1), c.radicand) for c in surds), None)

    def _recognised(self, number: float, accuracy: float) -> Any:
        surd = nearest_surd(number, self._root.radicand, accuracy) if self._root else None
        return simplest(number - accuracy, number + accuracy) if surd is None else surd

    def _rounded(self, point: np.ndarray, equations: list[Polynomial]) -> Iterator[list[Any]]:
        """Points near this one that meet the equations. With a root, an unknown is u + v√r."""
        order = np.argsort(-abs(point), kind="stable").tolist()  # large ones absorb the corrections
        if not (root := self._root):
            yield from _rounded(point, equations, order)
            return
        size, split = self.size, []
        for equation in equations:
            terms = [
                *equation.items(),
                *(((m[0] + size,), root * c) for m, c in equation.items() if m),
            ]
            split += [Polynomial((m, parts_of(c)[k]) for m, c in terms) for k in (0, 1)]
        in_pairs = [k + half for k in order for half in (0, size)]
        for found in _rounded(np.append(point, np.zeros(size)), split, in_pairs):
            yield [root * v + u for u, v in zip(found[:size], found[size:], strict=True)]

    def floats(self, block: Block, point: np.ndarray) -> np.ndarray:
        entries = self._affine([entry for row in block for entry in row]) @ np.append(1, point)
        return entries.reshape(len(block), -1)

    def _is_solved_by(self, point: list[fmpq]) -> bool:
        solved = not any(each.at(point) for each in self.equations)
        return solved and all(ldl(at(block, point)) is not None for block in self.blocks)


def at(block: Block, point: Sequence[fmpq]) -> list[list[fmpq]]:
    """The block's entries at a point."""
    return [[entry.at(point) + fmpq(0) for entry in row] for row in block]


def _rounded(
    point: np.ndarray, equations: list[Polynomial], order: list[int]
) -> Iterator[list[fmpq]]:
    """Round the free unknowns up a ladder of denominators, and solve exactly for the others."""
    columns = [*((k + 1,) for k in order), ()]
    rows = [[each.coefficients.get(column, 0) for column in columns] for each in equations]
    pivots = _pivots(rows)
    if len(point) in pivots or len(pivots) > MAX_RANK:
        return
    rows = [rows[i] for i in _pivots([[row[j] for row in rows] for j in pivots])]
    system = fmpq_mat(len(rows), len(columns), [entry for row in rows for entry in row])
    square = fmpq_mat(len(rows), len(rows), [row[j] for row in rows for j in pivots])
    for denominator in DENOMINATORS:
        guess = [as_fmpq(_nearby(point[k], denominator)) for k in order]
        errors = square.solve(system * fmpq_mat(len(columns), 1, [*guess, 1]))
        for pivot, error in zip(pivots, errors.entries(), strict=True):
            guess[pivot] -= error
        yield [number for _, number in sorted(zip(order, guess, strict=True))]


def _pivots(rows: list[list[fmpq]]) -> list[int]:
    """The first independent columns. They are found modulo a prime, where no number can grow."""
    if not rows:
        return []
    reduced, rank = nmod_mat([[nmod(entry, PRIME) for entry in row] for row in rows], PRIME).rref()
    return [next(j for j in range(i, len(rows[0])) if reduced[i, j] != 0) for i in range(rank)]


def _nearby(number: float, denominator: int) -> Fraction:
    if denominator > 1000:  # a shared denominator keeps the certificate short
        return Fraction(round(number * denominator), denominator)
    return Fraction(number).limit_denominator(denominator)
