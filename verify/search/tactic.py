"""The search as a tactic, for a relation that the routine steps could not prove.

It takes cases where it must, and in each looks for a certificate: with a little effort at first, and
then with more.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

from ..library.matrices import null_vector
from ..library.reals import from_squares, max_is
from ..library.sums import largest_is_attained
from ..logic import axioms
from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem, assume, combine, discharge
from ..logic.substitution import call, fresh, index_for, substitute, unfold
from ..logic.terms import (
    FALSE,
    INTEGER,
    Add,
    And,
    Apply,
    Eq,
    Forall,
    Implies,
    Inverse,
    Le,
    Max,
    Mul,
    Not,
    Rejected,
    Sqrt,
    Term,
    Variable,
)
from ..notation.arrays import integer
from ..notation.lines import Line
from ..notation.printer import text
from ..notation.structure import subterms, written_out
from ..tactics.denominators import cleared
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
from ..tactics.lemma import new_scope
from ..tactics.linear_arithmetic import columns_of, linear_arithmetic
from ..tactics.positivity import positivity
from ..tactics.residual import Stuck
from ..tactics.scope import Scope
from ..tactics.state import ProofState, current, generalised, in_progress
from ..tactics.steps import by_cases, derive, fix, have, know, suppose
from ..time_limit import checked_limit, finishes
from .consequences import differences
from .means import means, ratios_for
from .problem import SearchProblem
from .relation import REACHES, Summand
from .ring import Elimination
from .setting import atoms_of, atoms_within

STEP_SECONDS = 10
MAX_CASES, MAX_SQUARINGS = 200, 2
MAX_INSTANCES = 6  # indices at which each "for each" is used


class NoProof(Exception):
    """No certificate was found."""


def searching_scope(
    efforts: Sequence[int] = range(len(REACHES)), seconds: float = STEP_SECONDS
) -> Scope:
    """A new scope, in which a step that is not routine is searched for, for so many seconds."""

    def tactic(goal: Term, scope: Scope) -> Theorem | None:
        found: list[tuple[Theorem, list[Line]] | None] = []
        finishes(lambda: found.append(search(goal, scope, efforts)), checked_limit(seconds))
        if not (found and found[0]):
            return None
        if state := in_progress():
            state.lines += [replace(x, depth=x.depth + len(state.contexts)) for x in found[0][1]]
        return found[0][0]

    return replace(new_scope(), search=tactic)


def search(goal: Term, scope: Scope, efforts: Sequence[int]) -> tuple[Theorem, list[Line]] | None:
    """A proof of the relation, and the lines that show a reader why it holds."""
    state, found = ProofState(scope.routine()), list[Theorem]()

    def body() -> None:
        _instantiate(goal)
        found.append(_proved(goal, efforts))

    with suppress(NoProof, Rejected):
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


@contextmanager
def _undone_on_failure() -> Iterator[None]:
    """A block after which, if it finds no proof, the proof in progress is as it was."""
    state = current()
    scope, lines, contexts = state.scope, len(state.lines), len(state.contexts)
    try:
        yield
    except (NoProof, Rejected):
        state.scope = scope
        del state.lines[lines:], state.contexts[contexts:]


def _proved(goal: Term, efforts: Sequence[int], attained: frozenset[Term] = frozenset()) -> Theorem:
    outer, problem = current().scope, SearchProblem(goal, attained)
    for effort in efforts:
        with _undone_on_failure():
            shown = len(current().lines)
            theorem = Cases(problem, effort).proved(problem.goal).theorem
            for line in current().lines[shown:]:
                line.formula = substitute(line.formula, problem.names.meanings)
            return stated_as(problem.names.without(theorem), goal)
        for largest in (x for x in problem.maxima if x not in attained):
            with _undone_on_failure():
                current().scope = outer
                return _where_attained(goal, largest, effort, attained)
    raise NoProof


def _where_attained(goal: Term, largest: Term, effort: int, attained: frozenset[Term]) -> Theorem:
    """Prove the goal with an index at which the largest term stands."""
    family, _, count = largest.args
    at = fresh(integer("s"), current().scope.variables | goal.free)
    with fix(at, count):
        with suppose(largest <= call(family, at)) as there:
            know(Fact(_proved(goal, [effort], attained | {largest})))
        implication = there.theorem
    with suppose(Not(goal)) as denial:
        with fix(at, count):
            with suppose(largest <= call(family, at)) as case:
                know(Fact(use(denial.given.theorem, use(implication, case.given.theorem))))
            derive(call(family, at) < largest)
        know(largest_is_attained(family, count, largest))
        derive(FALSE)
    return use(axioms.double_negation, goal, denial.theorem)


@dataclass
class Cases:
    """Proves a relation of a problem at one effort, by cases where a certificate does not do."""

    problem: SearchProblem
    effort: int
    count: int = 0
    squarings: int = 0

    def proved(self, goal: Term, decided: frozenset[Term] = frozenset()) -> Fact:
        """`decided` holds what cases have been taken on already. Raises NoProof."""
        if found := linear_arithmetic(goal, columns_of(current().scope.relations)):
            return _kept(found)
        if isinstance(goal, Eq):
            self._know_null_vectors()
            sides = goal.first <= goal.second, goal.second <= goal.first
            return derive(goal, by=[self.proved(side, decided) for side in sides])
        question, split = next(
            ((x, f) for x, f in self._questions(goal) if x not in decided), (None, None)
        )
        attempts = [
            partial(self._without_cases, goal, 0 if isinstance(question, Max) else self.effort)
        ]
        if self.squarings < MAX_SQUARINGS and (sides := _sides_to_square(goal)):
            squared = replace(self, squarings=self.squarings + 1)
            attempts.insert(self.squarings, partial(squared._by_squaring, goal, *sides, decided))
        for attempt in attempts:
            with _undone_on_failure():
                return attempt()
        self.count += 1
        if question is None or split is None or self.count > MAX_CASES:
            raise NoProof
        return split(lambda: self.proved(goal, decided | {question}))

    def _know_null_vectors(self) -> None:
        """Optima of one program have one Kα. No certificate sees that unless it is said."""
        for one, other, step in differences(self.problem.svms):
            with _undone_on_failure():
                self._without_cases(step.T @ one.K @ step <= 0, 0)
                know(*(null_vector(one.K, step, x.alpha, step.shape[0]) for x in (one, other)))

    def _by_squaring(
        self, goal: Term, smaller: Term, larger: Term, decided: frozenset[Term]
    ) -> Fact:
        """From the squares of the two sides, in which (√x)² gives way to x."""
        self.proved(larger >= 0, decided) if not positivity(larger, current().scope) else derive(
            larger >= 0
        )
        rest, inputs = normal(larger**2 - smaller**2), list[Term | Theorem]()
        for root in (x for x in atoms_of(rest) if isinstance(x, Sqrt)):
            rule = Elimination(
                root,
                2,
                normal(root.first),
                lambda root=root: derive(Eq(root.first, root**2)).theorem,
            )  # type: ignore[misc]
            quotient, rest = rule.divide(rest)
            inputs += [written_out(quotient), rule.theorem]
        squares = self.proved(written_out(rest) >= 0, decided)
        compared = Fact(
            combine(smaller**2 <= larger**2, ONE, squares.theorem, *inputs), ("the sum of these",)
        )
        have(compared.formula, by=compared)
        return derive(goal, by=from_squares(smaller, larger))

    def _questions(self, goal: Term) -> Iterator[tuple[Term, Callable[[Callable[[], Fact]], Fact]]]:
        """What cases could be taken on, each with a function that takes them."""
        scope = current().scope
        relations = [
            goal,
            *(x.formula for x in scope.relations if x.formula not in self.problem.ignored),
        ]
        atoms = list(atoms_within(list(map(difference, relations))))
        for atom in (x for x in atoms if isinstance(x, Max)):
            yield atom, partial(_on_maximum, atom, goal)
        for theorem in (x for x in scope.known if x.formula not in self.problem.ignored):
            if isinstance(formula := unfold(theorem.formula), Implies):
                premise, conclusion = unfold(formula.first), formula.second
                if conclusion != FALSE:
                    yield formula, partial(_on_implication, theorem, goal)
                elif isinstance(premise, Forall):
                    yield formula, partial(_on_existence, theorem, goal)
                elif (
                    isinstance(premise, Eq)
                    and self.effort
                    and not positivity(difference(premise) * -1, scope)
                ):
                    yield formula, partial(_on_order, theorem, goal)
        for atom in atoms_within([difference(goal)]) if self.effort else ():
            sign = isinstance(atom, Variable) and positivity(atom, scope)
            if sign and isinstance(sign.formula, Le):
                yield atom, partial(_on_zero, atom, goal)

    def _without_cases(self, goal: Term, effort: int) -> Fact:
        def finish(relation: Term) -> Theorem:
            return self._from_certificate(relation, effort)

        atoms = atoms_of(normal_difference(goal))
        is_compound = any(
            isinstance(x, Inverse) and len(normal(x.first).coefficients) > 1 for x in atoms
        )
        return _kept((is_compound and cleared(goal, current().scope, finish)) or finish(goal))

    def _from_certificate(self, goal: Term, effort: int) -> Theorem:
        certificates = self.problem.certificates(goal)
        if found := certificates.directly(0) or certificates.by_norms(effort):
            return self._shown(*found)
        if (ratios := ratios_for(certificates)) is not None:
            with _undone_on_failure():
                return self._by_means(goal, *ratios)
        denial = denied(assume(Not(goal)))
        if effort and (found := certificates.absurdly(denial, effort)):
            current().lines.append(
                Line(opposite(goal), "if the goal were false", len(current().contexts))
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
                substitute(x, problem.names.meanings)
                for x in (summand.fact.formula, summand.weight)
            )
            words = [f"times {text(weight)}"] * (weight != ONE) + list(summand.fact.names)
            words += [
                f"for each {problem.index} up to {problem.count}, added up"
            ] * summand.is_pointwise
            if formula.free or weight.free:
                state.lines.append(
                    Line(formula, "; ".join(dict.fromkeys(words)), len(state.contexts))
                )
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


def _kept(theorem: Theorem) -> Fact:
    know(fact := Fact(theorem))
    return fact


def _on_maximum(atom: Term, goal: Term, go_on: Callable[[], Fact]) -> Fact:
    blocks = []
    for winner, loser in (atom.args, atom.args[::-1]):
        with suppose(loser <= winner) as block:
            derive(Eq(atom, winner), by=max_is(winner, loser))
            know(go_on())
        blocks.append(block)
    return by_cases(*blocks)


def _on_zero(atom: Term, goal: Term, go_on: Callable[[], Fact]) -> Fact:
    with suppose(atom > 0) as positive:
        know(go_on())
    with suppose(atom <= 0) as zero:
        derive(Eq(atom, 0))
        know(go_on())
    return by_cases(positive, zero)


def _on_order(unequal: Theorem, goal: Term, go_on: Callable[[], Fact]) -> Fact:
    left, right = unfold(unfold(unequal.formula).first).args
    blocks = []
    for condition in (left < right, right < left):
        with suppose(condition) as block:
            know(go_on())
        blocks.append(block)
    with suppose(Not(goal)) as denial:
        for block in blocks:
            with suppose(block.given.formula) as case:
                know(Fact(use(denial.given.theorem, use(block.theorem, case.given.theorem))))
        know(Fact(use(unequal, derive(Eq(left, right)).theorem)))
    return _kept(use(axioms.double_negation, goal, denial.theorem))


def _on_implication(implication: Theorem, goal: Term, go_on: Callable[[], Fact]) -> Fact:
    """Either its premise fails, or its conclusion holds. "p or q" is "not p implies q"."""
    premise, conclusion = unfold(implication.formula).args
    is_denial = isinstance(premise, Implies) and premise.second == FALSE
    blocks = []
    for condition in (premise.first if is_denial else Not(premise), conclusion):
        with suppose(condition) as block:
            know(go_on())
        blocks.append(block.theorem)
    denial = assume(Not(goal))
    first, second = (
        discharge(x.formula.first, use(denial, use(x, assume(x.formula.first)))) for x in blocks
    )
    holds = first if is_denial else use(axioms.double_negation, premise, first)
    return _kept(by_contradiction(goal, use(second, use(implication, holds))))


def _on_existence(existence: Theorem, goal: Term, go_on: Callable[[], Fact]) -> Fact:
    """Go on with a new variable for what exists."""
    never, variables = unfold(unfold(existence.formula).first), list[Variable]()
    while isinstance(never, Forall):
        variables.append(
            index_for(never.first, {*current().scope.variables, *goal.free, *variables})
        )
        never = call(never.first, variables[-1])
    if not isinstance(never, Implies) or never.second != FALSE:
        raise NoProof
    with suppose(never.first, for_any=variables) as block:
        know(go_on())
    falsehood = use(assume(Not(goal)), use(block.theorem, *variables, assume(never.first)))
    return _kept(
        by_contradiction(goal, use(existence, generalised(falsehood, variables, [never.first])))
    )
