"""The proofs that a derived Lagrangian, KKT conditions and dual are what they claim to be."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property
from itertools import product
from typing import Any

from ..logic.normal import normal, normal_difference
from ..logic.substitution import call, fresh, substitute
from ..logic.terms import Add, And, Eq, Implies, Inverse, Number, Rejected, Sum, Term, Variable
from ..notation.abbreviations import for_all
from ..notation.arrays import indices_for, integer, real, term_of, variable_of, without_assumptions
from ..notation.structure import as_equation, atoms_of, subterms
from ..tactics.facts import Fact, Given
from ..tactics.lemma import Lemma
from ..tactics.residual import Stuck
from ..tactics.statement import Deferred
from ..tactics.steps import derive, fix, have, know, suppose
from .conditions import DerivedDual
from .program import Indexed, PointOf, QuadraticProgram, Solution, negated, replacing, scaled

NOT_CONVEX = "The program is not known to be convex. Its `given=` can say why it is, such as C > 0."


class Program(QuadraticProgram):
    """A convex quadratic program, from which its KKT conditions and its dual can be derived."""

    @cached_property
    def duality(self) -> Duality:
        """The Lagrangian, the KKT conditions and the dual, each with its proof."""
        return Duality(self)


class Duality(DerivedDual):
    """What SymPy derived from a program, with the lemmas by which the checker confirms it.

    They are `expansion`, `solving`, `sufficiency`, `dual_is_minimum` and `no_gap`.
    """

    kind_of_dual = Program

    @cached_property
    def expansion(self) -> Lemma:
        """The Lagrangian is the program's, its gradients are right, and it is convex."""

        def lines() -> dict[str, Term]:
            step, direction = fresh(real("t"), self.L.free), self.program.competitors
            moved = [x + scaled(v, step) for x, v in zip(self.x, direction, strict=True)]
            pairs = zip(self.derivation.gradients, direction, strict=True)
            slope = Add(*(each.sum(each.entry(v) * each.body) for each, v in pairs))
            quadratic = self._at(self.derivation.curvature, direction)
            taylor = Eq(self._at(self.L, moved), self.L + step * slope + step**2 * quadratic)
            definition = Eq(self.L, self.program.cost + self._penalty)
            return {"by definition": definition, "expanding": taylor, "convexity": quadratic >= 0}

        def proof() -> None:
            for why, line in lines().items():
                _cancel_in_sums(line)
                try:
                    have(line, why=why)
                except Stuck as stuck:
                    stuck.remark = NOT_CONVEX if why == "convexity" else ""
                    raise

        return self._lemma("the Lagrangian's expansion", [], lambda: And(*lines().values()), proof)

    @cached_property
    def solving(self) -> Lemma:
        """The stationarity conditions say that the gradients are 0, and no more."""

        def shows() -> Term:
            stationarity = self.conditions["stationarity"]
            return And(Implies(self._flat, stationarity), Implies(stationarity, self._flat))

        def proof() -> None:
            with suppose(self._flat):
                equations: list[Fact] = []
                for pivot in self.derivation.pivots:
                    with _fixing(pivot.slope):
                        vanishes = derive(Eq(pivot.slope.body, 0)) * (1 / pivot.coefficient)
                        derive(pivot.equation.body, by=vanishes, rewriting=equations)
                    new = have(pivot.equation.formula, why="solving")
                    equations = [*(derive(old, rewriting=new) for old in pivot.earlier), new]
                have(self.conditions["stationarity"])
            with suppose(self.conditions["stationarity"]):
                have(self._flat, rewriting=self._equations(), why="substituting")

        return self._lemma("solving for stationarity", [], shows, proof)

    @cached_property
    def sufficiency(self) -> Lemma:
        """A KKT point is optimal."""
        program, competitors = self.program, self.program.competitors

        def proof() -> None:
            self._meets_cost()
            with _any_competitor(program):
                have(self.L <= self._at(self.L, competitors), by=self._stationary_is_least())
                below = _instance(self._below_cost, replacing(self.x, competitors))
                have(self._at(self.L <= program.cost, competitors), by=below)
                have(program.cost <= self._at(program.cost, competitors))

        name, shows = "the KKT conditions imply optimality", program.optimal(*program.arguments)
        return self._lemma(name, lambda: self.kkt, shows, proof)

    @cached_property
    def dual_is_minimum(self) -> Lemma:
        """Where it is feasible, the dual's objective is the least value of the Lagrangian."""
        competitors = self.program.competitors

        def given() -> Given:
            return PointOf(self.dual, self.dual.feasible(*self.dual.arguments), "", optimal=False)

        def lines() -> tuple[Term, Term, Term]:
            bound, substituted = negated(self.dual.cost), self.derivation.substituted
            elsewhere = self._eliminated(self._at(self.L, competitors))
            return (
                Eq(self._eliminated(self.L), substituted),
                Eq(substituted, bound),
                bound <= elsewhere,
            )

        def proof() -> None:
            substituting, attained, least = lines()
            _cancel_in_sums(substituting)
            have(substituting, why="substituting")
            know(self._dual_is_stationary_value())
            have(attained, by=_instance(self._stationary_is_least, self.derivation.solved))
            with suppose(for_any=competitors):
                have(least, by=_instance(self._stationary_is_least, self.derivation.solved))

        def shows() -> Term:
            substituting, attained, least = lines()
            return And(substituting, attained, for_all(competitors, least))

        return self._lemma("the dual is the Lagrangian's minimum", given, shows, proof)

    @cached_property
    def no_gap(self) -> Lemma:
        """At a KKT point the dual is optimal too, and the two objectives are equal."""
        program = self.program

        def shows() -> Term:
            dual = self.dual
            return And(Eq(dual.objective, program.objective), dual.optimal(*dual.arguments))

        def proof() -> None:
            dual, solved = self.dual, self._equations()
            self._meets_cost()
            values = [self._stationary_is_least(), self._dual_is_stationary_value()]
            have(shows().first, by=values, rewriting=solved)
            derive(dual.feasibility, rewriting=solved)
            other = replacing(dual.variables, dual.competitors)
            with _any_competitor(dual):
                unknowns = map(term_of, (*self.x, *self.multipliers))
                there = {x: substitute(self._eliminated(x), other) for x in unknowns}
                multipliers = {x: there[x] for x in map(term_of, self.multipliers)}
                here = replacing(program.competitors, self.x)
                facts = [
                    _instance(self._dual_is_stationary_value, there),
                    _instance(self._stationary_is_least, there | here),
                    _instance(self._below_cost, multipliers),
                ]
                weak = negated(substitute(dual.cost, other)) <= program.cost
                have(weak, by=facts, why="weak duality")
                derive(substitute(dual.cost, other) >= dual.cost)

        return self._lemma("there is no duality gap", lambda: self.kkt, shows, proof)

    def slackness_steps(self, writing: Sequence[Term] = ()) -> list[tuple[str, Term]]:
        """From complementary slackness to an identity, in which the terms in `writing` may stand."""
        slackness = self.derivation.slackness
        return [
            ("complementary slackness, added up", Eq(self._penalty, 0)),
            ("with stationarity substituted, and multiplied out", Eq(slackness, 0)),
            ("the identity", as_equation(slackness, list(map(variable_of, writing)))),
        ]

    def slackness_identity(self, writing: Sequence[Term] = ()) -> Lemma:
        """At a KKT point, the identity that `slackness_steps` arrives at."""

        def proof() -> None:
            (first, added), (second, substituted), (_, identity) = self.slackness_steps(writing)
            self._add_up_slackness()
            by = have(added, why=first)
            _cancel_in_sums(Eq(self._eliminated(added.first), substituted.first))
            have(substituted, by=by, rewriting=self._equations(), why=second)
            have(identity)

        name = "the identity from complementary slackness"
        return self._lemma(
            name, lambda: self.kkt, lambda: self.slackness_steps(writing)[-1][1], proof
        )

    def dual_is(self, other: Solution) -> Lemma:
        """Another program, at this one's multipliers, has the dual's objective and its constraints.

        If it keeps other unknowns than the derived dual does, the dual is derived again in those.
        To minimise a function is to maximise its negative, and only feasible points count.
        """
        theirs = variable_of(substitute(other.program.feasibility, other.values))
        point, value = list(map(without_assumptions, other.point)), variable_of(other.value)
        value = negated(value) if other.program.minimises == self.program.minimises else value
        again = Duality(self.program, keep=point)

        def comparable() -> Duality:
            for each in (self, again):
                if set(map(term_of, each.dual.variables)) == set(map(term_of, point)):
                    return each
            names = [", ".join(str(term_of(x)) for x in xs) for xs in (again.dual.variables, point)]
            raise Rejected(
                "stationarity gives a dual in {}, which cannot be compared with one in {}".format(
                    *names
                )
            )

        def equal() -> Term:
            return Eq(comparable().dual.objective, value)

        def prepare() -> None:
            _cancel_in_sums(equal())
            self._use_symmetry(point)

        @cache
        def lines() -> dict[str, Term]:
            dual, everywhere = comparable().dual, self._can_prove(equal(), prepare)
            found = {"expanding": equal() if everywhere else Implies(dual.feasibility, equal())}
            if dual.constraints or other.program.constraints:
                found["constraints"] = Implies(dual.feasibility, theirs)
                found["conversely"] = Implies(theirs, dual.feasibility)
            if comparable() is again:  # no other lemma speaks of that dual
                found["it is the dual"] = Implies(dual.feasibility, again.dual_is_minimum.shows)
            return found

        def proof() -> None:
            prepare()
            if comparable() is again:
                with suppose(again.dual.feasibility):
                    derive(again.dual_is_minimum.shows, by=again.dual_is_minimum())
            for why, line in lines().items():
                have(line, why=why)

        return self._lemma("the derived dual", [], lambda: And(*lines().values()), proof)

    def _use_symmetry(self, vectors: Sequence[Any]) -> None:
        """Derive Kᵀv = Kv for each parameter K that is given to be symmetric."""
        for K, v in product(self.program.parameters, vectors):
            shape: Sequence[Term] = getattr(v, "shape", ())
            if len(shape) == 1 and getattr(K, "shape", ()) == (*shape, *shape):
                i, j = indices_for(2, [K, v])
                symmetric = Indexed(((i, shape[0]), (j, shape[0])), Eq(K[i, j], K[j, i]))
                if self._can_prove(symmetric.formula):
                    with fix(i, shape[0]):
                        row = Indexed(symmetric.extents[1:], (K[j, i] - K[i, j]) * v[j])
                        _sum_of(row, Eq(row.body, 0))

    def _lemma(
        self, name: str, given: Deferred[Given], shows: Deferred[Term], proof: Callable[[], None]
    ) -> Lemma:
        return Lemma(
            lambda: [self.setting, given() if callable(given) else given], shows, proof, name
        )

    def _at(self, term: Term, point: Sequence[Any]) -> Term:
        return substitute(term, replacing(self.x, point))

    def _eliminated(self, term: Term) -> Term:
        return substitute(term, self.derivation.solved)

    @property
    def _penalty(self) -> Term:
        return Add(*(each.sum(each.body) for each in self.program.multiplied))

    @property
    def _flat(self) -> Term:
        """That each gradient is 0."""
        return And(*(each.each(Eq(each.body, 0)) for each in self.derivation.gradients))

    @property
    def _stationary_value(self) -> Term:
        """What the Lagrangian equals wherever it is stationary."""
        return self._at(self.L, [scaled(x, 0) for x in self.x]) - self.derivation.curvature

    def _equations(self) -> list[Fact]:
        """The stationarity conditions that give an unknown's value, from a scope that has them."""
        stationarity = self.derivation.stationarity
        return [derive(each) for each in stationarity if each not in self._flat.args]

    def _expanded(self, step: int, direction: Sequence[Any]) -> Fact:
        (t,) = (
            self.expansion.shows.second.free
            - self.L.free
            - set(map(term_of, self.program.competitors))
        )
        return _instance(
            self.expansion, replacing([t, *self.program.competitors], [step, *direction])
        )

    @cached_property
    def _stationary_is_least(self) -> Lemma:
        competitors = self.program.competitors
        shows = And(Eq(self.L, self._stationary_value), self.L <= self._at(self.L, competitors))

        def proof() -> None:
            know(self.solving()[Implies(self.conditions["stationarity"], self._flat)]())
            towards = [v - x for x, v in zip(self.x, competitors, strict=True)]
            for step, direction in ((-1, self.x), (1, towards)):
                for slope, v in zip(self.derivation.gradients, direction, strict=True):
                    _sum_of(slope, Eq(slope.entry(v) * slope.body, 0))
                know(self._expanded(step, direction))

        name = "a stationary point minimises the Lagrangian"
        return self._lemma(name, self.conditions["stationarity"], shows, proof)

    @cached_property
    def _dual_is_stationary_value(self) -> Lemma:
        shows = Eq(negated(self.dual.cost), self._eliminated(self._stationary_value))
        return self._lemma("", [], shows, lambda: _cancel_in_sums(shows))

    @cached_property
    def _below_cost(self) -> Lemma:
        def proof() -> None:
            know(self.expansion()[0])
            for each in self.program.multiplied:
                _sum_of(each, each.body <= 0)

        given = [self.program.feasibility, self.conditions["dual feasibility"]]
        return self._lemma("feasibility", given, self.L <= self.program.cost, proof)

    def _add_up_slackness(self) -> None:
        for each in self.program.multiplied:
            _sum_of(each, Eq(each.body, 0))

    def _meets_cost(self) -> None:
        self._add_up_slackness()
        know(self.expansion()[0])
        have(Eq(self.program.cost, self.L), why="complementary slackness")


def _instance(lemma: Lemma, values: Mapping[Variable, Term]) -> Fact:
    return lemma(*(values.get(variable, variable) for variable in lemma.variables))


@contextmanager
def _any_competitor(program: QuadraticProgram) -> Iterator[None]:
    """A block about any feasible point. It must end by showing that the point is no better."""
    with suppose(program.no_better.first, for_any=program.competitors):
        yield
        if not program.constraints:  # `suppose` leaves out an empty premise, which optimality has
            derive(program.no_better)


def _fixing(ranged: Indexed) -> ExitStack:
    """A block in which each of the indices is fixed."""
    blocks = ExitStack()
    for index, size in ranged.extents:
        blocks.enter_context(fix(index, size))
    return blocks


def _sum_of(ranged: Indexed, relation: Term) -> None:
    """Derive "term ≤ 0" or "term = 0" at each index, and then for the sum."""
    derive(type(relation)(ranged.sum(relation.first), 0), by=derive(ranged.each(relation)))


def _cancel_in_sums(relation: Term) -> None:
    """Derive that cancelling c[i] against 1/c[i], as SymPy does, changes no sum in the relation."""
    from .calculus import cancelled

    for atom in atoms_of(normal_difference(relation)):
        extents, body = list[tuple[Variable, Term]](), atom
        while isinstance(body, Sum) and body.second == Number(1):
            extents.append((fresh(integer("i"), body.free | dict(extents).keys()), body.third))
            body = call(body.first, extents[-1][0])
        divides = extents and any(isinstance(part, Inverse) for part in subterms([body]))
        if divides and normal(change := body - cancelled(body)) != 0:
            _sum_of(Indexed(tuple(extents), change), Eq(change, 0))
