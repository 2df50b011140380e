"""The files of a report: an index, a page and a certificate per claim, and results.json."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from .. import __version__
from ..logic.certificate import FORMAT
from ..logic.verdicts import Verdict
from ..results.encoding import Json, encoded
from ..results.exhibits import Figure
from ..results.notes import ReportNotes
from ..results.result import Result
from . import folder
from .context import DEFINITIONS, LEMMAS, Contents, PageContext
from .folder import digest
from .overview import graphs
from .rendering import page

PACKAGES = ("sympy", "mpmath", "python-flint", "cvxpy")
REPORT_NOTES = "notes/README.json"


@cache
def fingerprint() -> str:
    """A digest of the code that makes pages. Where it is the same, so are the pages."""
    root = Path(__file__).parents[1]
    folders = ["notation", "numerics", "report", "report/templates", "results"]
    sources = [path for name in folders for path in sorted((root / name).glob("*.[pj][y2]"))]
    return sha256("".join(digest(path.read_bytes()) for path in sources).encode()).hexdigest()[:16]


def summary(results: Sequence[Result]) -> Json:
    """A row for each claim: what --json prints, and the core of results.json."""
    return _summary({result: _evidence(result) for result in results})


def _summary(evidence: Mapping[Result, Mapping[str, bytes]]) -> Json:
    rows = [
        {
            "id": result.id,
            "verdict": result.verdict,
            "printed_proof": result.printed_proof,
            "cites": result.cites,
            "report": f"{result.id}.md",
            "certificate": f"certificates/{result.id}.json" if result.certificate else None,
            "sha256": {name: digest(content) for name, content in files.items()},
        }
        for result, files in evidence.items()
    ]
    return {"format": FORMAT, "claims": rows}


def _evidence(result: Result) -> dict[str, bytes]:
    contents = {
        f"certificates/{result.id}.json": result.certificate,
        f"certificates/{result.id}.audit.json": result.audit_certificate,
        f"notes/{result.id}.json": encoded(result.notes),
    }
    return {name: _compact(content) for name, content in contents.items() if content}


def _compact(content: Json) -> bytes:
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace") + b"\n"


def save(where: Path, subject: str, results: Sequence[Result], about: ReportNotes) -> Json:
    """Write the whole report into a folder, and give the content of its results.json."""
    about.versions = {"verify": __version__} | {name: version(name) for name in PACKAGES}
    about.lemmas = list({x.statement: x for result in results for x in result.lemmas}.values())
    files = dict(pages(results, about)) | {REPORT_NOTES: _compact(encoded(about))}
    blocks = [block for each in results for _, blocks in each.notes.exhibits for block in blocks]
    files |= dict(figures([*about.figures, *blocks]))
    evidence = {result: _evidence(result) for result in results}
    listing = _summary(evidence) | {"sha256": {name: digest(x) for name, x in files.items()}}
    listing |= {"subject": subject, "written_by": fingerprint()}
    for own in evidence.values():
        files |= own
    folder.save(where, files, listing)
    return listing


def pages(results: Sequence[Result], about: ReportNotes) -> Iterator[tuple[str, bytes]]:
    """Each Markdown page with its name. They depend on nothing but what is saved with them."""
    contents = Contents(results, about)

    def made(template: str, context: PageContext | None = None, **values: object) -> bytes:
        return page(
            template,
            page=context or PageContext(contents),
            results=contents.results,
            about=about,
            **values,
        )

    for result in results:
        context = PageContext(contents).about(result.notes.claim)
        yield f"{result.id}.md", made("claim", context, result=result)
    for lemma in about.lemmas:
        yield (
            contents.links[lemma.statement].target,
            made("lemma", PageContext(contents, "../"), lemma=lemma),
        )
    if contents.glossary:
        yield DEFINITIONS, made("definitions")
    refuted = [x for x in results if x.verdict == Verdict.REFUTED]
    refuted.sort(key=lambda result: -len(result.notes.audits))  # first those with a printed proof
    if about.errata:
        yield "errata.md", made("errata", refuted=refuted)
    yield "README.md", made("index", refuted=refuted, graphs=graphs(results))


def is_shared_page(name: str) -> bool:
    """Is this the name of a page that belongs to no one claim?"""
    return name in ("README.md", "errata.md", DEFINITIONS) or name.startswith(LEMMAS)


def figures(blocks: Iterable[object]) -> Iterator[tuple[str, bytes]]:
    """An SVG file for each figure among the blocks."""
    for block in blocks:
        if isinstance(block, Figure):
            from .figures import drawn  # Matplotlib is slow to import

            yield f"{block.name}.svg", drawn(block)
