"""Lemmas: general facts that are proved once, when first used, and copied into each proof."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from ..logic.rules import Theorem
from ..logic.terms import Term
from ..notation.arrays import Operand
from .facts import Fact, Given
from .operators import OPERATOR_LEMMAS
from .scope import Scope
from .state import Body, ProofState
from .statement import Deferred, Statement


def new_scope() -> Scope:
    """What every proof knows before its hypotheses: the lemmas about each operator."""
    return Scope(OPERATOR_LEMMAS)


class Lemma(Statement, Fact):
    """A statement with its proof, `body`. Reports give its `name` where a line uses it."""

    def __init__(
        self,
        given: Deferred[Given],
        shows: Deferred[Term],
        body: Body | None = None,
        name: str = "",
        variables: Sequence[Operand] = (),
        scope: Callable[[], Scope] = new_scope,
    ) -> None:
        super().__init__(given, shows, variables)
        self.body, self.names, self._scope = body, (name,) if name else (), scope

    @cached_property
    def theorem(self) -> Theorem:
        return self.prove(self.body, ProofState(self._scope()))


def lemma(
    *variables: Operand, given: Given = (), shows: Term, scope: Callable[[], Scope] = new_scope
) -> Callable[[Body], Lemma]:
    """Make a lemma of the proof that follows. Its docstring names the lemma in reports.

    To use the lemma, call it with a value for each of `variables`.

    >>> from verify.authoring import real
    >>> x = real("x")
    >>> @lemma(x, given=x >= 1, shows=x <= x**2)
    ... def below_square():
    ...     "Multiplying by x."
    >>> below_square.theorem.formula
    ∀x: x ≥ 1 ⇒ x ≤ x²
    """
    return lambda body: Lemma(
        given, shows, body, (body.__doc__ or "").strip(" \n."), variables, scope
    )
