"""The command line. Each command's module is imported only when it runs, so --help is quick."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ..errors import BadInput
from .console import spell_out_what_cannot_be_shown
from .parser import build_parser


def main(arguments: Sequence[str] | None = None) -> int:
    spell_out_what_cannot_be_shown()
    gc.set_threshold(200_000)  # terms are many and long-lived
    options = build_parser().parse_args(arguments)
    module, function = options.run.split(":")
    if function == "check_all":  # it runs two processes, which BLAS's idle threads would slow
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        code = getattr(import_module(f".{module}", __name__), function)(options)
        sys.stdout.flush()
    except BadInput as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as in `verify list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return code
