"""Candidates for a counterexample: exact kernel matrices, and the quantities that they give."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import product
from typing import Any, cast

from flint import fmpq, fmpq_mat

from ..convex import lemke
from ..crosschecks.instances import Example, Values
from ..crosschecks.shrinking import shrunk
from ..library.svm import DUAL_SVMS, C, kernel, m, n, y
from ..logic.certificate import Entries
from ..logic.evaluator import Evaluator
from ..logic.terms import And, Term, Variable
from ..logic.values import Environment, Undefined, value
from ..notation.optimality import Optimality, as_optimality
from ..numerics.ldl import ldl
from .model import IDENTITY, Conjecture, KernelSum, Quantity, Training

Shape = tuple[tuple[int, tuple[int, ...]], ...]  # the kernel Σ M^power·ffᵀ, as pairs (power, f)
_K = kernel("K")
MAX_SHRUNK = 8  # points, beyond which a candidate is left as it is


def sum_of_squares(squares: Iterable[tuple[fmpq, Sequence[fmpq | int]]], size: int) -> fmpq_mat:
    """Σ weight·ffᵀ over pairs (weight, f). It is PSD if no weight is negative."""
    parts = (fmpq_mat(size, 1, f) * fmpq_mat(1, size, f) * weight for weight, f in squares)
    return sum(parts, fmpq_mat(size, size))


def slots(conjecture: Conjecture, members: int) -> list[tuple[str, int]]:
    """Each kernel's name with 0, and each family's with 1 to the number of its members."""
    return [
        (x, k) for x in conjecture.kernels for k in (range(1, members + 1) if "[" in x else [0])
    ]


@cache
def _program(hinge: bool, bias: bool) -> Optimality:
    program = DUAL_SVMS["hinge" if hinge else "hard", bias]
    return cast(Optimality, as_optimality(program.optimal(*program.arguments)))


def _optimum(
    training: Training, matrix: list[list[Any]], cap: fmpq | None, labels: Sequence[int]
) -> list[fmpq] | None:
    """α for the library's program with the hinge loss or a bias, on this matrix."""
    env: Environment = {n: len(labels), C: cap, y.family: lambda i: labels[i - 1]}
    env[_K.family] = lambda i, j: matrix[i - 1][j - 1]
    _, problem = _program(training.hinge, training.bias).problem(env, lambda _, at: at)
    return found.point if (found := lemke.minimise(problem, fmpq)) else None


@dataclass(frozen=True, eq=False)
class Candidate:
    """A PSD matrix for each of the `slots`, with the parameters' values and the points' labels."""

    conjecture: Conjecture
    matrices: Sequence[fmpq_mat]
    parameters: Mapping[Variable, fmpq] = field(default_factory=dict)
    labels: Sequence[int] = (1,)
    members: int = 1

    @property
    def size(self) -> int:
        return len(self.labels)

    def with_matrices(self, matrices: Sequence[fmpq_mat]) -> Candidate:
        """With other matrices. If they have another size, the labels alternate."""
        size = matrices[0].nrows() if matrices else self.size
        labels = self.labels if size == self.size else [(-1) ** i for i in range(size)]
        return replace(self, matrices=matrices, labels=labels)

    def shaped(self, shapes: Sequence[Shape], M: int) -> Candidate:
        squares = ([(fmpq(M) ** power, list(f)) for power, f in shape] for shape in shapes)
        return self.with_matrices([sum_of_squares(x, len(x[0][1])) for x in squares])

    def scaled(self, factor: fmpq) -> Candidate:
        return self.with_matrices([K * factor for K in self.matrices])

    def repeated(self, times: int) -> Candidate:
        """So many orthogonal copies of its first point, which multiply each q and ‖α‖₁."""
        diagonal = fmpq_mat([[int(i == j) for j in range(times)] for i in range(times)])
        labels = [(-1) ** i for i in range(times)]
        return replace(self, matrices=[diagonal * K[0, 0] for K in self.matrices], labels=labels)

    @cached_property
    def _numbers(self) -> Environment:
        return {**self.parameters, n: self.size, m: self.members}

    @cached_property
    def _by_slot(self) -> dict[tuple[str, int], fmpq_mat]:
        return dict(zip(slots(self.conjecture, self.members), self.matrices, strict=True))

    @property
    def meets_conditions(self) -> bool:
        """Are the hypotheses on the parameters alone met?"""
        return bool(Evaluator().truth(And(*self.conjecture.conditions), self._numbers))

    def _matrix(self, kernel: KernelSum, member: int) -> fmpq_mat:
        total = fmpq_mat(self.size, self.size)
        for name, weight in kernel.weights:
            factor = fmpq(value(weight, self._numbers))
            for i in range(self.size) if name == IDENTITY else ():
                total[i, i] += factor
            for (own, k), K in self._by_slot.items():
                if name == f"sum({own})" or (name == own and k in (0, member)):
                    total += K * factor
        return total

    def alpha(self, training: Training, member: int = 0) -> list[fmpq]:
        """An SVM's optimum. Raises Undefined if it has none."""
        matrix = self._matrix(training.kernel, member).tolist()
        cap = None if training.C is None else fmpq(value(training.C, self._numbers))
        for k, row in enumerate(matrix) if cap and not training.hinge else ():
            row[k] += 1 / cap  # type: ignore[operator]  # squared slack is a hard margin on K + I/C
        if training.hinge or training.bias:
            alpha = _optimum(training, matrix, cap, self.labels)
        else:  # its KKT conditions need no setting up
            alpha = lemke.complementary(matrix, [fmpq(-1)] * self.size, fmpq, 0)
        if not alpha:
            raise Undefined
        return list(alpha)

    @cached_property
    def quantities(self) -> Environment | None:
        """The value of each variable of the conjecture; None if the hypotheses are not met."""
        conjecture, found, alphas = self.conjecture, dict(self._numbers), {}
        members = range(1, self.members + 1)

        def measured(quantity: Quantity, member: int) -> fmpq:
            K = self._matrix(quantity.of.kernel, member)
            if quantity.name == "trace":
                return sum(K[i, i] for i in range(self.size))
            if (key := (quantity.of, member)) not in alphas:
                alphas[key] = fmpq_mat(self.size, 1, self.alpha(*key))
            alpha = alphas[key]
            return (
                sum(alpha.entries())
                if quantity.name == "l1"
                else (alpha.transpose() * K * alpha)[0, 0]
            )

        if not self.meets_conditions:
            return None
        with suppress(Undefined):
            for smaller, larger in conjecture.orders:
                if ldl((self._matrix(larger, 0) - self._matrix(smaller, 0)).tolist()) is None:
                    return None
            for each in conjecture.quantities:
                is_indexed = each.of.kernel.is_indexed
                found[each.variable] = (
                    Entries({(k,): measured(each, k) for k in members})
                    if is_indexed
                    else measured(each, 0)
                )
            return found if Evaluator().truth(And(*conjecture.hypotheses), found) else None
        return None

    def violates(self, conclusion: Term) -> bool:
        return (
            self.quantities is not None and Evaluator().truth(conclusion, self.quantities) is False
        )

    def values(self) -> Values:
        """For the statement's own variables."""
        found: Values = {x: {(): number} for x, number in self._numbers.items()}
        found[y.family] = {(i,): fmpq(label) for i, label in enumerate(self.labels, 1)}
        places = list(product(range(1, self.size + 1), repeat=2))
        for (name, k), K in self._by_slot.items():
            entries = {(k, *at) if k else at: x for at, x in zip(places, K.entries(), strict=True)}
            found.setdefault(self.conjecture.kernels[name].family, {}).update(entries)
        return found

    def example(self) -> Example:
        return dict(self.values().items())

    def _with_values(self, values: Values) -> Candidate:
        order, members = range(1, values[n][()] + 1), values[m][()]

        def matrices() -> Iterator[fmpq_mat]:
            for name, k in slots(self.conjecture, members):
                entries = values[self.conjecture.kernels[name].family]
                yield fmpq_mat(
                    [[entries[(k, i, j) if k else (i, j)] for j in order] for i in order]
                )

        parameters = {x: fmpq(values[x][()]) for x in self.parameters}
        labels = [int(values[y.family][i,]) for i in order]
        return Candidate(self.conjecture, list(matrices()), parameters, labels, members)

    def shrunk(self, serves: Callable[[Candidate], bool]) -> Candidate:
        """With fewer points and fewer digits, for as long as it still serves."""

        def still_serves(values: Values) -> bool:
            if min(values[n][()], values[m][()]) < 1 or any(
                x * x != 1 for x in values[y.family].values()
            ):
                return False
            found = self._with_values(values)
            is_psd = all(K == K.transpose() and ldl(K.tolist()) is not None for K in found.matrices)
            return is_psd and serves(found)

        if self.size > MAX_SHRUNK:
            return self
        return self._with_values(shrunk(self.conjecture.statement, self.values(), still_serves))
