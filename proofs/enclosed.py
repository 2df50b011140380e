"""The claims' own formulas, evaluated at values of q that the solver has enclosed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from flint import arb

from verify.library.svm import SVM, t
from verify.logic.terms import SEQUENCE, Apply, Term, Variable
from verify.logic.values import value
from verify.notation.arrays import real
from verify.notation.structure import with_replaced
from verify.numerics.formatting import Bounds
from verify.numerics.rationals import as_fmpq
from verify.svm.solution import CertifiedSolve

# An SVM that mentions t has one for each t.
Solves = Mapping[SVM, CertifiedSolve | Sequence[CertifiedSolve]]


def ball(bounds: Bounds) -> arb:
    """A ball that holds everything between the bounds."""
    lower, upper = bounds
    return arb(0, "inf") if upper is None else arb(as_fmpq(lower)).union(arb(as_fmpq(upper)))


def evaluator(solves: Solves, numbers: Mapping[Variable, Any]) -> Callable[[Term], Any]:
    """The value of a term, where each SVM's q and ‖α‖₁ stand for their enclosures."""
    stand_ins, env = dict[Term, Term](), dict(numbers)
    for svm, found in solves.items():
        for term, name in ((svm.q, "enclosure"), (svm.l1, "l1_enclosure")):
            if isinstance(found, Sequence):
                family = Variable(f"known{len(env)}", SEQUENCE)
                stand_ins[term] = Apply(family, t)
                env[family] = [None, *(ball(getattr(each, name)) for each in found)].__getitem__
            else:
                stand_ins[term] = number = real(f"known{len(env)}")
                env[number] = ball(getattr(found, name))
    return lambda term: value(with_replaced(term, stand_ins), env)
