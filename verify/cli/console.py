"""Standard output and standard error."""

from __future__ import annotations

import codecs
import json
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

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


def print_json(content: Any) -> None:
    print(json.dumps(content, indent=2))


@contextmanager
def progress() -> Iterator[Callable[[str], Any]]:
    """A line that says what is going on: on standard error, and only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Starting", spinner="line") as status:
        yield lambda message: status.update(Text(message))
