"""A time limit on any Python code, in any thread, with no checks scattered through that code."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextvars import ContextVar, copy_context

from .errors import BadInput

REPEAT = 0.2  # seconds between interruptions, should one be swallowed or come at a bad moment
_DEADLINE: ContextVar[float] = ContextVar("deadline", default=float("inf"))


def seconds_left() -> float:
    """Of the nearest limit round the caller. A compiled solver is given this as its own limit."""
    return max(_DEADLINE.get() - time.monotonic(), 0)


def checked_limit(seconds: object) -> float:
    """A caller's time limit, where None means that there is none. Raises BadInput."""
    if seconds is not None and not (isinstance(seconds, int | float) and seconds >= 0):
        raise BadInput(f"time_limit must be a number of seconds, or None, not {seconds!r}")
    return min(threading.TIMEOUT_MAX, float("inf") if seconds is None else seconds)


def finishes(work: Callable[[], object], seconds: float) -> bool:
    """Run the work, and interrupt it as Ctrl-C would once its time is up. Did it finish?

    A call into a compiled library is not cut short, so each of those must be bounded by itself.
    """

    class OutOfTime(BaseException):
        """Each limit has a class of its own, so that limits can be nested."""

    caller, running = threading.get_ident(), threading.Lock()

    def watch(delay: float) -> None:
        while not running.acquire(timeout=delay):
            stack = traceback.walk_stack(sys._current_frames()[caller])
            if not any("importlib" in frame.f_code.co_filename for frame, _ in stack):
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(caller), ctypes.py_object(OutOfTime))
            delay = REPEAT

    if seconds <= 0:
        return False
    if seconds_left() < seconds + REPEAT:
        work()  # the limit round this one will do, and could interrupt a watcher as it starts
        return True
    context = copy_context()
    context.run(_DEADLINE.set, time.monotonic() + seconds)
    watcher = threading.Thread(target=watch, args=[seconds], daemon=True)
    try:
        try:
            with running:
                watcher.start()
                context.run(work)
        finally:
            watcher.join()
    except OutOfTime:
        return False
    return True
