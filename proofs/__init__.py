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


def _claims() -> list[Claim]:
    from .contents import CLAIMS

    return CLAIMS


def _scenarios(seed: int, digits: int) -> list[Scenario]:
    from .data_sets import scenarios

    return scenarios(seed, digits)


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
)
