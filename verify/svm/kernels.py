"""Kernel functions, named as in scikit-learn's SVC."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from typing import Any

import numpy as np

from ..errors import BadInput
from ..numerics.formatting import as_typed
from .numbers import number

PARAMETERS = {"linear": (), "cosine": (), "rbf": ("gamma",), "poly": ("degree", "gamma", "coef0")}
MAX_DEGREE = 100


@dataclass(frozen=True)
class Kernel:
    kind: str
    gamma: Fraction = Fraction(1)
    degree: int = 3
    coef0: Fraction = Fraction(0)
    columns: tuple[int, ...] | None = None  # counted from 0; None is all of them

    def __str__(self) -> str:
        shown = {name: as_typed(getattr(self, name)) for name in PARAMETERS[self.kind]}
        if self.columns is not None:
            shown["columns"] = _ranges(self.columns)
        settings = ",".join(f"{name}={value}" for name, value in shown.items())
        return f"{self.kind}:{settings}" if settings else self.kind

    def of(self, product: Any, left: Any, right: Any, maths: Any) -> Any:
        """k(x, x′) from x·x′, ‖x‖² and ‖x′‖². `maths` is an mpmath context."""
        gamma = maths.convert(self.gamma)
        match self.kind:
            case "rbf":
                return maths.exp(-gamma * (left + right - 2 * product))
            case "poly":
                return (gamma * product + maths.convert(self.coef0)) ** self.degree
            case "cosine":
                return product / maths.sqrt(left * right)
        return product

    def gram(self, points: Sequence[Sequence[Any]], mp: Any) -> list[list[Any]]:
        """The kernel matrix, unlabelled, in an mpmath context."""
        rows = [[mp.convert(x) for x in point] for point in points]
        norms = [(row, mp.fdot(row, row)) for row in rows]
        return [
            [self.of(mp.fdot(a, b), left, right, mp) for b, right in norms] for a, left in norms
        ]


def parse(spec: str, features: np.ndarray) -> Kernel:
    """Read a specification such as poly:degree=2,coef0=1. The features settle gamma=scale."""
    kind, _, rest = spec.lower().replace(" ", "").partition(":")
    kind = {"polynomial": "poly"}.get(kind, kind)
    if kind not in PARAMETERS:
        reason = "is not positive semidefinite" if kind == "sigmoid" else "is not known"
        raise BadInput(f"the kernel {kind!r} {reason}; choose from {', '.join(PARAMETERS)}")
    given: dict[str, str] = {}
    for setting in filter(None, rest.split(",")):
        name, _, value = setting.partition("=")
        if name not in (allowed := (*PARAMETERS[kind], "columns")) or name in given:
            raise BadInput(
                f"in {spec!r}: {kind} takes {', '.join(allowed)}, each once, not {setting!r}"
            )
        given[name] = value

    columns = _columns(given["columns"], features.shape[1]) if "columns" in given else None
    gamma, degree = Fraction(1), number(given.get("degree", 3), "degree")
    if "gamma" in PARAMETERS[kind]:
        gamma = _gamma(given.get("gamma", "scale"), features[:, columns] if columns else features)
    coef0 = number(given.get("coef0", 0), "coef0")
    if gamma <= 0:
        raise BadInput(f"in {spec!r}: gamma must be positive")
    if degree.denominator != 1 or not 1 <= degree <= MAX_DEGREE:
        raise BadInput(f"in {spec!r}: degree must be a whole number from 1 to {MAX_DEGREE}")
    if coef0 < 0:
        raise BadInput(
            f"in {spec!r}: a negative coef0 does not give a positive semidefinite kernel"
        )
    return Kernel(kind, gamma, int(degree), coef0, columns)


def _gamma(text: str, features: np.ndarray) -> Fraction:
    if text == "auto":
        return Fraction(1, features.shape[1])
    if text != "scale":
        return number(text, "gamma")
    size = float(np.abs(features).max()) or 1.0
    variance = Decimal(float((features / size).var())) * Decimal(size) ** 2
    return Fraction(f"{1 / (features.shape[1] * variance):.15g}" if variance else 1)


def _columns(text: str, width: int) -> tuple[int, ...]:
    """1-4+7 is the first four features and the seventh."""
    columns: set[int] = set()
    for piece in text.split("+"):
        ends = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", piece)
        if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]) <= width:
            raise BadInput(
                f"columns={text} must name features from 1 to {width}, as in columns=1-4+7"
            )
        columns.update(range(int(ends[1]) - 1, int(ends[2] or ends[1])))
    return tuple(sorted(columns))


def _ranges(columns: Sequence[int]) -> str:
    runs = [list(run) for _, run in groupby(enumerate(columns), lambda pair: pair[1] - pair[0])]
    return "+".join("-".join(map(str, sorted({run[0][1] + 1, run[-1][1] + 1}))) for run in runs)
