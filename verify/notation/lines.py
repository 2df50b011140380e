"""A line of a proof, as a reader sees it."""

from dataclasses import dataclass

from ..logic.terms import Term


@dataclass
class Line:
    """A formula and its `reason`, inside `depth` blocks."""

    formula: Term
    reason: str = ""
    depth: int = 0
    opens: str = ""  # for a line that opens a block, its words: "Suppose", "Whenever"
    continues: bool = False  # its left side is the right side of the line before
    correction: Term | None = None  # in an audit, what is offered in place of a false line
