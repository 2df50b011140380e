"""A line of a proof, as a reader sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..logic.rules import Theorem
from ..logic.terms import Term


@dataclass
class Line:
    """A formula and its `reasons`, inside `depth` blocks."""

    formula: Term
    reasons: Sequence[str] = ()
    depth: int = 0
    opens: str = ""  # for a line that opens a block, its words, with {} for its `variables`
    variables: Sequence[Term] = ()
    continues: bool = False  # its left side is the right side of the line before
    descends: bool = False  # it is a link a ≥ b or a > b, so its formula has the sides exchanged
    weight: Term | None = None  # what it is multiplied by, in the sum that a later line is
    correction: Term | None = None  # in an audit, what is offered in place of a false line
    proof: Theorem | None = field(default=None, repr=False)  # until `traced` has read it
    fact: Theorem | None = field(default=None, repr=False)  # what later lines use, if not the proof
    earlier: Sequence[int] = ()  # the numbers of the lines that its proof uses
    lemmas: Sequence[Term] = ()  # and the statements of the lemmas and the other claims

    def sides(self, relation: Term) -> tuple[Term, ...]:
        """The left and the right side of its relation or its correction, as a chain has them."""
        return relation.args[::-1] if self.descends else relation.args
