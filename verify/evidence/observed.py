"""A claim's own formulas, evaluated at quantities that the certified solver has enclosed."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import arb

from ..logic.terms import SEQUENCE, Apply, Term, Variable
from ..logic.values import value
from ..notation.arrays import real
from ..numerics.rationals import as_fmpq


def ball(lower: Fraction, upper: Fraction | None) -> arb:
    if upper is None:
        return arb(0, "inf")
    return arb(as_fmpq(lower)).union(arb(as_fmpq(upper)))


class Observed:
    """`known` gives a term's value; or, for a term that mentions `index`, its value at 1, 2, …."""

    def __init__(self, known: Mapping[Term, Any], index: Variable) -> None:
        self.stand_ins, self.env = dict[Term, Term](), dict[Any, Any]()
        for position, (term, found) in enumerate(known.items()):
            if isinstance(term, Variable):
                self.env[term] = found
            elif index in term.free:
                family = Variable(f"known{position}", SEQUENCE)
                self.stand_ins[term], self.env[family] = (
                    Apply(family, index),
                    [None, *found].__getitem__,
                )
            else:
                self.stand_ins[term] = number = real(f"known{position}")
                self.env[number] = found

    def __call__(self, term: Term) -> Any:
        return value(term.xreplace(self.stand_ins), self.env)
