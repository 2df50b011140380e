"""Taking cases: on a maximum, an implication, something that exists, or whether a number is 0."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from ..library.reals import max_is
from ..library.sums import largest_is_attained
from ..logic import axioms
from ..logic.rules import Theorem, assume, discharge
from ..logic.substitution import call, fresh, index_for, unfold
from ..logic.terms import FALSE, Eq, Forall, Implies, Le, Max, Not, Rejected, Term, Variable
from ..notation.arrays import integer
from ..tactics.derived import by_contradiction, difference, use
from ..tactics.facts import Fact
from ..tactics.positivity import positivity
from ..tactics.state import current, generalised
from ..tactics.steps import by_cases, derive, fix, know, suppose
from .setting import atoms_within

GoOn = Callable[[], Fact]  # proves the goal from what is known when it is called


class NoProof(Exception):
    """No certificate was found."""


@contextmanager
def undone_on_failure() -> Iterator[None]:
    """A block after which, if it finds no proof, the proof in progress is as it was."""
    state = current()
    scope, lines, contexts = state.scope, len(state.lines), len(state.contexts)
    try:
        yield
    except NoProof, Rejected:
        state.scope = scope
        del state.lines[lines:], state.contexts[contexts:]


def kept(theorem: Theorem) -> Fact:
    """The theorem as a fact, which the proof in progress now knows."""
    know(fact := Fact(theorem))
    return fact


def questions(
    goal: Term, ignored: set[Term], on_signs: bool
) -> Iterator[tuple[Term, Callable[[GoOn], Fact]]]:
    """What cases could be taken on, each with a function that takes them."""
    scope = current().scope
    relations = [goal, *(each.formula for each in scope.relations if each.formula not in ignored)]
    for atom in atoms_within(list(map(difference, relations))):
        if isinstance(atom, Max):
            yield atom, partial(_on_maximum, atom)
    for theorem in (each for each in scope.known if each.formula not in ignored):
        if isinstance(formula := unfold(theorem.formula), Implies):
            premise = unfold(formula.first)
            if formula.second != FALSE:
                yield formula, partial(_on_implication, theorem, goal)
            elif isinstance(premise, Forall):
                yield formula, partial(_on_existence, theorem, goal)
            elif (
                on_signs and isinstance(premise, Eq) and not positivity(-difference(premise), scope)
            ):
                yield formula, partial(_on_order, theorem, goal)
    for atom in atoms_within([difference(goal)] * on_signs):
        sign = isinstance(atom, Variable) and positivity(atom, scope)
        if sign and isinstance(sign.formula, Le):
            yield atom, partial(_on_zero, atom)


def where_attained(largest: Term, goal: Term, go_on: Callable[[Variable], Theorem]) -> Theorem:
    """The goal, which `go_on` proves from an index at which the largest term stands."""
    family, _, count = largest.args
    at = fresh(integer("s"), current().scope.variables | goal.free)
    with fix(at, count), suppose(largest <= call(family, at)) as there:
        kept(go_on(at))
    with suppose(Not(goal)) as denial:
        with fix(at, count):
            with suppose(there.given.formula) as case:
                kept(use(denial.given.theorem, use(there.theorem, case.given.theorem)))
            derive(call(family, at) < largest)
        know(largest_is_attained(family, count, largest))
        derive(FALSE)
    return use(axioms.double_negation, goal, denial.theorem)


def _on_maximum(atom: Term, go_on: GoOn) -> Fact:
    blocks = []
    for winner, loser in (atom.args, atom.args[::-1]):
        with suppose(loser <= winner) as block:
            derive(Eq(atom, winner), by=max_is(winner, loser))
            know(go_on())
        blocks.append(block)
    return by_cases(*blocks)


def _on_zero(atom: Term, go_on: GoOn) -> Fact:
    with suppose(atom > 0) as positive:
        know(go_on())
    with suppose(atom <= 0) as zero:
        derive(Eq(atom, 0))
        know(go_on())
    return by_cases(positive, zero)


def _on_order(unequal: Theorem, goal: Term, go_on: GoOn) -> Fact:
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
    return kept(use(axioms.double_negation, goal, denial.theorem))


def _on_implication(implication: Theorem, goal: Term, go_on: GoOn) -> Fact:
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
    return kept(by_contradiction(goal, use(second, use(implication, holds))))


def _on_existence(existence: Theorem, goal: Term, go_on: GoOn) -> Fact:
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
    return kept(
        by_contradiction(goal, use(existence, generalised(falsehood, variables, [never.first])))
    )
