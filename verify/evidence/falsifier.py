"""The search for counterexamples: Hypothesis, on small exact instances, with shrinking."""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import hypothesis
from flint import fmpq
from hypothesis import configuration
from hypothesis import strategies as st

from ..logic.terms import INTEGER, Family, Variable
from ..logic.values import Undefined
from ..notation.arrays import term_of
from ..tactics.lemma import Lemma
from .claims import Example
from .instances import INTEGERS, Instance, Unmet

LARGEST_SIZE = 3
NUMBERS = [fmpq(text) for text in "1 -1 2 0 1/2 -2 3 -1/2 1/4 3/2 1/3 -3 10 1/10 100 1/100".split()]  # noqa: SIM905
SCALES = [number for number in NUMBERS if number > 0]


class Choices:
    """A source of exact values. `choose` picks among options that are listed simplest first."""

    def __init__(self, statement: Lemma, choose: Callable[[Sequence[Any]], Any]) -> None:
        self.choose, self.kernels = choose, list[Any]()
        self.at_most = {term_of(k): v for k, v in statement.at_most.items()}
        self.sized = any(isinstance(variable.sort, Family) for variable in statement.variables)

    def draw(self, variable: Variable, indices: tuple[int, ...]) -> Any:
        if INTEGER not in (variable.sort, getattr(variable.sort, "gives", None)):
            return self.choose(NUMBERS)
        largest = self.at_most.get(variable, LARGEST_SIZE if self.sized else max(INTEGERS))
        return self.choose([k for k in INTEGERS if k <= largest and (k > 0 or not self.sized)])

    def kernel(self, size: int) -> list[list[Any]]:
        """A multiple of an earlier kernel, or of a Gram matrix that may have a diagonal added."""
        earlier = [each for each in self.kernels if len(each) == size]
        matrix = self.choose([None, None, *earlier[-1:]])
        if matrix is None:
            rank, ridge = self.choose(range(1, size + 1)), self.choose([0, 1, fmpq(1, 4)])
            rows = [[self.choose(NUMBERS[:9]) for _ in range(rank)] for _ in range(size)]
            matrix = [[sum(map(fmpq.__mul__, a, b)) + ridge * (a is b) for b in rows] for a in rows]
            self.kernels.append(matrix)
        scale = self.choose(SCALES)
        return [[scale * entry for entry in row] for row in matrix]


def completed(statement: Lemma, example: Example) -> Instance:
    """The example, with the simplest choice for anything that it leaves open. Raises Unmet."""
    return Instance(statement, Choices(statement, lambda options: options[0]), example)


@st.composite
def instances(draw: Any, statement: Lemma) -> Instance | None:
    """The Hypothesis strategy for a statement. None stands for a draw that misses its hypotheses."""
    source = Choices(statement, lambda options: options[draw(_position(len(options)))])
    with suppress(Unmet, Undefined):
        instance = Instance(statement, source)
        _ = instance.holds  # draws what only the conclusion mentions
        source.choose = lambda options: options[0]
        return instance
    return None


@cache
def _position(count: int) -> Any:
    return st.sampled_from(range(count))


@dataclass
class Attack:
    """`held` counts the instances that met the hypotheses and the conclusion."""

    held: int = 0
    unclear: int = 0  # the two sides are irrational and too close to tell apart, or undefined
    witness: Instance | None = None
    counterexample: Instance | None = None


class _Found(Exception):
    pass


def attack(statement: Lemma, seed: int, examples: int) -> Attack:
    result, outcomes = Attack(), Counter[bool | None]()

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
    )
    @hypothesis.given(instances(statement))
    def probe(instance: Instance | None) -> None:
        matters = instance is not None and (not result.witness or instance.holds is False)
        if instance is not None and (not matters or instance.is_genuine):
            outcomes[truth := instance.holds] += 1
            result.witness = result.witness or instance
            if truth is False:
                result.counterexample = instance  # the last one raised is the smallest
                raise _Found

    with tempfile.TemporaryDirectory() as scratch, suppress(_Found):
        configuration.set_hypothesis_home_dir(scratch)  # else it writes to the user's folder
        probe()
    configuration.set_hypothesis_home_dir(None)
    result.held, result.unclear = outcomes[True], outcomes[None]
    return result
