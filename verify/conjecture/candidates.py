"""Candidates for a counterexample: exact kernel matrices, and the quantities that they give."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from flint import fmpq, fmpq_mat

from ..convex.lemke import complementary
from ..crosschecks.instances import Example, Values
from ..crosschecks.shrinking import shrunk
from ..library.svm import n
from ..logic.evaluator import Evaluator
from ..logic.terms import Variable
from ..numerics.ldl import ldl
from ..numerics.rationals import as_fmpq
from .model import Conjecture, KernelSum

Shape = tuple[tuple[int, tuple[int, ...]], ...]  # the kernel Σ M^power·ffᵀ, as pairs (power, f)


def sum_of_squares(squares: Iterable[tuple[fmpq, Sequence[fmpq | int]]], size: int) -> fmpq_mat:
    """Σ weight·ffᵀ over pairs (weight, f). It is PSD if no weight is negative."""
    parts = (fmpq_mat(size, 1, f) * fmpq_mat(1, size, f) * weight for weight, f in squares)
    return sum(parts, fmpq_mat(size, size))


@dataclass(frozen=True, eq=False)
class Candidate:
    """A PSD matrix for each of the conjecture's kernels, in their order."""

    conjecture: Conjecture
    matrices: Sequence[fmpq_mat]

    @staticmethod
    def one_point(conjecture: Conjecture, numbers: Iterable[fmpq | int]) -> Candidate:
        return Candidate(conjecture, [fmpq_mat([[number]]) for number in numbers])

    @staticmethod
    def shaped(conjecture: Conjecture, shapes: Sequence[Shape], M: int) -> Candidate:
        squares = ([(fmpq(M) ** power, list(f)) for power, f in shape] for shape in shapes)
        return Candidate(conjecture, [sum_of_squares(x, len(x[0][1])) for x in squares])

    @property
    def size(self) -> int:
        return self.matrices[0].nrows()

    def scaled(self, factor: fmpq) -> Candidate:
        return Candidate(self.conjecture, [K * factor for K in self.matrices])

    def repeated(self, times: int) -> Candidate:
        """So many orthogonal copies of its first point, which multiply each q and ‖α‖₁."""
        diagonal = fmpq_mat([[int(i == j) for j in range(times)] for i in range(times)])
        return Candidate(self.conjecture, [diagonal * K[0, 0] for K in self.matrices])

    @cached_property
    def alphas(self) -> dict[KernelSum, list[fmpq]] | None:
        """Each SVM's optimum; None if one has none."""
        found, kernels = {}, dict(zip(self.conjecture.kernels, self.matrices, strict=True))
        for kernel_sum in self.conjecture.sums:
            parts = (kernels[name] * as_fmpq(weight) for name, weight in kernel_sum.weights)
            matrix = sum(parts, fmpq_mat(self.size, self.size)).tolist()
            for k, row in enumerate(matrix):
                row[k] += kernel_sum.ridge
            if (alpha := complementary(matrix, [fmpq(-1)] * self.size, fmpq, 0)) is None:
                return None
            found[kernel_sum] = alpha
        return found

    @cached_property
    def quantities(self) -> dict[Variable, fmpq] | None:
        """The value of each q(…) and l1(…); None if the hypotheses are not met."""
        if self.alphas is None:
            return None
        found = {}
        for x, (name, kernel_sum) in self.conjecture.quantities.items():
            alpha, ridge = self.alphas[kernel_sum], kernel_sum.ridge if name == "q" else 0
            found[x] = sum(a - ridge * a * a for a in alpha)
        is_defined = all(Evaluator().truth(each, found) for each in self.conjecture.defined)
        return found if is_defined else None

    def violates(self, conjecture: Conjecture) -> bool:
        known = self.quantities
        return known is not None and Evaluator().truth(conjecture.relation, known) is False

    def example(self) -> Example:
        """For the statement's own variables."""
        kernels = zip(self.conjecture.kernels.values(), self.matrices, strict=True)
        return {n: self.size} | {kernel: matrix.tolist() for kernel, matrix in kernels}

    def shrunk(self, serves: Callable[[Candidate], bool]) -> Candidate:
        """With fewer points and fewer digits, for as long as it still serves."""
        kernels = [kernel.family for kernel in self.conjecture.kernels.values()]

        def candidate(values: Values) -> Candidate:
            order = range(1, values[n][()] + 1)
            rows = ([[values[K][i, j] for j in order] for i in order] for K in kernels)
            return Candidate(self.conjecture, list(map(fmpq_mat, rows)))

        def still_serves(values: Values) -> bool:
            found = candidate(values)
            return (
                found.size > 0
                and all(ldl(K.tolist()) is not None for K in found.matrices)
                and serves(found)
            )

        places = list(product(range(1, self.size + 1), repeat=2))
        values: Values = {n: {(): self.size}}
        for K, matrix in zip(kernels, self.matrices, strict=True):
            values[K] = dict(zip(places, matrix.entries(), strict=True))
        return candidate(shrunk(self.conjecture.statement, values, still_serves))
