"""The SVMs of some kernels, and of their sums, on one data set. Each is solved once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..errors import BadInput
from ..svm import kernels
from ..svm.certificate import NotSeparable
from ..svm.gram import FromGram
from ..svm.kernels import Kernel
from ..svm.matrices import FromData, Matrix, Mixed
from ..svm.numbers import Numbers
from ..svm.solver import Solution, Solver
from .datasets import Dataset, load_gram

MAX_KERNELS = 100
Member = tuple[str, Kernel | Numbers]
Outcome = Solution | NotSeparable


def members_of(dataset: Dataset, specs: Sequence[str], grams: Sequence[Path]) -> list[Member]:
    if len(specs) + len(grams) > MAX_KERNELS:
        raise BadInput(f"the limit is {MAX_KERNELS} kernels")
    members: list[Member] = [("precomputed", dataset.gram)] if dataset.gram else []
    if specs and not dataset.features:
        raise BadInput("the file is a Gram matrix, so --kernel has no features to work on")
    if dataset.features:
        floats = dataset.features.floats
        chosen = [kernels.parse(spec, floats) for spec in specs] or _usual_family(dataset.features)
        members += [(str(kernel), kernel) for kernel in chosen]
    return members + [(str(path), load_gram(path, len(dataset.labels))) for path in grams]


def _usual_family(features: Numbers) -> list[Kernel]:
    """Three RBF widths round scikit-learn's default, a quadratic kernel, and the linear one."""
    rbf = kernels.parse("rbf", features.floats)
    gammas = [
        Fraction(f"{Decimal(rbf.gamma.numerator) * k / rbf.gamma.denominator:.3g}")
        for k in (16, 4, 1)
    ]
    return [
        *(replace(rbf, gamma=gamma) for gamma in gammas),
        Kernel("poly", gammas[-1], 2, Fraction(1)),
        Kernel("linear"),
    ]


@dataclass
class Study:
    dataset: Dataset
    members: list[Member]
    C: Fraction | None
    digits: int
    seconds: float
    say: Callable[[str], Any] = lambda _: None
    solved: dict[Any, Outcome] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.radii = [
            self.matrix([k]).radius for k in range(len(self.members))
        ]  # refuses bad ones now

    def matrix(self, which: Sequence[int]) -> Matrix:
        chosen = [self.members[k] for k in which]
        computed = [kernel for _, kernel in chosen if isinstance(kernel, Kernel)]
        supplied = {name: gram for name, gram in chosen if isinstance(gram, Numbers)}
        matrices: list[Any] = []
        if computed and self.dataset.features:
            matrices.append(FromData(self.dataset.features, computed, self.dataset.rows))
        if supplied:
            grams = [gram for _, gram in chosen if isinstance(gram, Numbers)]
            matrices.append(FromGram(grams, " + ".join(supplied)))
        return matrices[0] if len(matrices) == 1 else Mixed(*matrices)

    def solve(self, which: Sequence[int], times_C: int = 1) -> Outcome:
        """The SVM of the sum of these kernels, with slack at this multiple of C if there is one."""
        ridge = 1 / (self.C * times_C) if self.C else Fraction(0)
        if (key := (tuple(which), ridge)) not in self.solved:
            name = (
                self.members[which[0]][0] if len(which) == 1 else f"the sum of {len(which)} kernels"
            )
            self.say(name)
            solver = Solver(
                self.matrix(which),
                self.dataset.labels,
                ridge,
                self.digits,
                self.seconds,
                lambda stage: self.say(f"{name}: {stage}"),
            )
            try:
                self.solved[key] = solver.solve()
            except NotSeparable as certificate:
                self.solved[key] = certificate.with_traceback(None)
        return self.solved[key]
