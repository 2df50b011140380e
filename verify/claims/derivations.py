"""Results that SymPy finds, as parts of a claim and as steps on its page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ..logic.terms import Term, Variable, as_term
from ..notation.arrays import variable_of
from ..notation.structure import difference_between
from ..results.notes import DerivationNotes
from ..search.searching import searching_scope
from ..tactics.facts import Fact
from ..tactics.state import ProofState
from ..tactics.statement import Statement
from ..tactics.steps import have, weighted_sum

if TYPE_CHECKING:
    from ..tactics.weights import WeightedSum


@dataclass
class SolvedStatement:
    """A statement with `unknowns` in its conclusion, and a function that proves the facts it needs."""

    template: Statement
    unknowns: Sequence[Variable]
    facts: Callable[[], Sequence[Fact]]

    @cached_property
    def found(self) -> WeightedSum:
        """The unknowns' values and the facts' weights."""
        from ..tactics.weights import matching_coefficients

        formulas: list[Term] = []
        trial = ProofState(searching_scope())
        trial.run(lambda: formulas.extend(x.formula for x in self.facts()), self.template.premises)
        unknowns = list(map(variable_of, self.unknowns))
        return matching_coefficients(self.template.shows, unknowns, formulas)

    def proof(self) -> None:
        """Add up the facts with exactly those weights."""
        weighted = zip(self.found.weights, self.facts(), strict=True)
        total = weighted_sum([pair for pair in weighted if pair[0] != as_term(0)])
        have(self.found.conclusion, by=total, why="adding, with the weights that were found")


def compared(notes: DerivationNotes, found: Term, printed: Term | None) -> DerivationNotes:
    """The notes, with how the result differs from the printed one, if there is one."""
    if printed is not None:
        notes.printed = variable_of(printed)
        notes.difference = difference_between(found, notes.printed)
    return notes
