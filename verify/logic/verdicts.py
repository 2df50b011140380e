"""From replayed certificates to verdicts. A proof counts only if all that it rests on does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .certificate import Finding


@dataclass(frozen=True)
class Verdict:
    """`rests_on` names the claims that a proof uses; `cites`, the cited facts beneath them all."""

    status: str
    rests_on: frozenset[str] = frozenset()
    cites: frozenset[str] = frozenset()


def judge(findings: Mapping[str, Sequence[Finding]]) -> dict[str, Verdict]:
    """Each claim's verdict, from the findings on its parts."""
    verdicts: dict[str, Verdict] = {}
    for claim, parts in findings.items():
        statuses = {part.status for part in parts}
        if "refuted" in statuses:
            verdicts[claim] = Verdict("refuted")
        elif statuses == {"cited"}:
            verdicts[claim] = Verdict("cited")

    # Accept claims in rounds, each from those before it, so that no circle of proofs gets in.
    while accepted := _next_round(findings, verdicts):
        verdicts |= accepted
    return {claim: verdicts.get(claim, Verdict("undecided")) for claim in findings}


def _next_round(
    findings: Mapping[str, Sequence[Finding]], verdicts: Mapping[str, Verdict]
) -> dict[str, Verdict]:
    owners = {
        part.statement: claim
        for status in ("cited", "proved")
        for claim, verdict in verdicts.items()
        if verdict.status == status
        for part in findings[claim]
    }
    accepted = {}
    for claim, parts in findings.items():
        premises = frozenset().union(*(part.premises for part in parts))
        proved = {part.status for part in parts} == {"proved"}
        if claim not in verdicts and proved and premises <= owners.keys():
            used = frozenset(owners[premise] for premise in premises)
            cited = frozenset(other for other in used if verdicts[other].status == "cited")
            cites = cited.union(*(verdicts[other].cites for other in used))
            accepted[claim] = Verdict("proved", used, cites)
    return accepted
