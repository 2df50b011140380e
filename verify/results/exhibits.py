"""What a claim may add to its page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..logic.terms import Term


@dataclass(frozen=True)
class Table:
    """A cell is text, a number or a term."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Diagram:
    """A directed graph: `nodes` maps each key to its label, and `marked` ones stand out."""

    nodes: dict[str, str]
    edges: Sequence[tuple[str, str]]
    marked: Sequence[str] = ()
    direction: str = "TD"


@dataclass(frozen=True)
class Figure:
    """`draw` is handed a Matplotlib figure. `name` is the file's, without its ending. Only the name and the
    caption are saved.
    """

    name: str
    caption: str
    draw: Callable[[Any], None] | None = None


type Block = str | Term | Table | Diagram | Figure
