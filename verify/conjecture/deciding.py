"""The order in which a proof and a counterexample are sought: the cheap and the likely first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from . import refuter
from .candidates import Candidate
from .model import Conjecture
from .prover import NoProof, Proof, Prover, ring_of


@dataclass
class Decision:
    """A proof, or a counterexample, or neither; and what was tried."""

    proof: Proof | None = None
    counterexample: Candidate | None = None
    tried: list[str] = field(default_factory=list)


def from_the_cone(conjecture: Conjecture, forms: Iterable[tuple[bool, Any]]) -> Iterator[Candidate]:
    """Candidates near the minimum of each linear form."""
    for reciprocal, form in forms:
        yield from refuter.PrimalCone(conjecture, reciprocal, form).lowest()


def near(conjecture: Conjecture, failure: NoProof) -> list[Candidate]:
    """Candidates for the case in which the proof failed."""
    forms = refuter.linear_forms(ring_of(conjecture), failure.goal or {}, failure.conditions)
    return list(from_the_cone(conjecture, forms))


def at_any_scale(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Each candidate at each scale, since slack and constants tell scales apart."""
    for scale, candidate in product(refuter.SCALES, candidates):
        yield candidate.scaled(scale)


def decide(conjecture: Conjecture, decision: Decision, say: Callable[[str], object]) -> None:
    """Fill in the decision as the search goes, so that it stands if the time limit ends it."""

    def trying(what: str) -> None:
        decision.tried.append(what)
        say(f"Trying {what}")

    def refuted(what: str, candidates: Iterable[Candidate]) -> bool:
        trying(what)
        if found := next((each for each in candidates if each.violates(conjecture)), None):
            decision.counterexample = found
            decision.counterexample = found.shrunk(lambda each: each.violates(conjecture))
        return bool(found)

    if refuted("simple instances with one point", refuter.on_one_point(conjecture, 40)):
        return
    try:
        trying("a linear certificate, by cases")
        decision.proof = Prover(conjecture, thorough=False).prove()
        return
    except NoProof as failure:
        nearby = near(conjecture, failure)
    extremes = from_the_cone(conjecture, refuter.random_forms(conjecture, 16))
    if not (
        refuted("the semidefinite program's own instances", at_any_scale(nearby))
        or refuted("more instances with one point", refuter.on_one_point(conjecture, 1500))
        or refuted("simple instances with more points", refuter.on_several_points(conjecture))
        or refuted("extreme instances", at_any_scale(extremes))
    ):
        trying("a polynomial certificate")
        with suppress(NoProof):
            decision.proof = Prover(conjecture, thorough=True).prove()
