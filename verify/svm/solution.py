"""What a solve gives."""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from math import inf

from mpmath import mpf

from ..numerics.formatting import Bounds, outward

UNKNOWN: Bounds = (Fraction(0), None)
OF_ANY_SIGN: Bounds = (-inf, None)  # type: ignore[assignment]  # q, with slack and K not shown PSD


class NotSeparable(Exception):
    """`weights` maps rows to u ≥ 0 with Σu = 1 and uᵀKu ≤ 0, so the dual is unbounded along u."""

    def __init__(self, weights: dict[int, Fraction]) -> None:
        super().__init__("the kernel cannot separate the data")
        self.weights = weights


class SolveStatus(StrEnum):
    """Was the optimum certified?"""

    OPTIMAL = "optimal"
    UNDECIDED = "undecided"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class CertifiedSolve:
    """A dual SVM's optimum. If `status` is "undecided", only the enclosures can be relied on.

    `enclosure` holds q = αᵀKα and `l1_enclosure` holds ‖α‖₁, as fractions; an upper end may be None.
    With slack on a Gram matrix that is not shown to be PSD, q's lower end may be −inf.
    """

    status: SolveStatus
    q: mpf = None  # None if it is undecided
    alpha: list[mpf] = field(default_factory=list)
    support: list[int] = field(default_factory=list)
    enclosure: Bounds = UNKNOWN
    l1_enclosure: Bounds = UNKNOWN
    reason: str = ""  # why it is undecided
    digits: int = 0  # how many of those asked for are certified
    note: str = ""  # what is enclosed, for a Gram matrix; and why an optimum has fewer digits

    @property
    def is_near_optimum(self) -> bool:
        """Is the objective known to 1%, so that `alpha` is fit to predict with?"""
        low, high = self.l1_enclosure
        return high is not None and 100 * high <= 101 * low

    def __repr__(self) -> str:
        low, high = outward(self.enclosure, 12)
        bracket, size = f"[{low or '−∞'}, {high or '∞'}]", len(self.support)
        return f"<CertifiedSolve {self.status}: q in {bracket}, {size} support vectors>"
