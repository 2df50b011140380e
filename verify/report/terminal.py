"""Results and tables in a terminal."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..errors import printable
from ..logic.verdicts import Verdict
from ..results.result import Result
from .rendering import render
from .views import shown

COLOURS = {"proved": "green", "refuted": "red", "error": "magenta", "undecided": "yellow"}


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, and fold what is too wide."""
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal and "COLUMNS" not in os.environ:
        console.width = 400  # a pipe gets whole lines
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in header:
        table.add_column(name, overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


def _cell(content: object) -> Text:
    if isinstance(content, Verdict):
        return Text(shown(content), f"bold {COLOURS.get(content, 'cyan')}")
    return Text(printable(content))


def print_results(results: Sequence[Result], detailed: Sequence[Result]) -> None:
    """Print the table of verdicts, after the statement and the evidence of those in `detailed`."""
    for result in detailed:
        print(render("details", markdown=False, result=result), end="\n\n")
    rows = []
    for each in results:
        title = each.notes.heading + "".join(f" (cites {name})" for name in each.cites)
        rows.append((each.id, each.verdict, each.printed_proof or "", title))
    print_table(["Claim", "Verdict", "Printed proof", "What it says"], rows)
    counts = Counter(shown(result.verdict) for result in results)
    summary = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
    print(f"\n{summary}. PASS is a proof for all sizes; FAIL is an exact counterexample.")
