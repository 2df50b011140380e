"""The command line. Each command's module is imported only when it runs, so --help is quick."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from ..errors import BadInput, Exit, printable_lines
from .console import spell_out_what_cannot_be_shown
from .loading import loaded
from .parser import build_parser, paper_path


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, and give its exit code."""
    spell_out_what_cannot_be_shown()
    gc.set_threshold(300_000, 50)  # terms are many and long-lived, so each is looked at once
    os.environ.pop("MPLBACKEND", None)  # figures go straight to SVG, and a bad one stops Matplotlib
    try:
        try:
            with loaded(paper_path(arguments)) as paper:
                options = build_parser(paper).parse_args(arguments)
                return int(options.run(options))
        finally:
            sys.stdout.flush()
    except BadInput as error:
        return _complain(Exit.BAD_INPUT, str(error))
    except OSError as error:
        with suppress(OSError):  # or Python would fail again, on what is still to be written
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # as in `verify list | head`
            return 141
        return _complain(Exit.FAILURE, f"cannot read or write: {error}")
    except MemoryError:
        return _complain(Exit.FAILURE, "there is not enough memory")
    except Exception as error:
        if os.environ.get("VERIFY_TRACEBACK"):
            raise
        fault = f"{type(error).__name__}: {error}"
        return _complain(
            Exit.FAILURE, f"a fault in verify ({fault}). VERIFY_TRACEBACK=1 shows where."
        )


def _complain(code: Exit, message: str) -> int:
    with suppress(OSError):
        print(f"error: {printable_lines(message)}", file=sys.stderr)
    return code
