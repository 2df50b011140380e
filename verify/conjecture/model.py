"""A conjecture: a relation between quantities of SVMs, and the statement that it stands for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from operator import add
from typing import Any

from ..library.svm import SVM, Kernel, hard_margin, n, with_slack
from ..logic.substitution import substitute
from ..logic.terms import Eq, Not, Term, Variable, as_term
from ..notation.arrays import Array, array, real
from ..tactics.facts import Hypothesis

CONSTANT = real("c")


@dataclass(frozen=True)
class Machine:
    """The SVM of a weighted sum of kernels. `C` is None for a hard margin."""

    weights: tuple[tuple[str, Fraction], ...]
    C: Fraction | None

    @property
    def kernels(self) -> list[str]:
        return [name for name, _ in self.weights]

    def __str__(self) -> str:
        parts = "+".join(
            name if weight == 1 else f"{weight}*{name}" for name, weight in self.weights
        )
        return parts if self.C is None else f"{parts}, C={self.C}"

    def solution(self, kernels: Mapping[str, Array], alpha: Array, xi: Array) -> SVM:
        parts = (
            kernels[name] if w == 1 else as_term(w) * kernels[name] for name, w in self.weights
        )
        K = reduce(add, parts)
        return (
            hard_margin.solution(K, alpha)
            if self.C is None
            else with_slack.solution(K, as_term(self.C), alpha, xi)
        )


@dataclass(frozen=True)
class Conjecture:
    """`relation` is as typed, with a real variable in the place of each q(…) and l1(…)."""

    text: str
    relation: Term
    quantities: dict[Variable, tuple[str, Machine]]
    denominators: tuple[Term, ...]

    @cached_property
    def machines(self) -> list[Machine]:
        """The smaller sums first."""
        named = dict.fromkeys(machine for _, machine in self.quantities.values())
        return sorted(named, key=lambda machine: len(machine.weights))

    @cached_property
    def kernels(self) -> dict[str, Kernel]:
        names = sorted(
            {name for each in self.machines for name in each.kernels}, key=lambda x: (len(x), x)
        )
        shape = array("K", n, n)
        shown = {name: f"K_{name[1:]}" if name[1:] else name for name in names}
        return {
            name: Kernel(Variable(shown[name], shape.family.sort), shape.shape) for name in names
        }

    @cached_property
    def svms(self) -> dict[Machine, SVM]:
        return {
            machine: machine.solution(
                self.kernels, array(f"alpha_{place}", n), array(f"xi_{place}", n)
            )
            for place, machine in enumerate(self.machines, 1)
        }

    def meanings(self, svms: Mapping[Machine, SVM]) -> dict[Variable, Term]:
        return {x: getattr(svms[machine], name) for x, (name, machine) in self.quantities.items()}

    def spelled_out(self, formula: Term) -> Term:
        return substitute(formula, self.meanings(self.svms))

    @property
    def defined(self) -> list[Term]:
        return [Not(Eq(denominator, 0)) for denominator in self.denominators]

    @cached_property
    def given(self) -> list[Any]:
        nonzero = [Hypothesis(self.spelled_out(formula)) for formula in self.defined]
        return [*self.kernels.values(), *self.svms.values(), *nonzero]

    def with_constant(self, number: Any) -> Conjecture:
        values = {CONSTANT: as_term(number)}
        denominators = tuple(substitute(each, values) for each in self.denominators)
        return replace(self, relation=substitute(self.relation, values), denominators=denominators)
