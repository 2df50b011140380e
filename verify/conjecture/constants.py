"""The best constant, by Dinkelbach's iteration: each failed proof yields a harder instance."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from flint import arb, fmpq

from ..errors import BadInput
from ..logic.normal import normal
from ..logic.substitution import substitute
from ..logic.terms import Inverse, Le, Number, Term
from ..logic.values import value
from ..numerics.formatting import readable
from ..numerics.rationals import as_fmpq, simplest
from ..tactics.derived import difference
from ..time_limit import checked_limit, finishes, seconds_left
from . import refuter
from .candidates import Candidate
from .deciding import Proof, proof_of
from .growth import is_plain, unbounded
from .model import CONSTANT, Conjecture

if TYPE_CHECKING:
    from .families import UnboundedFamily

WIDTH = fmpq(1, 10**6)
ROUNDS = 30
FEW_DRAWS, DRAWS = 8, 200  # simple instances: for a first guess, and if that is wrong


@dataclass
class Bracket:
    """It is proved at c = `proved`, and is an equality on the `extremal` instance at c = `attained`.

    `gain` is what one step of c towards safety adds to the conjecture's gap.
    """

    least_is_best: bool
    gain: Term
    only_positive: bool  # c divides, so only c > 0 is considered
    proof: Proof | None = None
    proved: fmpq | None = None
    extremal: Candidate | None = None
    attained: fmpq | None = None
    family: UnboundedFamily | None = None


class ConstantSearch:
    """It works on a level: c, −c or ±1/c, whichever the gap grows with in a straight line."""

    def __init__(self, conjecture: Conjecture) -> None:
        if not isinstance(conjecture.conclusion, Le):
            raise BadInput("`best` needs one <= or >=, since the best constant may give equality")
        excess = difference(conjecture.conclusion)
        uses = {
            tuple(atom for atom in monomial if CONSTANT in atom.free)
            for monomial in normal(excess).coefficients
        }
        in_denominator = any(CONSTANT in each.free for each in conjecture.hypotheses)
        if uses - {()} not in ({(CONSTANT,)}, {(Inverse(CONSTANT),)}) or in_denominator:
            raise BadInput(
                "c must multiply a term, or divide one by itself, outside any hypothesis, max, min or power"
            )
        self.conjecture, self.inverted = conjecture, (CONSTANT,) not in uses
        at_two, self.at_one = (
            substitute(excess, {CONSTANT: Number(k)})
            for k in (fmpq(1, 2) if self.inverted else 2, 1)
        )
        self._tried = set[tuple[fmpq, int]]()
        self._orient({1: at_two - self.at_one, -1: self.at_one - at_two})
        self.bracket = Bracket((self.direction > 0) != self.inverted, self.gain, self.inverted)

    def _orient(self, gains: dict[int, Term]) -> None:
        """Draw the `pool`, and take the `direction` in which c helps on its first instance.

        If no value of c that is allowed comes near in that direction, the other is tried.
        """
        for draws in (FEW_DRAWS, DRAWS):
            self.pool = self._simple_instances(draws)
            slopes = [value(gains[1], each.quantities or {}) for each in self.pool]
            directions = list(dict.fromkeys(1 if x > 0 else -1 for x in slopes if x != 0))
            for direction in directions:
                self.direction, self.gain = direction, gains[direction]
                if any(self._is_allowed(x) for x in map(self.needed, self.pool) if x is not None):
                    return
        if not directions:
            raise BadInput("c makes no difference on any instance that was tried")

    def _simple_instances(self, draws: int) -> list[Candidate]:
        return [x for x in refuter.simple_instances(self.conjecture, draws) if x.quantities]

    def constant(self, level: fmpq) -> Any:
        return 1 / (self.direction * level) if self.inverted else self.direction * level

    def needed(self, candidate: Candidate) -> Any:
        """The level at which the candidate is an equality; None if a higher level does not help it."""
        if candidate.quantities is None or not (gain := value(self.gain, candidate.quantities)) > 0:
            return None
        level = self.direction - value(self.at_one, candidate.quantities) / (gain + fmpq(0))
        if isinstance(level, arb):  # an irrational one gives way to a rational just below it
            low = as_fmpq(level.lower())
            return simplest(low - WIDTH / 100, low - WIDTH / 1000)
        return level

    def _hardest(self, candidates: Iterable[Candidate]) -> Candidate:
        return max((each for each in candidates if self.needed(each) is not None), key=self.needed)

    def _width(self, level: fmpq) -> Any:
        return WIDTH * min(level**2, 1) / 2 if self.inverted else WIDTH

    def run(self, say: Callable[[str], object]) -> None:
        """Fill in `bracket` as the search goes, so that it stands if the time limit ends it."""
        bracket, guess = self.bracket, self._hardest(self.pool)
        if self._is_proved_quickly(level := self.needed(guess), say):
            self._record(guess)
            self._record(self._simplest(guess, level))
            return
        self.pool = self._simple_instances(DRAWS) + self.pool
        if family := self._family(two_points=False):
            bracket.family = family
        elif found := self._iterate(say):
            self._record(self._simplest(*found))
            if bracket.attained is None:  # no value of c that is allowed comes near
                bracket.proof = bracket.proved = None
        elif family := self._family(two_points=True):
            bracket.family, bracket.extremal, bracket.attained = family, None, None

    def _is_proved_quickly(self, level: fmpq, say: Callable[[str], object]) -> bool:
        """Try a first guess, if it is a simple number, in a small share of the time."""
        attempt, seconds = partial(self._proves, level, 0, say), checked_limit(seconds_left() / 8)
        if self._levels(level)[:1] == [level] and not finishes(attempt, seconds):
            self._tried.clear()
        return self.bracket.proved is not None

    def _record(self, extremal: Candidate) -> None:
        if self._is_allowed(level := self.needed(extremal)):
            self.bracket.extremal, self.bracket.attained = extremal, self.constant(level)

    def _is_allowed(self, level: fmpq) -> bool:
        return not self.inverted or self.direction * level > 0

    def _family(self, two_points: bool) -> UnboundedFamily | None:
        if self.inverted or not is_plain(self.conjecture):
            return None
        return unbounded(self.pool[0], self.needed, self.direction, two_points)

    def _levels(self, low: fmpq) -> list[fmpq]:
        """The simple levels, at or just above an instance's, at which a proof is sought."""
        width = self._width(low)
        levels = (simplest(start, low + width * 3 / 4) for start in (low, low + width / 2))
        return list(filter(self._is_allowed, dict.fromkeys(levels)))

    def _proves(self, level: fmpq, effort: int, say: Callable[[str], object]) -> bool:
        """Is a proof found at this level? The bracket then has it."""
        if (level, effort) in self._tried:
            return False
        self._tried.add((level, effort))
        say(f"Trying to prove it at c = {readable(self.constant(level))}")
        if proof := proof_of(self.conjecture.with_constant(self.constant(level)), effort):
            self.bracket.proof, self.bracket.proved = proof, self.constant(level)
        return bool(proof)

    def _iterate(self, say: Callable[[str], object]) -> tuple[Candidate, fmpq] | None:
        """The hardest instance that was found, and a level just above it that is proved."""
        extremal, effort = self._hardest(self.pool), 0
        for _ in range(ROUNDS):
            low, harder = self.needed(extremal), extremal
            width = self._width(low)
            self._record(extremal)
            for level in self._levels(low):
                if self._proves(level, effort, say):
                    return extremal, level
                from .cone import nearest_to_failing  # NumPy is slow to import

                conclusion = self.conjecture.with_constant(self.constant(level)).conclusion
                harder = self._hardest([harder, *nearest_to_failing(harder, conclusion)])
                if self.needed(harder) > low + 2 * width:
                    break
            if self.needed(harder) <= low + width / 8:
                harder = self._hardest([harder, self._climbed()])
            stalled, extremal = self.needed(harder) <= low + width / 8, harder
            if (stalled and effort == 2) or self.needed(extremal) > 10**7:
                break
            effort += stalled
        self._record(extremal)
        return None

    def _climbed(self) -> Candidate:
        """Where the program is not exact: improve one-point instances, a coordinate at a time."""
        best, step = self._hardest(self.pool), fmpq(2**32)
        while step > 1 + fmpq(1, 10**6):
            moves = [
                [K * factor if k in (j, -1) else K for j, K in enumerate(best.matrices)]
                for k in range(-1, len(best.matrices))
                for factor in (step, 1 / step)
            ]
            better = self._hardest([best, *map(best.with_matrices, moves)])
            if self.needed(better) > self.needed(best) + WIDTH / 1000 and self.needed(best) < 10**9:
                best = better
            else:
                step = simplest(float(step) ** 0.45, float(step) ** 0.55)
        return best

    def _simplest(self, extremal: Candidate, level: fmpq) -> Candidate:
        """A simple instance that attains the level if there is one, and else one that nears it."""

        def attains(candidate: Candidate) -> bool:
            return self.needed(candidate) == level

        def nears(candidate: Candidate) -> bool:
            needed = self.needed(candidate)
            return needed is not None and needed >= level - self._width(level)

        exact = next(filter(attains, [*self.pool, extremal]), None)
        if not exact and level.denominator < 10**4:
            exact = next(filter(attains, [extremal.shrunk(nears), *self._zeros(level)]), None)
        return exact.shrunk(attains) if exact else extremal.shrunk(nears)

    def _zeros(self, level: fmpq) -> Iterable[Candidate]:
        """Instances at which the conjecture is exactly an equality, where it is linear."""
        from . import cone

        conclusion = self.conjecture.with_constant(self.constant(level)).conclusion
        for reciprocal, forms in islice(cone.linear_forms(self.pool[0], conclusion), 4):
            yield from islice(
                cone.PrimalCone(self.pool[0], reciprocal, forms, whole=True).zeros(), 3
            )
