"""Exact linear programming on a cone: the search for Farkas multipliers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from flint import fmpq

from ..logic.polynomial import Polynomial

Equation = dict[int, fmpq]


class Vector:
    """A polynomial as a column of the program. Its weight is nonnegative, unless it `is_free`.

    A row is named by its monomial's hash, which is quick, and a clash could only lose a proof.
    `reach` has the row's name if the vector can add to that row, and its negative if it can subtract.
    """

    def __init__(self, polynomial: Polynomial, is_free: bool = False) -> None:
        self.entries = {abs(hash(monomial)) + 1: fmpq(c) for monomial, c in polynomial.items()}
        self.is_free = is_free
        self.reach = {row if c > 0 else -row for row, c in self.entries.items()}
        self.reach |= {-row for row in self.reach if is_free}


CONSTANT_ROWS = Vector(Polynomial.of(1), is_free=True).reach


def connected[Column: Vector](start: Vector, columns: Sequence[Column]) -> list[Column]:
    """The columns that a chain of shared monomials, other than the constant, joins to the vector."""
    rows, count = start.entries.keys() - CONSTANT_ROWS, None
    found = list[Column]()
    while count != (count := len(rows)):
        found = [column for column in columns if not rows.isdisjoint(column.entries)]
        rows = rows.union(*(column.entries for column in found)) - CONSTANT_ROWS
    return found


def farkas_multipliers(columns: Sequence[Vector], wanted: set[int]) -> dict[int, fmpq] | None:
    """Weights under which the columns add up to zero, with a positive one on a `wanted` column."""
    equations: dict[int, Equation] = defaultdict(dict)
    useful = _useful(columns)
    for position in useful:
        for key, coefficient in columns[position].entries.items():
            equations[key][position] = coefficient
    free = {j for j in useful if columns[j].is_free}
    gain: Equation = dict.fromkeys(wanted.intersection(useful), fmpq(1))
    basis: dict[int, Equation] = {}  # each basic weight, in terms of the others

    def pivot(entering: int, equation: Equation) -> None:
        scale = -equation.pop(entering)
        solved = {other: coefficient / scale for other, coefficient in equation.items()}
        for row in (gain, *pending, *basis.values()):
            if (factor := row.pop(entering, None)) is not None:
                for other, coefficient in solved.items():
                    if value := row.get(other, 0) + factor * coefficient:
                        row[other] = value
                    else:
                        del row[other]
        basis[entering] = solved

    pending = sorted(equations.values(), key=len, reverse=True)
    while pending and gain:
        if equation := pending.pop():
            pivot(min(equation, key=lambda j: (j not in free, j)), equation)

    # Every vertex is the origin, so the simplex method ends in a ray or in nothing. Bland's rule.
    while (entering := min((j for j, c in gain.items() if c > 0), default=None)) is not None:
        blocking = [j for j, row in basis.items() if j not in free and row.get(entering, 0) < 0]
        if not blocking:
            ray = {j: row[entering] for j, row in basis.items() if entering in row}
            return ray | {entering: fmpq(1)}
        leaving = min(blocking)
        pivot(entering, basis.pop(leaving) | {leaving: fmpq(-1)})
    return None


def _useful(columns: Sequence[Vector]) -> list[int]:
    """The positions of the columns, without those that have an entry which no other could cancel."""
    reaching = Counter(chain.from_iterable(column.reach for column in columns))
    alive, count = list(range(len(columns))), None
    while count != (count := len(alive)):
        kept = []
        for j in reversed(alive):  # to and fro, so that a chain of facts falls in one pass
            reach, is_free = columns[j].reach, columns[j].is_free
            for row in reach:
                if reaching[row] + reaching[-row] == 2 if is_free else not reaching.get(-row):
                    for other in reach:
                        reaching[other] -= 1
                    break
            else:
                kept.append(j)
        alive = kept
    return sorted(alive)
