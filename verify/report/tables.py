"""Tables in a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .markdown import shown

COLOURS = {"proved": "green", "refuted": "red", "error": "magenta", "undecided": "yellow"}


def print_table(header: Sequence[str], rows: Sequence[Sequence[str | Text]]) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = 400  # a pipe gets whole lines
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, name in enumerate(header, 1):
        table.add_column(name, no_wrap=position < len(header), overflow="fold")
    for row in rows:
        table.add_row(*row)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def verdict_cell(verdict: str) -> Text:
    return Text(shown(verdict), f"bold {COLOURS.get(verdict, 'cyan')}")
