"""Exact instances of a conjecture, given by the features of each kernel at each point."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq, fmpq_mat

from ..convex.lemke import complementary
from ..library.svm import n
from ..logic.evaluator import gap
from ..logic.terms import Eq, Lt
from ..logic.values import Undefined, value
from ..numerics.formatting import decimal
from ..numerics.rationals import as_fmpq, as_fraction
from .model import Conjecture

Rows = list[list[Any]]
Shape = tuple[tuple[int, tuple[int, ...]], ...]  # the kernel Σ M^power·ffᵀ, as pairs (power, f)


@dataclass(frozen=True, eq=False)
class Example:
    """Kernel t is Σₖ weights[t][k]·fₖfₖᵀ, where fₖ is column k of features[t]. So it is PSD."""

    conjecture: Conjecture
    features: dict[str, Rows]
    weights: dict[str, list[Any]]

    @staticmethod
    def one_point(conjecture: Conjecture, numbers: Any) -> Example:
        pairs = dict(zip(conjecture.kernels, numbers, strict=True))
        return Example(
            conjecture, {name: [[1]] for name in pairs}, {name: [k] for name, k in pairs.items()}
        )

    @staticmethod
    def shaped(conjecture: Conjecture, shapes: Sequence[Shape], M: int) -> Example:
        pairs = dict(zip(conjecture.kernels, shapes, strict=True)).items()
        features = {
            name: list(map(list, zip(*(f for _, f in shape), strict=True))) for name, shape in pairs
        }
        weights = {name: [fmpq(M) ** power for power, _ in shape] for name, shape in pairs}
        return Example(conjecture, features, weights)

    def repeated(self, times: int) -> Example:
        """So many orthogonal copies. Every q and ‖α‖₁ is multiplied by their number."""
        features = {
            name: [
                [x * (k == copy) for k in range(times) for x in row]
                for copy in range(times)
                for row in rows
            ]
            for name, rows in self.features.items()
        }
        return Example(
            self.conjecture, features, {name: w * times for name, w in self.weights.items()}
        )

    @property
    def size(self) -> int:
        return len(next(iter(self.features.values())))

    @cached_property
    def kernels(self) -> dict[str, fmpq_mat]:
        found = {}
        for name, rows in self.features.items():
            weighted = [
                [x * w for x, w in zip(row, self.weights[name], strict=True)] for row in rows
            ]
            found[name] = fmpq_mat(weighted) * fmpq_mat(rows).transpose()
        return found

    @cached_property
    def alphas(self) -> dict[Any, list[Any]] | None:
        """None if some SVM has no optimum."""
        found = {}
        for machine in self.conjecture.machines:
            parts = (self.kernels[name] * as_fmpq(weight) for name, weight in machine.weights)
            matrix = sum(parts, fmpq_mat(self.size, self.size)).tolist()
            for k, row in enumerate(matrix if machine.C else ()):
                row[k] += 1 / as_fmpq(machine.C or 1)
            if (alpha := complementary(matrix, [fmpq(-1)] * self.size, fmpq, 0)) is None:
                return None
            found[machine] = alpha
        return found

    @cached_property
    def quantities(self) -> dict[Any, Any] | None:
        """None if the hypotheses are not met."""
        if self.alphas is None:
            return None
        found = {}
        for x, (name, machine) in self.conjecture.quantities.items():
            alpha = self.alphas[machine]
            slack = (
                sum(a * a for a in alpha) / as_fmpq(machine.C) if name == "q" and machine.C else 0
            )
            found[x] = sum(alpha) - slack
        try:
            return (
                found if all(value(each, found) for each in self.conjecture.denominators) else None
            )
        except Undefined:
            return None

    def violates(self, conjecture: Conjecture) -> bool:
        if self.quantities is None:
            return False
        spare, kind = gap(conjecture.relation, self.quantities), type(conjecture.relation)
        return spare != 0 if kind is Eq else spare <= 0 if kind is Lt else spare < 0

    def values(self) -> dict[Any, Any]:
        """For the statement's own variables."""
        found: dict[Any, Any] = {n: self.size}
        found |= {
            self.conjecture.kernels[name]: matrix.tolist() for name, matrix in self.kernels.items()
        }
        for machine, alpha in (self.alphas or {}).items():
            svm = self.conjecture.svms[machine]
            found[svm.alpha] = alpha
            if machine.C:
                found[svm.xi] = [a / as_fmpq(machine.C) for a in alpha]
        return found

    def scaled(self, factor: Any) -> Example:
        weights = {name: [w * factor for w in each] for name, each in self.weights.items()}
        return Example(self.conjecture, self.features, weights)

    def shrunk(self, still_serves: Callable[[Example], bool]) -> Example:
        """With fewer points, fewer features and fewer digits, for as long as it still serves."""
        best = self
        while simpler := next(filter(still_serves, best._smaller()), None):
            best = simpler
        best = next(filter(still_serves, [best._normalised()]), best)
        for _ in range(12):
            best = next(filter(still_serves, [best._tamed()]), best)
        return next(filter(still_serves, map(best._rounded, range(1, 12))), best)

    def _tamed(self) -> Example:
        """With the most extreme numbers brought some way towards 1."""

        def tame(x: Any) -> Any:
            size = abs(fmpq(x))
            zeros = len(str(size.numerator)) - len(str(size.denominator))
            return x / fmpq(10) ** int(zeros / 3) if x and abs(zeros) > 2 else x

        features = {
            name: [list(map(tame, row)) for row in rows] for name, rows in self.features.items()
        }
        return Example(
            self.conjecture,
            features,
            {name: list(map(tame, w)) for name, w in self.weights.items()},
        )

    def _smaller(self) -> Iterator[Example]:
        for point in range(self.size) if self.size > 1 else ():
            fewer = {name: rows[:point] + rows[point + 1 :] for name, rows in self.features.items()}
            yield Example(self.conjecture, fewer, self.weights)
        for name, weights in self.weights.items() if self.size > 1 else ():
            for k in range(len(weights)) if len(weights) > 1 else ():
                rows = [row[:k] + row[k + 1 :] for row in self.features[name]]
                fewer = {name: weights[:k] + weights[k + 1 :]}
                yield Example(self.conjecture, self.features | {name: rows}, self.weights | fewer)

    def _normalised(self) -> Example:
        """Scaled so that the first entry that is not zero is 1."""
        plain = (
            Example.one_point(self.conjecture, [K[0, 0] for K in self.kernels.values()])
            if self.size == 1
            else self
        )
        return plain.scaled(
            1 / next((x for K in self.kernels.values() for x in K.entries() if x), fmpq(1))
        )

    def _rounded(self, digits: int) -> Example:
        def short(number: Any, beside: Any = 0) -> fmpq:
            negligible = abs(number) * 10**digits < beside
            return as_fmpq(
                Fraction(0 if negligible else decimal(as_fraction(fmpq(number)), digits))
            )

        features = {
            name: [[short(x, min(1, max(map(abs, row)))) for x in row] for row in rows]
            for name, rows in self.features.items()
        }
        return Example(
            self.conjecture,
            features,
            {name: list(map(short, w)) for name, w in self.weights.items()},
        )
