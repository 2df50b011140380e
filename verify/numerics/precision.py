"""FLINT has one working precision for the whole process, so threads take turns with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

_TURN = RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute with balls of this many bits, and leave the caller's precision as it was."""
    with _TURN, ctx.workprec(bits):
        yield
