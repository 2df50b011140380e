"""A claim's own statement, evaluated on certified solves."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from flint import arb

from ..evidence.claims import Claim, Statement
from ..evidence.observed import Observed, ball
from ..library.svm import SVM, t
from ..logic.evaluator import Evaluator
from ..logic.terms import Term
from ..logic.values import Undefined
from ..notation.printer import conjuncts, text
from ..svm.certificate import NotSeparable
from .study import Outcome

WORST_FIRST = ["fails", "undecided", "equal_within_precision", "holds", "hypotheses_not_met"]


@dataclass
class Bound:
    relation: Term
    outcome: str
    left: Any = None
    right: Any = None


@dataclass
class Check:
    claim: Claim
    note: str = ""
    bounds: list[Bound] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        return min(
            (bound.outcome for bound in self.bounds),
            key=WORST_FIRST.index,
            default="hypotheses_not_met",
        )

    @property
    def contradicts_a_proof(self) -> bool:
        return self.outcome == "fails" and self.claim.parts[0].offered_as == "true"


def observed(
    solves: Mapping[SVM, Outcome | Sequence[Outcome]], numbers: Mapping[Any, Any]
) -> Observed:
    """Each SVM's q and ‖α‖₁ stand for their enclosures. One that mentions t has a list of solves."""
    known = dict(numbers)
    for svm, found in solves.items():
        for term, name in ((svm.q, "enclosure"), (svm.l1, "l1_enclosure")):
            balls = [ball(*getattr(each, name)) for each in _listed(found)]
            known[term] = balls if isinstance(found, Sequence) else balls[0]
    return Observed(known, t)


def check(
    statements: Sequence[Statement],
    solves: Mapping[SVM, Any],
    numbers: Mapping[Any, Any],
    note: str = "",
) -> Check:
    """Hypotheses about the `numbers` alone (m, C) are evaluated. The solver saw to the rest."""
    result, everything = (
        Check(statements[0].claim, note),
        [each for found in solves.values() for each in _listed(found)],
    )
    if any(isinstance(each, NotSeparable) for each in everything):
        result.note = "a kernel cannot separate the data, so its SVM has no optimum"
        return result
    view, evaluator = observed(solves, numbers), Evaluator(lambda _: ("none", []))
    unclear = (
        "equal_within_precision"
        if all(each.status == "optimal" for each in everything)
        else "undecided"
    )
    for statement in statements:
        unmet = [
            each
            for each in statement.premises
            if each.free <= numbers.keys() and not evaluator.truth(each, dict(numbers))
        ]
        if unmet and len(statements) > 1:
            continue
        for relation in conjuncts(statement.shows):
            try:
                left, right = (arb(view(side)) for side in relation.args)
            except Undefined:
                left = right = arb("nan")
            outcome = "holds" if left < right else "fails" if left > right else unclear
            result.bounds.append(
                Bound(relation, "hypotheses_not_met" if unmet else outcome, left, right)
            )
        if unmet:
            result.note = (
                f"it is stated only for {text(unmet[0])}; the values are shown all the same"
            )
    return result


def _listed(found: Any) -> Sequence[Any]:
    return found if isinstance(found, Sequence) else [found]
