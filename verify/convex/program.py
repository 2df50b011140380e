"""A quadratic program, and what it means to solve it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from ..logic.substitution import call, fresh, index_for, substitute, unfold
from ..logic.terms import Add, And, Each, Eq, Implies, Le, Mul, Rejected, Term, Variable, as_term
from ..notation.abbreviations import for_all
from ..notation.arrays import (
    Array,
    Definition,
    Operand,
    array,
    assumptions_of,
    each,
    real,
    received,
    summation,
    term_of,
    variable_of,
    without_assumptions,
)
from ..notation.printer import text
from ..tactics.derived import conjuncts_of
from ..tactics.facts import Fact, Given, Hypothesis, hypotheses_of, stated


@dataclass(frozen=True)
class Indexed:
    """A term or a relation at each index of a box. With no indices it is just itself."""

    extents: tuple[tuple[Variable, Term], ...]
    body: Term

    @staticmethod
    def read(formula: Term) -> Indexed:
        extents: list[tuple[Variable, Term]] = []
        while isinstance(formula := unfold(formula), Each) and formula.second == term_of(1):
            index = index_for(formula.first, {*formula.free, *dict(extents)})
            extents.append((index, formula.third))
            formula = call(formula.first, index)
        return Indexed(tuple(extents), formula)

    @property
    def shape(self) -> tuple[Term, ...]:
        return tuple(size for _, size in self.extents)

    def entry(self, variable: Any) -> Term:
        return variable[tuple(dict(self.extents))] if self.extents else variable

    def each(self, formula: Term) -> Term:
        for index, size in reversed(self.extents):
            formula = each(index, size, formula)
        return formula

    @property
    def formula(self) -> Term:
        return self.each(self.body)

    def sum(self, term: Term) -> Term:
        for index, size in reversed(self.extents):
            term = summation(index, size, term)
        return term


def assignment(name: str, parameters: int, variables: int, verb: str = "=") -> str:
    """The notation "variables = name(parameters)", for arguments that start with the parameters."""
    slots = [f"{{{k}}}" for k in range(1, parameters + variables + 1)]
    point = ", ".join(slots[parameters:])
    return f"{point if variables == 1 else f'({point})'} {verb} {name}({', '.join(slots[:parameters])})"


def like(variable: object, name: str) -> Any:
    """A new variable with this name, and the shape of the given one."""
    return array(name, *shape) if (shape := getattr(variable, "shape", ())) else real(name)


class QuadraticProgram:
    """Minimise or maximise a quadratic over `variables`, subject to affine constraints.

    `subject_to` maps each multiplier to its constraint, or is a list. `given` is what the
    parameters must satisfy, such as C > 0. `notation` says "is optimal", with {1}, {2}, … for the
    parameters and then the variables. Reports print the `remark` wherever an optimum is assumed.
    """

    def __init__(
        self,
        name: str,
        *,
        parameters: Sequence[Any],
        variables: Sequence[Any],
        minimise: Term | None = None,
        maximise: Term | None = None,
        subject_to: Mapping[Any, Term] | Sequence[Term] = (),
        given: Given = (),
        notation: str = "",
        remark: str = "",
    ) -> None:
        objectives = [objective for objective in (minimise, maximise) if objective is not None]
        if len(objectives) != 1:
            raise Rejected(f"{name} needs either minimise= or maximise=")
        self.name, self.remark, self.minimises = name, remark, maximise is None
        named = list(subject_to) if isinstance(subject_to, Mapping) else []
        written = subject_to.values() if isinstance(subject_to, Mapping) else subject_to
        known = [each.assumed for each in hypotheses_of(given)]
        objective = as_term(received(objectives[0], known))
        formulas = [stated(each, known) for each in written]
        self.parameters = list(map(without_assumptions, parameters))
        self.variables = list(map(without_assumptions, variables))
        self.arguments = [*self.parameters, *self.variables]
        assumed = [
            x
            for each in (*parameters, *variables, objective, *formulas)
            for x in assumptions_of(each)
        ]
        if on_variables := [x for x in assumed if x.free & set(map(term_of, self.variables))]:
            raise Rejected(f"a variable's symbol assumes {on_variables[0]}; make that a constraint")
        self.given = hypotheses_of([assumed, given])
        self.objective, formulas = variable_of(objective), list(map(variable_of, formulas))
        self.cost = self.objective if self.minimises else negated(self.objective)
        self.constraints = [Indexed.read(formula) for formula in formulas]
        unnamed = [like(each, f"lambda_{k}") for k, each in enumerate(self.constraints, 1)]
        self.multipliers = list(map(without_assumptions, named)) or unnamed
        for multiplier, constraint in zip(self.multipliers, self.constraints, strict=True):
            if not isinstance(constraint.body, Le | Eq):
                raise Rejected(f"a constraint is ≤, ≥ or =, which {text(constraint.body)} is not")
            if getattr(multiplier, "shape", ()) != constraint.shape:
                raise Rejected(f"the multiplier of {text(constraint.body)} has the wrong shape")

        self.feasibility = And(*formulas)
        self.competitors = self.copies(self.variables)
        competitor = replacing(self.variables, self.competitors)
        theirs = substitute(self.objective, competitor)
        no_better = self.objective <= theirs if self.minimises else theirs <= self.objective
        self.no_better = Implies(substitute(self.feasibility, competitor), no_better)
        optimal = And(self.feasibility, for_all(self.competitors, self.no_better))
        self.optimal = Definition(notation or self.phrase("solves"), self.arguments, optimal)
        self.feasible = Definition(self.phrase("is feasible in"), self.arguments, self.feasibility)

    def __repr__(self) -> str:
        over = ", ".join(text(term_of(variable)) for variable in self.variables)
        aim = f"{'minimise' if self.minimises else 'maximise'} {text(self.objective)} over {over}"
        return aim + "".join(f"\n  subject to {text(each)}" for each in self.feasibility.args)

    @property
    def multiplied(self) -> list[Indexed]:
        """Each multiplier times its constraint's excess, which the constraint says is ≤ 0 or = 0."""
        pairs = zip(self.multipliers, self.constraints, strict=True)
        return [Indexed(each.extents, each.entry(x) * _excess(each.body)) for x, each in pairs]

    @property
    def _of_inequalities(self) -> list[Indexed]:
        pairs = zip(self.multiplied, self.constraints, strict=True)
        return [product for product, constraint in pairs if isinstance(constraint.body, Le)]

    @property
    def signed(self) -> list[Indexed]:
        """The multipliers of the inequalities, which must be nonnegative."""
        return [Indexed(each.extents, each.body.first) for each in self._of_inequalities]

    @property
    def slackness(self) -> Term:
        """Complementary slackness: of an inequality and its multiplier, one is 0."""
        products = self._of_inequalities
        return And(*(x.each(Eq(x.body.first * unsigned(x.body.second), 0)) for x in products))

    def phrase(self, verb: str, extra: int = 0) -> str:
        """The notation "(variables and `extra` more) verb Name(parameters)"."""
        return assignment(self.name, len(self.parameters), len(self.variables) + extra, verb)

    def copies(self, variables: Sequence[Any]) -> list[Any]:
        """Primed variables of the same shapes, whose names the program does not use."""
        taken = {term_of(each) for each in (*self.arguments, *self.multipliers, *variables)}
        copies = []
        for variable in variables:
            copies.append(like(variable, fresh(term_of(variable), taken).name))
            taken.add(term_of(copies[-1]))
        return copies

    def solution(self, *arguments: Any) -> Solution:
        """The hypothesis that these variables solve the program with these parameters."""
        return Solution(self, arguments)


class PointOf(Hypothesis):
    """A hypothesis that an instance meets by solving the program at its own arguments.

    The point is a KKT point, with its multipliers; or if `optimal` is false, any feasible one.
    """

    def __init__(self, program: QuadraticProgram, formula: Term, name: str, optimal: bool) -> None:
        super().__init__(formula, name)
        self.program, self.optimal = program, optimal


class Solution:
    """`value` is the objective there; `optimal`, `feasible` and `beats` are facts about it."""

    def __init__(self, program: QuadraticProgram, arguments: Sequence[Any]) -> None:
        self.program, self.arguments = program, list(map(received, arguments))
        self.point = self.arguments[len(program.parameters) :]
        self.values = program.optimal.bind(arguments)
        self.value = substitute(program.objective, self.values)
        name = f"optimality of {text(term_of(self.point[0]))}"
        self.hypotheses = [Hypothesis(program.optimal(*arguments), name, program.remark)]
        self.optimal: Fact = self.hypotheses[0]

    @property
    def feasible(self) -> Fact:
        """That the point meets the constraints."""
        feasible, _ = conjuncts_of(self.optimal.theorem)
        return Fact(feasible, ("feasibility",))

    def beats(self, *competitor: Operand) -> Fact:
        """The objective is no better at the competitor, which must be seen to be feasible."""
        _, no_better = conjuncts_of(self.optimal.theorem)
        return Fact(no_better, self.optimal.names)(*competitor)

    def objective(self, *point: Operand) -> Term:
        """The objective at another point."""
        competitor = replacing(self.program.variables, point)
        return substitute(self.program.objective, self.values | competitor)

    def for_each(self, index: Variable, size: Term) -> Hypothesis:
        """The hypothesis that this holds at each value of an index in its arguments."""
        formula = each(index, size, self.optimal.formula)
        return Hypothesis(formula, self.optimal.names[0], self.program.remark)

    def at(self, index: Variable, value: Any, every: Fact) -> Self:
        """The solution at one value of the index, from the fact that `for_each` assumed."""
        place = {index: term_of(value)}
        member = type(self)(self.program, [_substituted(each, place) for each in self.arguments])
        member.optimal = every(value)
        return member


def replacing(variables: Sequence[Operand], values: Sequence[Operand]) -> dict[Variable, Term]:
    """The substitution of each value for its variable, be they numbers or arrays."""
    return dict(zip(map(term_of, variables), map(term_of, values), strict=True))


def _substituted(argument: Any, values: Mapping[Variable, Term]) -> Any:
    term = substitute(term_of(argument), values)
    return Array(term, argument.shape) if isinstance(argument, Array) else term


def _excess(relation: Term) -> Term:
    left, right = relation.args
    return left if right == term_of(0) else -right if left == term_of(0) else left - right


def unsigned(term: Term) -> Term:
    """The term without a minus sign in front, for saying that it is 0."""
    return negated(term) if isinstance(term, Mul) and term.first == term_of(-1) else term


def scaled(variable: Any, factor: Operand) -> Any:
    """A number or an array, times a factor."""
    return factor * variable if isinstance(variable, Array) else term_of(factor) * variable


def negated(term: Term) -> Term:
    """−term, written without a double minus."""
    if isinstance(term, Add):
        return Add(*map(negated, term.args))
    return term.second if isinstance(term, Mul) and term.args[:-1] == (term_of(-1),) else -term
