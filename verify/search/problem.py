"""From a goal and a scope to what a certificate is sought from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, product

from ..library import matrices
from ..library.sums import below_largest, term_below_sum, unit
from ..logic import axioms
from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem
from ..logic.substitution import call, fresh, head_form, unfold
from ..logic.terms import (
    FALSE,
    Eq,
    Implies,
    Inverse,
    Largest,
    Lt,
    Number,
    Power,
    Relation,
    Sum,
    Term,
    Variable,
)
from ..notation.abbreviations import norm1, trace
from ..notation.arrays import Array, dot, form, integer, tabulate
from ..notation.structure import is_abbreviated, subterms, written_out
from ..tactics.derived import ONE, difference, for_each, use
from ..tactics.facts import Fact
from ..tactics.goals import at_index, prove
from ..tactics.positivity import positivity
from ..tactics.residual import Stuck
from ..tactics.scope import Scope
from ..tactics.state import current
from ..tactics.steps import derive, know, suppose
from . import consequences
from .naming import Names, is_linear, single_atom, sums_in
from .relation import Certificates
from .setting import (
    Known,
    Scopes,
    atoms_of,
    atoms_within,
    summand_of,
    vector_of,
    vectors_in,
    within,
)

MAX_COMPARED = 3  # vectors, up to which each two get their Cauchy–Schwarz inequality


class SearchProblem:
    """The `goal` with names for its sums. Making it adds to what the proof in progress knows."""

    def __init__(self, goal: Term, attained: frozenset[Term]) -> None:
        state, self.ignored, self.maxima = current(), set[Term](), list[Term]()
        hypotheses = [x for x in state.scope.known if _relation_in(x.formula) is not None]
        written = [goal, *(x.formula for x in hypotheses)]
        self.index, self.count = self._index_for(written, state.scope)
        self.pointwise: list[Theorem] = []
        self.entrywise = False
        self.psd = consequences.psd_facts(self.scopes.inner)
        self.entrywise = not self.psd
        for theorem in (
            x for x in self.psd if x.formula.second == self.count and self.index is not None
        ):
            know(matrices.diagonal_is_nonnegative(Fact(theorem)))
        self._prepare_optima(
            any(x.first == norm1.abbreviation for x in subterms(written) if is_abbreviated(x))
        )
        self.point = (
            self.index if any(svm.alpha.shape == (self.count,) for svm in self.svms) else None
        )
        if not self.svms:
            hypotheses += self._cauchy_schwarz(written)
        self._name_sums(goal, hypotheses)
        self._bound_sums_and_maxima(written)
        self._strengthen_signs()
        self._sign_denominators([self.goal, *(x.formula for x in current().scope.relations)])
        if attained:
            self._bound_terms_at(state.scope.indices[-1].first.second)

    @property
    def scopes(self) -> Scopes:
        return Scopes(current().scope, self.index, self.count, self.pointwise, self.entrywise)

    def _index_for(self, written: Sequence[Term], scope: Scope) -> tuple[Variable | None, Term]:
        """A new index for the first sum or maximum that is no inner product, and its range."""
        index = fresh(integer("t"), scope.variables.union(*(x.free for x in written)))
        matrices_of_svms = [svm.K.family for svm in consequences.optima_in(scope)]
        for part in subterms([*written, *matrices_of_svms], in_definitions=False):
            ranged = (
                unfold(part) if is_abbreviated(part) and part.first == trace.abbreviation else part
            )
            if (
                isinstance(ranged, Sum | Largest)
                and ranged.second == ONE
                and ranged.third.free <= scope.variables
            ):
                atoms, size = atoms_of(normal(ranged)), ranged.third
                if isinstance(ranged, Largest) or any(
                    summand_of(x, index, size) and not vectors_in(x) for x in atoms
                ):
                    with suppress(Stuck):
                        derive(size >= 1)
                        return index, size
        return None, ONE

    def _prepare_optima(self, with_norms: bool) -> None:
        self.svms = []
        for position in range(len(found := consequences.optima_in(self.scopes.inner))):
            svm = found[position]
            with suppress(Stuck):
                if self.index in svm.optimal.formula.free:
                    inner = self.scopes.inner
                    after = within(
                        inner,
                        lambda svm=svm: (consequences.prepare(svm, with_norms), current().scope)[1],
                    )  # type: ignore[misc,func-returns-value]
                    self.pointwise += after.known[len(inner.known) :]
                else:
                    consequences.prepare(svm, with_norms)
                self.svms.append(svm)

    def _cauchy_schwarz(self, written: Sequence[Term]) -> list[Theorem]:
        """For each inner product that is used as more than a term of a sum, or each two of few vectors."""
        curved = [x for x in written if not is_linear(normal_difference(_relation_in(x)))]
        pairs: list[tuple[Array, Array | None, Array]] = []
        for part in filter(is_abbreviated, (x for each in curved for x in sums_in(each))):
            arrays = [
                Array(x, (part.second,) * len(x.sort.takes))
                for x in part.args[2:]
                if not isinstance(x.sort, str)
            ]
            if part.first in (dot.abbreviation, form.abbreviation):
                pairs.append((arrays[0], arrays[1] if arrays[2:] else None, arrays[-1]))
        atoms = [x for each in curved for x in atoms_within([difference(_relation_in(each))])]
        if (
            len(vectors := list(dict.fromkeys(x for atom in atoms for x in vectors_in(atom))))
            <= MAX_COMPARED
        ):
            forms = [Array(x.formula.third, (x.formula.second,) * 2) for x in self.psd]
            pairs += [
                (u, K, v)
                for u, v in combinations(vectors, 2)
                for K in (None, *forms)
                if u.shape == v.shape == (K or u).shape[:1]
            ]
        found = []
        for u, K, v in dict.fromkeys(pair for pair in pairs if pair[0] != pair[2]):
            with suppress(Stuck):
                lemma = (
                    matrices.cauchy_schwarz(u, v, u.shape[0])
                    if K is None
                    else matrices.cauchy_schwarz_in_form(K, u, v, u.shape[0])
                )
                know(lemma)
                found.append(lemma.theorem)
        return found

    def _name_sums(self, goal: Term, hypotheses: Sequence[Theorem]) -> None:
        scopes = self.scopes
        self.names = names = Names(scopes.inner.variables | goal.free)
        optimality = consequences.of_optimality(
            scopes, [x for x in self.svms if self.index not in x.optimal.formula.free]
        )
        equations = [
            x for x in (*map(Known.of, scopes.outer.relations), *optimality) if x.kind is Eq
        ]
        for formula in (goal, *(x.formula for x in hypotheses)):
            is_curved = not is_linear(normal_difference(_relation_in(formula)))
            for part in sums_in(formula):
                is_wanted = is_curved or formula.second == FALSE or scopes.has_sum(normal(part))
                if is_wanted or (self.svms and single_atom(part, equations)):
                    names.add(part)
        self.goal = names.named(goal)
        for name, meaning in names.meanings.items():
            know(Fact(names.definition(name)))
            with suppress(Stuck):
                for svm in (x for x in self.svms if x.q == meaning):
                    know(matrices.form_is_nonnegative(svm.K, svm.alpha, svm.alpha.shape[0]))
                if sign := positivity(meaning, current().scope):
                    derive(type(sign.formula)(0, name), by=Fact(sign))
        know(*map(Fact, names.equal_to_an_atom(equations)))
        for theorem in hypotheses:
            if (restated := names.restated(theorem)) is not theorem:
                self.ignored.add(theorem.formula)
                know(Fact(restated))

    def _bound_sums_and_maxima(self, written: Sequence[Term]) -> None:
        """A term is at most the largest, and a nonnegative one at most the sum. That gives their signs."""
        if (index := self.index) is None:
            return
        atoms = atoms_within([difference(_relation_in(x)) for x in written])
        wholes = [x for x in atoms if isinstance(x, Largest) and x.args[1:] == (ONE, self.count)]
        self.maxima = list(wholes)
        for largest in wholes:
            bound = at_index(
                below_largest(largest.first, ONE, self.count).theorem, index, self.scopes.inner
            )
            self.pointwise.append(bound)
        for name, meaning in self.names.meanings.items():
            if self.scopes.has_sum(normal(meaning)):
                with suppress(Stuck):
                    self.pointwise.append(self.term_below(meaning, index, name))
                    wholes.append(name)
        for whole in wholes:
            inner = self.scopes.inner
            self._know_pointwise_signs(inner)
            if sign := positivity(whole, self.scopes.inner):
                know(Fact(at_index(for_each(index, ONE, self.count, sign), ONE, current().scope)))

    def _know_pointwise_signs(self, inner: Scope) -> None:
        for theorem in list(self.pointwise):
            if isinstance(relation := head_form(theorem.formula), Relation) and not isinstance(
                relation, Eq
            ):
                if sign := positivity(relation.first, inner):
                    self.pointwise += [sign] * (
                        sign.formula not in [x.formula for x in self.pointwise]
                    )

    def term_below(self, total: Term, at: Term, bound: Term, by: Sequence[Theorem] = ()) -> Theorem:
        """That the term of a sum at this index is at most the bound, which equals the sum. Raises Stuck."""
        index, scopes = self.index, self.scopes
        assert index is not None
        parts = []
        for monomial, coefficient in normal(total).items():
            parts.append(
                Polynomial([(tuple(x for x in monomial if not scopes.summand(x)), coefficient)])
                * next(filter(None, map(scopes.summand, monomial)), Polynomial())
            )
        term = written_out(Polynomial.total(parts))
        if isinstance(plain := unfold(total), Sum) and plain.args[1:] == (ONE, self.count):
            term = call(plain.first, index)
        terms = tabulate({index: self.count}, term)
        signs = for_each(index, ONE, self.count, prove(term >= 0, scopes.inner, by))
        every = term_below_sum(terms, self.count, Fact(signs)).theorem
        scope = scopes.inner if at == index else scopes.outer
        return prove(terms[at] <= bound, scope, [at_index(every, at, scope)])

    def _sign_denominators(self, relations: Sequence[Term]) -> None:
        """That a denominator such as 1 − μ/L is positive, where a routine step shows it."""
        for atom in list(atoms_within(list(map(difference, relations)))):
            if isinstance(atom, Inverse) and not positivity(atom, current().scope):
                with suppress(Stuck):
                    derive(atom.first > 0)

    def _bound_terms_at(self, at: Term) -> None:
        """At an index that is fixed, each term of a sum of nonnegative terms is at most the sum."""
        forms = (svm.q for svm in self.svms if self.index not in svm.q.free)
        shares = [x for each in forms for x in atoms_of(normal(each)) if self.scopes.summand(x)]
        for atom in shares:
            with suppress(Stuck):
                (alpha, _), K = (
                    vectors_in(next(iter(atoms_of(self.scopes.summand(atom))))),
                    self.psd,
                )
                know(
                    Fact(
                        self.term_below(
                            atom,
                            at,
                            atom,
                            [
                                within(self.scopes.inner, partial(x.nonnegative, alpha)).theorem
                                for x in consequences.inner_products(K, {alpha.shape[0]: [alpha]})
                            ],
                        )
                    )
                )
        for name, meaning in self.names.meanings.items():
            if self.scopes.has_sum(normal(meaning)):
                with suppress(Stuck):
                    know(Fact(self.term_below(meaning, at, name)))

    def _strengthen_signs(self) -> None:
        """What is nonnegative and not 0 is positive."""
        for scope in dict.fromkeys([False, self.index is not None]):
            known = self.scopes.inner if scope else current().scope
            for formula in dict.fromkeys(
                x.formula for x in known.known if x.formula not in self.ignored
            ):
                if (
                    isinstance(formula, Implies)
                    and isinstance(formula.first, Eq)
                    and formula.second == FALSE
                    and (self.index in formula.free) == scope
                ):
                    sign = positivity(
                        size := formula.first.first - formula.first.second
                        if formula.first.second != Number(0)
                        else formula.first.first,
                        known,
                    )
                    if sign and not isinstance(sign.formula, Lt):
                        theorem = within(
                            known,
                            lambda size=size, sign=sign, formula=formula: _positive(
                                size, sign, formula
                            ),
                        ).theorem  # type: ignore[misc]
                        self.pointwise.append(theorem) if scope else know(Fact(theorem))

    def _below_traces(self) -> Iterator[Known]:
        """αᵀKα ≤ Tr(K)·‖α‖², where a trace is named and a soft margin bounds α."""
        soft = [x.alpha for x in self.svms if x.C is not None or x.cap is not None]
        for theorem, alpha in product(self.psd, soft):
            K = Array(theorem.formula.third, alpha.shape * 2)
            if theorem.formula.second == alpha.shape[0] and trace(K) in self.names.spellings:
                bound = within(
                    self.scopes.outer, partial(matrices.below_trace, Fact(theorem), alpha)
                )
                named = self.names.restated(bound.theorem)
                yield Known(named.formula, partial(Fact, named, bound.names))

    def _written_squares(self, goal: Term) -> Iterator[Theorem]:
        """That each square of a sum in the goal is nonnegative, so that it can serve as a weight."""
        for part in subterms([goal], in_definitions=False):
            if isinstance(part, Power) and part.second == Number(2) and part.free <= goal.free:
                if len(normal(part.first).coefficients) > 1:
                    yield use(axioms.square, part.first)

    def certificates(self, goal: Term) -> Certificates:
        """For this goal, from what is known now."""
        scopes = self.scopes
        usable = [x for x in scopes.outer.relations if x.formula not in self.ignored]
        usable += [
            x
            for x in scopes.inner.relations[len(scopes.outer.relations) + 2 :]
            if self.index in x.formula.free
        ]
        axis = [unit(self.count, self.point)] if self.point is not None else []
        sizes = dict.fromkeys(svm.alpha.shape[0] for svm in self.svms)
        ones = [
            vector_of(integer("i"), x, ONE) for x in sizes if x in atoms_within([difference(goal)])
        ]
        relations = [
            *map(Known.of, usable),
            *consequences.of_optimality(scopes, self.svms, [*axis, *ones]),
        ]
        relations += [*map(Known.of, self._written_squares(goal)), *self._below_traces()]
        summands = [
            x
            for each in relations
            for atom in atoms_of(each.polynomial)
            if (x := scopes.summand(atom))
        ]
        polynomials = [
            normal_difference(head_form(goal)),
            *(x.polynomial for x in relations),
            *summands,
        ]
        vectors = consequences.vectors_of(polynomials, axis)
        if self.entrywise and self.index is not None:
            vectors.pop(self.count, None)
        products = consequences.inner_products(self.psd, vectors)
        relations += consequences.of_entries(scopes, products)
        atoms = {
            x for each in (*polynomials, *(x.polynomial for x in relations)) for x in atoms_of(each)
        }
        relations[:0] = consequences.identities(scopes, products, atoms, self.point)
        bounds = consequences.norm_bounds(scopes, self.svms, [*axis, *ones])
        return Certificates(scopes, goal, relations, products, set(self.names.meanings), bounds)


def _positive(size: Term, sign: Theorem, nonzero: Term) -> Fact:
    with suppose(size <= 0):
        equation = derive(nonzero.first, by=Fact(sign))
        know(Fact(use(derive(nonzero).theorem, equation.theorem)))
    return derive(size > 0)


def _relation_in(formula: Term) -> Term:
    """The relation that a formula states or denies; None if there is none."""
    inner = formula.first if isinstance(formula, Implies) and formula.second == FALSE else formula
    return inner if isinstance(inner, Relation) else None  # type: ignore[return-value]
