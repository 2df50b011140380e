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

    # Accept claims in rounds, each from those before it, so that no circle of proofs gets in.
    while accepted := _next_round(findings, judged):
        judged |= accepted
    return {claim: judged.get(claim, Judgement(Verdict.UNDECIDED)) for claim in findings}


def _next_round(
    findings: Mapping[str, Sequence[Finding]], judged: Mapping[str, Judgement]
) -> dict[str, Judgement]:
    owners = {
        part.statement: claim
        for verdict in (Verdict.CITED, Verdict.PROVED)
        for claim in sorted(judged)
        if judged[claim].verdict == verdict
        for part in findings[claim]
    }
    accepted = {}
    for claim, parts in findings.items():
        premises = frozenset().union(*(part.premises for part in parts))
        proved = {part.verdict for part in parts} == {Verdict.PROVED}
        if claim not in judged and proved and premises <= owners.keys():
            used = frozenset(owners[premise] for premise in premises)
            cited = frozenset(other for other in used if judged[other].verdict == Verdict.CITED)
            cites = cited.union(*(judged[other].cites for other in used))
            accepted[claim] = Judgement(Verdict.PROVED, used, cites)
    return accepted
