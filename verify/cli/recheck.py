"""`recheck`. It imports no tactic, no solver and none of the claims."""

import sys
from argparse import Namespace
from collections import Counter

from ..errors import printable
from ..logic.certificate import FORMAT
from ..recheck import comparison
from ..report.tables import print_table, verdict_cell
from .console import print_json, progress


def recheck(options: Namespace) -> int:
    with progress() as say:
        say("Replaying")
        rows = comparison.recheck(options.folder)
    verdicts = ["error" if row.problem else row.saved["verdict"] for row in rows]
    if options.json:
        claims = [
            row.saved | {"verdict": verdict, "recheck": row.status, "problem": row.problem or None}
            for row, verdict in zip(rows, verdicts, strict=True)
        ]
        print_json({"format": FORMAT, "claims": claims})
    else:
        print_table(
            ["Claim", "Verdict", "Replay"],
            [
                (row.saved["id"], verdict_cell(verdict), _remark(row))
                for row, verdict in zip(rows, verdicts, strict=True)
            ],
        )
        counts = Counter(row.status for row in rows)
        print("\n" + ", ".join(f"{count} {status}" for status, count in counts.items()) + ".")
    listed = {"README", "errata", *(row.saved["id"] for row in rows)}
    if others := sorted(
        page.name for page in options.folder.glob("*.md") if page.stem not in listed
    ):
        print(
            f"Not in results.json, so not checked: {printable(', '.join(others))}", file=sys.stderr
        )
    return 1 if "error" in verdicts else 3 if "undecided" in verdicts else 0


def _remark(row: comparison.Row) -> str:
    if row.problem:
        return f"failed: {printable(row.problem)}"
    return row.status + "".join(f", given {name}" for name in row.saved["cites"] if row.findings)
