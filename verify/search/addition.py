"""From a decomposition to the checker's proof: each fact times its weight, added up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from itertools import batched
from operator import add
from typing import Any

from flint import fmpq

from ..library.reals import from_squares, square
from ..library.sums import count
from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem, combine
from ..logic.substitution import head_form
from ..logic.terms import Eq, Lambda, Mul, Number, Rejected, Sum, Term
from ..notation.structure import atoms_of, written_out
from ..tactics.derived import ONE, for_each, multiplied, summed
from ..tactics.facts import Fact
from ..tactics.positivity import positivity
from ..tactics.scope import Scope
from ..tactics.steps import derive
from .ring import Powers, Ring, times
from .setting import within
from .sums_of_squares import Decomposition, SquareOf
from .support import shifted


@dataclass
class Summand:
    """A fact with its weight, in a proof that adds them up."""

    weight: Term
    fact: Fact
    is_pointwise: bool


class Addition:
    """Adds up decompositions in this ring."""

    def __init__(self, ring: Ring) -> None:
        self.ring, self.scopes = ring, ring.scopes

    def added_up(
        self, goal: Term, found: Decomposition, factor: Powers
    ) -> tuple[Theorem, list[Summand]]:
        """The checker's proof that the decomposition, times the factor, is the goal."""
        ring, scopes = self.ring, self.scopes
        summands = []
        for (known, multiplier), coefficient in found.weights.items():
            weight = ring.term({times(multiplier, factor): coefficient})
            summands.append(
                Summand(weight, known.fact, scopes.index in weight.free | known.formula.free)
            )
        for each in found.squares:
            weight, fact = ring.term(shifted(each.weight, factor)), self._square(each)
            summands.append(Summand(weight, fact, scopes.index in weight.free | fact.formula.free))

        outer = self._weighted([x for x in summands if not x.is_pointwise])
        inner = self._weighted(
            [replace(x, weight=x.weight / scopes.count) for x in summands if x.is_pointwise]
        )
        rest = normal_difference(head_form(goal)) - _total(outer)
        if not inner and not scopes.has_sum(rest):
            return combine(goal, *outer, ONE, ring.vanishes(rest, scopes.outer)), summands
        return combine(goal, *outer, ONE, self._summed(rest, inner)), summands

    def _square(self, found: SquareOf) -> Fact:
        inner, factor = found.gram.product, found.gram.factor
        coefficients = {a: self.ring.term(x) for a, x in found.coefficients.items()}
        mentioned = Mul(*coefficients.values())
        if inner is None:
            fact = within(self.scopes.outer, lambda: square(mentioned.first))
        else:
            vector = reduce(
                add,
                (
                    inner.vectors[a] if x == ONE else x * inner.vectors[a]
                    for a, x in coefficients.items()
                ),
            )
            fact = within(
                self.scopes.for_(inner.of(vector, vector)), lambda: inner.nonnegative(vector)
            )
        return fact * factor.fact if factor else fact

    def _weighted(self, summands: Sequence[Summand]) -> list[Any]:
        """The inputs of `combine`, which takes only a number as the weight of an inequality."""
        inputs: list[Any] = []
        for each in summands:
            weight, theorem = each.weight, each.fact.theorem
            if not isinstance(weight, Number) and not isinstance(head_form(theorem.formula), Eq):
                if not (
                    sign := positivity(weight, self._with_bounds(self.scopes.for_(weight), weight))
                ):
                    raise Rejected("a weight's sign is not known")
                weight, theorem = ONE, multiplied(theorem, sign)
            inputs += [weight, theorem]
        return inputs

    def _with_bounds(self, scope: Scope, weight: Term) -> Scope:
        """With close rational bounds on the ring's irrational root, if the weight has it."""
        if (root := self.ring.root) is None or root not in atoms_of(normal(weight)):
            return scope
        return scope.knowing(self._bounds)

    @cached_property
    def _bounds(self) -> list[Theorem]:
        root = self.ring.root
        assert root is not None
        size = fmpq(root.first.value.p * root.first.value.q * 10**60).floor().isqrt()
        low, high = (Number(fmpq(size + k, root.first.value.q * 10**30)) for k in (0, 1))
        comparisons = (partial(from_squares, *pair) for pair in ((low, root), (root, high)))
        return [within(self.scopes.outer, each).theorem for each in comparisons]

    def _summed(self, rest: Polynomial, inner: Sequence[Any]) -> Theorem:
        """rest ≥ 0, by proving it of one term of each of its sums, and adding up."""
        scopes, size, index = self.scopes, self.scopes.count, self.scopes.index
        assert index is not None
        constant = Polynomial(
            pair for pair in rest.items() if not any(map(scopes.summand, pair[0]))
        )
        at_index = scopes.terms_of(rest) + constant * normal(1 / size)
        identity = self.ring.vanishes(at_index - _total(inner), scopes.inner)
        pointwise = combine(written_out(at_index) >= 0, *inner, ONE, identity)
        ones = Sum(Lambda(index, 1), 1, size)
        one = within(scopes.outer, lambda: derive(Eq(ones / size, 1), by=count(size) * (1 / size)))
        every = summed(for_each(index, ONE, size, pointwise))
        return combine(written_out(rest) >= 0, ONE, every, written_out(constant), one.theorem)


def _total(inputs: Sequence[Any]) -> Polynomial:
    pairs = batched(inputs, 2, strict=True)
    return Polynomial.total(normal(w) * normal_difference(head_form(x.formula)) for w, x in pairs)
