"""The message for a step that does not follow."""

from collections.abc import Sequence

from ..logic.normal import normal_difference
from ..logic.rules import Theorem
from ..logic.substitution import head_form
from ..logic.terms import Eq, Rejected, Relation, Term
from ..notation.printer import text
from ..notation.structure import spelled_as_in
from .nonlinear_arithmetic import numeric_parts


class Stuck(Rejected):
    """No proof of `goal` was found. `line` is the author's line that needed it, and `remark` says more."""

    def __init__(self, goal: Term, given: Sequence[Theorem]) -> None:
        self.goal, self.given = goal, [head_form(fact.formula) for fact in given]
        self.line: Term | None = None
        self.remark = ""

    def __str__(self) -> str:
        lines = [f"cannot show  {text(self.goal)}"]
        if self.line is not None and self.line != self.goal:
            lines.append(f"needed for   {text(self.line)}")
        if isinstance(self.goal, Relation):
            need = "zero" if isinstance(self.goal, Eq) else "nonnegative"
            lines.append(f"residual     {text(self.residual())}  (not known to be {need})")
        return "\n".join(filter(None, [*lines, self.remark]))

    def residual(self) -> Term:
        """The right side less the left, after each named fact has cancelled what it can."""
        rest = normal_difference(self.goal)
        for fact in self.given:
            options = [rest]
            for monomial, coefficient in normal_difference(fact).items():
                weight = rest.coefficients.get(monomial, 0) / coefficient
                if monomial and (weight > 0 or isinstance(fact, Eq)):
                    options.append(rest - normal_difference(fact) * weight)
            rest = min(reversed(options), key=lambda option: len(option.coefficients))
        sides = [side for relation in (self.goal, *self.given) for side in relation.args]
        return spelled_as_in(rest, numeric_parts(sides))
