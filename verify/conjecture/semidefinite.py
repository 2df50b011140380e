"""Linear matrix inequalities: solved in floats by cvxpy, and then rounded to exact solutions."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, nmod, nmod_mat
from scipy import sparse
from scipy.linalg import qr

from ..logic.polynomial import Polynomial
from ..numerics.ldl import ldl
from ..numerics.rationals import as_fmpq, simplest
from ..time_limit import seconds_left

Block = list[list[Polynomial]]
PRIME, MAX_RANK = 2**61 - 1, 400  # one exact solve cannot be interrupted, so its size is capped
DENOMINATORS = [1, 2, 4, 12, 60, 10**3, 10**4, 10**6, 10**8, 10**12]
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
        import cvxpy as cp  # slow to import, and a simple counterexample needs none of it

        x, margin = cp.Variable(self.size), cp.Variable()

        def at_x(entries: Sequence[Any]) -> Any:
            matrix = self._affine(entries)
            return matrix[:, 1:] @ x + matrix[:, [0]].toarray().ravel()

        scalars = [block[0][0] for block in self.blocks if len(block) == 1]
        constraints = [margin <= 1 if minimise is None else margin == 0]
        constraints += [at_x(scalars) >= margin] if scalars else []
        constraints += [at_x(self.equations) == 0] if self.equations else []
        for block in self.blocks:
            if (order := len(block)) > 1:
                square = cp.reshape(
                    at_x([entry for row in block for entry in row]), (order, order), "C"
                )
                constraints.append(square >> margin * np.eye(order))
        goal = -margin if minimise is None else at_x([minimise])[0]
        with warnings.catch_warnings(action="ignore"):
            try:
                limits = dict.fromkeys(["tol_gap_abs", "tol_gap_rel", "tol_feas"], 1e-12)
                limits["time_limit"] = seconds_left()
                problem = cp.Problem(cp.Minimize(goal), constraints)
                problem.solve(cp.CLARABEL, accept_unknown=True, **limits)
            except cp.SolverError:
                return None
        usable = x.value is not None and np.isfinite(x.value).all() and margin.value > -1e-7
        return x.value if usable else None

    def exact_points(self) -> Iterator[list[fmpq]]:
        """Exact solutions near the float one, the simplest first."""
        if (point := self.in_floats()) is None:
            return
        tried = []
        for negligible in [None, *NEGLIGIBLE]:
            for face in [[]] if negligible is None else self._faces(point, negligible):
                if face not in tried:
                    tried.append(face)
                    yield from filter(self._is_solved_by, _rounded(point, self.equations + face))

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
                for vector in (
                    [simplest(x - accuracy, x + accuracy) for x in each] for each in null
                )
                for row in block
            ]

    def floats(self, block: Block, point: np.ndarray) -> np.ndarray:
        entries = self._affine([entry for row in block for entry in row]) @ np.append(1, point)
        return entries.reshape(len(block), -1)

    def _is_solved_by(self, point: list[fmpq]) -> bool:
        solved = not any(each.at(point) for each in self.equations)
        return solved and all(ldl(at(block, point)) is not None for block in self.blocks)


def at(block: Block, point: Sequence[fmpq]) -> list[list[fmpq]]:
    """The block's entries at a point."""
    return [[fmpq(entry.at(point)) for entry in row] for row in block]


def _rounded(point: np.ndarray, equations: list[Polynomial]) -> Iterator[list[fmpq]]:
    """Round the free unknowns up a ladder of denominators, and solve exactly for the others."""
    order = np.argsort(-abs(point), kind="stable").tolist()  # the large ones absorb the corrections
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
