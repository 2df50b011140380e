"""The proof in progress, which the steps inside an author's function add to."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from ..logic import rules
from ..logic.rules import Theorem
from ..logic.terms import And, Implies, Rejected, Term, forall
from ..notation.lines import Line
from .derived import TRUE, use
from .scope import Scope

Body = Callable[[], object]  # an author's proof: a function that takes steps


@dataclass(frozen=True)
class Context:
    """What a block adds for the lines inside it: "for all `variables`, if `premise`, then …"."""

    variables: Sequence[Term]
    premise: Term
    outer: Scope  # what was known before the block

    def enclose(self, line: Term) -> Term:
        """A line from inside the block, as it reads outside."""
        return forall(
            self.variables, line if self.premise == And() else Implies(self.premise, line)
        )

    def leave(self, theorem: Theorem) -> Theorem:
        """From a proof of a line inside the block, a proof of the enclosed line."""
        return generalised(theorem, self.variables, [self.premise] * (self.premise != And()))

    def enter(self, theorem: Theorem) -> Theorem:
        """From a proof of an enclosed line, a proof of the line inside the block."""
        return use(
            theorem, *self.variables, *[rules.assume(self.premise)] * (self.premise != And())
        )


@dataclass
class ProofState:
    """What is known so far, the lines that a reader will see, and the blocks that are open."""

    scope: Scope
    lines: list[Line] = field(default_factory=list)
    contexts: list[Context] = field(default_factory=list)
    last: Theorem = TRUE
    lemmas: dict[Theorem, Any] = field(default_factory=dict)  # and other claims' parts, in order
    shows_every_step: bool = False  # as a lemma's derivation does

    def run(self, body: Body | None, hypotheses: Iterable[Term]) -> None:
        """Run an author's function, with the hypotheses known."""
        self.scope = self.scope.knowing(map(rules.assume, hypotheses))
        token = _CURRENT.set(self)
        try:
            if body:
                body()
        finally:
            _CURRENT.reset(token)

    def keep(self, theorem: Theorem) -> None:
        """Make a theorem known to the steps that follow."""
        self.scope, self.last = self.scope.knowing([theorem]), theorem

    def establish(
        self, line: Line, proving: Callable[[Term], Theorem], correction: Term | None
    ) -> Theorem:
        """Prove a line and show it. An audit overrides this, to go on past a line that fails."""
        line.proof = proving(line.formula)
        self.lines.append(line)
        return line.proof


_CURRENT: ContextVar[ProofState] = ContextVar("proof")


def in_progress() -> ProofState | None:
    """The proof whose function is running in this thread, if there is one."""
    return _CURRENT.get(None)


def current() -> ProofState:
    """The proof in progress. Raises Rejected if there is none."""
    if (state := in_progress()) is None:
        raise Rejected("this step belongs inside a proof")
    return state


def generalised(theorem: Theorem, variables: Sequence[Term], premises: Sequence[Term]) -> Theorem:
    """For all the variables, the premises imply the theorem."""
    for premise in reversed(premises):
        theorem = rules.discharge(premise, theorem)
    for variable in reversed(variables):
        theorem = rules.generalise(variable, theorem)
    return theorem
