"""`recheck`. It imports no tactic, no solver and none of the claims."""

import sys
from argparse import Namespace
from collections import Counter
from textwrap import indent

from ..errors import Exit, overall, printable
from ..logic.certificate import FORMAT
from ..logic.verdicts import Verdict
from ..recheck import comparison
from ..recheck.saved import CheckedRow
from ..report.terminal import print_table
from .console import print_json, progress


def recheck(options: Namespace) -> int:
    """Replay a saved report, and print what became of each claim."""
    with progress(options) as say:
        rows = comparison.recheck(options.folder, say)
    if options.json:
        print_json({"format": FORMAT, "claims": list(map(_as_json, rows))})
    else:
        _print(rows, options.statements)
    listed = {"README", "errata", "definitions", *(row.saved["id"] for row in rows)}
    if others := sorted(
        page.name for page in options.folder.glob("*.md") if page.stem not in listed
    ):
        print(
            f"Not in results.json, so not checked: {printable(', '.join(others))}", file=sys.stderr
        )
    codes = {Verdict.ERROR: Exit.FALSE, Verdict.UNDECIDED: Exit.UNDECIDED}
    return overall(codes.get(row.verdict, Exit.SETTLED) for row in rows)


def _as_json(row: CheckedRow) -> dict[str, object]:
    found = {"verdict": row.verdict, "recheck": row.status, "problem": row.problem or None}
    found |= {"statements": row.statements, "page_compared_by": row.page}
    return row.saved | found | {"printed_proof_replayed": row.standing_replayed}


def _print(rows: list[CheckedRow], every_statement: bool) -> None:
    failed, by_digest = any(row.problem for row in rows), any(row.page == "digest" for row in rows)
    for row in rows:
        if row.statements and (every_statement or (by_digest and not failed)):
            print(f"{row.saved['id']}\n{indent(row.statements, '  ')}\n")
    print_table(
        ["Claim", "Verdict", "Replay"], [(x.saved["id"], x.verdict, _remark(x)) for x in rows]
    )
    counts = Counter(row.status for row in rows)
    print("\n" + ", ".join(f"{count} {status}" for status, count in counts.items()) + ".")
    if not failed and by_digest:
        print("Another version wrote the pages, so only their digests were compared.")
        print("The statements above are printed from the certificates: rely on those.")
    elif not failed:
        print("Each page was made again from its certificates and notes, and is the same.")


def _remark(row: CheckedRow) -> str:
    if row.problem:
        return f"failed: {row.problem}"
    remark = row.status + "".join(f", given {name}" for name in row.saved["cites"])
    unconfirmed = row.saved["printed_proof"] and not row.standing_replayed
    return remark + "; its printed proof's standing is as recorded" * bool(unconfirmed)
