"""`python -m verify`."""

import gc
import os
import signal
import sys


def _stop(*_: object) -> None:
    """Nothing needs undoing: a report is saved by a process of its own, and workers end with us."""
    os.write(2, b"\nStopped.\n")
    os._exit(130)


signal.signal(signal.SIGINT, _stop)
from .cli import main  # noqa: E402  (Ctrl-C may come while it loads)

code = main()
gc.freeze()  # so that Python does not go through every term as it exits
sys.exit(code)
