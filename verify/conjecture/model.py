"""A conjecture: relations between quantities of SVMs, and the statement that they stand for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add

from flint import fmpq

from ..library.inner_products import identity
from ..library.svm import DUAL_SVMS, SVM, PSDMatrix, kernel, labels, m, n, t, y
from ..logic.substitution import call, substitute
from ..logic.terms import REAL, SEQUENCE, Lambda, Number, Term, Variable, as_term
from ..notation.abbreviations import psd, trace
from ..notation.arrays import NAME, Array, array, real, summation
from ..notation.letters import SUBSCRIPTS
from ..tactics.facts import Given
from ..tactics.statement import Statement

CONSTANT, ONE = real("c"), Number(1)
IDENTITY = "I"


def member_of(family: str) -> str:
    """How the member t of a family of kernels is named."""
    return f"{family}[t]"


def sum_of(family: str) -> str:
    """How the sum of a family of kernels is named."""
    return f"sum({member_of(family)})"


def at_member(name: str, member: int) -> str:
    """A name such as q(K[t]), for one member of the family."""
    return re.sub(r"(sum\(.*?\))|\[t\]", lambda found: found[1] or f"[{member}]", name)


@dataclass(frozen=True)
class KernelSum:
    """A weighted sum of matrices: kernels, I, the member t of a family, or the sum of a family."""

    weights: tuple[tuple[str, Term], ...]

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.weights]

    @cached_property
    def is_indexed(self) -> bool:
        return any(name.endswith("]") for name in self.names)

    def __str__(self) -> str:
        return "+".join(name if w == ONE else f"{_typed(w)}*{name}" for name, w in self.weights)

    def matrix(self, matrices: Mapping[str, Array]) -> Array:
        return reduce(add, (matrices[x] if w == ONE else w * matrices[x] for x, w in self.weights))


@dataclass(frozen=True)
class Training:
    """The SVM of a sum of kernels. `C` is None for a hard margin."""

    kernel: KernelSum
    C: Term | None = None
    hinge: bool = False
    bias: bool = False

    def __str__(self) -> str:
        options = [f"C={_typed(self.C)}"] if self.C is not None else []
        return ", ".join(
            [str(self.kernel), *options, *["loss=hinge"] * self.hinge, *["bias=True"] * self.bias]
        )

    def solution(self, matrices: Mapping[str, Array], alpha: Array, xi: Array) -> SVM:
        """The hypothesis that α, and with squared slack ξ, is this SVM's optimum on these matrices."""
        loss = "hinge" if self.hinge else "hard" if self.C is None else "squared"
        parameters = [self.kernel.matrix(matrices), *[self.C] * (loss != "hard"), *[y] * self.bias]
        return DUAL_SVMS[loss, self.bias].solution(*parameters, alpha, *[xi] * (loss == "squared"))


def _typed(number: Term) -> str:
    shown = str(number.value) if isinstance(number, Number) else str(number)
    return f"({shown})" if " " in shown else shown


@dataclass(frozen=True)
class Quantity:
    """q or l1 of an SVM, or the trace of its matrix. For the member t of a family it depends on t."""

    name: str
    of: Training

    @cached_property
    def variable(self) -> Variable:
        return Variable(f"{self.name}({self.of})", SEQUENCE if self.of.kernel.is_indexed else REAL)

    @property
    def term(self) -> Term:
        return call(self.variable, t) if self.of.kernel.is_indexed else self.variable


@dataclass(frozen=True)
class Conjecture:
    """If the `hypotheses` hold, so does `conclusion`. A variable stands for each of the `quantities`.

    `conditions` are on the parameters alone. Each pair in `orders` is a smaller and a larger matrix.
    """

    text: str
    conclusion: Term
    quantities: tuple[Quantity, ...]
    conditions: tuple[Term, ...] = ()
    hypotheses: tuple[Term, ...] = ()
    orders: tuple[tuple[KernelSum, KernelSum], ...] = ()
    seeks_constant: bool = False  # is c the unknown of `best`, and no parameter?

    @cached_property
    def trainings(self) -> list[Training]:
        """The smaller sums first."""
        named = dict.fromkeys(
            each_one.of for each_one in self.quantities if each_one.name != "trace"
        )
        return sorted(named, key=lambda training: len(training.kernel.weights))

    @cached_property
    def kernel_sums(self) -> list[KernelSum]:
        return [*(x.of.kernel for x in self.quantities), *(x for pair in self.orders for x in pair)]

    @cached_property
    def kernels(self) -> dict[str, PSDMatrix]:
        """The variable for each kernel, and for each family under the name of its member t."""
        names = {
            x.removeprefix("sum(").removesuffix(")")
            for each_one in self.kernel_sums
            for x in each_one.names
        }
        return {
            name: kernel(
                f"K_{name[1:].removesuffix('[t]').strip('_')}".removesuffix("_"),
                m if "[" in name else None,
            )
            for name in sorted(names - {IDENTITY}, key=lambda name: (len(name), name))
        }

    @cached_property
    def parameters(self) -> list[Variable]:
        weights = [w for each_one in self.kernel_sums for _, w in each_one.weights]
        caps = [x.C for x in self.trainings if x.C is not None]
        terms = (self.conclusion, *self.conditions, *self.hypotheses, *weights, *caps)
        free = (
            frozenset().union(*(term.free for term in terms))
            - {n, m}
            - {x.variable for x in self.quantities}
        )
        return sorted(
            free - {CONSTANT} if self.seeks_constant else free, key=lambda variable: variable.name
        )

    @property
    def has_family(self) -> bool:
        return any("[" in name for name in self.kernels)

    @property
    def has_bias(self) -> bool:
        return any(training.bias for training in self.trainings)

    @cached_property
    def matrices(self) -> dict[str, Array]:
        """The matrix for each name in a kernel sum."""
        found: dict[str, Array] = {IDENTITY: identity(n)}
        for name, K in self.kernels.items():
            found |= (
                {name: K[t], f"sum({name})": summation(t, m, K[t])} if "[" in name else {name: K}
            )
        return found

    @cached_property
    def svms(self) -> dict[Training, SVM]:
        def vector(name: str, training: Training) -> Array:
            return array(name, m, n)[t] if training.kernel.is_indexed else array(name, n)

        return {
            x: x.solution(self.matrices, vector(f"alpha_{place}", x), vector(f"xi_{place}", x))
            for place, x in enumerate(self.trainings, 1)
        }

    def meanings(self, svms: Mapping[Training, SVM]) -> dict[Variable, Term]:
        """What each quantity's variable stands for."""
        found = {}
        for quantity in self.quantities:
            term = (
                self._trace(quantity.of.kernel)
                if quantity.name == "trace"
                else getattr(svms[quantity.of], quantity.name)
            )
            found[quantity.variable] = Lambda(t, term) if quantity.of.kernel.is_indexed else term
        return found

    def _trace(self, kernel_sum: KernelSum) -> Term:
        traces = (
            (w, n if x == IDENTITY else trace(self.matrices[x])) for x, w in kernel_sum.weights
        )
        return reduce(add, (own if w == ONE else w * own for w, own in traces))

    def about_optima(self, formula: Term) -> Term:
        """The formula, with each quantity replaced by what it stands for."""
        return substitute(formula, self.meanings(self.svms))

    @cached_property
    def statement(self) -> Statement:
        """What the text says, about matrices and their optima."""
        orders = [
            psd(larger.matrix(self.matrices) - smaller.matrix(self.matrices))
            for smaller, larger in self.orders
        ]
        optima = [
            svm.for_each(t, m) if x.kernel.is_indexed else svm for x, svm in self.svms.items()
        ]
        given: Given = [
            n >= 1,
            *self.kernels.values(),
            *[labels] * self.has_bias,
            *self.conditions,
            *orders,
            *optima,
        ]
        return Statement(
            [given, *map(self.about_optima, self.hypotheses)], self.about_optima(self.conclusion)
        )

    @property
    def wording(self) -> list[str]:
        """Its hypotheses, in a few sentences."""
        names = ", ".join(f"{x} (t = 1 … m, m ≥ 1)" if "[" in x else x for x in self.kernels)
        over = [f"all labelled PSD matrices {names} of one size n ≥ 1" if names else "every n ≥ 1"]
        over += ["all labels ±1"] * self.has_bias
        over += [f"all real {', '.join(map(str, self.parameters))}"] * bool(self.parameters)
        optima = [
            f"α{str(k).translate(SUBSCRIPTS)}{'[t]' * x.kernel.is_indexed} solves {x}"
            for k, x in enumerate(self.trainings, 1)
        ]
        stated = [*self.conditions, *(f"{a} ⪯ {b}" for a, b in self.orders), *self.hypotheses]
        assumed = [str(x).replace(")[t]", ")") for x in stated]  # q(K[t]) shows its index already
        return [
            f"For {' and '.join(over)}{', provided that these optima exist' * bool(optima)}.",
            *[f"Here {'; '.join([*optima, *assumed])}."] * bool(optima or assumed),
        ]

    def as_typed(self, parameter: Variable) -> str:
        """A parameter's name as the text has it: lam or alpha, where a formula has λ or α."""
        names = (x for x in re.findall(r"[A-Za-z]\w*", self.text) if re.fullmatch(NAME, x))
        return next((x for x in names if real(x) == parameter), parameter.name)

    def with_constant(self, number: fmpq | int) -> Conjecture:
        """With this value for c."""
        values = {CONSTANT: as_term(number)}
        hypotheses = tuple(substitute(x, values) for x in self.hypotheses)
        return replace(self, conclusion=substitute(self.conclusion, values), hypotheses=hypotheses)
