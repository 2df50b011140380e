"""What a proof is written with: lines, chains of lines, and blocks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Self

from ..logic import axioms, rules
from ..logic.normal import slack
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem
from ..logic.substitution import call, unfold
from ..logic.terms import (
    FALSE,
    And,
    Each,
    Eq,
    Implies,
    Lambda,
    Le,
    Lt,
    Not,
    Number,
    Rejected,
    Term,
    Variable,
    as_term,
    forall,
)
from ..notation.arrays import term_of
from ..notation.printer import text
from .derived import TRUE, by_contradiction, for_each, in_range, use
from .facts import CURRENT, Fact, Hypothesis, Line, Progress, current, hypotheses_of
from .fractions import as_sum
from .leftover import Stuck
from .scope import Scope
from .search import prove

Facts = Fact | Sequence[Fact]


def _listed(facts: Facts) -> list[Fact]:
    return [facts] if isinstance(facts, Fact) else list(facts)


def _proved(goal: Term, by: Facts, rewriting: Facts) -> Theorem:
    scope = replace(current().scope, rewrites=tuple(fact.theorem for fact in _listed(rewriting)))
    try:
        return prove(as_term(goal), scope, [fact.theorem for fact in _listed(by)])
    except Stuck as stuck:
        stuck.line = goal
        raise


def _keep(theorem: Theorem) -> Fact:
    progress = current()
    progress.scope, progress.last = progress.scope.knowing([theorem]), theorem
    return Fact(theorem)


def know(*facts: Fact) -> None:
    """Keep facts at hand, so that later lines need not name them."""
    for fact in facts:
        _keep(fact.theorem)


def derive(goal: Term, by: Facts = (), rewriting: Facts = ()) -> Fact:
    """A step too small to show in a report. It is checked like any other."""
    return _keep(_proved(goal, by, rewriting))


def have(
    goal: Term, by: Facts = (), rewriting: Facts = (), why: str = "", correction: Term | None = None
) -> Fact:
    """A line, proved from the lines before it and the facts in `by`.

    Equations in `rewriting` are used left to right, under sums too. In an audit, a line that does
    not follow is recorded, and its `correction`, if it has one, is checked in its place.
    """
    progress = current()
    uses = tuple(dict.fromkeys(n for fact in _listed(by) + _listed(rewriting) for n in fact.names))

    def attempt(formula: Term) -> Line:
        line = Line(as_term(formula), why, uses, len(progress.blocks), claim=formula)
        try:
            line.theorem = proofs[0] = _proved(formula, by, rewriting)
        except Stuck:
            if not progress.audit:
                raise
        line.scope = progress.blocks[0].outer if progress.blocks else progress.scope
        for block in reversed(progress.blocks if progress.audit else []):
            line.claim = block.enclose(line.claim)
            line.theorem = line.theorem and block.close(line.theorem)
        return line

    proofs = [TRUE]
    line = attempt(goal)
    if correction is not None and not line.theorem:
        line.correction = attempt(correction)
    progress.lines.append(line)
    return _keep(proofs[0])


def weighted_sum(
    shown: Sequence[tuple[Any, Fact]], silent: Sequence[tuple[Any, Fact]] = ()
) -> Fact:
    """Add up facts with weights. Each of the `shown` ones becomes a line, with its weight."""
    progress, inputs, parts = current(), list[Any](), []
    for position, (given, fact) in enumerate([*shown, *silent]):
        weight = as_term(given)
        if position < len(shown):
            why = "" if weight == as_term(1) else f"times {text(weight)}"
            progress.lines.append(Line(fact.formula, why, fact.names, len(progress.blocks)))
        if not isinstance(weight, Number):
            weight, fact = as_term(1), fact * weight
        inputs += [weight, fact.theorem]
        parts.append(slack(unfold(fact.formula)) * weight.value)
    return Fact(rules.combine(as_sum(Polynomial.total(parts)) >= 0, *inputs))


class calc:
    """A chain a = b ≤ c …: calc(a).eq(b, by=…).le(c, by=…). Each link takes what `have` takes."""

    def __init__(self, start: Any) -> None:
        self.end, self.linked = as_term(start), False

    def _link(self, relation: type[Term], term: Any, correction: Any = None, **how: Any) -> Self:
        mended = None if correction is None else relation(self.end, correction)
        have(relation(self.end, term), correction=mended, **how)
        current().lines[-1].continues = self.linked
        self.end, self.linked = as_term(term if correction is None else correction), True
        return self

    def eq(self, term: Any, **how: Any) -> Self:
        return self._link(Eq, term, **how)

    def le(self, term: Any, **how: Any) -> Self:
        return self._link(Le, term, **how)

    def lt(self, term: Any, **how: Any) -> Self:
        return self._link(Lt, term, **how)


class Block(Fact):
    """A `with` block. Inside, `given` is what it assumes; afterwards it is the fact proved.

    `enclose` and `close` restate a formula, and a theorem, from inside for use outside.
    """

    def __init__(
        self,
        words: str,
        given: Term,
        scope: Scope,
        enclose: Callable[[Term], Term],
        close: Callable[[Theorem], Theorem],
    ) -> None:
        super().__init__(TRUE)
        self.given, self.enclose, self.close = Hypothesis(given), enclose, close
        self.heading = Line(given, depth=len(current().blocks), opens=words)
        self.inner, self.outer = scope, current().scope

    def __enter__(self) -> Self:
        progress = current()
        progress.lines.append(self.heading)
        progress.blocks.append(self)
        progress.scope, progress.last = self.inner, TRUE
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        if failure is None:
            progress = current()
            self._theorem = self.close(progress.last)
            progress.blocks.pop()
            progress.scope = self.outer
            if progress.lines[-1] is self.heading:
                progress.lines.pop()
            _keep(self._theorem)


def fix(index: Variable, extent: Any) -> Block:
    """`with fix(i, n):` proves its last line for each i from 1 to n; `(a, b)` is another range."""
    low, high = map(as_term, extent if isinstance(extent, tuple) else (1, extent))
    return Block(
        "Whenever",
        in_range(index, low, high),
        current().scope.fixing(index, low, high),
        lambda line: Each(Lambda(index, line), low, high),
        lambda last: for_each(index, low, high, last),
    )


def suppose(*premises: Term, for_any: Sequence[Any] = ()) -> Block:
    """`with suppose(p):` proves that p implies its last line, whatever `for_any` stand for."""
    premise = premises[0] if len(premises) == 1 else And(*premises)
    variables = [term_of(variable) for variable in for_any]
    return Block(
        f"For any {', '.join(map(text, variables))}{' with' * bool(premises)}"
        if for_any
        else "Suppose",
        premise,
        current().scope.knowing([rules.assume(premise)]),
        lambda line: forall(variables, Implies(premise, line) if premises else line),
        lambda last: _generalised(rules.discharge(premise, last) if premises else last, variables),
    )


def induction(k: Variable, claim: Term, start: Any = 0, base: Facts = ()) -> Block:
    """`with induction(k, claim):` proves the claim for all k ≥ start; the block is the step."""
    predicate, start = Lambda(k, claim), as_term(start)
    first = _proved(call(predicate, start), base, ())

    def close(_: Theorem) -> Theorem:
        step = prove(call(predicate, k + 1), current().scope)
        step = rules.generalise(k, rules.discharge(start <= k, rules.discharge(claim, step)))
        return use(axioms.induction, predicate, start, first, step)

    return Block(
        f"By induction on {k.name} from {text(start)}. Suppose",
        claim,
        current().scope.knowing([rules.assume(start <= k), rules.assume(claim)]),
        lambda line: forall([k], Implies(And(start <= k, claim), line)),
        close,
    )


def _generalised(theorem: Theorem, variables: Sequence[Term]) -> Theorem:
    for variable in reversed(variables):
        theorem = rules.generalise(variable, theorem)
    return theorem


def by_cases(*cases: Fact) -> Fact:
    """What several `suppose` blocks all end in, if their inequalities leave nothing out."""
    goal = cases[0].formula.second
    excluded = []
    for case in cases:
        condition = case.formula.first
        falsehood = use(rules.assume(Not(goal)), use(case.theorem, rules.assume(condition)))
        excluded.append(rules.discharge(condition, falsehood))
    return _keep(by_contradiction(goal, prove(FALSE, current().scope, excluded)))


def run(body: Callable[[], Any], given: Any, progress: Progress) -> None:
    """Run an author's function, with the hypotheses known."""
    progress.scope = progress.scope.knowing(each.theorem for each in hypotheses_of(given))
    token = CURRENT.set(progress)
    try:
        body()
    finally:
        CURRENT.reset(token)


def closed(theorem: Theorem, variables: Sequence[Term], hypotheses: Sequence[Term]) -> Theorem:
    """For all the variables, the hypotheses imply the theorem. It may assume nothing else open."""
    for hypothesis in reversed(hypotheses):
        theorem = rules.discharge(hypothesis, theorem)
    if stray := [assumption for assumption in theorem.assumptions if assumption.free]:
        raise Rejected(f"the proof assumes what the claim does not: {text(min(stray, key=hash))}")
    return _generalised(theorem, variables)
