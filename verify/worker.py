"""A second process, which hands back what it yields and never outlasts its use."""

import ctypes
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Self

_START = "import sys; sys.path.insert(0, sys.argv[1]); import verify.worker as w; w._serve()"
_SET_PARENT_DEATH_SIGNAL = 1  # of Linux's prctl


class Worker[Item]:
    """Runs `generate(*arguments)` elsewhere, out of reach of the terminal's signals.

    It ends when this process does, however that happens; unless it `must_finish` what it began.
    """

    def __init__(
        self, generate: Callable[..., Iterator[Item]], *arguments: object, must_finish: bool = False
    ) -> None:
        self.items, self.must_finish = SimpleQueue[Item | None](), must_finish
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(Path(__file__).resolve().parents[1])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        threading.Thread(target=self._talk, args=[generate, arguments], daemon=True).start()

    def _talk(self, generate: object, arguments: object) -> None:
        assert self.process.stdin and self.process.stdout
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError), self.process.stdout:
            work = self.must_finish, gc.get_threshold(), generate, arguments
            pickle.dump(work, self.process.stdin)
            self.process.stdin.flush()
            while True:
                self.items.put(pickle.load(self.process.stdout))
        self.items.put(None)

    def received(self, patience: float | None = None) -> Iterator[Item]:
        """Its items, until it ends or dies, or has been silent for `patience` seconds."""
        with suppress(Empty):
            while (item := self.items.get(timeout=patience)) is not None:
                yield item

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if not self.must_finish:
            self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin and self.process.stdin.close()


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what the work prints must not mix with its answers
    must_finish, threshold, generate, arguments = pickle.load(sys.stdin.buffer)
    gc.set_threshold(*threshold)
    if not must_finish:
        threading.Thread(target=lambda: os.read(0, 1) or os._exit(0), daemon=True).start()
        if sys.platform == "linux":  # this also ends a long call into a compiled library
            ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    for item in generate(*arguments):
        pickle.dump(item, answers)
        answers.flush()
    os._exit(0)
