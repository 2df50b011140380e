"""Lemmas: general facts that are proved once, when first used, and copied into each proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any

from ..logic.domains import domain
from ..logic.rules import Theorem
from ..logic.terms import (
    And,
    Forall,
    Implies,
    Lambda,
    Rejected,
    Term,
    Variable,
    as_term,
    forall,
    implying,
)
from ..notation.arrays import term_of
from .facts import Fact, Progress, hypotheses_of
from .leftover import Stuck
from .scope import Scope
from .search import prove
from .signs import BASIC_FACTS
from .steps import closed, run

_places = count()


class Lemma(Fact):
    """For all its variables, the hypotheses in `given` imply `shows`."""

    def __init__(
        self,
        given: Any,
        shows: Term,
        body: Callable[[], Any] | None,
        name: str = "",
        variables: Sequence[Any] = (),
    ) -> None:
        self.given, self.shows, self.body = hypotheses_of(given), as_term(shows), body
        if isinstance(self.shows, Implies | Forall):
            self.shows = And(shows)  # so that its premises are not taken for hypotheses
        self.premises = [hypothesis.assumed for hypothesis in self.given]
        appearing = _variables_in(And(*self.premises, self.shows))
        self.variables = list(dict.fromkeys([*map(term_of, variables), *appearing]))
        if len({variable.name for variable in self.variables}) < len(self.variables):
            raise Rejected("two variables of different sorts share a name")
        self.names = (name,) if name else ()
        self.place = next(_places)
        self.at_most: Mapping[Any, int] = {}  # caps on the sizes of its instances

    @cached_property
    def formula(self) -> Term:
        return forall(self.variables, implying(self.premises, self.shows))

    @cached_property
    def theorem(self) -> Theorem:
        return self.prove(Progress(Scope(lemmas_before=self.place)))

    def prove(self, progress: Progress) -> Theorem:
        """Run the proof, recording it in `progress`."""
        run(self.body or (lambda: None), self.given, progress)
        return self.close(prove(self.shows, progress.scope))

    def defined(self, scope: Scope) -> Theorem:
        """That the conclusion is defined, from what is known at the end of the proof."""
        try:
            return closed(prove(domain(self.shows), scope), self.variables, self.premises)
        except Stuck as stuck:
            raise Rejected(f"the conclusion may be undefined: {stuck}") from stuck

    def close(self, conclusion: Theorem) -> Theorem:
        """The whole formula, from a proof of its conclusion under its hypotheses."""
        if conclusion.formula != self.shows:
            conclusion = prove(self.shows, Scope(), [conclusion])
        return closed(conclusion, self.variables, self.premises)


def _variables_in(term: Term, bound: frozenset[Variable] = frozenset()) -> Iterator[Variable]:
    """The free variables, from left to right."""
    if isinstance(term, Variable) and term not in bound:
        yield term
    if isinstance(term, Lambda):
        bound = bound | set(term.variables)
    for operand in term.args:
        if operand.free - bound:
            yield from _variables_in(operand, bound)


def lemma(
    *variables: Any, given: Any = (), shows: Term, about: type[Term] | None = None
) -> Callable[[Callable[[], Any]], Lemma]:
    """Decorate a proof; its docstring names the lemma in reports.

    A lemma `about` an operator has its operands as variables, and is used without being asked for.
    """

    def define(body: Callable[[], Any]) -> Lemma:
        made = Lemma(given, shows, body, (body.__doc__ or "").strip().rstrip("."), variables)
        if about:
            BASIC_FACTS[about].append((made.place, lambda: made.theorem))
        return made

    return define
