"""A conjecture: a relation between quantities of SVMs, and the statement that it stands for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from operator import add

from flint import fmpq

from ..library.svm import SVM, PSDMatrix, hard_margin, kernel, n, with_slack
from ..logic.substitution import substitute
from ..logic.terms import Eq, Not, Term, Variable, as_term
from ..notation.arrays import Array, array, real
from ..numerics.rationals import as_fmpq
from ..tactics.statement import Statement

CONSTANT = real("c")


@dataclass(frozen=True)
class KernelSum:
    """The SVM of a weighted sum of kernels. `C` is None for a hard margin."""

    weights: tuple[tuple[str, Fraction], ...]
    C: Fraction | None

    @property
    def kernels(self) -> list[str]:
        return [name for name, _ in self.weights]

    @property
    def ridge(self) -> fmpq:
        """Slack is a hard margin on the kernel plus this multiple of the identity."""
        return fmpq(0) if self.C is None else 1 / as_fmpq(self.C)

    def __str__(self) -> str:
        parts = "+".join(name if w == 1 else f"{w}*{name}" for name, w in self.weights)
        return parts if self.C is None else f"{parts}, C={self.C}"

    def solution(self, kernels: Mapping[str, Array], alpha: Array, xi: Array) -> SVM:
        """The hypothesis that α, and with slack ξ, is this SVM's optimum on these matrices."""
        K = reduce(add, (kernels[x] if w == 1 else w * kernels[x] for x, w in self.weights))
        if self.C is None:
            return hard_margin.solution(K, alpha)
        return with_slack.solution(K, as_term(self.C), alpha, xi)


@dataclass(frozen=True)
class Conjecture:
    """`relation` is as typed, with a real variable in the place of each q(…) and l1(…)."""

    text: str
    relation: Term
    quantities: dict[Variable, tuple[str, KernelSum]]
    denominators: tuple[Term, ...]

    @cached_property
    def sums(self) -> list[KernelSum]:
        """The smaller sums first."""
        named = dict.fromkeys(kernel_sum for _, kernel_sum in self.quantities.values())
        return sorted(named, key=lambda kernel_sum: len(kernel_sum.weights))

    @cached_property
    def kernels(self) -> dict[str, PSDMatrix]:
        names = {name for each in self.sums for name in each.kernels}
        return {
            name: kernel(f"K_{name[1:].strip('_')}".removesuffix("_"))
            for name in sorted(names, key=lambda name: (len(name), name))
        }

    @cached_property
    def svms(self) -> dict[KernelSum, SVM]:
        return {
            kernel_sum: kernel_sum.solution(
                self.kernels, array(f"alpha_{place}", n), array(f"xi_{place}", n)
            )
            for place, kernel_sum in enumerate(self.sums, 1)
        }

    def meanings(self, svms: Mapping[KernelSum, SVM]) -> dict[Variable, Term]:
        return {
            x: getattr(svms[kernel_sum], name) for x, (name, kernel_sum) in self.quantities.items()
        }

    def about_optima(self, formula: Term) -> Term:
        """The formula, with each q(…) and l1(…) replaced by what it stands for."""
        return substitute(formula, self.meanings(self.svms))

    @property
    def defined(self) -> list[Term]:
        return [Not(Eq(denominator, 0)) for denominator in self.denominators]

    @cached_property
    def statement(self) -> Statement:
        """What the text says, about matrices and their optima."""
        given = [*self.kernels.values(), *self.svms.values(), *map(self.about_optima, self.defined)]
        return Statement(given, self.about_optima(self.relation))

    @property
    def wording(self) -> list[str]:
        """Its hypotheses, in two sentences."""
        optima = [f"{svm.alpha.family} solves {each}" for each, svm in self.svms.items()]
        return [
            f"For all labelled PSD matrices {', '.join(self.kernels)} of one size n ≥ 1, "
            "provided that these optima exist.",
            f"Here {'; '.join([*optima, *map(str, self.defined)])}.",
        ]

    def with_constant(self, number: fmpq | int) -> Conjecture:
        values = {CONSTANT: as_term(number)}
        denominators = tuple(substitute(each, values) for each in self.denominators)
        return replace(self, relation=substitute(self.relation, values), denominators=denominators)
