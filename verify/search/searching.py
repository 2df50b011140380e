"""The scope that hands a proof the search."""

from collections.abc import Sequence
from dataclasses import replace

from ..logic.rules import Theorem
from ..logic.terms import Term
from ..notation.lines import Line
from ..tactics.lemma import new_scope
from ..tactics.scope import Scope
from ..tactics.state import in_progress
from ..time_limit import checked_limit, finishes

EFFORTS, STEP_SECONDS = range(3), 10


def searching_scope(efforts: Sequence[int] = EFFORTS, seconds: float = STEP_SECONDS) -> Scope:
    """A new scope, in which a step that is not routine is searched for, for so many seconds."""

    def tactic(goal: Term, scope: Scope) -> Theorem | None:
        from .tactic import search  # routine proofs do without it

        found: list[tuple[Theorem, list[Line]] | None] = []
        finishes(lambda: found.append(search(goal, scope, efforts)), checked_limit(seconds))
        if not (found and found[0]):
            return None
        if state := in_progress():
            state.lines += [replace(x, depth=x.depth + len(state.contexts)) for x in found[0][1]]
        return found[0][0]

    return replace(new_scope(), search=tactic)
