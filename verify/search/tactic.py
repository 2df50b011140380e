"""The search as a tactic, for a relation that the routine steps could not prove.

It takes cases where it must, and in each looks for a certificate: with a little effort at first, and
then with more.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from ..library.inner_products import null_vector
from ..library.reals import from_squares
from ..logic import axioms
from ..logic.normal import normal, normal_difference, normalise
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem, assume, combine
from ..logic.substitution import substitute, unfold
from ..logic.terms import (
    FALSE,
    INTEGER,
    Add,
    And,
    Apply,
    Eq,
    Implies,
    Inverse,
    Le,
    Max,
    Mul,
    Not,
    Power,
    Rejected,
    Sqrt,
    Sum,
    Term,
    Variable,
)
from ..notation.folding import with_roots_squared
from ..notation.lines import Line
from ..notation.structure import atoms_of, subterms, written_out
from ..tactics.denominators import cleared, divides_by_a_sum, inverses_in
from ..tactics.derived import (
    ONE,
    absurd,
    by_contradiction,
    denied,
    difference,
    opposite,
    stated_as,
    use,
)
from ..tactics.facts import Fact
from ..tactics.goals import at_index, prove
from ..tactics.linear_arithmetic import columns_of, linear_arithmetic
from ..tactics.positivity import positivity
from ..tactics.residual import Stuck
from ..tactics.scope import Scope
from ..tactics.state import ProofState, current, in_progress
from ..tactics.steps import derive, have, know
from .cases import NoProof, kept, questions, undone_on_failure, where_attained
from .consequences import differences
from .means import means, ratios_for
from .problem import SearchProblem
from .relation import Summand
from .ring import Elimination
from .setting import atoms_within

MAX_CASES, MAX_SQUARINGS = 200, 2
MAX_INSTANCES = 6  # indices at which each "for each" is used


def search(goal: Term, scope: Scope, efforts: Sequence[int]) -> tuple[Theorem, list[Line]] | None:
    """A proof of the relation, and the lines that show a reader why it holds."""
    state, found = ProofState(scope.routine()), list[Theorem]()
    if outer := in_progress():
        state.lemmas = outer.lemmas

    def body() -> None:
        _instantiate(goal)
        _relate_successors(goal)
        found.append(_proved(goal, efforts))

    with suppress(NoProof, Rejected, OverflowError):  # a number may be beyond the floats
        state.run(body, [])
        return found[0], state.lines
    return None


def _instantiate(goal: Term) -> None:
    """Use each implication whose premise holds, and each "for each" at the indices that occur."""
    for theorem in current().scope.known:
        if isinstance(formula := unfold(theorem.formula), Implies) and formula.second != FALSE:
            with suppress(Stuck):
                know(Fact(use(theorem, prove(formula.first, current().scope))))
    scope = current().scope
    relations = And(goal, *(x.formula for x in reversed(scope.relations)))
    parts = subterms([relations], in_definitions=False)
    entries = (x for x in parts if isinstance(x, Apply) and isinstance(x.first, Variable))
    indices = (at for x in entries for at in x.args[1:] if at.sort == INTEGER)
    fixed = dict.fromkeys(written_out(normal(x)) for x in indices if x.free <= relations.free)
    for at in list(fixed)[:MAX_INSTANCES]:
        for theorem in scope.ranged:
            with suppress(Stuck):
                know(Fact(at_index(theorem, at, scope)))


def _relate_successors(goal: Term) -> None:
    """Know x^(k + 1) = x·x^k, and a sum up to k + 1 from that up to k, where both sides occur."""
    relations = [goal, *(x.formula for x in current().scope.relations)]
    atoms = [
        x for x in atoms_within(list(map(difference, relations))) if isinstance(x, Power | Sum)
    ]
    for atom in atoms:
        *rest, last = atom.args
        if type(atom)(*rest, before := normalise(last - 1)) in atoms:
            with suppress(Stuck):
                step = (
                    Fact(axioms.next_power)(*rest, before)
                    if isinstance(atom, Power)
                    else Fact(axioms.split_sum)(*rest, before, last)
                )
                know(step)


def _proved(goal: Term, efforts: Sequence[int], attained: Mapping[Term, Variable] = {}) -> Theorem:
    """`attained` has the maxima that are known to stand at some index, with that index."""
    state, outer = current(), current().scope
    problem = SearchProblem(goal, next(reversed(list(attained.values())), None))
    for effort in efforts:
        with undone_on_failure():
            shown = len(state.lines)
            theorem = Attempt(problem, effort).proved(problem.goal).theorem
            for line in state.lines[shown:]:
                line.formula = substitute(line.formula, problem.names.meanings)
            if state.lines[shown:]:
                state.lines[shown:shown] = [
                    replace(x, depth=len(state.contexts)) for x in problem.equations()
                ]
            return stated_as(problem.names.without(theorem), goal)
        for largest in (each for each in problem.maxima if each not in attained):
            with undone_on_failure():
                state.scope = outer
                return where_attained(
                    largest, goal, partial(_proved_at, goal, effort, attained, largest)
                )
    raise NoProof


def _proved_at(
    goal: Term, effort: int, attained: Mapping[Term, Variable], largest: Term, at: Variable
) -> Theorem:
    return _proved(goal, [effort], {**attained, largest: at})


@dataclass
class Attempt:
    """Proves a problem's relations at one effort: by a certificate, by squaring, or by cases."""

    problem: SearchProblem
    effort: int
    cases: int = 0
    squarings: int = 0

    def proved(self, goal: Term, decided: frozenset[Term] = frozenset()) -> Fact:
        """`decided` holds what cases have been taken on already. Raises NoProof."""
        if found := linear_arithmetic(goal, columns_of(current().scope.relations)):
            return kept(found)
        if isinstance(goal, Eq):
            self._know_null_vectors()
            halves = goal.first <= goal.second, goal.second <= goal.first
            return derive(goal, by=[self.proved(half, decided) for half in halves])
        asked = questions(goal, self.problem.ignored, on_signs=self.effort > 0)
        question, split = next((each for each in asked if each[0] not in decided), (None, None))
        ways = [partial(self._without_cases, goal, 0 if isinstance(question, Max) else self.effort)]
        if self.squarings < MAX_SQUARINGS and (sides := _sides_to_square(goal)):
            squared = replace(self, squarings=self.squarings + 1)
            ways.insert(self.squarings, partial(squared._by_squaring, goal, *sides, decided))
        for way in ways:
            with undone_on_failure():
                return way()
        self.cases += 1
        if question is None or split is None or self.cases > MAX_CASES:
            raise NoProof
        return split(partial(self.proved, goal, decided | {question}))

    def _know_null_vectors(self) -> None:
        """Optima of one program have one Kα. No certificate sees that unless it is said."""
        for one, other, step in differences(self.problem.svms):
            with undone_on_failure():
                self._without_cases(step.T @ one.K @ step <= 0, 0)
                know(*(null_vector(one.K, step, x.alpha, step.shape[0]) for x in (one, other)))

    def _by_squaring(
        self, goal: Term, smaller: Term, larger: Term, decided: frozenset[Term]
    ) -> Fact:
        """From the squares of the two sides, in which (√x)² gives way to x."""
        if not positivity(larger, current().scope):
            self.proved(larger >= 0, decided)
        rest, inputs = normal(larger**2 - smaller**2), list[Term | Theorem]()
        for root in (atom for atom in atoms_of(rest) if isinstance(atom, Sqrt)):
            square = partial(prove, Eq(root.first, root**2), current().scope)
            quotient, rest = Elimination(root, 2, normal(root.first), square).divide(rest)
            inputs += [written_out(quotient), square()]
        reduced = self.proved(written_out(rest) >= 0, decided).theorem
        squares = combine(smaller**2 <= larger**2, ONE, reduced, *inputs)
        have(squares.formula, by=Fact(squares), why="the sum of these")
        return derive(goal, by=from_squares(smaller, larger))

    def _without_cases(self, goal: Term, effort: int) -> Fact:
        def finish(relation: Term) -> Theorem:
            return self._from_certificate(relation, effort)

        is_compound = any(map(divides_by_a_sum, inverses_in(normal_difference(goal))))
        return kept((is_compound and cleared(goal, current().scope, finish)) or finish(goal))

    def _from_certificate(self, goal: Term, effort: int) -> Theorem:
        certificates = self.problem.certificates(goal)
        if found := certificates.directly(0):
            return self._shown(*found)
        if (ratios := ratios_for(certificates)) is not None:
            with undone_on_failure():
                return self._by_means(goal, *ratios)
        if effort and (found := certificates.by_norms(effort)):
            return self._shown(*found)
        denial = denied(assume(Not(goal)))
        if effort and (found := certificates.absurdly(denial, effort)):
            current().lines.append(
                Line(
                    opposite(goal),
                    ["if the goal were false"],
                    len(current().contexts),
                    proof=denial,
                )
            )
            return by_contradiction(goal, absurd(self._shown(*found)))
        for level in range(1, effort + 1):
            if found := certificates.directly(level):
                return self._shown(*found)
        raise NoProof

    def _by_means(self, goal: Term, ratios: Sequence[Term], larger: Term) -> Theorem:
        if not (
            found := self.problem.certificates(mean := Add(*ratios) <= len(ratios)).directly(0)
        ):
            raise NoProof
        have(mean, by=Fact(self._shown(*found)), why="the sum of these")
        product = have(Mul(*ratios) <= 1, by=means(len(ratios))(*ratios)) * larger
        certificates = self.problem.certificates(goal)
        rest = normal_difference(goal) - normal_difference(product.formula)
        return combine(
            goal, ONE, product.theorem, ONE, certificates.ring.vanishes(rest, current().scope)
        )

    def _shown(self, theorem: Theorem, summands: Sequence[Summand]) -> Theorem:
        """Give the reader each fact with its weight."""
        state, problem = current(), self.problem
        for summand in summands:
            formula, weight = (
                substitute(with_roots_squared(x), problem.names.meanings)
                for x in (summand.fact.formula, summand.weight)
            )
            words = list(dict.fromkeys(summand.fact.names))
            words += [
                f"averaged over {problem.any.index} = 1 … {problem.any.count}"
            ] * summand.is_pointwise
            is_trivial = isinstance(formula, Eq) and normal_difference(formula) == 0
            if (formula.free or weight.free) and not is_trivial:
                line = Line(formula, words, len(state.contexts), proof=summand.fact.theorem)
                state.lines.append(replace(line, weight=None if weight == ONE else weight))
        return theorem


def _sides_to_square(goal: Term) -> tuple[Term, Term] | None:
    """The goal's smaller and larger side, if it can be arranged so that one is a root alone."""
    terms = list(normal_difference(goal).items()) if isinstance(goal, Le) else []
    ranked = []
    for monomial, coefficient in terms:
        roots = [
            x.first if isinstance(x, Inverse) else x for x in monomial if monomial.count(x) % 2
        ]
        if radicands := [x.first for x in roots if isinstance(x, Sqrt) and x.free]:
            is_compound = any(len(normal(x).coefficients) > 1 for x in radicands)
            is_alone = sum((c > 0) == (coefficient > 0) for _, c in terms) == 1
            ranked.append(((is_compound, is_alone), monomial, coefficient))
    if not ranked or (len(ranked) > 1 and not any(any(rank) for rank, *_ in ranked)):
        return None
    _, monomial, coefficient = max(ranked, key=lambda each: each[0])
    root, sign = Polynomial([(monomial, abs(coefficient))]), 1 if coefficient > 0 else -1
    rest = written_out(root - normal_difference(goal) * sign)
    return (rest, written_out(root)) if sign > 0 else (written_out(root), rest)
