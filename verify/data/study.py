"""The SVMs of some kernels, and of their sums, on one data set. Each is solved once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np
from flint import arb

from ..errors import BadInput
from ..numerics.formatting import decimal
from ..numerics.precision import working_precision
from ..numerics.rationals import as_fmpq
from ..svm.api import MAX_KERNELS
from ..svm.clock import GRACE, OUT_OF_TIME, Clock
from ..svm.gram import FromGram
from ..svm.kernels import Kernel, parse
from ..svm.matrices import Features, FromData, KernelSource
from ..svm.numbers import Numbers
from ..svm.prediction import decisions, reproduces, signed_weights
from ..svm.solution import OF_ANY_SIGN, UNKNOWN, CertifiedSolve, NotSeparable, SolveStatus
from ..svm.solver import Solver
from .datasets import Dataset, load_gram
from .held_out import HeldOut

SECONDS = 60  # for all the solves, if the user sets no limit
PATIENCE = 5  # of those, for all the searches for a huge q
Member = tuple[str, Kernel | Numbers]
SolveResult = CertifiedSolve | NotSeparable


class Errors(NamedTuple):
    """Of one SVM: a certified bound on its leave-one-out errors, and its errors on the test rows.

    Each is None if there is no classifier to speak of.
    """

    left_out: int | None
    on_test: int | None


def members_of(dataset: Dataset, specs: Sequence[str], grams: Sequence[Path]) -> list[Member]:
    """The named kernels to study: the file's own matrix, the `specs` or a default, and the `grams`."""
    members: list[Member] = [("precomputed", dataset.gram)] if dataset.gram else []
    if specs and not dataset.features:
        raise BadInput("the file is a Gram matrix, so --kernel has no features to work on")
    if len(members) + len(specs) + len(grams) > MAX_KERNELS:
        raise BadInput(f"the limit is {MAX_KERNELS} kernels")
    if dataset.features:
        floats = dataset.features.floats
        chosen = [parse(spec, floats) for spec in specs] or _usual_family(parse("rbf", floats))
        members += [(str(kernel), kernel) for kernel in chosen]
    return members + [(str(path), load_gram(path, len(dataset.labels))) for path in grams]


def _usual_family(rbf: Kernel) -> list[Kernel]:
    """Three RBF widths round scikit-learn's default, a quadratic kernel, and the linear one."""
    widths = [replace(rbf, gamma=Fraction(decimal(rbf.gamma * k, 3))) for k in (16, 4, 1)]
    return [*widths, Kernel("poly", widths[-1].gamma, 2, Fraction(1)), Kernel("linear")]


@dataclass
class Study:
    """All the solves end within `seconds` of its making. None means that the user set no limit:
    they then have a minute, and soon give up on a huge q. `say` is told of their progress.
    """

    dataset: Dataset
    members: list[Member]
    C: Fraction | None
    digits: int
    seconds: float | None
    say: Callable[[str], object] = lambda _: None
    held_out: HeldOut | None = None
    solved: dict[tuple[tuple[int, ...], Fraction], SolveResult] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._errors: dict[tuple[int, ...], Errors] = {}
        self._seconds = SECONDS if self.seconds is None else self.seconds
        self._patience = PATIENCE if self.seconds is None else math.inf
        self._deadline, data = monotonic() + self._seconds, self.dataset.features
        self._features = data and Features(data, self.dataset.rows)
        self._alone = {
            k: FromGram([gram], name)
            for k, (name, gram) in enumerate(self.members)
            if isinstance(gram, Numbers) and len(self.members) > 1
        }
        squares = [self._matrix([k]).squared_radius for k in range(len(self.members))]
        with working_precision(128):
            self.radii = [arb(as_fmpq(square)).sqrt() for square in squares]

    def _matrix(self, which: Sequence[int]) -> KernelSource:
        chosen = [self.members[k] for k in which]
        kernels = [kernel for _, kernel in chosen if isinstance(kernel, Kernel)]
        grams = [gram for _, gram in chosen if isinstance(gram, Numbers)]
        name = " + ".join(name for name, gram in chosen if isinstance(gram, Numbers))
        summands = [self._alone[k] for k in which if k in self._alone]
        if not (kernels and self._features):
            return FromGram(grams, name, summands)
        return FromData(self._features, kernels, FromGram(grams, name, summands) if grams else None)

    def solve(self, which: Sequence[int], times_C: int = 1) -> SolveResult:
        """The SVM of the sum of these kernels, with slack at this multiple of C if there is one."""
        ridge = 1 / (self.C * times_C) if self.C else Fraction(0)
        if (key := (tuple(which), ridge)) not in self.solved:
            is_shown = times_C == 1 and len(which) in (1, len(self.members))
            self.solved[key] = self._solve(which, ridge, is_shown)
        return self.solved[key]

    def errors(self, which: Sequence[int]) -> Errors:
        """Those of the SVM of the sum of these kernels."""
        size = None if isinstance(self.solve(which), NotSeparable) else len(self.dataset.labels)
        return self._errors.get(tuple(which), Errors(size, None))

    def _on_test(self, which: Sequence[int], found: CertifiedSolve, ridge: Fraction) -> int | None:
        """A row at which the classifier's value is 0 counts as an error."""
        if not (self.held_out and self.dataset.features and found.is_near_optimum):
            return None
        points, labels, _ = self.held_out
        features = self.dataset.features.floats
        features = np.pad(features, [(0, 0), (0, points.shape[1] - features.shape[1])])
        kernels = [kernel for k in which if isinstance(kernel := self.members[k][1], Kernel)]
        weights = signed_weights(found, self.dataset.labels)
        evaluate = partial(decisions, kernels, features[found.support], weights)
        if not reproduces(lambda rows: evaluate(features[rows]), found, self.dataset.labels, ridge):
            return None
        return int((labels * evaluate(points) <= 0).sum())

    def _solve(self, which: Sequence[int], ridge: Fraction, counts_errors: bool) -> SolveResult:
        if (start := monotonic()) > self._deadline + GRACE:
            is_supplied = any(isinstance(self.members[k][1], Numbers) for k in which)
            unknown = OF_ANY_SIGN if is_supplied and ridge else UNKNOWN
            return CertifiedSolve(SolveStatus.UNDECIDED, enclosure=unknown, reason=OUT_OF_TIME)
        name = self.members[which[0]][0] if len(which) == 1 else f"the sum of {len(which)} kernels"
        # Each solve that may follow is kept half of an equal share of the time.
        count = len(self.members)
        expected = 1 if count == 1 else count * (2 if self.C else 1) + 2
        later = max(expected - len(self.solved) - 1, int(count > 1))
        each = min(self._seconds / expected / 2, max(self._deadline - start, 0) / (later + 1))
        clock = Clock(self._deadline - later * each, lambda stage: self.say(f"{name}: {stage}"))
        patience = max(self._patience / min(later + 1, 3), 0.5)
        solver = Solver(
            self._matrix(which), self.dataset.labels, ridge, self.digits, clock, patience
        )
        try:
            found = solver.solve()
            if counts_errors:
                self._errors[tuple(which)] = Errors(
                    len(solver.leave_one_out()), self._on_test(which, found, ridge)
                )
            return found
        except NotSeparable as certificate:
            return NotSeparable(certificate.weights)  # its traceback would hold the solver
        finally:
            if solver.huge_since:
                self._patience -= monotonic() - solver.huge_since
