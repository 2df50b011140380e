"""One product of positive numbers is at most another, by the inequality of the means."""

from itertools import zip_longest
from math import prod

from flint import fmpq

from ..library.reals import exp_of_sum, exp_tangent
from ..logic.terms import Add, Eq, Exp, Le, Mul, Term
from ..notation.arrays import real
from ..numerics.rationals import simplest
from ..tactics.facts import Fact
from ..tactics.lemma import Lemma
from ..tactics.steps import derive, know
from .relation import REACHES, Certificates
from .ring import Laurent, Powers, times
from .semidefinite import float_at
from .setting import Known
from .sums_of_squares import Relaxation
from .support import Multiple, shifted


def means(count: int) -> Lemma:
    """Nonnegative numbers whose mean is at most 1 have a product of at most 1."""
    numbers = [real(f"x_{k}") for k in range(count)]

    def proof() -> None:
        so_far = derive(numbers[0] <= Exp(numbers[0] - 1), by=exp_tangent(numbers[0] - 1))
        for k, x in enumerate(numbers[1:], 1):
            excess, own = Add(*numbers[:k]) - k, derive(x <= Exp(x - 1), by=exp_tangent(x - 1))
            facts = [so_far * x, own * Exp(excess), exp_of_sum(excess, x - 1)]
            so_far = derive(Mul(*numbers[: k + 1]) <= Exp(excess + x - 1), by=facts)
        excess = Add(*numbers) - count
        know(exp_of_sum(excess, -excess))
        derive(Eq(Exp(0), 1), by=exp_of_sum(0, 0) * (1 / Exp(0)))
        derive(
            Mul(*numbers) <= 1, by=derive(Exp(-excess) >= 1, by=exp_tangent(-excess)) * Exp(excess)
        )

    given = [*(x >= 0 for x in numbers), Add(*numbers) <= count]
    return Lemma(given, Mul(*numbers) <= 1, proof, "the inequality of the means", numbers)


def ratios_for(certificates: Certificates) -> tuple[list[Term], Term] | None:
    """For a goal "smaller ≤ larger": numbers whose product is their ratio, and the larger.

    Their constants are chosen to make it as easy as can be to prove that their mean is at most 1.
    """
    ring, goal = certificates.ring, certificates.polynomial
    if len(goal) != 2 or certificates.strict or not all(map(ring.is_positive, goal)):
        return None
    (smaller, less), (larger, more) = sorted(goal.items(), key=lambda term: term[1])
    ratio, needed = times(smaller, larger, -1), -less / more
    above, below = ([((x, s),) for x, k in ratio for _ in range(k * s)] for s in (1, -1))
    parts = [times(*pair) for pair in zip_longest(above, below, fillvalue=())]
    if len(parts) < 2 or not isinstance(needed, fmpq) or not needed > 0:
        return None
    if not (constants := _best_constants(certificates, parts)):
        return None
    if (room := prod(constants) / needed) < 1:
        return None
    shrink = simplest(float(room) ** (-1 / len(parts)), float(room) ** (-1 / (len(parts) + 1)))
    constants = [each * shrink for each in constants[:-1]]
    constants.append(needed / prod(constants))
    return [ring.term({x: c}) for x, c in zip(parts, constants, strict=True)], ring.term(
        {larger: more}
    )


def _best_constants(certificates: Certificates, parts: list[Powers]) -> list[fmpq]:
    """The k with the largest product for which Σ k·part ≤ the number of parts has a certificate."""
    goal: Laurent = {(): fmpq(len(parts))}
    shift = certificates.shifts(dict.fromkeys([(), *parts]))[0]
    seeds = [times(each, shift) for each in ((), *parts)]
    support = certificates.growth.grown(seeds, REACHES[0][0])
    slacks = [Multiple(Known(Le(0, 1), Fact), seed) for seed in seeds[1:]]  # type: ignore[arg-type]
    support.multiples |= {each: {each.multiplier: fmpq(1)} for each in slacks}
    if (
        not (pruned := support.pruned(shifted(goal, shift)))
        or set(slacks) - pruned.multiples.keys()
    ):
        return []
    relaxation = Relaxation(shifted(goal, shift), pruned, certificates.ring)
    mean = relaxation.system.geometric_mean([relaxation.own[each] for each in slacks])
    if (point := relaxation.system.in_floats(mean * -1)) is None:
        return []
    found = [float_at(relaxation.weights[each], point) for each in slacks]
    return [simplest(k * (1 - 1e-4), k * (1 + 1e-4)) for k in found] if min(found) > 0 else []
