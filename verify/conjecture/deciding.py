"""The order in which a proof and a counterexample are sought: the cheap and the likely first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..evidence.falsifier import attack
from ..tactics.lemma import Lemma
from . import refuter
from .examples import Example
from .model import Conjecture
from .prover import NoProof, Proof, Prover, ring_of

DRAWS = 300


@dataclass
class Finding:
    """A proof, or the values of a counterexample, or neither; and what was tried."""

    proof: Proof | None = None
    counterexample: dict[Any, Any] | None = None
    tried: list[str] = field(default_factory=list)


def from_the_cone(conjecture: Conjecture, forms: Iterable[tuple[bool, Any]]) -> Iterator[Example]:
    for reciprocal, form in forms:
        yield from refuter.Primal(conjecture, reciprocal, form).lowest()


def near(conjecture: Conjecture, failure: NoProof) -> list[Example]:
    """Candidates for the case in which the proof failed."""
    forms = refuter.linear_forms(ring_of(conjecture), failure.goal or {}, failure.conditions)
    return list(from_the_cone(conjecture, forms))


def at_any_scale(examples: Iterable[Example]) -> Iterator[Example]:
    examples = list(examples)
    return (example.scaled(scale) for scale in refuter.SCALES for example in examples)


def decide(conjecture: Conjecture) -> Finding:
    finding = Finding()

    def refuted(what: str, examples: Iterable[Example]) -> bool:
        finding.tried.append(what)
        if found := next((each for each in examples if each.violates(conjecture)), None):
            finding.counterexample = found.shrunk(lambda each: each.violates(conjecture)).values()
        return bool(found)

    if refuted("simple instances with one point", refuter.on_one_point(conjecture, 40)):
        return finding
    for thorough in (False, True):
        finding.tried.append(
            "a polynomial certificate" if thorough else "a linear certificate, by cases"
        )
        try:
            finding.proof = Prover(conjecture, thorough).prove()
            return finding
        except NoProof as failure:
            if thorough:
                break
            if refuted(
                "the semidefinite program's own instances", at_any_scale(near(conjecture, failure))
            ):
                return finding
        if refuted("more instances with one point", refuter.on_one_point(conjecture, 1500)):
            return finding
        if refuted("simple instances with more points", refuter.on_several_points(conjecture)):
            return finding
    extremes = from_the_cone(conjecture, refuter.random_forms(conjecture, 16))
    if not refuted("extreme instances", at_any_scale(extremes)):
        finding.tried.append(f"{DRAWS} draws of the falsifier")
        statement = Lemma(conjecture.given, conjecture.spelled_out(conjecture.relation), None)
        if hit := attack(statement, 0, DRAWS).counterexample:
            finding.counterexample = hit.as_example()
    return finding
