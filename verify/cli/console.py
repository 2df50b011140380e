"""Standard output and standard error."""

import codecs
import json
import shutil
import sys
import threading
import time
import unicodedata
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..errors import printable

LIVE_SECONDS, PIPED_SECONDS = 0.5, 5
ASCII = {
    "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "–": "-", "·": "*", "‖": "||", "ᵀ": "^T", "²": "^2",
    "³": "^3", "√": "sqrt", "⪰": ">=", "⇒": "=>", "∀": "for all ", "∈": "in", "…": "...", "≈": "~",
    "½": "1/2", "⅓": "1/3", "⅔": "2/3", "⌊": "floor(", "⌋": ")", "⌈": "ceil(", "⌉": ")", "↦": "->", "─": "-",
    "±": "+/-", "×": "x", "′": "'",
}  # fmt: skip


def _spelled(character: str) -> str:
    name = unicodedata.name(character, "")
    if name.startswith("GREEK"):
        return name.split()[-1].lower() if "SMALL" in name else name.split()[-1].title()
    plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return ASCII.get(character, plain or "?")


def spell_out_what_cannot_be_shown() -> None:
    """On a console that is not UTF-8, write ≤ as <= and α as alpha."""

    def replace(error: Any) -> tuple[str, int]:
        return "".join(map(_spelled, error.object[error.start : error.end])), error.end

    codecs.register_error("spelled", replace)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="spelled")


def print_json(content: object) -> None:
    """Print the one object that --json asks for."""
    print(json.dumps(content, indent=2))


@contextmanager
def progress(options: Namespace) -> Iterator[Callable[[str], None]]:
    """Gives a function that says what is going on. Standard error shows it once work takes long.

    A terminal gets one line that keeps changing. A pipe gets a line now and then, but not with --json.
    """
    stream, start, done, latest = sys.stderr, time.monotonic(), threading.Event(), ["Starting"]
    live = stream.isatty()

    def show() -> None:
        while not done.wait(LIVE_SECONDS if live else PIPED_SECONDS):
            line = f"[{time.monotonic() - start:.0f} s] {printable(latest[0])}"
            stream.write(
                f"\x1b[K{line[: shutil.get_terminal_size().columns - 1]}\r" if live else line + "\n"
            )
            stream.flush()

    ticker = threading.Thread(target=show if live or not options.json else None, daemon=True)
    ticker.start()
    try:
        yield partial(latest.__setitem__, 0)
    finally:
        done.set()
        ticker.join()
        stream.write("\x1b[K" * live)
