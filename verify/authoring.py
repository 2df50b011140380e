"""Everything that a file of claims needs: `from verify.authoring import …`."""

from functools import partial, update_wrapper

from .claims.claim import Claim
from .claims.paper import Paper
from .convex.duality import Program
from .library.glossary import gloss
from .logic.terms import FALSE, And, Ceiling, Exp, Implies, Log, Max, Not, Sqrt, Term
from .notation.abbreviations import (
    Eq,
    Min,
    Or,
    absolute,
    exists,
    floor,
    for_all,
    listed,
    log2,
    norm1,
    psd,
    real_power,
    smallest,
    squared_norm,
    total,
    trace,
    two_to,
)
from .notation.arrays import (
    Array,
    Definition,
    array,
    each,
    integer,
    largest,
    real,
    summation,
    tabulate,
)
from .notation.rational import Rational
from .notation.shorthands import shorthand
from .search.searching import searching_scope
from .tactics import lemma as _lemmas
from .tactics.facts import Fact, Hypothesis
from .tactics.steps import by_cases, calc, derive, fix, have, induction, know, obtain, suppose

# The library's lemmas are what the search is built on. An author's may use the search.
lemma = update_wrapper(partial(_lemmas.lemma, scope=searching_scope), _lemmas.lemma)

__all__ = [
    "FALSE",
    "And",
    "Array",
    "Ceiling",
    "Claim",
    "Definition",
    "Eq",
    "Exp",
    "Fact",
    "Hypothesis",
    "Implies",
    "Log",
    "Max",
    "Min",
    "Not",
    "Or",
    "Paper",
    "Program",
    "Rational",
    "Sqrt",
    "Term",
    "absolute",
    "array",
    "by_cases",
    "calc",
    "derive",
    "each",
    "exists",
    "fix",
    "floor",
    "for_all",
    "gloss",
    "have",
    "induction",
    "integer",
    "know",
    "largest",
    "lemma",
    "listed",
    "log2",
    "norm1",
    "obtain",
    "psd",
    "real",
    "real_power",
    "shorthand",
    "smallest",
    "squared_norm",
    "summation",
    "suppose",
    "tabulate",
    "total",
    "trace",
    "two_to",
]  # fmt: skip
