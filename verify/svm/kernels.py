"""Kernel functions, named as in scikit-learn's SVC."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import groupby

import numpy as np
from mpmath import MPContext, mpf

from ..errors import BadInput
from ..numerics.formatting import as_typed
from .numbers import Index, number, tiles

PARAMETERS = {"linear": (), "cosine": (), "rbf": ("gamma",), "poly": ("degree", "gamma", "coef0")}
MAX_DEGREE = 100
Columns = tuple[int, ...] | None  # counted from 0; None is all of them


@dataclass(frozen=True)
class Kernel:
    """A kernel function on some `columns` of the data. PARAMETERS lists what each `kind` uses."""

    kind: str
    gamma: Fraction = Fraction(1)
    degree: int = 3
    coef0: Fraction = Fraction(0)
    columns: Columns = None

    def __str__(self) -> str:
        shown = {name: as_typed(getattr(self, name)) for name in PARAMETERS[self.kind]}
        if self.columns is not None:
            shown["columns"] = _ranges(self.columns)
        settings = ",".join(f"{name}={value}" for name, value in shown.items())
        return f"{self.kind}:{settings}" if settings else self.kind

    def gram(self, points: Sequence[Sequence[Fraction]], mp: MPContext) -> list[list[mpf]]:
        """The kernel matrix of these points, unlabelled, in an mpmath context."""
        gamma, offset = mp.convert(self.gamma), mp.convert(self.coef0)
        formula = {  # of x·x′, ‖x‖² and ‖x′‖²
            "linear": lambda dot, a, b: dot,
            "cosine": lambda dot, a, b: dot / mp.sqrt(a * b),
            "rbf": lambda dot, a, b: mp.exp(-gamma * (a + b - 2 * dot)),
            "poly": lambda dot, a, b: (gamma * dot + offset) ** self.degree,
        }[self.kind]
        rows = [[mp.convert(x) for x in point] for point in points]
        norms = [(row, mp.fdot(row, row)) for row in rows]
        return [[formula(mp.fdot(x, z), a, b) for z, b in norms] for x, a in norms]


def selector(columns: Columns) -> Index:
    """The index that picks these columns from an array."""
    return slice(None) if columns is None else np.array(columns)


def parse(spec: str, features: np.ndarray) -> Kernel:
    """The Kernel that text such as poly:degree=2,coef0=1 names. The features settle gamma=scale."""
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
        gamma = _gamma(given.get("gamma", "scale"), features, selector(columns))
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


def _gamma(text: str, features: np.ndarray, columns: Index) -> Fraction:
    width = len(features[0, columns])
    if text == "auto":
        return Fraction(1, width)
    if text != "scale":
        return number(text, "gamma")
    used = features[:, columns]
    size = float(max(used.max(), -used.min())) or 1.0
    chunks, count = tiles(len(used), 2**22 / width), used.size  # so that no whole copy is made
    mean = sum((used[at] / size).sum() for at in chunks) / count
    scaled = sum(((used[at] / size - mean) ** 2).sum() for at in chunks) / count
    variance = Decimal(float(scaled)) * Decimal(size) ** 2
    return Fraction(f"{1 / (width * variance):.15g}" if variance else 1)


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
