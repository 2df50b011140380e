"""What is known at one point of a proof."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..logic import axioms
from ..logic.normal import normal, same
from ..logic.rules import Theorem, assume
from ..logic.substitution import call, index_for, unfold
from ..logic.terms import (
    FALSE,
    INTEGER,
    And,
    Each,
    Forall,
    Implies,
    Le,
    Lt,
    Relation,
    Term,
    Variable,
)
from .derived import conjuncts_of, denied, in_range, stated_as, use

# For each operator, the lemmas about it. Each is proved when it is first called for.
OperatorLemmas = Mapping[type[Term], Sequence[Callable[[], Theorem]]]

Search = Callable[[Term, "Scope"], Theorem | None]


@dataclass
class Scope:
    """The theorems at hand, sorted by how a tactic uses them. `signs` caches `positivity`."""

    operator_lemmas: OperatorLemmas = field(default_factory=dict)
    known: tuple[Theorem, ...] = ()
    proofs: dict[Term, Theorem] = field(default_factory=dict)  # of each known formula, the last
    relations: tuple[Theorem, ...] = ()
    ranged: tuple[Theorem, ...] = ()  # "for each i in a range"
    universal: tuple[Theorem, ...] = ()
    indices: tuple[Term, ...] = ()  # the assumption that each fixed index is in its range
    variables: frozenset[Variable] = frozenset()
    rewrites: tuple[Theorem, ...] = ()
    witness: tuple[Term, ...] = ()  # the author's values for "there exists"
    search: Search | None = None  # for what the routine steps cannot prove
    signs: dict[Term, Theorem | None] = field(default_factory=dict)
    _fixed: dict[Term, Scope] = field(default_factory=dict, init=False)  # what `fixing` has given

    def knowing(self, theorems: Iterable[Theorem]) -> Scope:
        """A new scope, with these theorems too."""
        scope = self._copy()
        for theorem in theorems:
            scope._learn(theorem)
        return scope

    def fixing(self, index: Variable, low: Term, high: Term) -> Scope:
        """With the index in range, and all that is known of each index in that range."""
        bounds = in_range(index, low, high)
        if bounds not in self._fixed:
            scope = self.knowing([assume(bounds)])
            scope.indices += (bounds,)
            for theorem in self.ranged:
                scope._instantiate(theorem, bounds)
            self._fixed[bounds] = scope
        return self._fixed[bounds]

    def entering(self, ranged: Term) -> tuple[Scope, Variable, Term]:
        """Look inside a Sum or an Each, at a new index."""
        family, low, high = ranged.args
        index = index_for(family, self.variables | ranged.free)
        return self.fixing(index, low, high), index, call(family, index)

    def routine(self) -> Scope:
        """The scope for a side condition, on which no rewriting and no search is spent."""
        return replace(self, rewrites=(), search=None)

    def recall(self, goal: Term) -> Theorem | None:
        """The goal, if it is known as it stands. Relations are left to arithmetic."""
        if goal in self.proofs:
            return self.proofs[goal]
        kind = type(unfold(goal))
        if kind in (Each, Forall, Implies):
            for theorem in reversed(self.known):
                if type(unfold(theorem.formula)) is kind and same(theorem.formula, goal):
                    return stated_as(theorem, goal)
        return None

    def _copy(self) -> Scope:
        """More facts may improve a sign, so only the strict ones are kept."""
        strict = ((x, s) for x, s in self.signs.items() if s and isinstance(s.formula, Lt))
        return replace(self, signs=dict(strict), proofs=self.proofs.copy())

    def _learn(self, theorem: Theorem) -> None:
        self.known += (theorem,)
        self.proofs[theorem.formula] = theorem
        self.variables = self.variables.union(
            theorem.formula.free, *(assumption.free for assumption in theorem.assumptions)
        )
        match formula := unfold(theorem.formula):
            case And():
                for part in conjuncts_of(theorem):
                    self._learn(part)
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
        _, low, high = unfold(theorem.formula).args
        ends = bounds.first.first, bounds.second.second
        if (normal(low), normal(high)) == tuple(map(normal, ends)):
            self._learn(use(theorem, bounds.first.second, assume(bounds)))
