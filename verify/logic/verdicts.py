"""From replayed certificates to verdicts. A proof counts only if all that it rests on does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from .normal import same
from .terms import Term


class Verdict(StrEnum):
    """What is known of a claim. It is also the plain text that JSON holds."""

    PROVED = "proved"
    REFUTED = "refuted"
    CITED = "cited"
    REPRODUCED = "reproduced"
    UNDECIDED = "undecided"
    ERROR = "error"

    __repr__ = str.__repr__


@dataclass(frozen=True)
class Finding:
    """What one part of a certificate establishes. A proof holds only if its `premises` do."""

    statement: Term
    verdict: Verdict
    premises: frozenset[Term] = frozenset()


@dataclass(frozen=True)
class Judgement:
    """`rests_on` names the claims that a proof uses; `cites`, the cited claims beneath them all."""

    verdict: Verdict
    rests_on: frozenset[str] = frozenset()
    cites: frozenset[str] = frozenset()


def judge(findings: Mapping[str, Sequence[Finding]]) -> dict[str, Judgement]:
    """The judgement on each claim, from the findings on its parts.

    To cite or to prove a statement that has a counterexample is an error, and supports nothing.
    """
    every = [part for parts in findings.values() for part in parts]
    refuted = [part.statement for part in every if part.verdict == Verdict.REFUTED]
    judged: dict[str, Judgement] = {}
    for claim, parts in findings.items():
        verdicts = {part.verdict for part in parts}
        asserted = [part.statement for part in parts if part.verdict != Verdict.UNDECIDED]
        if Verdict.REFUTED in verdicts:
            judged[claim] = Judgement(Verdict.REFUTED)
        elif any(same(statement, false) for statement in asserted for false in refuted):
            judged[claim] = Judgement(Verdict.ERROR)
        elif verdicts == {Verdict.CITED}:
            judged[claim] = Judgement(Verdict.CITED)

    _accept_proofs(findings, judged)
    return {claim: judged.get(claim, Judgement(Verdict.UNDECIDED)) for claim in findings}


def _accept_proofs(findings: Mapping[str, Sequence[Finding]], judged: dict[str, Judgement]) -> None:
    """Add proved claims in rounds, each from those before it, so that no circle of proofs gets in."""
    waiting = {
        claim: frozenset().union(*(part.premises for part in parts))
        for claim, parts in findings.items()
        if claim not in judged and {part.verdict for part in parts} == {Verdict.PROVED}
    }
    cited = {claim for claim in judged if judged[claim].verdict == Verdict.CITED}
    owners = {part.statement: claim for claim in sorted(cited) for part in findings[claim]}
    while accepted := [claim for claim in waiting if waiting[claim] <= owners.keys()]:
        uses = {claim: frozenset(map(owners.__getitem__, waiting.pop(claim))) for claim in accepted}
        for claim, used in uses.items():
            cites = (used & cited).union(*(judged[other].cites for other in used))
            judged[claim] = Judgement(Verdict.PROVED, used, cites)
            for part in findings[claim]:
                rival = owners.get(part.statement, claim)  # a proof outranks a citation
                owners[part.statement] = claim if rival in cited else max(claim, rival)
