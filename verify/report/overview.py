"""The dependency graphs of the index."""

from collections.abc import Sequence
from functools import cache

from ..logic.verdicts import Verdict
from ..results.exhibits import Diagram
from ..results.result import Result
from .views import shown


def graphs(results: Sequence[Result]) -> list[Diagram]:
    """One for each group of claims that rest on one another, with no arrow that others imply."""
    by_id = {result.id: result for result in results}

    @cache
    def beneath(name: str) -> set[str]:
        return {x for used in by_id[name].notes.uses for x in (used, *beneath(used))}

    edges = [
        (used, result.id)
        for result in results
        for used in result.notes.uses
        if not any(used in beneath(other) for other in result.notes.uses)
    ]
    groups: list[set[str]] = []
    for edge in edges:
        touching = [group for group in groups if group.intersection(edge)]
        groups = [group for group in groups if group not in touching] + [set(edge).union(*touching)]
    keys = {name: f"c{position}" for position, name in enumerate(by_id)}

    def diagram(group: set[str]) -> Diagram:
        members = [result for result in results if result.id in group]
        unproved = [each for each in members if each.verdict != Verdict.PROVED]
        labels = {keys[x.id]: x.id + f", {shown(x.verdict)}" * (x in unproved) for x in members}
        arrows = [(keys[used], keys[user]) for used, user in edges if used in group]
        return Diagram(labels, arrows, [keys[each.id] for each in unproved])

    return list(map(diagram, sorted(groups, key=len, reverse=True)))
