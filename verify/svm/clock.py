"""The time limit of a solve, and its reports of progress."""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

OUT_OF_TIME = "the time limit was reached"
GRACE = 1.0  # seconds past the deadline in which the bracket so far may be computed


class Stopped(Exception):
    """A solve cannot go on. The message says why."""


@dataclass
class Clock:
    """`deadline` is a value of time.monotonic(). All long work calls `tick` between short steps."""

    deadline: float
    say: Callable[[str], object] = lambda _: None
    stage: str = "searching"
    next_report: float = 0.0

    def tick(self, stage: str = "") -> None:
        """Report a new stage, or the same one each second. Raises Stopped past the deadline."""
        now = monotonic()
        if stage or now > self.next_report:
            self.stage, self.next_report = stage or self.stage, now + 1
            self.say(self.stage)
        if now > self.deadline:
            raise Stopped(OUT_OF_TIME)

    def allows(self, seconds: float) -> bool:
        """Is there time for a step of about this length, which cannot be interrupted?"""
        self.tick()
        return monotonic() + seconds < self.deadline + GRACE
