"""A statement: for all its variables, its hypotheses imply its conclusion."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from ..logic.domains import domain
from ..logic.rules import Theorem
from ..logic.terms import And, Forall, Implies, Rejected, Term, Variable, as_term, forall, implying
from ..notation.arrays import Operand, term_of
from ..notation.structure import variables_in
from .facts import Given, hypotheses_of
from .goals import prove
from .residual import Stuck
from .scope import Scope
from .state import Body, ProofState, generalised


class Statement:
    """The hypotheses in `given` imply `shows`. `variables` puts some of its variables first.

    `at_most` caps the integers of the instances on which it is tried.
    """

    def __init__(
        self,
        given: Given,
        shows: Term,
        variables: Sequence[Operand] = (),
        at_most: Mapping[Variable, int] | None = None,
    ) -> None:
        self.given, self.shows, self.at_most = hypotheses_of(given), as_term(shows), at_most or {}
        if isinstance(self.shows, Implies | Forall):
            self.shows = And(self.shows)  # so that its premises are not taken for hypotheses
        self.premises = [hypothesis.assumed for hypothesis in self.given]
        appearing = variables_in(And(*self.premises, self.shows))
        self.variables = list(dict.fromkeys([*map(term_of, variables), *appearing]))
        if len({variable.name for variable in self.variables}) < len(self.variables):
            raise Rejected("two variables of different sorts share a name")

    @cached_property
    def formula(self) -> Term:
        """The whole statement, as one closed formula."""
        return forall(self.variables, implying(self.premises, self.shows))

    def prove(self, body: Body | None, state: ProofState) -> Theorem:
        """Run a proof, recording it in the state, and give the theorem. Raises Rejected."""
        state.run(body, self.premises)
        return self.close(prove(self.shows, state.scope))

    def defined(self, scope: Scope) -> Theorem:
        """A proof that the conclusion is defined, from what is known at the end of its proof."""
        try:
            return self.close(prove(domain(self.shows), scope))
        except Stuck as stuck:
            raise Rejected(f"the conclusion may be undefined: {stuck}") from stuck

    def close(self, theorem: Theorem) -> Theorem:
        """For all the variables, the hypotheses imply the theorem. It may assume nothing else."""
        if stray := [each for each in theorem.assumptions - set(self.premises) if each.free]:
            raise Rejected(f"the proof assumes what the claim does not: {min(stray, key=hash)}")
        return generalised(theorem, self.variables, self.premises)
