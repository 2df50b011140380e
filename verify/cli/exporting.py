"""`rocq`."""

import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path
from time import monotonic

from ..errors import BadInput, Exit, overall, printable
from ..logic.certificate import FORMAT
from ..logic.verdicts import Verdict
from ..report.folder import ROCQ, check_writable, digest, save
from ..report.terminal import print_table
from ..results.encoding import Json
from ..rocq.building import Build, Status, build, is_installed
from ..rocq.project import Exported, Project, read_claims
from ..rocq.readme import COMMAND, readme
from ..time_limit import finishes
from .console import print_json, progress

CODES = {
    Status.REJECTED: Exit.FALSE,
    Status.UNFINISHED: Exit.UNDECIDED,
    Status.NOT_EXPORTED: Exit.UNDECIDED,
}


def rocq(options: Namespace) -> int:
    """Write a report as a Rocq project. If Rocq is installed, have it check the project too."""
    deadline = monotonic() + options.time_limit
    check_writable(options.out, ROCQ)
    claims, files = list[Exported](), dict[str, str]()
    with progress(options) as say:

        def export() -> None:
            say("Reading the certificates")
            claims.extend(read_claims(options.folder))
            files.update(Project(claims, say).files)

        if not finishes(export, options.time_limit):
            print(
                "Out of time before the project was written. Give a longer --time-limit.",
                file=sys.stderr,
            )
            return Exit.UNDECIDED
        if not any(claim.theorems or claim.problem for claim in claims):
            raise BadInput(
                f"{options.folder} has no PASS and no FAIL, so Rocq has nothing to check"
            )
        results = _save(options.out, files, claims, None)
        if is_installed():
            results = _save(
                options.out, files, claims, build(files, claims, deadline - monotonic(), say)
            )
    if options.json:
        print_json(results)
    else:
        _print(results, options.out)
    return overall(CODES.get(row["rocq"], Exit.SETTLED) for row in results["claims"])


def _save(folder: Path, files: dict[str, str], claims: list[Exported], run: Build | None) -> Json:
    rows = [_row(claim, run) for claim in sorted(claims, key=lambda claim: claim.position)]
    results = {
        "format": FORMAT,
        "subject": ROCQ,
        "rocq": run and {"version": run.version, "axioms": run.axioms},
        "claims": rows,
    }
    contents = {
        name: text.encode() for name, text in (files | {"README.md": readme(results)}).items()
    }
    results["sha256"] = {name: digest(content) for name, content in contents.items()}
    save(folder, contents, results)
    return results


def _row(claim: Exported, run: Build | None) -> Json:
    if not claim.theorems:
        status, problem = Status.NOT_EXPORTED if claim.problem else Status.NO_THEOREM, claim.problem
    else:
        status, problem = run.outcomes[claim.id] if run else (Status.NOT_RUN, "")
    return {
        "id": claim.id,
        "verdict": claim.row["verdict"],
        "cites": claim.cites,
        "rocq": status,
        "problem": problem or None,
        "file": f"{claim.module}.v" if claim.theorems else None,
        "theorems": claim.theorems,
        "certificate_sha256": claim.digest,
        "sha256": {},
    }


def _print(results: Json, folder: Path) -> None:
    def remark(row: Json) -> str:
        if row["problem"]:
            return f"{row['rocq']}: {row['problem']}"
        return row["rocq"] + "".join(f", given {name}" for name in row["cites"])

    rows = results["claims"]
    print_table(
        ["Claim", "Verdict", "Rocq"], [(x["id"], Verdict(x["verdict"]), remark(x)) for x in rows]
    )
    counts = Counter(row["rocq"] for row in rows)
    print("\n" + ", ".join(f"{count} {status}" for status, count in counts.items()) + ".")
    if counts[Status.ACCEPTED]:
        print(
            f"What Rocq {results['rocq']['version']} accepted rests on no axiom but its standard library's."
        )
    if counts[Status.UNFINISHED]:
        print("Give a longer --time-limit to have the rest checked.")
    if results["rocq"] is None:
        print(
            "Rocq was not found. Install it (on Debian, `apt-get install coq make`), and in that folder run:"
        )
        print(f"  {COMMAND}")
    print(f"The project is in {printable(str(folder))}. Start with its README.md.")
