"""What a solve gives."""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

from mpmath import mpf

from ..numerics.formatting import Bounds, outward


class Status(StrEnum):
    OPTIMAL = "optimal"
    UNDECIDED = "undecided"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Solution:
    """A dual SVM's optimum. If `status` is "undecided", only the enclosures can be relied on.

    `enclosure` holds q = αᵀKα and `l1_enclosure` holds ‖α‖₁, as fractions; an upper end may be None.
    """

    status: Status
    q: mpf = None  # None if it is undecided
    alpha: list[mpf] = field(default_factory=list)
    support: list[int] = field(default_factory=list)
    enclosure: Bounds = (Fraction(0), None)
    l1_enclosure: Bounds = (Fraction(0), None)
    reason: str = ""  # why it is undecided
    digits: int = 0  # how many of those asked for are certified
    note: str = ""  # what is enclosed, for a Gram matrix; and why an optimum has fewer digits

    def __repr__(self) -> str:
        low, high = outward(self.enclosure, 12)
        size = len(self.support)
        return f"<Solution {self.status}: q in [{low}, {high or '∞'}], {size} support vectors>"
