"""A statement: for all its variables, its hypotheses imply its conclusion."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from inspect import isroutine
from typing import Any

from ..logic.domains import domain
from ..logic.rules import Theorem
from ..logic.terms import And, Forall, Implies, Rejected, Term, Variable, forall, implying
from ..notation.arrays import Operand, variable_of
from ..notation.assumptions import separated
from ..notation.lines import Line
from ..notation.shorthands import Shorthand
from ..notation.structure import conjuncts, variables_in
from ..results.notes import Wording
from .facts import Given, Hypothesis, hypotheses_of, stated
from .goals import prove
from .residual import Stuck
from .scope import Scope
from .state import Body, ProofState, generalised

type Deferred[T] = T | Callable[[], T]


class Statement:
    """The hypotheses in `given` imply `shows`. `variables` puts some of its variables first.

    Either may be a function that returns it, which is not called until the statement is used. So
    what SymPy derives costs nothing to a command that only imports it. `at_most` caps the integers
    of the instances on which the statement is tried.
    """

    def __init__(
        self,
        given: Deferred[Given],
        shows: Deferred[Term],
        variables: Sequence[Operand] = (),
        at_most: Mapping[Variable, int] | None = None,
    ) -> None:
        self._as_written: tuple[Any, Any] = given, shows
        self._first = list(map(variable_of, variables))
        self.at_most = {variable_of(x): cap for x, cap in (at_most or {}).items()}
        if not any(map(isroutine, self._as_written)):
            _ = self.variables  # so that a mistake is reported at the author's line

    @cached_property
    def _parts(self) -> tuple[list[Hypothesis], Term]:
        given, shows = (each() if isroutine(each) else each for each in self._as_written)
        given = hypotheses_of(given)
        shows, implicit = separated(stated(shows, [each.assumed for each in given]))
        if isinstance(shows, Implies | Forall):
            shows = And(shows)  # so that its premises are not taken for hypotheses
        missing = [each for each in implicit if each not in (x.assumed for x in given)]
        return hypotheses_of([missing, given]), shows

    @property
    def given(self) -> list[Hypothesis]:
        return self._parts[0]

    @property
    def shows(self) -> Term:
        return self._parts[1]

    @cached_property
    def premises(self) -> list[Term]:
        return [hypothesis.assumed for hypothesis in self.given]

    @cached_property
    def variables(self) -> list[Variable]:
        appearing = variables_in(And(*self.premises, self.shows))
        variables = list(dict.fromkeys([*self._first, *appearing]))
        names = [variable.name for variable in variables]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise Rejected(
                f"two variables of different sorts share a name, {repeated[0]}. "
                "If it is a SymPy symbol for a size, give it integer=True."
            )
        return variables

    @cached_property
    def formula(self) -> Term:
        """The whole statement, as one closed formula."""
        return forall(self.variables, implying(self.premises, self.shows))

    def wording(self, shorthands: Sequence[Shorthand] = ()) -> Wording:
        """Its remarks; and those shorthands, its hypotheses' own too, that are about its variables."""
        offered = [*shorthands, *(x for hypothesis in self.given for x in hypothesis.shorthands)]
        usable, names = list[Shorthand](), {variable.name for variable in self.variables}
        for each in offered:
            is_new = each.name.name not in names and each.meaning not in (x.meaning for x in usable)
            if is_new and all(x.free <= set(self.variables) for x in (each.meaning, *each.sizes)):
                usable.append(each)
                names.add(each.name.name)
        return Wording([(x.assumed, x.remark) for x in self.given if x.remark], usable)

    def prove(self, body: Body | None, state: ProofState) -> Theorem:
        """Run a proof, recording it in the state, and give the theorem. Raises Rejected."""

        def whole() -> None:
            if body:
                body()
            shown = [
                part for line in state.lines if not line.depth for part in conjuncts(line.formula)
            ]
            if set(conjuncts(self.shows)) <= set(shown):
                state.keep(prove(self.shows, state.scope))
                return
            try:
                concluding = partial(prove, scope=state.scope)
                state.keep(state.establish(Line(self.shows), concluding, None))
            except Stuck as stuck:
                if isinstance(state.last.formula, Forall):  # as after an induction
                    stuck.remark = "To use the last block at n, end with have(…, by=block(n))."
                raise

        state.run(whole, self.premises)
        return self.close(state.last)

    def defined(self, scope: Scope) -> Theorem:
        """A proof that the conclusion is defined, from what is known at the end of its proof."""
        try:
            return self.close(prove(domain(self.shows), scope))
        except Stuck as stuck:
            raise Rejected(f"the conclusion may be undefined: {stuck}") from stuck

    def undefined_unless(self, scope: Scope) -> Term | None:
        """What the conclusion needs if it is to be defined, unless that can be shown."""
        with suppress(Rejected):
            needed = domain(self.shows)
            try:
                prove(needed, scope)
            except Stuck as stuck:
                return stuck.goal
        return None

    def close(self, theorem: Theorem) -> Theorem:
        """For all the variables, the hypotheses imply the theorem. It may assume nothing else."""
        if stray := [each for each in theorem.assumptions - set(self.premises) if each.free]:
            raise Rejected(f"the proof assumes what the claim does not: {min(stray, key=hash)}")
        return generalised(theorem, self.variables, self.premises)
