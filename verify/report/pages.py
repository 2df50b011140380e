"""The files of a report: an index, a page and a certificate per claim, and results.json."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from .. import __version__
from ..evidence.exhibits import Diagram, Figure
from ..evidence.runner import Result, Settings
from ..logic.certificate import FORMAT
from ..notation.printer import conjuncts
from . import values
from .markdown import page, shown
from .statements import glossary, statement_section

PACKAGES = ("sympy", "mpmath", "python-flint", "cvxpy", "hypothesis")


def summary(results: Sequence[Result]) -> dict[str, Any]:
    """What --json prints, and results.json holds."""
    rows = []
    for result in results:
        name, saved = result.claim.id, _certificates(result)
        rows.append(
            {
                "id": name,
                "verdict": result.verdict,
                "printed_proof": result.printed_proof,
                "cites": result.cites,
                "report": f"{name}.md",
                "certificate": next(iter(saved), None) if result.parts else None,
                "sha256": {path: sha256(content).hexdigest() for path, content in saved.items()},
            }
        )
    return {"format": FORMAT, "claims": rows}


def _certificates(result: Result) -> dict[str, bytes]:
    """The claim's own, and that of the audit of its printed proof."""
    contents = {".json": result.certificate, ".audit.json": result.audit_certificate}
    return {
        f"certificates/{result.claim.id}{ending}": json.dumps(
            content, ensure_ascii=False, separators=(",", ":")
        ).encode()
        + b"\n"
        for ending, content in contents.items()
        if content
    }


def report(
    results: Sequence[Result], settings: Settings, title: str, command: str, misprints: Any = None
) -> dict[str, bytes]:
    """`command` runs one claim again, with {} for its id. With `misprints` there are errata too."""
    table = summary(results)
    shared: dict[str, Any] = {
        "values": values,
        "conjuncts": conjuncts,
        "settings": settings,
        "results": {r.claim.id: r for r in results},
    }
    files: dict[str, bytes] = {}
    for result, row in zip(results, table["claims"], strict=True):
        files |= _certificates(result)
        statement = statement_section(result.certificate) if result.parts else ""
        again = command.replace("{}", result.claim.id) + settings.as_options()
        files[row["report"]] = page(
            "claim",
            result=result,
            row=row,
            statement=statement,
            command=again,
            words=_words_of_proofs(result),
            **shared,
        )
        files |= dict(figures(block for _, blocks in result.exhibits for block in blocks))
    versions = {"verify": __version__} | {name: version(name) for name in PACKAGES}
    refuted = [
        result
        for result in results
        if result.verdict == "refuted" and (result.claim.place or result.exit_code)
    ]
    refuted.sort(
        key=lambda result: -len(result.audits)
    )  # first those that the paper set out to prove
    shared |= {"title": title, "refuted": refuted, "misprints": misprints}
    if misprints is not None:
        files["errata.md"] = page("errata", **shared)
    files["README.md"] = page("index", graph=_graph(results), versions=versions, **shared)
    pages = {
        name: sha256(content).hexdigest() for name, content in files.items() if name.endswith(".md")
    }
    files["results.json"] = as_file(table | {"sha256": pages})
    return files


def as_file(content: Any) -> bytes:
    return json.dumps(content, indent=2).encode() + b"\n"


def figures(blocks: Any) -> Iterator[tuple[str, bytes]]:
    for block in blocks:
        if isinstance(block, Figure):
            from .figures import drawn  # Matplotlib is slow to import

            yield f"{block.name}.svg", drawn(block)


def _words_of_proofs(result: Result) -> Any:
    lines = [line for part in result.parts for line in part.lines]
    lines += [judged.line for audit in result.audits for judged in audit.lines]
    return glossary([line.formula for line in lines], [part.formula for part in result.claim.parts])


def _graph(results: Sequence[Result]) -> Diagram:
    keys = {result.claim: f"c{position}" for position, result in enumerate(results)}
    edges = [(keys[used], keys[result.claim]) for result in results for used in result.rests_on]
    linked = [result for result in results if any(keys[result.claim] in edge for edge in edges)]
    return Diagram(
        {keys[each.claim]: f"{each.claim.id}, {shown(each.verdict)}" for each in linked},
        edges,
        [keys[each.claim] for each in linked if each.verdict != "proved"],
        "LR",
    )
