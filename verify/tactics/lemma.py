"""Lemmas: general facts that are proved once, when first used, and copied into each proof."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ..logic.rules import Theorem
from ..logic.terms import Term
from ..notation.arrays import Operand
from ..notation.lines import Line
from ..notation.shorthands import Shorthand
from ..results.notes import LemmaNotes
from .facts import Fact, Given
from .operators import OPERATOR_LEMMAS
from .scope import Scope
from .state import Body, ProofState, in_progress
from .statement import Deferred, Statement
from .tracing import traced


def new_scope() -> Scope:
    """What every proof knows before its hypotheses: the lemmas about each operator."""
    return Scope(OPERATOR_LEMMAS)


class Lemma(Statement, Fact):
    """A statement with its proof, `body`. Reports give its `name` where a line uses it.

    The paragraphs of the body's docstring, but for one that is the name, give the proof's `idea`.
    """

    def __init__(
        self,
        given: Deferred[Given],
        shows: Deferred[Term],
        body: Body | None = None,
        name: str = "",
        variables: Sequence[Operand] = (),
        scope: Callable[[], Scope] = new_scope,
        shorthands: Sequence[Shorthand] = (),
    ) -> None:
        super().__init__(given, shows, variables)
        self.body, self.names, self._scope = body, (name,) if name else (), scope
        self.shorthands = shorthands
        self.idea = [each for each in paragraphs(body) if each.rstrip(".") != name]

    @property
    def theorem(self) -> Theorem:
        if state := in_progress():
            state.lemmas |= {**self._proved.lemmas, self._proved.theorem: self}
        return self._proved.theorem

    @cached_property
    def _proved(self) -> _Proved:
        state = ProofState(self._scope(), shows_every_step=True)
        return _Proved(self.prove(self.body, state), state.lines, state.lemmas)

    @cached_property
    def derivations(self) -> list[LemmaNotes]:
        """Its own derivation, and then those of the lemmas that it uses."""
        _, lines, lemmas = self._proved
        lines, name = traced(lines, lemmas), self.names[0] if self.names else "A lemma"
        own = LemmaNotes(name, self.formula, self.wording(self.shorthands), self.idea, lines)
        return [own, *derivations_behind(lines, lemmas.values())]


class _Proved(NamedTuple):
    theorem: Theorem
    lines: list[Line]
    lemmas: dict[Theorem, Lemma]


def derivations_behind(lines: Iterable[Line], lemmas: Iterable[Lemma]) -> list[LemmaNotes]:
    """The derivation of each of the lemmas that these traced lines use, at any remove."""
    stated = {each.formula: each for each in lemmas}
    used = dict.fromkeys(statement for line in lines for statement in line.lemmas)
    return list({x.statement: x for each in used for x in stated[each].derivations}.values())


def paragraphs(function: object) -> list[str]:
    """The paragraphs of a function's docstring, each on one line. A partial has its function's."""
    written = getattr(function, "func", function).__doc__ if function else None
    return [" ".join(each.split()) for each in re.split(r"\n\s*\n", written or "") if each.strip()]


def lemma(
    *variables: Operand,
    given: Given = (),
    shows: Term,
    shorthands: Sequence[Shorthand] = (),
    scope: Callable[[], Scope] = new_scope,
) -> Callable[[Body], Lemma]:
    """Make a lemma of the proof that follows. Its docstring's first paragraph names the lemma.

    To use the lemma, call it with a value for each of `variables`.

    >>> from verify.authoring import real
    >>> x = real("x")
    >>> @lemma(x, given=x >= 1, shows=x <= x**2)
    ... def below_square():
    ...     "Multiplying by x."
    >>> below_square.theorem.formula
    ∀x: x ≥ 1 ⇒ x ≤ x²
    """

    def made(body: Body) -> Lemma:
        spelled = body.__name__.strip("_<>").replace("_", " ").capitalize()
        name = next(iter(paragraphs(body)), spelled).rstrip(".")
        return Lemma(given, shows, body, name, variables, scope, shorthands)

    return made
