"""Everything that a file of claims needs: `from verify.authoring import …`."""

from sympy import Rational

from . import library  # noqa: F401  (teaches the tactics what goes without saying)
from .convex.program import Program
from .evidence.claims import Claim
from .logic.terms import FALSE, And, Ceiling, Exp, Implies, Log, Max, Not, Sqrt, Term
from .notation.arrays import Array, array, each, integer, largest, real, summation, tabulate
from .notation.words import (
    Definition,
    Eq,
    Min,
    absolute,
    floor,
    for_all,
    listed,
    log2,
    norm1,
    psd,
    real_power,
    squared_norm,
    total,
    trace,
    two_to,
)
from .tactics.facts import Fact, Hypothesis
from .tactics.lemma import lemma
from .tactics.steps import by_cases, calc, derive, fix, have, induction, know, suppose

__all__ = [
    "FALSE", "And", "Array", "Ceiling", "Claim", "Definition", "Eq", "Exp", "Fact", "Hypothesis", "Implies",
    "Log", "Max", "Min", "Not", "Program", "Rational", "Sqrt", "Term", "absolute", "array",
    "by_cases", "calc", "derive", "each", "fix", "floor", "for_all", "have", "induction", "integer",
    "know", "largest", "lemma", "listed", "log2", "norm1", "psd", "real", "real_power", "squared_norm",
    "summation", "suppose", "tabulate", "total", "trace", "two_to",
]  # fmt: skip
