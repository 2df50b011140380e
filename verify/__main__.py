"""`python -m verify`."""

import os
import signal
import sys


def _stop(*_: object) -> None:
    """Nothing needs undoing: a report is saved by a process of its own, and workers end with us."""
    os.write(2, b"\nStopped.\n")
    os._exit(130)


signal.signal(signal.SIGINT, _stop)
from .cli import main  # noqa: E402  (Ctrl-C may come while it loads)

sys.exit(main())
