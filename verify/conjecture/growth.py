"""Looking for instances that need a larger and larger constant."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from ..logic.terms import Implies, Rejected, Sqrt
from ..notation.structure import subterms
from .candidates import Candidate, Shape
from .model import CONSTANT, IDENTITY, Conjecture
from .refuter import shapes_for

if TYPE_CHECKING:
    from .families import UnboundedFamily


def is_plain(conjecture: Conjecture) -> bool:
    """Is it a rational function of q and ‖α‖₁ of sums of kernels, with no hypothesis of its own?"""
    trainings, conclusion = conjecture.trainings, conjecture.conclusion
    is_special = any(x.hinge or x.bias or IDENTITY in x.kernel.names for x in trainings)
    variables = {x.variable for x in conjecture.quantities if x.name != "trace"}
    return (
        not (is_special or conjecture.has_family or conjecture.parameters or conjecture.orders)
        and conclusion.free <= {CONSTANT, *variables}
        and all(isinstance(x, Implies) for x in conjecture.hypotheses)  # that no denominator is 0
        and not any(isinstance(x, Sqrt) for x in subterms([conclusion]))
    )


def unbounded(
    start: Candidate, needed: Callable[[Candidate], Any], direction: int, two_points: bool
) -> UnboundedFamily | None:
    """`needed` is how far c must go in its direction to meet a candidate; None if c is of no help."""

    conjecture = start.conjecture

    def grows(shapes: Sequence[Shape]) -> bool:
        late = needed(start.shaped(shapes, 10**18))
        return late is not None and late > 10**12

    for shapes in islice(filter(grows, shapes_for(len(start.matrices), two_points)), 4):
        for steepness in (1, 2, 10, 1000, 10**6):
            if all(
                start.shaped(shapes, steepness * (k + 1)).violates(
                    conjecture.with_constant(direction * k).conclusion
                )
                for k in (0, 1, 10, 10**4, 10**8)
            ):
                from .families import closed_form_family  # SymPy is slow to import

                family = closed_form_family(start, shapes, steepness, direction)
                try:
                    _ = family.lemma.theorem
                except Rejected:
                    continue
                return family
    return None
