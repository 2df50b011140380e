"""Does each certificate establish the statement on its page, and the verdict in results.json?"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..errors import BadInput
from ..logic.certificate import FORMAT, Finding
from ..logic.rules import require
from ..logic.terms import Rejected
from ..logic.verdicts import judge
from ..report.markdown import SIGNATURE, shown
from .sandbox import Sandbox

MAX_BYTES = 50 << 20


@dataclass
class Row:
    """A row of results.json, and what became of it."""

    saved: dict[str, Any]
    findings: list[Finding] = field(default_factory=list)
    audited: list[Finding] = field(default_factory=list)
    problem: str = ""

    @property
    def status(self) -> str:
        if self.problem:
            return "failed"
        return (
            "confirmed" if self.saved["verdict"] in ("proved", "refuted") else "nothing to replay"
        )

    @contextmanager
    def blaming(self, path: str) -> Iterator[None]:
        try:
            yield
        except Rejected as rejection:
            self.problem = self.problem or f"{path}: {rejection}"


def recheck(folder: Path) -> list[Row]:
    rows, digests = _rows(folder)
    with Sandbox() as sandbox:
        for row in rows:
            _replay(row, folder, sandbox)
    verdicts = judge({row.saved["id"]: row.findings for row in rows if not row.problem})
    established = {
        finding.statement
        for row in rows
        if not row.problem and verdicts[row.saved["id"]].status in ("proved", "cited")
        for finding in row.findings
    }
    for row in rows:
        if row.findings and not row.problem:
            verdict, saved = verdicts[row.saved["id"]], row.saved
            with row.blaming(saved["certificate"]):
                why = ", since it rests on a claim that is not confirmed" * (
                    verdict.status == "undecided"
                )
                require(
                    verdict.status == saved["verdict"],
                    f"it gives {verdict.status}, not {saved['verdict']}{why}",
                )
                require(
                    sorted(verdict.cites) == saved["cites"],
                    "it cites other facts than those listed",
                )
                require(
                    all(each.premises <= established for each in row.audited),
                    "its audit rests on a claim that is not confirmed",
                )
    for name, digest in digests.items():  # last, so that a sharper complaint comes first
        for row in [each for each in rows if name == each.saved["report"]] or rows[:1]:
            with row.blaming(name):
                require(sha256(_read(folder, name)).hexdigest() == digest, "it has been altered")
    return rows + _only_in_the_index(folder, rows)


def _read(folder: Path, name: str) -> bytes:
    path = folder / name
    require(path.is_file(), "it is missing")
    require(path.stat().st_size <= MAX_BYTES, f"it is larger than {MAX_BYTES >> 20} MiB")
    try:
        return path.read_bytes().replace(b"\r\n", b"\n")  # as git may check it out
    except OSError as error:
        raise Rejected(str(error.strerror)) from error


def _rows(folder: Path) -> tuple[list[Row], dict[str, Any]]:
    """The rows, and the digests of the pages."""
    try:
        results = json.loads(_read(folder, "results.json"))
        require(results["format"] == FORMAT, f"only format {FORMAT} is known")
        require(
            "claims" in results, "it lists no claims; a report of `data` holds nothing to replay"
        )
        rows = [Row(saved) for saved in results["claims"]]
        for saved in results["claims"]:
            require(bool(re.fullmatch(r"[a-z0-9-]{1,60}", saved["id"])), "an id is malformed")
            require(
                isinstance(saved["cites"], list)
                and isinstance(saved["verdict"], str)
                and isinstance(saved["sha256"], dict),
                "a row is malformed",
            )
            require(
                {"cites", "report", "certificate", "printed_proof"} <= saved.keys(),
                "a row is incomplete",
            )
        require(
            0 < len(rows) == len({row.saved["id"] for row in rows}), "it needs one row per claim"
        )
        digests = dict(results["sha256"])
        require(
            all(re.fullmatch(r"[\w-]+\.md", name) for name in digests), "a page's name is malformed"
        )
    except (Rejected, LookupError, TypeError, ValueError, RecursionError) as error:
        raise BadInput(f"{folder / 'results.json'} is not a list of results: {error}") from error
    return rows, digests


def _replay(row: Row, folder: Path, sandbox: Sandbox) -> None:
    name, verdict = row.saved["id"], row.saved["verdict"]
    own, audit, statement = f"certificates/{name}.json", f"certificates/{name}.audit.json", ""
    with row.blaming("results.json"):
        require(row.saved["report"] == f"{name}.md", "it names another claim's page")
        require(row.saved["certificate"] in (own, None), "it names another claim's certificate")
        require(verdict != "error", "it records that this claim's evidence was rejected")
        unprovable = verdict in ("cited", "reproduced", "undecided")
        require(
            unprovable or bool(row.saved["certificate"]), f"it gives no certificate for {verdict!r}"
        )
    standing = row.saved["printed_proof"]
    for path in [own] * bool(row.saved["certificate"]) + [audit] * bool(standing):
        with row.blaming(path):
            content = _read(folder, path)
            require(
                sha256(content).hexdigest() == row.saved["sha256"].get(path), "it has been altered"
            )
            replayed = sandbox.replay(content, with_statement=path == own)
            require(replayed.id == name, "it belongs to another claim")
            may_be_empty = path == audit and standing not in ("valid", "slip")
            require(bool(replayed.findings) or may_be_empty, "it states nothing")
            if path == own:
                row.findings, statement = replayed.findings, replayed.statement
            else:
                row.audited = replayed.findings
    with row.blaming(audit):
        false_lines = any(each.status == "refuted" for each in row.audited)
        possible = (
            ["invalid"]
            if verdict == "refuted"
            else ["slip", "gap"]
            if false_lines
            else ["valid", "tested", "gap"]
        )
        require(standing in (None, *possible), "it does not bear out the printed proof's standing")
    with row.blaming(f"{name}.md"):
        page = _page(folder, f"{name}.md")
        stated = re.findall(r"(?ms)^## *Statement\b.*?(?=^## |\Z)", page)
        require(
            list(map(str.strip, stated)) == [statement] * bool(statement),
            "its statement is not the certificate's",
        )
        shows = re.findall(r"(?m)^\*\*(PASS|FAIL|cited|reproduced|undecided|error)\b", page)
        require(shows == [shown(verdict)], "it shows another verdict")
        require(
            ("Cited, not proved" in page) == bool(row.saved["cites"]),
            "it does not say what is cited",
        )
    with row.blaming("README.md"):
        cells = (
            name,
            shown(verdict),
            standing or "–",
            ", ".join(map(str, row.saved["cites"])) or "–",
        )
        require(
            [each for each in _index(folder) if each[0] == name] == [cells],
            "it shows another verdict",
        )


def _page(folder: Path, name: str) -> str:
    """Raw HTML could hide from a reader what is compared here, so a page may have only its own."""
    page = _read(folder, name).decode(errors="replace").removeprefix(SIGNATURE)
    prose = re.sub(r"(?ms)^(`{3,})(text|mermaid)\n.*?^\1$|</?(details|summary)>|\\.", "", page)
    require("<" not in prose, "it has raw HTML")
    return page


def _index(folder: Path) -> list[tuple[str, ...]]:
    return re.findall(
        r"(?m)^\| \[([a-z0-9-]+)\]\(\S+\) \| (\w+) \| (\S+) \| ([^|]*) \|",
        _page(folder, "README.md"),
    )


def _only_in_the_index(folder: Path, rows: list[Row]) -> list[Row]:
    try:
        missing = sorted({cells[0] for cells in _index(folder)} - {row.saved["id"] for row in rows})
    except Rejected:
        return []  # each row has said so
    problem = "results.json: it has no row for this claim, which README.md lists"
    return [Row({"id": name, "verdict": "undecided"}, problem=problem) for name in missing]
