"""The text of a conjecture: its syntax tree, and errors that point at a place in it."""

import ast
import re
import warnings
from typing import Any, NoReturn

from ..errors import BadInput, printable
from .spelling import IMPLIED

MAX_DEPTH = 60
OWN_FILE = "; for that, write a claim and run `check FILE.py`"


class ConjectureText:
    """`source` marks each implied product, and `text` is how it is shown."""

    def __init__(self, source: str) -> None:
        self.source, self.text = source, source.replace(IMPLIED, "*")

    def fail(self, place: Any, complaint: str) -> NoReturn:
        is_node = isinstance(place, ast.AST)
        start, end = (place.col_offset, place.end_col_offset) if is_node else (place, place + 1)
        pointer = " " * start + "^" * max(1, end - start)
        raise BadInput(f"{complaint}\n  {printable(self.text)}\n  {pointer}")

    def place_of(self, name: str) -> int:
        return max(
            0, *(x.start() for x in re.finditer(rf"\b{re.escape(name)}\b(?!\])", self.text)), 0
        )

    def parsed(self, start: int, end: int) -> ast.expr:
        """A part of the text, with its places counted in the whole."""
        source = f"({' ' * (start - 1)}{self.source[start:end]})" if start else self.source
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(source, mode="eval").body
        except SyntaxError as error:
            place = min(error.offset - 1, len(self.text)) if error.offset else len(self.text)
            hint = "; write <= or >=" * bool(re.search("=[<>]", self.text))
            self.fail(place, f"cannot read this ({error.msg.partition('.')[0]}){hint}")
        except RecursionError, MemoryError:
            self.fail(0, f"this is nested more than {MAX_DEPTH} deep")
