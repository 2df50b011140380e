"""Reasoning about every index of a range at once, for sums and maxima that are no inner products."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from ..library.sums import below_largest, term_below_sum
from ..logic.normal import normal
from ..logic.rules import Theorem
from ..logic.substitution import call, fresh, unfold
from ..logic.terms import Largest, Sum, Term, Variable
from ..notation.abbreviations import trace
from ..notation.arrays import integer, tabulate
from ..notation.structure import atoms_of, is_abbreviated, subterms, written_out
from ..tactics.derived import ONE, for_each
from ..tactics.facts import Fact
from ..tactics.goals import at_index, prove
from ..tactics.positivity import positivity
from ..tactics.residual import Stuck
from ..tactics.state import current
from ..tactics.steps import derive, know
from .consequences import inner_products
from .setting import Scopes, summand_of, vectors_in, within


@dataclass
class AnyIndex:
    """An `index` that stands for each of 1 … `count`, with what is known of it. It may be None."""

    index: Variable | None = None
    count: Term = ONE
    entrywise: bool = False  # are dot products of that size taken entry by entry too?
    pointwise: list[Theorem] = field(default_factory=list)

    @staticmethod
    def needed_for(written: Sequence[Term]) -> AnyIndex:
        """For the first maximum, trace or sum in the terms that is no inner product."""
        scope = current().scope
        index = fresh(integer("t"), scope.variables.union(*(term.free for term in written)))
        for part in subterms(written, in_definitions=False):
            ranged = (
                unfold(part) if is_abbreviated(part) and part.first == trace.abbreviation else part
            )
            if not isinstance(ranged, Sum | Largest) or ranged.second != ONE:
                continue
            count, sums = ranged.third, (x for x in atoms_of(normal(ranged)) if not vectors_in(x))
            if isinstance(ranged, Largest) or any(summand_of(x, index, count) for x in sums):
                with suppress(Stuck):
                    derive(count >= 1)
                    return AnyIndex(index, count)
        return AnyIndex()

    @property
    def scopes(self) -> Scopes:
        """From what the proof in progress knows now."""
        return Scopes(current().scope, self.index, self.count, self.pointwise, self.entrywise)

    def learn(self, subject: Term, steps: Callable[[], object]) -> None:
        """Take the steps, at the index if their subject has it, and keep what they prove."""
        if self.index not in subject.free:
            steps()
            return
        before = self.scopes.inner
        after = within(before, lambda: (steps(), current().scope)[1])
        self.pointwise += after.known[len(before.known) :]

    def bound_by(self, largest: Term) -> None:
        """Know that each term is at most the largest, and so the sign of the largest."""
        assert self.index is not None
        every = below_largest(largest.first, ONE, self.count).theorem
        self._bound(at_index(every, self.index, self.scopes.inner))

    def bound_by_sum(self, total: Term, name: Variable) -> None:
        """Know that each term of a sum is at most its name, if they are nonnegative."""
        assert self.index is not None
        with suppress(Stuck):
            self._bound(self._term_below(total, self.index, name))

    def _bound(self, bound: Theorem) -> None:
        assert self.index is not None
        term, whole = unfold(bound.formula).args
        self.pointwise += filter(None, [bound, positivity(term, self.scopes.inner)])
        if sign := positivity(whole, self.scopes.inner):
            every = for_each(self.index, ONE, self.count, sign)
            know(Fact(at_index(every, ONE, current().scope)))

    def bound_at(self, at: Term, total: Term, name: Term, psd_facts: Sequence[Theorem]) -> None:
        """Know that a sum's term at a fixed index is at most its name, if its terms are nonnegative."""
        scopes = self.scopes
        vectors = [x for atom in atoms_of(scopes.terms_of(normal(total))) for x in vectors_in(atom)]
        products = inner_products(psd_facts, {x.shape[0]: [x] for x in vectors})
        signs = [within(scopes.inner, partial(x.nonnegative, *x.vectors)).theorem for x in products]
        with suppress(Stuck):
            know(Fact(self._term_below(total, at, name, signs)))

    def _term_below(self, total: Term, at: Term, name: Term, by: Sequence[Theorem] = ()) -> Theorem:
        index, scopes = self.index, self.scopes
        assert index is not None
        is_written_as_sum = isinstance(plain := unfold(total), Sum) and plain.third == self.count
        term = (
            call(plain.first, index)
            if is_written_as_sum
            else written_out(scopes.terms_of(normal(total)))
        )
        terms = tabulate({index: self.count}, term)
        signs = for_each(index, ONE, self.count, prove(term >= 0, scopes.inner, by))
        every, scope = term_below_sum(terms, self.count, Fact(signs)).theorem, scopes.for_(at)
        return prove(terms[at] <= name, scope, [at_index(every, at, scope)])
