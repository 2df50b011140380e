"""A program's Lagrangian, KKT conditions and dual, as formulas and hypotheses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..logic.terms import And, Eq, Term
from ..notation.arrays import Definition, term_of
from ..tactics.lemma import Lemma
from ..tactics.residual import Stuck
from .program import PointOf, QuadraticProgram

if TYPE_CHECKING:
    from .derivation import Derivation


class DerivedDual:
    """SymPy derives the `lagrangian`, the KKT `conditions` and the `dual`, when they are first used.

    The unknowns in `keep` are not eliminated from the dual.
    """

    kind_of_dual: type[QuadraticProgram] = QuadraticProgram

    def __init__(self, program: QuadraticProgram, keep: Sequence[Any] = ()) -> None:
        self.program, self.x, self.multipliers = program, program.variables, program.multipliers
        self.keep = keep
        self.setting = [*(size >= 1 for size in program.optimal.sizes), *program.given]

    @cached_property
    def derivation(self) -> Derivation:
        """What SymPy proposes. Nothing else here loads SymPy first."""
        from .derivation import derivation_of

        return derivation_of(self.program, self._can_prove, self.keep)

    def _can_prove(self, formula: Term, proof: Callable[[], None] = lambda: None) -> bool:
        with suppress(Stuck):
            return bool(Lemma(self.setting, formula, proof).theorem)
        return False

    @property
    def lagrangian(self) -> Term:
        return self.derivation.lagrangian

    @cached_property
    def L(self) -> Term:
        """The Lagrangian, abbreviated as L(variables, multipliers)."""
        everything = [*self.program.arguments, *self.multipliers]
        slots = (f"{{{k + 1}}}" for k in range(len(self.program.parameters), len(everything)))
        return Definition(f"L({', '.join(slots)})", everything, self.lagrangian)(*everything)

    @cached_property
    def conditions(self) -> dict[str, Term]:
        """The four groups of KKT conditions, by name."""
        return {
            "primal feasibility": self.program.feasibility,
            "stationarity": And(*self.derivation.stationarity),
            "dual feasibility": And(*(each.each(each.body >= 0) for each in self.program.signed)),
            "complementary slackness": self.program.slackness,
        }

    @cached_property
    def kkt(self) -> PointOf:
        """The hypothesis that the variables and the multipliers meet the conditions."""
        phrase = self.program.phrase("is a KKT point of", len(self.multipliers))
        everything = [*self.program.arguments, *self.multipliers]
        point = Definition(phrase, everything, And(*self.conditions.values()))(*everything)
        return PointOf(self.program, point, "the KKT conditions", optimal=True)

    def at_kkt_point(self) -> list[object]:
        """The setting and `kkt`. Pass the method itself as `given`, and nothing is derived yet."""
        return [*self.setting, self.kkt]

    @cached_property
    def dual(self) -> Any:
        """The dual program, in the multipliers and in any variable that was not eliminated."""
        program, objective = self.program, self.derivation.dual_objective
        used = And(Eq(objective, 0), *self.derivation.dual_constraints).free
        return self.kind_of_dual(
            f"DualOf{program.name}",
            parameters=program.parameters,
            variables=[each for each in (*self.multipliers, *self.x) if term_of(each) in used],
            maximise=objective if program.minimises else None,
            minimise=None if program.minimises else objective,
            subject_to=self.derivation.dual_constraints,
            given=program.given,
        )

    def steps(self) -> list[tuple[str, Term]]:
        """The derivation from the Lagrangian to the dual, with words for each formula."""
        slopes = zip(self.x, self.derivation.gradients, strict=True)
        conditions = self.conditions.items()
        return [
            ("the Lagrangian", self.lagrangian),
            *((f"its gradient in {term_of(x)} is 0", g.each(Eq(g.body, 0))) for x, g in slopes),
            *((name, each) for name, group in conditions for each in group.args),
            ("the Lagrangian, with stationarity substituted", self.derivation.substituted),
            (
                f"the dual {'minimises' if self.dual.minimises else 'maximises'}",
                self.dual.objective,
            ),
            *(("the dual's constraint", each) for each in self.dual.feasibility.args),
        ]

    def stationarity_steps(self) -> list[tuple[str, Term]]:
        """The stationarity conditions, as steps."""
        return [("stationarity", each) for each in self.conditions["stationarity"].args]

    def __repr__(self) -> str:
        return "\n".join(f"{words}: {formula}" for words, formula in self.steps())
