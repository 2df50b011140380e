"""The paper, as the toolkit sees it. Its claims are listed in contents.py, and load when asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.claims.paper import Paper

from . import errata
from .commands import data, tree

if TYPE_CHECKING:
    from verify.claims.claim import Claim
    from verify.crosschecks.scenarios import Scenario
    from verify.results.exhibits import Figure
    from verify.results.notes import Gloss

LETTERS = {
    "n": "the number of points",
    "m": "the number of kernels",
    "d": "the number of features",
    "C": "the penalty on slack",
    "B": "a bound on √q",
    "R": "a bound on the length of a point's features",
    "K": "a labelled kernel matrix, or one for each kernel",
    "K_1": "the first labelled kernel matrix",
    "K_2": "the second",
    "alpha": "dual variables",
    "alpha_1": "the solution for the first kernel",
    "alpha_2": "the solution for the second",
    "alpha_1+2": "the solution for their sum",
    "alpha_Sigma": "the solution for the sum",
    **dict.fromkeys(["xi", "xi_1", "xi_2", "xi_1+2", "xi_Sigma"], "slack"),
    "phi": "row i is the features of point i",
    "y": "the labels",
    "w": "the classifier's weights",
    "r": "the multipliers of ξ ≥ 0",
    "sigma": "the table of all sign vectors",
}


def _claims() -> list[Claim]:
    from .contents import CLAIMS

    return CLAIMS


def _scenarios(seed: int, digits: int) -> list[Scenario]:
    from .data_sets import scenarios

    return scenarios(seed, digits)


def _glossary() -> list[Gloss]:
    from .definitions import GLOSSARY

    return GLOSSARY


def _rademacher_bounds() -> Figure:
    from .figures.rademacher import FIGURE

    return FIGURE


PAPER = Paper(
    "Optimality Implies Kernel Sum Classifiers are Statistically Efficient",
    _claims,
    errata=errata.INTRODUCTION,
    misprints=errata.MISPRINTS,
    scenarios=_scenarios,
    figures=[_rademacher_bounds],
    commands=[data.COMMAND, tree.COMMAND],
    letters=LETTERS,
    glossary=_glossary,
)
