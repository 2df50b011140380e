"""The proof of a conjecture, built from certificates and checked like any other.

It has two levels. The algebra is done on plain real variables, by cases on each max, assuming some
linear inequalities. Those are then proved of the SVMs themselves, and put in.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from ..library.optima import positive, tight
from ..library.reals import max_is, square
from ..logic.normal import normal, normalise
from ..logic.rules import Theorem, assume
from ..logic.substitution import substitute
from ..logic.terms import REAL, Add, Eq, Max, Rejected, Term, Variable, implying
from ..notation.abbreviations import psd, total
from ..notation.lines import Line
from ..notation.structure import with_replaced
from ..tactics.denominators import cleared
from ..tactics.derived import difference, rewritten_by, use
from ..tactics.facts import Fact, Hypothesis
from ..tactics.lemma import new_scope
from ..tactics.residual import Stuck
from ..tactics.state import ProofState, current, generalised
from ..tactics.steps import by_cases, derive, have, know, suppose, weighted_sum
from .cone import ValidInequality
from .model import Conjecture
from .positivstellensatz import Decomposition, Laurent, LaurentRing

MAX_CASES = 200


class NoProof(Exception):
    """The polynomial, and the conditions of the case, for which no certificate was found."""

    def __init__(self, goal: Laurent | None = None, conditions: Sequence[Laurent] = ()) -> None:
        self.goal, self.conditions = goal, conditions


@dataclass
class Proof:
    """The conclusion under the conjecture's hypotheses, and the lines that lead to it."""

    theorem: Theorem
    lines: list[Line]

    def as_body(self) -> None:
        current().lines += self.lines
        know(Fact(self.theorem))


def ring_of(conjecture: Conjecture) -> LaurentRing:
    """The polynomials in the conjecture's quantities."""
    sums = conjecture.sums
    totals = [Variable(f"{'q' if each.C is None else 'l1'}({each})", REAL) for each in sums]
    qs: dict[int, Term] = {
        sums.index(kernel_sum): x
        for x, (name, kernel_sum) in conjecture.quantities.items()
        if name == "q" and kernel_sum.C is not None
    }
    return LaurentRing(conjecture, totals, qs)


@dataclass
class Prover:
    """One attempt at a proof. A `thorough` one tries polynomial certificates too."""

    conjecture: Conjecture
    thorough: bool
    assumed: dict[Term, tuple[ValidInequality, Any]] = field(default_factory=dict)
    cases: int = 0

    def prove(self) -> Proof:
        """Raises NoProof."""
        conjecture, self.ring = self.conjecture, ring_of(self.conjecture)
        ring, sums = self.ring, conjecture.sums
        # Without slack, q and ‖α‖₁ are one variable.
        merged = {
            x: ring.variables[sums.index(kernel_sum)]
            for x, (_, kernel_sum) in conjecture.quantities.items()
            if kernel_sum.C is None
        }
        relation = substitute(conjecture.relation, merged)
        defined = [substitute(formula, merged) for formula in conjecture.defined]
        signs = [x > 0 if k < ring.count else x >= 0 for k, x in enumerate(ring.variables)]
        algebra, svms = ProofState(new_scope()), ProofState(new_scope())
        try:
            algebra.run(lambda: self._by_cases(relation, []), [*signs, *defined])
            general = generalised(algebra.last, ring.variables, [*signs, *self.assumed, *defined])
            svms.run(lambda: self._of_the_svms(general), conjecture.statement.premises)
        except Rejected as failure:
            raise NoProof from failure
        last = Line(conjecture.relation, "the conjecture")
        steps = algebra.lines if len(algebra.lines) > 1 else []
        return Proof(svms.last, [*svms.lines, *steps, last])

    def _by_cases(self, goal: Term, conditions: list[Term]) -> Fact:
        if isinstance(goal, Eq):
            both = [
                self._by_cases(side, conditions)
                for side in (goal.first <= goal.second, goal.second <= goal.first)
            ]
            return derive(goal, by=both)
        if (atom := next(maxima(normalise(difference(goal))), None)) is None:
            try:
                return self._polynomial(goal, conditions)
            except NoProof:
                if (atom := next((each for c in conditions for each in maxima(c)), None)) is None:
                    raise
        if not conditions:
            with suppress(Stuck):  # that a max is at least each of its parts may be enough
                return derive(goal)
        return self._split(goal, conditions, atom)

    def _split(self, goal: Term, conditions: list[Term], atom: Term) -> Fact:
        self.cases += 1
        if self.cases > MAX_CASES:
            raise NoProof
        blocks = []
        for winner, loser in (atom.args, atom.args[::-1]):
            with suppose(loser <= winner) as block:
                chosen = derive(Eq(atom, winner), by=max_is(winner, loser))
                competitors = [normalise(winner - each) for each in _contenders(loser)]
                inner = [
                    normalise(with_replaced(c, {atom: winner})) for c in conditions
                ] + competitors
                for condition in inner:
                    derive(condition >= 0, by=block.given, rewriting=chosen)
                simpler = type(goal)(
                    0, normalise(with_replaced(normalise(difference(goal)), {atom: winner}))
                )
                derive(goal, by=self._by_cases(simpler, inner), rewriting=chosen)
            blocks.append(block)
        return by_cases(*blocks)

    def _polynomial(self, goal: Term, conditions: list[Term]) -> Fact:
        usable = {c: found for c in conditions if (found := self.ring.laurent(c))}

        def finish(relation: Term) -> Theorem:
            if (polynomial := self.ring.laurent(difference(relation))) is None:
                raise NoProof
            for thorough in [False, True][: 1 + self.thorough]:
                for certificate in islice(
                    self.ring.search(polynomial, list(usable.values()), thorough), 40
                ):
                    if theorem := self._from_certificate(relation, certificate, list(usable)):
                        return theorem
            raise NoProof(polynomial, list(usable.values()))

        if (theorem := cleared(goal, current().scope, finish)) is None:
            raise NoProof
        if conditions:
            return have(goal, by=Fact(theorem), why="the goal, in this case")
        return derive(goal, by=Fact(theorem))

    def _from_certificate(
        self, relation: Term, found: Decomposition, conditions: list[Term]
    ) -> Theorem | None:
        parts: list[tuple[Term, Fact]] = [
            (factor, Hypothesis(form >= 0, "proved above"))
            for factor, form, _ in found.inequalities
        ]
        parts += [
            (factor, Fact(derive(conditions[k] >= 0).theorem, ("this case",)))
            for factor, k in found.conditions
        ]
        parts += [(factor, square(base)) for factor, base in found.squares if normal(base).degree]
        excess = Add(*(factor * x**2 for factor, x in found.squares if not normal(x).degree))
        shown, scope = len(current().lines), current().scope
        try:
            added = weighted_sum(parts)
            identity = Eq(difference(relation), difference(added.formula) + excess)
            same = cleared(identity, scope, lambda rest: derive(rest).theorem)
            assert same
            sign = derive(type(relation)(0, excess))
            theorem = derive(relation, by=[added, Fact(same), sign]).theorem
        except Stuck:  # as when the goal is strict, and nothing is to spare
            del current().lines[shown:]
            return None
        self.assumed |= {
            form >= 0: (inequality, found.point) for _, form, inequality in found.inequalities
        }
        return theorem

    def _of_the_svms(self, general: Theorem) -> None:
        conjecture, svms = self.conjecture, list(self.conjecture.svms.values())
        for svm in svms:
            derive(psd(svm.K))
        values = [*(total(svm.alpha) for svm in svms), *(svms[a].q for a in self.ring.slack_places)]
        meaning: dict[Any, Term] = dict(zip(self.ring.variables, values, strict=True))
        know(*map(positive, svms))
        premises = [
            derive(x > 0 if k < len(svms) else x >= 0).theorem for k, x in enumerate(values)
        ]
        for formula, (inequality, point) in self.assumed.items():
            premises.append(
                derive(substitute(formula, meaning), by=inequality.proof(point)).theorem
            )
            current().lines.append(Line(formula, "the sum of these"))
        theorem = use(general, *values, *premises)

        # That is the conjecture with Σα for each q and ‖α‖₁ that equals it. Put those back.
        pattern = implying(conjecture.defined, conjecture.relation)
        equations = {}
        for x, (name, kernel_sum) in conjecture.quantities.items():
            svm = conjecture.svms[kernel_sum]
            if name == "l1":
                equations[x] = derive(Eq(total(svm.alpha), svm.l1), by=svm.l1_is_total).theorem
            else:
                equation = tight(svm) if kernel_sum.C is None else derive(Eq(svm.q, svm.q))
                equations[x] = equation.theorem
        nonzero = (assume(conjecture.about_optima(each)) for each in conjecture.defined)
        know(Fact(use(rewritten_by(pattern, equations, theorem), *nonzero)))


def maxima(term: Term) -> Iterator[Term]:
    """Outermost first."""
    if isinstance(term, Max):
        yield term
    for operand in term.args:
        yield from maxima(operand)


def _contenders(term: Term) -> list[Term]:
    if not isinstance(term, Max):
        return [term]
    return [part for operand in term.args for part in _contenders(operand)]
