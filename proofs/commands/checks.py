"""A claim's own statement, evaluated on certified solves of the user's data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from flint import arb

from verify.claims.claim import Claim, Part
from verify.library.svm import SVM
from verify.logic.evaluator import Evaluator
from verify.logic.terms import Term, Variable
from verify.logic.values import Undefined
from verify.logic.verdicts import Verdict
from verify.notation.structure import conjuncts
from verify.svm.solution import NotSeparable

from ..enclosed import evaluator


class OnData(StrEnum):
    """What an inequality comes to on the data, from worst to best."""

    FAILS = "fails"
    UNDECIDED = "undecided"
    EQUAL = "equal_within_precision"
    HOLDS = "holds"
    UNMET = "hypotheses_not_met"


@dataclass
class Bound:
    """One inequality of a claim, with enclosures of its two sides."""

    relation: Term
    outcome: OnData
    left: arb
    right: arb


@dataclass
class Check:
    """A claim on the data."""

    claim: Claim
    note: str = ""
    bounds: list[Bound] = field(default_factory=list)

    @property
    def outcome(self) -> OnData:
        return min((x.outcome for x in self.bounds), key=list(OnData).index, default=OnData.UNMET)

    @property
    def contradicts_a_proof(self) -> bool:
        return self.outcome == OnData.FAILS and self.claim.parts[0].offered_as == Verdict.PROVED


def check(
    parts: Sequence[Part],
    solves: Mapping[SVM, Any],
    numbers: Mapping[Variable, Any],
    note: str = "",
) -> Check:
    """Hypotheses about the `numbers` alone (m, C) are evaluated. The solver saw to the rest."""
    result = Check(parts[0].claim, note)
    everything = [
        x for found in solves.values() for x in (found if isinstance(found, list) else [found])
    ]
    if any(isinstance(each, NotSeparable) for each in everything):
        return Check(result.claim, "a kernel cannot separate the data, so its SVM has no optimum")
    value_of = evaluator(solves, numbers)
    unclear = OnData.EQUAL if all(x.status == "optimal" for x in everything) else OnData.UNDECIDED
    for part in parts:
        on_numbers = [each for each in part.premises if each.free <= numbers.keys()]
        unmet = [each for each in on_numbers if not Evaluator().truth(each, dict(numbers))]
        if unmet and len(parts) > 1:
            continue
        for relation in conjuncts(part.shows):
            try:
                left, right = (arb(value_of(side)) for side in relation.args)
            except Undefined:
                left = right = arb("nan")
            outcome = {(True, False): OnData.HOLDS, (False, True): OnData.FAILS}.get(
                (left < right, left > right), unclear
            )
            result.bounds.append(Bound(relation, OnData.UNMET if unmet else outcome, left, right))
        if unmet:
            result.note = f"it is stated only for {unmet[0]}; the values are shown all the same"
    return result
