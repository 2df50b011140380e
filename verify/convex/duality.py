"""A program's Lagrangian, KKT conditions and dual, derived and then proved to be what they claim."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from ..logic.normal import normal
from ..logic.substitution import fresh, substitute
from ..logic.terms import Add, And, Eq, Implies, Le, Mul, Term
from ..notation.abbreviations import for_all
from ..notation.arrays import Definition, real, tabulate, term_of
from ..notation.structure import written_out
from ..tactics.facts import Fact
from ..tactics.lemma import Lemma
from ..tactics.steps import derive, have, suppose
from .calculus import curvature, gradient, rescaled
from .program import Indexed, PointOf, QuadraticProgram, Solution, negated, replacing, scaled


class Program(QuadraticProgram):
    """A convex quadratic program, from which its KKT conditions and its dual can be derived."""

    @cached_property
    def duality(self) -> Duality:
        """The Lagrangian, the KKT conditions and the dual, each with its proof."""
        return Duality(self)


class Duality:
    """`lagrangian`, `conditions`, `kkt` and `dual` are derived. The lemmas about them are
    `expansion`, `sufficiency`, `dual_is_minimum` and `no_gap`.
    """

    def __init__(self, program: QuadraticProgram) -> None:
        self.program, self.x, self.multipliers = program, program.variables, program.multipliers
        self.setting = [*(size >= 1 for size in program.optimal.sizes), *program.given]
        # Each constraint says that its excess is ≤ 0, or = 0.
        self.multiplied = [
            Indexed(each.extents, each.entry(multiplier) * _excess(each.body))
            for multiplier, each in zip(self.multipliers, program.constraints, strict=True)
        ]
        self.lagrangian = Add(program.cost, *(each.sum(each.body) for each in self.multiplied))
        self.gradients = [gradient(self.lagrangian, variable) for variable in self.x]
        self.curvature = curvature(program.cost, self.x)

        self.solved: dict[Any, Any] = {}  # variables that stationarity gives in terms of the rest
        self.stationarity = [
            self._solve(*pair) for pair in zip(self.x, self.gradients, strict=True)
        ]
        pairs = zip(self.multipliers, program.constraints, self.multiplied, strict=True)
        inequalities = [
            (m, multiplied) for m, each, multiplied in pairs if isinstance(each.body, Le)
        ]
        self.signs = [each.each(each.entry(multiplier) >= 0) for multiplier, each in inequalities]
        self.conditions = {
            "primal feasibility": program.feasibility,
            "stationarity": And(*self.stationarity),
            "dual feasibility": And(*self.signs),
            "complementary slackness": And(
                *(p.each(Eq(p.body.first * _unsigned(p.body.second), 0)) for _, p in inequalities)
            ),
        }
        phrase = program.phrase("is a KKT point of", len(self.multipliers))
        everything = [*program.arguments, *self.multipliers]
        point = Definition(phrase, everything, And(*self.conditions.values()))(*everything)
        self.kkt = PointOf(program, point, "the KKT conditions", optimal=True)
        slots = ", ".join(f"{{{k + 1}}}" for k in range(len(program.parameters), len(everything)))
        self.L = Definition(f"L({slots})", everything, self.lagrangian)(*everything)

    def summary(self) -> list[tuple[str, Term]]:
        """All that was derived, with a name for each formula."""
        conditions = [
            (name, each) for name, group in self.conditions.items() for each in group.args
        ]
        dual = [("the dual's constraint", each) for each in self.dual.feasibility.args]
        aim = "the dual minimises" if self.dual.minimises else "the dual maximises"
        return [("the Lagrangian", self.lagrangian), *conditions, (aim, self.dual.objective), *dual]

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {formula}" for name, formula in self.summary())

    def _solve(self, variable: Any, slope: Indexed) -> Term:
        """Stationarity, solved for the variable or for a multiplier where one stands alone in it."""
        others = And(*(Eq(other.body, 0) for other in self.gradients if other is not slope))
        settled = {term_of(each) for each in self.solved}
        for unknown in (variable, *reversed(self.multipliers)):
            if getattr(unknown, "shape", ()) != slope.shape or slope.body.free & settled:
                continue
            entry = slope.entry(unknown)
            if coefficient := normal(slope.body).coefficients.get((entry,)):
                value = written_out(normal(entry - slope.body / coefficient))
                if term_of(unknown) not in value.free | others.free:
                    self.solved[unknown] = (
                        tabulate(dict(slope.extents), value) if slope.shape else value
                    )
                    return slope.each(Eq(entry, value))
        return slope.each(Eq(slope.body, 0))

    def eliminated(self, term: Term) -> Term:
        return substitute(term, replacing(list(self.solved), list(self.solved.values())))

    @cached_property
    def dual_cost(self) -> Term:
        """The Lagrangian wherever it is stationary."""
        constant = written_out(normal(rescaled(self.lagrangian, self.x, 0)))
        quadratic = negated(self.curvature)
        parts = [constant, *(quadratic.args if isinstance(quadratic, Add) else [quadratic])]
        return Add(*(part for part in parts if normal(part) != 0))

    @cached_property
    def dual(self) -> Program:
        program, bound = self.program, self.eliminated(self.dual_cost)
        unsolved = [
            self.eliminated(condition)
            for condition in self.stationarity
            if normal(_excess(Indexed.read(self.eliminated(condition)).body)) != 0
        ]
        constraints = [*map(self.eliminated, self.signs), *unsolved]
        used = And(Eq(bound, 0), *constraints).free
        return Program(
            f"DualOf{program.name}",
            parameters=program.parameters,
            variables=[each for each in (*self.multipliers, *self.x) if term_of(each) in used],
            maximise=bound if program.minimises else None,
            minimise=None if program.minimises else negated(bound),
            subject_to=constraints,
            given=program.given,
        )

    def _lemma(
        self, name: str, given: Sequence[Any], shows: Term, body: Callable[[], Any]
    ) -> Lemma:
        return Lemma([self.setting, *given], shows, body, name)

    def _at(self, term: Term, point: Sequence[Any]) -> Term:
        return substitute(term, replacing(self.x, point))

    def _expanded(self, step: Any, direction: Sequence[Any]) -> Term:
        """L(x + t·v) = L(x) + t⟨v, ∇L⟩ + t²·curvature(v)."""
        moved = [x + scaled(v, step) for x, v in zip(self.x, direction, strict=True)]
        pairs = zip(self.gradients, direction, strict=True)
        slope = Add(*(each.sum(each.entry(v) * each.body) for each, v in pairs))
        quadratic = self._at(self.curvature, direction)
        return Eq(self._at(self.L, moved), self.L + step * slope + step * step * quadratic)

    @cached_property
    def expansion(self) -> Lemma:
        """The gradients are right, and the Lagrangian is convex."""
        step = fresh(real("t"), self.lagrangian.free)
        identity = self._expanded(step, self.program.competitors)
        convex = self._at(self.curvature, self.program.competitors) >= 0

        def proof() -> None:
            have(identity, why="expanding")
            have(convex, why="convexity")

        return self._lemma("the Lagrangian's expansion", [], And(identity, convex), proof)

    @cached_property
    def _stationary_is_least(self) -> Lemma:
        competitors = self.program.competitors
        shows = And(Eq(self.L, self.dual_cost), self.L <= self._at(self.L, competitors))

        def proof() -> None:
            for direction in (self.x, competitors):
                for slope, v in zip(self.gradients, direction, strict=True):
                    _sum_of(slope, Eq(slope.entry(v) * slope.body, 0))
            derive(
                self._at(self.curvature, [v - x for x, v in zip(self.x, competitors, strict=True)])
                >= 0
            )
            derive(shows)

        name = "a stationary point minimises the Lagrangian"
        return self._lemma(name, [self.conditions["stationarity"]], shows, proof)

    @cached_property
    def _below_cost(self) -> Lemma:
        def proof() -> None:
            for each in self.multiplied:
                _sum_of(each, each.body <= 0)

        given = [self.program.feasibility, *self.signs]
        return self._lemma("feasibility", given, self.L <= self.program.cost, proof)

    def _meets_cost(self) -> None:
        for each in self.multiplied:
            _sum_of(each, Eq(each.body, 0))
        have(Eq(self.program.cost, self.L), why="complementary slackness")

    @cached_property
    def sufficiency(self) -> Lemma:
        """A KKT point is optimal."""
        program, competitors = self.program, self.program.competitors
        shows = program.optimal(*program.arguments)

        def proof() -> None:
            self._meets_cost()
            with suppose(self._at(program.feasibility, competitors), for_any=competitors):
                have(self.L <= self._at(self.L, competitors), by=self._stationary_is_least())
                below = _instance(self._below_cost, replacing(self.x, competitors))
                have(self._at(self.L <= program.cost, competitors), by=below)
                have(program.cost <= self._at(program.cost, competitors))

        return self._lemma("the KKT conditions imply optimality", [self.kkt], shows, proof)

    @cached_property
    def dual_is_minimum(self) -> Lemma:
        """Where it is feasible, the dual's objective is the least value of the Lagrangian."""
        competitors, bound = self.program.competitors, self.eliminated(self.dual_cost)
        elsewhere = self.eliminated(self._at(self.L, competitors))
        attained = Eq(bound, self.eliminated(self.L))

        def proof() -> None:
            values = replacing(list(self.solved), list(self.solved.values()))
            have(attained, by=_instance(self._stationary_is_least, values))
            with suppose(for_any=competitors):
                have(bound <= elsewhere, by=_instance(self._stationary_is_least, values))

        given = [PointOf(self.dual, self.dual.feasible(*self.dual.arguments), "", optimal=False)]
        shows = And(attained, for_all(competitors, bound <= elsewhere))
        return self._lemma("the dual is the Lagrangian's minimum", given, shows, proof)

    @cached_property
    def no_gap(self) -> Lemma:
        """At a KKT point the dual is optimal too, and the two objectives are equal."""
        program, dual = self.program, self.dual
        equal = Eq(dual.objective, program.objective)

        def proof() -> None:
            equations = [self.kkt[each] for each in self.stationarity]
            solved = [each for each in equations if self.eliminated(each.formula) != each.formula]
            self._meets_cost()
            have(equal, by=self._stationary_is_least(), rewriting=solved)
            derive(dual.feasibility, rewriting=solved)
            other = replacing(dual.variables, dual.competitors)
            with suppose(substitute(dual.feasibility, other), for_any=dual.competitors):
                there = {
                    term_of(v): substitute(self.eliminated(term_of(v)), other)
                    for v in (*self.x, *self.multipliers)
                }
                prices = {term_of(v): there[term_of(v)] for v in self.multipliers}
                here = replacing(program.competitors, self.x)
                least = _instance(self._stationary_is_least, there | here)
                weak = substitute(self.eliminated(self.dual_cost), other) <= program.cost
                have(weak, by=[least, _instance(self._below_cost, prices)], why="weak duality")
                derive(substitute(dual.cost, other) >= dual.cost)

        shows = And(equal, dual.optimal(*dual.arguments))
        return self._lemma("there is no duality gap", [self.kkt], shows, proof)

    def dual_is(self, other: Solution) -> Lemma:
        """Another program, at the derived dual's variables, has its objective and its constraints."""
        mine, theirs = self.dual.feasibility, substitute(other.program.feasibility, other.values)
        lines = [Eq(self.dual.objective, other.value), Implies(mine, theirs), Implies(theirs, mine)]

        def proof() -> None:
            for line, why in zip(lines, ["expanding", "constraints", "conversely"], strict=True):
                have(line, why=why)

        return self._lemma("the derived dual", [], And(*lines), proof)


def _excess(relation: Term) -> Term:
    left, right = relation.args
    return left if right == term_of(0) else -right if left == term_of(0) else left - right


def _unsigned(term: Term) -> Term:
    return negated(term) if isinstance(term, Mul) and term.first == term_of(-1) else term


def _instance(lemma: Lemma, values: dict[Any, Term]) -> Fact:
    return lemma(*(values.get(variable, variable) for variable in lemma.variables))


def _sum_of(ranged: Indexed, relation: Term) -> None:
    """Derive "term ≤ 0" or "term = 0" at each index, and then for the sum."""
    derive(type(relation)(ranged.sum(relation.first), 0), by=derive(ranged.each(relation)))
