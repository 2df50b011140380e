"""From a goal and what is known, to the relations and inner products that a certificate may use."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, product

from ..library import inner_products as lemmas
from ..library.sums import unit
from ..logic import axioms
from ..logic.normal import normal, normal_difference
from ..logic.rules import Theorem
from ..logic.substitution import head_form
from ..logic.terms import (
    FALSE,
    And,
    Eq,
    Implies,
    Inverse,
    Largest,
    Le,
    Number,
    Power,
    Relation,
    Term,
)
from ..notation.abbreviations import norm1, trace
from ..notation.arrays import Array, dot, form, integer
from ..notation.lines import Line
from ..notation.structure import atoms_of, is_abbreviated, subterms, written_out
from ..tactics.denominators import by_powers, divides_by_a_sum, inverses_in, numerator
from ..tactics.derived import ONE, difference, use
from ..tactics.facts import Fact
from ..tactics.goals import prove
from ..tactics.positivity import positivity
from ..tactics.residual import Stuck
from ..tactics.state import current
from ..tactics.steps import derive, know, suppose
from . import consequences
from .index import AnyIndex
from .naming import Names, is_linear, single_atom, sums_in
from .relation import Certificates
from .setting import Known, atoms_within, vector_of, vectors_in, within

MAX_COMPARED = 3  # vectors, up to which each two get their Cauchy–Schwarz inequality


class SearchProblem:
    """The `goal`, with names for its sums. Making it adds to what the proof in progress knows.

    `ignored` holds the hypotheses that have been restated with the names. `attained_at` is an index
    at which one of the `maxima` is attained.
    """

    def __init__(self, goal: Term, attained_at: Term | None = None) -> None:
        scope = current().scope
        hypotheses = [each for each in scope.known if isinstance(_undenied(each.formula), Relation)]
        written = [goal, *(_undenied(each.formula) for each in hypotheses)]
        trained_on = [svm.K.family for svm in consequences.optima_in(scope)]
        asserted = [each.formula for each in hypotheses if isinstance(each.formula, Relation)]
        self.any = AnyIndex.needed_for([goal, *asserted, *trained_on])
        self.psd = consequences.psd_facts(self.any.scopes.inner)
        self.any.entrywise = not self.psd
        for theorem in (each for each in self.psd if each.formula.second == self.any.count != ONE):
            know(lemmas.diagonal_is_nonnegative(Fact(theorem)))

        self.svms = []
        has_norms = norm1.abbreviation in subterms(written)
        for svm in consequences.optima_in(self.any.scopes.inner):
            with suppress(Stuck):
                self.any.learn(svm.optimal.formula, partial(consequences.prepare, svm, has_norms))
                self.svms.append(svm)
        if not self.svms:
            hypotheses += self._cauchy_schwarz(written)

        self.names, self.ignored = Names(self.any.scopes.inner.variables | goal.free), set[Term]()
        self._name_sums(goal, hypotheses)
        self.goal = self.names.named(goal)
        maxima = (x for x in subterms(written) if isinstance(x, Largest))
        self.maxima = [
            x
            for x in maxima
            if x.free <= And(*written).free and x.args[1:] == (ONE, self.any.count)
        ]
        if self.any.index is not None:
            self._bound_terms(attained_at)
        self._find_signs()
        self._clear_denominators()

    def _cauchy_schwarz(self, written: Sequence[Term]) -> Iterator[Theorem]:
        """Where a relation is not linear: for each inner product in it, and each two of a few vectors."""
        curved = [each for each in written if not is_linear(normal_difference(each))]
        triples: list[tuple[Array, Array | None, Array]] = []
        for part in filter(is_abbreviated, (x for each in curved for x in sums_in(each))):
            if part.first in (dot.abbreviation, form.abbreviation):
                u, *K, v = (Array(x, (part.second,) * len(x.sort.takes)) for x in part.args[2:])  # type: ignore[union-attr]
                triples.append((u, K[0] if K else None, v))
        atoms = atoms_within(list(map(difference, curved)))
        vectors = list(dict.fromkeys(x for atom in atoms for x in vectors_in(atom)))
        for u, v in combinations(vectors if len(vectors) <= MAX_COMPARED else [], 2):
            products = consequences.inner_products(self.psd, {u.shape[0]: [u]})
            triples += [(u, each.matrix, v) for each in products if u.shape == v.shape]
        for u, matrix, v in dict.fromkeys(each for each in triples if each[0] != each[2]):
            with suppress(Stuck):
                lemma = lemmas.cauchy_schwarz if matrix is None else lemmas.cauchy_schwarz_in_form
                know(fact := lemma(*filter(None, [matrix]), u, v, u.shape[0]))
                yield fact.theorem

    def _name_sums(self, goal: Term, hypotheses: Sequence[Theorem]) -> None:
        """Name each sum that is used as a number, or that an optimum makes equal to another."""
        scopes, names = self.any.scopes, self.names
        unindexed = [svm for svm in self.svms if scopes.index not in svm.optimal.formula.free]
        known = (
            *map(Known.of, scopes.outer.relations),
            *consequences.of_optimality(scopes, unindexed),
        )
        equations = [each for each in known if each.kind is Eq]
        for formula in (goal, *(each.formula for each in hypotheses)):
            is_curved = formula.second == FALSE or not is_linear(normal_difference(formula))
            for part in sums_in(formula):
                if (
                    is_curved
                    or scopes.has_sum(normal(part))
                    or (self.svms and single_atom(part, equations))
                ):
                    names.add(part)
        for name, meaning in names.meanings.items():
            know(Fact(names.definition(name)))
            for svm in (each for each in self.svms if each.q == meaning):
                know(lemmas.form_is_nonnegative(svm.K, svm.alpha, svm.alpha.shape[0]))
            if sign := positivity(meaning, current().scope):
                derive(type(sign.formula)(0, name), by=Fact(sign))
        know(*map(Fact, names.equal_to_an_atom(equations)))
        for theorem in hypotheses:
            if (restated := names.restated(theorem)) is not theorem:
                self.ignored.add(theorem.formula)
                know(Fact(restated))

    def _bound_terms(self, attained_at: Term | None) -> None:
        """A term is at most the largest, and a nonnegative one is at most the sum."""
        scopes = self.any.scopes
        sums = {
            x: total for x, total in self.names.meanings.items() if scopes.has_sum(normal(total))
        }
        for largest in self.maxima:
            self.any.bound_by(largest)
        for name, total in sums.items():
            self.any.bound_by_sum(total, name)
        if attained_at is not None:
            shares = (x for svm in self.svms for x in atoms_of(normal(svm.q)) if scopes.summand(x))
            for bound, total in (*sums.items(), *((x, x) for x in shares)):
                self.any.bound_at(attained_at, total, bound, self.psd)

    def _find_signs(self) -> None:
        """What is nonnegative and not 0 is positive. So may be a denominator such as 1 − μ/L."""
        for formula in dict.fromkeys(each.formula for each in self.any.scopes.inner.known):
            if (
                formula not in self.ignored
                and formula != (equation := _undenied(formula))
                and isinstance(equation, Eq)
            ):
                self.any.learn(formula, partial(_positive_if_nonnegative, formula))
        relations = [self.goal, *(each.formula for each in current().scope.relations)]
        for atom in list(atoms_within(list(map(difference, relations)))):
            if isinstance(atom, Inverse) and not positivity(atom, current().scope):
                with suppress(Stuck):
                    derive(atom.first > 0)

    def _clear_denominators(self) -> None:
        """Multiply each hypothesis by a positive sum that it divides by, once."""
        for theorem in [x for x in current().scope.relations if x.formula not in self.ignored]:
            relation = head_form(theorem.formula)
            polynomial = normal_difference(relation)
            u = next(filter(divides_by_a_sum, inverses_in(polynomial)), None)
            if u is None or len(parts := by_powers(polynomial, u)) > 2:
                continue
            with suppress(Stuck):
                facts = [
                    Fact(theorem) * u.first,
                    Fact(prove(Eq(u.first * u, 1), current().scope)) * written_out(parts[1]),
                ]
                derive(type(relation)(0, written_out(numerator(parts, u))), by=facts)
                self.ignored.add(theorem.formula)

    def certificates(self, goal: Term) -> Certificates:
        """For this goal, from what is known now."""
        scopes = self.any.scopes
        sizes = dict.fromkeys(svm.alpha.shape[0] for svm in self.svms)
        # The index, if it runs over the points.
        point = scopes.index if scopes.count in sizes else None
        axis = [] if point is None else [unit(scopes.count, point)]
        ones = [
            vector_of(integer("i"), x, ONE) for x in sizes if x in atoms_within([difference(goal)])
        ]

        at_index = scopes.inner.relations[len(scopes.outer.relations) + 2 :]  # after its two bounds
        theorems = [
            *scopes.outer.relations,
            *(x for x in at_index if scopes.index in x.formula.free),
        ]
        relations = list(consequences.of_optimality(scopes, self.svms, axis + ones))
        relations += [Known.of(each) for each in theorems if each.formula not in self.ignored]
        relations += [*map(Known.of, _written_squares(goal)), *self._below_traces()]

        polynomials = [normal_difference(head_form(goal)), *(each.polynomial for each in relations)]
        polynomials += map(scopes.terms_of, list(polynomials))
        vectors = consequences.vectors_of(polynomials, axis)
        if scopes.entrywise and scopes.index is not None:
            vectors.pop(scopes.count, None)
        products = consequences.inner_products(self.psd, vectors)
        relations += consequences.of_entries(scopes, products)
        atoms = {
            x for each in (*polynomials, *(x.polynomial for x in relations)) for x in atoms_of(each)
        }
        relations[:0] = consequences.identities(scopes, products, atoms, point)
        bounds = consequences.norm_bounds(scopes, self.svms, axis + ones)
        if len(self.svms) > consequences.MAX_PAIRED:
            polynomials += (each.polynomial for each in relations)
            products = [consequences.narrowed(each, polynomials) for each in products]
        return Certificates(scopes, goal, relations, products, set(self.names.meanings), bounds)

    def equations(self) -> list[Line]:
        """What each optimum says of its own α. A certificate puts these in wherever it needs them."""
        known = consequences.of_optimality(self.any.scopes, self.svms)
        equations = (each for each in known if each.kind is Eq)
        return [
            Line(x.formula, [*x.fact.names, "used throughout"], proof=x.fact.theorem)
            for x in equations
        ]

    def _below_traces(self) -> Iterator[Known]:
        """αᵀKα ≤ Tr(K)·‖α‖², where a trace is named and a soft margin bounds α."""
        soft = [svm.alpha for svm in self.svms if svm.C is not None or svm.cap is not None]
        for theorem, alpha in product(self.psd, soft):
            _, size, K = theorem.formula.args
            if (size,) == alpha.shape and trace(Array(K, (size, size))) in self.names.spellings:
                bound = within(current().scope, partial(lemmas.below_trace, Fact(theorem), alpha))
                named = self.names.restated(bound.theorem)
                yield Known(named.formula, partial(Fact, named, bound.names))


def _written_squares(goal: Term) -> Iterator[Theorem]:
    """That each square of a sum in the goal is nonnegative, so that it can serve as a weight."""
    for part in subterms([goal], in_definitions=False):
        is_square = isinstance(part, Power) and part.second == Number(2) and part.free <= goal.free
        if is_square and len(normal(part.first).coefficients) > 1:
            yield use(axioms.square, part.first)


def _positive_if_nonnegative(nonzero: Term) -> None:
    left, right = nonzero.first.args
    size = left if right == Number(0) else left - right
    if (sign := positivity(size, current().scope)) and isinstance(sign.formula, Le):
        with suppose(size <= 0):
            know(Fact(use(derive(nonzero).theorem, derive(nonzero.first, by=Fact(sign)).theorem)))
        derive(size > 0)


def _undenied(formula: Term) -> Term:
    return formula.first if isinstance(formula, Implies) and formula.second == FALSE else formula
