"""What is known at one point of a proof."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import inf

from ..logic import axioms
from ..logic.normal import normal, same
from ..logic.rules import Theorem, assume, conjunct
from ..logic.substitution import call, index_for, spelled_out
from ..logic.terms import (
    FALSE,
    INTEGER,
    And,
    Each,
    Forall,
    Implies,
    Le,
    Lt,
    Number,
    Relation,
    Term,
    Variable,
)
from .derived import denied, in_range, stated_as, use


@dataclass
class Scope:
    known: tuple[Theorem, ...] = ()
    relations: tuple[Theorem, ...] = ()
    ranged: tuple[Theorem, ...] = ()  # "for each i in a range"
    universal: tuple[Theorem, ...] = ()
    indices: tuple[Term, ...] = ()  # the assumption that each fixed index is in its range
    variables: frozenset[Variable] = frozenset()
    rewrites: tuple[Theorem, ...] = ()
    lemmas_before: float = inf  # a library lemma may use only earlier ones
    signs: dict[Term, Theorem | None] = field(default_factory=dict)

    def knowing(self, theorems: Iterable[Theorem]) -> Scope:
        scope = self._copy()
        for theorem in theorems:
            scope._learn(theorem)
        return scope

    def fixing(self, index: Variable, low: Term, high: Term) -> Scope:
        """With the index in range, and all that is known of each index in that range."""
        bounds = in_range(index, low, high)
        scope = self.knowing([assume(bounds)])
        scope.indices += (bounds,)
        for theorem in self.ranged:
            scope._instantiate(theorem, bounds)
        return scope

    def entering(self, ranged: Term) -> tuple[Scope, Variable, Term]:
        """Look inside a Sum or an Each, at a new index."""
        family, low, high = ranged.args
        index = index_for(family, self.variables | ranged.free)
        return self.fixing(index, low, high), index, call(family, index)

    def without_rewrites(self) -> Scope:
        return replace(self, rewrites=())

    def recall(self, goal: Term) -> Theorem | None:
        """The goal, if it is known as it stands. Relations are left to arithmetic."""
        for theorem in reversed(self.known):
            if theorem.formula == goal:
                return theorem
        kind = type(spelled_out(goal))
        if kind in (Each, Forall, Implies):
            for theorem in reversed(self.known):
                if type(spelled_out(theorem.formula)) is kind and same(theorem.formula, goal):
                    return stated_as(theorem, goal)
        return None

    def _copy(self) -> Scope:
        found: dict[Term, Theorem | None] = {
            term: sign for term, sign in self.signs.items() if sign and _is_strict(sign)
        }
        return replace(self, signs=found)

    def _learn(self, theorem: Theorem) -> None:
        self.known += (theorem,)
        self.variables = self.variables.union(
            theorem.formula.free, *(assumption.free for assumption in theorem.assumptions)
        )
        match formula := spelled_out(theorem.formula):
            case And():
                for position in range(len(formula.args)):
                    self._learn(conjunct(theorem, Number(position)))
            case Lt(left, right) if left.sort == right.sort == INTEGER:
                self.relations += (use(axioms.discrete, left, right, theorem),)
            case Relation():
                self.relations += (theorem,)
            case Each():
                self.ranged += (theorem,)
                for bounds in self.indices:
                    self._instantiate(theorem, bounds)
            case Forall():
                self.universal += (theorem,)
            case Implies(Le() | Lt(), conclusion) if conclusion == FALSE:
                self._learn(denied(stated_as(theorem, formula)))

    def _instantiate(self, theorem: Theorem, bounds: Term) -> None:
        _, low, high = spelled_out(theorem.formula).args
        if normal(low) == normal(bounds.first.first) and normal(high) == normal(
            bounds.second.second
        ):
            self._learn(use(theorem, bounds.first.second, assume(bounds)))


def _is_strict(theorem: Theorem) -> bool:
    return isinstance(theorem.formula, Lt)
