"""From a solution of linear matrix inequalities in floats, to exact solutions near it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat, nmod, nmod_mat

from ..logic.polynomial import Polynomial
from ..numerics.ldl import ldl
from ..numerics.rationals import as_fmpq, pivot_columns, simplest
from .semidefinite import Block, MatrixInequalities, at, floats_at
from .surds import Surd, nearest_surd, parts_of

PRIME, MAX_RANK = 2**61 - 1, 400  # one exact solve cannot be interrupted, so its size is capped
DENOMINATORS = [1, 2, 4, 12, 60, 10**3, 10**4, 10**6, 10**8, 10**12]
NEGLIGIBLE = [1e-8, 1e-6, 1e-4, 1e-2]  # eigenvalues below each in turn are taken for exact zeros


def exact_points(system: MatrixInequalities) -> Iterator[list[fmpq]]:
    """Exact solutions, the simplest first. They may have the square root that the coefficients have."""
    if (point := system.in_floats()) is None:
        return
    surds = (c for each in system.equations for _, c in each.items() if isinstance(c, Surd))
    root, tried = next((Surd(fmpq(0), fmpq(1), c.radicand) for c in surds), None), []
    for negligible in [None, *NEGLIGIBLE]:
        for face in [[]] if negligible is None else _faces(system.blocks, point, negligible, root):
            if face not in tried:
                tried.append(face)
                near = _near(point, system.equations + face, root)
                yield from (each for each in near if _solves(each, system))


def _solves(point: list[fmpq], system: MatrixInequalities) -> bool:
    is_psd = all(ldl(at(block, point)) is not None for block in system.blocks)
    return is_psd and not any(each.at(point) for each in system.equations)


def _faces(
    blocks: Sequence[Block], point: list[float], negligible: float, root: Surd | None
) -> Iterator[list[Polynomial]]:
    """Equations that keep the blocks' near-null vectors exactly null."""
    import numpy as np  # both are slow to import, and most roundings succeed without them
    from scipy.linalg import qr

    def recognised(number: float, accuracy: float) -> Any:
        surd = nearest_surd(number, root.radicand, accuracy) if root else None
        return simplest(number - accuracy, number + accuracy) if surd is None else surd

    spaces = []
    for block in blocks:
        spectrum, vectors = np.linalg.eigh(floats_at(block, point))
        if (null := vectors[:, spectrum < negligible].T).size:
            pivots = qr(null, pivoting=True)[2][: len(null)]
            spaces.append((block, np.linalg.solve(null[:, pivots], null)))
    for accuracy in (1e-3, 1e-5, 1e-7):
        yield [
            Polynomial.total(entry * weight for entry, weight in zip(row, vector, strict=True))
            for block, null in spaces
            for vector in ([recognised(x, accuracy) for x in each] for each in null)
            for row in block
        ]


def _near(
    point: list[float], equations: list[Polynomial], root: Surd | None
) -> Iterator[list[Any]]:
    """Points near this one that meet the equations. With a root, an unknown is u + v√r."""
    size, split = len(point), []
    order = sorted(range(size), key=lambda k: -abs(point[k]))  # large ones absorb the corrections
    if not root:
        yield from _rounded(point, equations, order)
        return
    for equation in equations:
        terms = [*equation.items(), *(((m[0] + size,), root * c) for m, c in equation.items() if m)]
        split += [Polynomial((m, parts_of(c)[k]) for m, c in terms) for k in (0, 1)]
    in_pairs = [k + half for k in order for half in (0, size)]
    for found in _rounded(point + [0.0] * size, split, in_pairs):
        yield [root * v + u for u, v in zip(found[:size], found[size:], strict=True)]


def _rounded(
    point: list[float], equations: list[Polynomial], order: list[int]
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
    matrix = nmod_mat([[nmod(entry, PRIME) for entry in row] for row in rows], PRIME)
    return pivot_columns(*matrix.rref())


def _nearby(number: float, denominator: int) -> Fraction:
    if denominator > 1000:  # a shared denominator keeps the certificate short
        return Fraction(round(number * denominator), denominator)
    return Fraction(number).limit_denominator(denominator)
