"""Do the certificates give the verdicts in results.json, and is each page the one that they give?

No Markdown is read. A page that this very code wrote is made again; any other goes by its digest.
"""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from ..logic.certificate import replay
from ..logic.rules import require
from ..logic.verdicts import Finding, Verdict
from ..notation.legibility import check_legible
from ..notation.structure import subterms
from ..report.folder import digest
from ..report.pages import REPORT_NOTES, fingerprint, is_shared_page, pages
from ..report.rendering import render
from ..results.encoding import Json, decoded
from ..results.notes import Description, Notes
from ..results.result import Result, judge_results
from ..results.standing import Standing
from ..worker import Worker
from .saved import CheckedRow, read, read_results

SECONDS, BYTES = 60, 4 << 30  # for each claim
WHOLE = "results.json"  # stands for the work that belongs to no one claim


def recheck(folder: Path, say: Callable[[str], object] = lambda _: None) -> list[CheckedRow]:
    """A row for each claim of the report. The work is done in another process, under caps."""
    saved, too_costly = read_results(folder), dict[str, str]()
    while True:
        stage = WHOLE
        with Worker(_rechecking, folder, saved, too_costly, BYTES) as worker:
            for item in worker.received(SECONDS):
                if isinstance(item, list):
                    return item
                say(f"Replaying {(stage := item)}")
        problem = f"it needs more than {SECONDS} s or {BYTES >> 20} MiB to replay"
        if stage == WHOLE:
            return [CheckedRow(row, f"{WHOLE}: {problem}") for row in saved["claims"]]
        too_costly[stage] = f"certificates/{stage}.json: {problem}"


def _rechecking(
    folder: Path, saved: Json, too_costly: dict[str, str], memory: int
) -> Iterator[str | list[CheckedRow]]:
    """The name of each stage as it starts, and at last the rows."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    rows, results = [CheckedRow(row, too_costly.get(row["id"], "")) for row in saved["claims"]], []
    for row in rows:
        yield row.saved["id"]
        results.append(_replayed(row, folder, saved.get("written_by")))
    yield WHOLE
    judge_results(results)
    for row, result in zip(rows, results, strict=True):
        _compare_verdicts(row, result)
    if saved.get("written_by") == fingerprint() and not any(row.problem for row in rows):
        _make_pages_again(rows, results, folder, saved["sha256"])
    for name in saved["sha256"]:
        with _owner(name, rows).blaming(name):
            read(folder, name, saved["sha256"])
            owned = is_shared_page(name) or name in (row.saved["report"] for row in rows)
            require(owned or not name.endswith(".md"), "results.json has no row for it")
    yield rows


def _owner(name: str, rows: list[CheckedRow]) -> CheckedRow:
    return next((row for row in rows if row.saved["report"] == name), rows[0])


def _replayed(row: CheckedRow, folder: Path, written_by: str | None) -> Result:
    saved, name = row.saved, row.saved["id"]
    result, stem = Result(Notes(Description(name, name))), f"certificates/{name}"

    def certificate(path: str) -> tuple[Json, list[Finding]]:
        content = json.loads(read(folder, path, saved["sha256"]))
        require(content["id"] == name, "it belongs to another claim")
        return content, replay(content)

    with row.blaming("results.json"):
        require(saved["report"] == f"{name}.md", "it names another claim's page")
        require(
            saved["certificate"] in (f"{stem}.json", None), "it names another claim's certificate"
        )
        require(
            saved["verdict"] != Verdict.ERROR, "it records that this claim's evidence was rejected"
        )
        require(saved["certificate"] or row.status != "confirmed", "it gives no certificate")
    if written_by == fingerprint():
        with row.blaming(path := f"notes/{name}.json"):
            notes = decoded(json.loads(read(folder, path, saved["sha256"])))
            require(notes.claim.id == name, "it belongs to another claim")
            result.notes = notes
    if saved["certificate"] and not row.problem:
        with row.blaming(path := f"{stem}.json"):
            result.certificate, result.findings = certificate(path)
            require(bool(result.findings), "it states nothing")
            for finding in result.findings:
                check_legible(finding.statement)
            row.statements = render("statements", markdown=False, findings=result.findings)
    if saved["printed_proof"] and not row.problem:
        with row.blaming(path := f"{stem}.audit.json"):
            content, findings = certificate(path)
            if written_by:
                result.audit_certificate, result.audit_findings = content, findings
                row.standing_replayed = True
                for line, at in (pair for each in result.notes.audits for pair in each.lines):
                    is_stated = at is None or line.formula in subterms([findings[at].statement])
                    require(is_stated, "its lines are not those in the notes")
            else:  # release 0.1 saved each line apart, which cannot show that they make a proof
                has_false = any(each.verdict == Verdict.REFUTED for each in findings)
                sound = saved["printed_proof"] in (Standing.VALID, Standing.TESTED)
                invalid = saved["printed_proof"] == Standing.INVALID
                possible = invalid == (row.verdict == Verdict.REFUTED) and not (sound and has_false)
                require(possible, "it does not bear out the printed proof's standing")
    result.notes.problems += [row.problem] * bool(row.problem)
    return result


def _compare_verdicts(row: CheckedRow, result: Result) -> None:
    saved = row.saved
    with row.blaming(saved["certificate"] or "results.json"):
        if saved["certificate"] or result.notes.observations:
            is_undecided = result.verdict == Verdict.UNDECIDED
            why = ", as when it rests on a claim that is not confirmed" if is_undecided else ""
            require(
                result.verdict == saved["verdict"],
                f"it gives {result.verdict}, not {saved['verdict']}{why}",
            )
        require(result.cites == saved["cites"], "it cites other facts than those listed")
        if row.standing_replayed:
            found = result.printed_proof
            require(found == saved["printed_proof"], f"the printed proof's standing is {found}")


def _make_pages_again(
    rows: list[CheckedRow], results: list[Result], folder: Path, digests: Json
) -> None:
    with rows[0].blaming("notes"):
        about = decoded(json.loads(read(folder, REPORT_NOTES, digests)))
        for name, content in pages(results, about):
            with (row := _owner(name, rows)).blaming(name):
                same = digest(read(folder, name, digests)) == digest(content)
                require(same, "it is not the page that the certificates give")
                row.page = "made again"
