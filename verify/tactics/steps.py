"""What a proof is written with: lines, chains of lines, and blocks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partialmethod
from typing import Any, Self

from ..logic import axioms, rules
from ..logic.normal import normal_difference
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem
from ..logic.substitution import call, head_form
from ..logic.terms import (
    FALSE,
    FORMULA,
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
)
from ..notation.arrays import Extent, Operand, ends_of, variable_of, without_assumptions
from ..notation.lines import Line
from ..notation.printer import is_denied_for_all
from ..notation.structure import written_out
from .derived import TRUE, by_contradiction, in_range, use
from .facts import Fact, Hypothesis
from .goals import prove
from .residual import Stuck
from .scope import Scope
from .state import Context, current, generalised

Facts = Fact | Sequence[Fact]


def _listed(facts: Facts) -> list[Fact]:
    listed = list(facts) if isinstance(facts, Iterable) and not isinstance(facts, Fact) else [facts]
    for other in (each for each in listed if not isinstance(each, Fact)):
        kind = "formula" if isinstance(other, Term) else type(other).__name__
        raise Rejected(
            f"this {kind} is not a fact. Give a Hypothesis, a line that `have` returned, a lemma, "
            "or a claim's part, which is the function that `proves` decorated"
        )
    return listed


def _line(formula: Operand) -> Term:
    """A line as it was received. What its SymPy symbols assume holds only if the statement has it."""
    if not hasattr(formula, "free_symbols"):
        return without_assumptions(as_term(formula))
    return without_assumptions(formula, [each.formula for each in current().scope.relations])


def _proved(goal: Term, by: Facts, rewriting: Facts, witness: Sequence[Operand] = ()) -> Theorem:
    rewrites = tuple(fact.theorem for fact in _listed(rewriting))
    scope = replace(current().scope, rewrites=rewrites, witness=tuple(map(variable_of, witness)))
    try:
        return prove(goal, scope, [fact.theorem for fact in _listed(by)])
    except Stuck as stuck:
        stuck.line = goal
        raise


def _keep(theorem: Theorem) -> Fact:
    current().keep(theorem)
    return Fact(theorem)


def know(*facts: Fact) -> None:
    """Keep facts at hand, so that later lines need not name them."""
    for fact in facts:
        _keep(fact.theorem)


def derive(
    goal: Term, by: Facts = (), rewriting: Facts = (), witness: Sequence[Operand] = ()
) -> Fact:
    """Prove a goal as `have` does, and return the fact, but leave the step out of the report."""
    state = current()
    shown = len(state.lines)
    theorem = _proved(goal := _line(goal), by, rewriting, witness)
    del state.lines[shown:]
    if state.shows_every_step:
        state.lines.append(
            Line(goal, _reasons("", by, rewriting), len(state.contexts), proof=theorem)
        )
    return Fact(_keep(theorem).theorem, tuple(_reasons("", by, rewriting)))


def have(
    goal: Term,
    by: Facts = (),
    rewriting: Facts = (),
    why: str = "",
    correction: Term | None = None,
    witness: Sequence[Operand] = (),
) -> Fact:
    """Prove a line from the lines before it and the facts in `by`, and return it as a fact.

    Equations in `rewriting` are used left to right, under sums too. `why` is shown as its reason.
    For `exists`, `witness` has a value for each of its variables.
    In an audit, a line that is false is recorded, and its `correction` is checked in its place.
    """
    state = current()
    line = Line(_line(goal), _reasons(why, by, rewriting), len(state.contexts))
    correction = None if correction is None else _line(correction)
    return _keep(
        state.establish(line, lambda each: _proved(each, by, rewriting, witness), correction)
    )


def _reasons(why: str, *facts: Facts) -> list[str]:
    names = (name for each in facts for fact in _listed(each) for name in fact.names)
    return list(dict.fromkeys(filter(None, [why, *names])))


def weighted_sum(weighted: Sequence[tuple[Operand, Fact]]) -> Fact:
    """Add up facts, each with its weight."""
    inputs, parts = list[Term | Theorem](), []
    for given, fact in weighted:
        if not isinstance(weight := as_term(given), Number):
            weight, fact = Number(1), fact * weight
        inputs += [weight, fact.theorem]
        parts.append(normal_difference(head_form(fact.formula)) * weight.value)
    return Fact(rules.combine(written_out(Polynomial.total(parts)) >= 0, *inputs))


class calc:
    """A chain a = b ≤ c …: calc(a).eq(b, by=…).le(c, by=…).

    The links are `eq`, `le`, `lt`, `ge` and `gt`. Each takes its right side, and then what `have`
    takes. Its `correction` is another right side.
    """

    def __init__(self, start: Operand) -> None:
        self.end, self.linked = _line(start), False

    def _link(
        self,
        kind: type[Term],
        descends: bool,
        term: Operand,
        correction: Operand | None = None,
        **how: Any,
    ) -> Self:
        def relation(side: Operand) -> Term:
            if (side := _line(side)).sort == FORMULA:
                raise Rejected(f"a link and its correction give only the right side, not {side}")
            return kind(side, self.end) if descends else kind(self.end, side)

        mended = None if correction is None else relation(correction)
        have(relation(term), correction=mended, **how)
        current().lines[-1].continues, current().lines[-1].descends = self.linked, descends
        self.end, self.linked = _line(term if correction is None else correction), True
        return self

    eq = partialmethod(_link, Eq, False)
    le, lt = partialmethod(_link, Le, False), partialmethod(_link, Lt, False)
    ge, gt = partialmethod(_link, Le, True), partialmethod(_link, Lt, True)


class Block(Fact):
    """A `with` block. Inside, `given` is what it assumes; afterwards it is the fact proved."""

    def __init__(self, words: str, given: Term, context: Context, scope: Scope) -> None:
        super().__init__(TRUE)
        self.given: Fact = Hypothesis(given)
        self.context, self.inner = context, scope
        self.heading = Line(given, (), len(current().contexts), words, context.variables)
        self.conclude: Callable[[Theorem], Theorem] = context.leave  # from its last line

    def __enter__(self) -> Self:
        state = current()
        state.lines.append(self.heading)
        state.contexts.append(self.context)
        state.scope, state.last = self.inner, TRUE
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        if failure is None:
            state = current()
            self._theorem = self.conclude(state.last)
            state.scope = state.contexts.pop().outer
            if state.lines[-1] is self.heading:
                state.lines.pop()
            state.keep(self._theorem)


class _InRange(Context):
    """Its one variable is an index, and an enclosed line reads "for each index in the range"."""

    def enclose(self, line: Term) -> Term:
        above, below = self.premise.args
        return Each(Lambda(*self.variables, line), above.first, below.second)

    def leave(self, theorem: Theorem) -> Theorem:
        return rules.restate(super().leave(theorem), self.enclose(theorem.formula))


def fix(index: Variable, extent: Extent) -> Block:
    """`with fix(i, n):` proves its last line for each i from 1 to n; `(a, b)` is another range."""
    scope, index, (low, high) = current().scope, variable_of(index), map(_line, ends_of(extent))
    context = _InRange([index], in_range(index, low, high), scope)
    return Block("For each {} with", context.premise, context, scope.fixing(index, low, high))


def suppose(*premises: Term, for_any: Sequence[Operand] = ()) -> Block:
    """`with suppose(p):` proves that p implies its last line, whatever `for_any` stand for."""
    scope = current().scope
    premise = _line(premises[0]) if len(premises) == 1 else And(*map(_line, premises))
    variables, words = list(map(variable_of, for_any)), "Suppose"
    if variables:
        words = "For any {}" + " with" * (premise != And())
    inner = scope.knowing([rules.assume(premise)])
    return Block(words, premise, Context(variables, premise, scope), inner)


def obtain(*variables: Operand, by: Fact) -> Block:
    """`with obtain(x, by=fact):` names what the fact says exists, and proves its last line.

    That line must not mention the variables.
    """
    scope, existence = current().scope, head_form(by.formula)
    if not (isinstance(existence, Implies) and is_denied_for_all(existence.first)):
        raise Rejected(f"{by} does not say that something exists")
    names = list(map(variable_of, variables))
    denial = use(rules.assume(existence.first), *names)
    if not isinstance(denial.formula, Implies):
        raise Rejected(f"give a name for each variable of {by}")
    premise = denial.formula.first

    def conclude(last: Theorem) -> Theorem:
        if last.formula.free & set(names):
            raise Rejected(f"the block's last line, {last.formula}, mentions what was obtained")
        never = generalised(use(rules.assume(Not(last.formula)), last), names, [premise])
        return by_contradiction(last.formula, use(by.theorem, never))

    inner = scope.knowing([rules.assume(premise)])
    block = Block("Take {} with", premise, Context(names, premise, scope), inner)
    block.conclude, block.heading.reasons, block.heading.proof = conclude, by.names, by.theorem
    return block


def induction(k: Variable, claim: Term, start: Term | int = 0, base: Facts = ()) -> Block:
    """`with induction(k, claim):` proves the claim for all k ≥ start; the block is the step.

    The first case is proved from what is known and the facts in `base`.
    """
    k, claim, start = variable_of(k), _line(claim), _line(start)
    scope, predicate = current().scope, Lambda(k, claim)
    try:
        first, premise = _proved(call(predicate, start), base, ()), And(start <= k, claim)
    except Stuck as stuck:
        stuck.remark = f"This is the first case, {k} = {start}; `start=` and `base=` are for it."
        raise

    def conclude(_: Theorem) -> Theorem:
        step = rules.discharge(premise, prove(call(predicate, k + 1), current().scope))
        step = use(step, rules.conjoin(*map(rules.assume, premise.args)))
        return use(axioms.induction, predicate, start, first, generalised(step, [k], premise.args))

    words = f"By induction on {{}} from {start}. The first case holds. Suppose"
    block = Block(
        words, claim, Context([k], premise, scope), scope.knowing([rules.assume(premise)])
    )
    block.conclude, block.heading.proof = conclude, first
    block.given = Fact(rules.conjunct(rules.assume(premise), Number(1)))
    return block


def by_cases(*cases: Fact) -> Fact:
    """What several `suppose` blocks all end in, if their inequalities leave nothing out."""
    goal = cases[0].formula.second
    excluded = []
    for case in cases:
        condition = case.formula.first
        falsehood = use(rules.assume(Not(goal)), use(case.theorem, rules.assume(condition)))
        excluded.append(rules.discharge(condition, falsehood))
    try:
        return _keep(by_contradiction(goal, prove(FALSE, current().scope, excluded)))
    except Stuck as stuck:
        conditions = " or ".join(str(case.formula.first) for case in cases)
        raise Rejected(f"the cases may leave something out: cannot show {conditions}") from stuck
