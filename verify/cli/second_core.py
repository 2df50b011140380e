"""For `all`: a second process works ahead on the numeric evidence, which no proof waits for."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, suppress

from ..evidence.claims import Statement
from ..evidence.gathering import Evaluate
from ..evidence.numeric import Numbers, evaluate
from ..evidence.runner import Settings
from .loading import paper


def _statements() -> list[Statement]:
    return [part for claim in paper().CLAIMS for part in claim.parts]


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process handles Ctrl-C
    gc.set_threshold(200_000)


def _evaluate(position: int, settings: Settings) -> Numbers:
    return evaluate(_statements()[position], settings.seed, settings.digits)


@contextmanager
def working_ahead(settings: Settings) -> Iterator[Evaluate]:
    """The same function as `evaluate`, with the same results whichever process gets there first."""
    if (os.cpu_count() or 1) < 2:
        yield evaluate
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)
    jobs = {part: pool.submit(_evaluate, k, settings) for k, part in enumerate(_statements())}

    def collect(statement: Statement, seed: int, digits: int) -> Numbers:
        if statement in jobs and not jobs[statement].cancel():
            with suppress(BrokenExecutor):
                return jobs[statement].result()
        return evaluate(statement, seed, digits)

    try:
        yield collect
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()  # or Python would wait for its job before it exits
