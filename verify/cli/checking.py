"""`all`, `check` and `list`."""

import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from difflib import get_close_matches
from pathlib import Path

from ..claims.claim import Claim, Part
from ..claims.paper import Paper, Settings
from ..claims.runner import Run
from ..errors import BadInput, overall, printable
from ..logic.certificate import FORMAT
from ..report import folder, pages, terminal
from ..results.notes import Errata, ReportNotes, Tally
from ..worker import Worker
from .console import print_json, progress
from .loading import BUNDLED, authors_errors, loaded


def list_claims(options: Namespace) -> int:
    """Print the paper's ids and titles."""
    rows = [(claim.id, claim.title) for claim in _claims(options)]
    if options.json:
        print_json(
            {"format": FORMAT, "claims": [{"id": name, "title": title} for name, title in rows]}
        )
    else:
        terminal.print_table(["Claim", "What it says"], rows)
    return 0


def check_all(options: Namespace) -> int:
    """Check every claim of the paper, while a second process works ahead on the cross-checks."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads would slow both
    with Worker(_tallies, options.paper_path, _settings(options)) as worker:
        tallies: dict[tuple[str, int], Tally] = {}

        def ready(part: Part) -> Tally | None:
            tallies.update(worker.received(patience=0))
            return tallies.get((part.claim.id, part.claim.parts.index(part)))

        return _check(options.paper, _claims(options), options, _again(options), True, ready)


def _tallies(path: Path, settings: Settings) -> Iterator[tuple[tuple[str, int], Tally]]:
    with loaded(path) as paper:
        run = Run(paper, settings)
        for claim in paper.load_claims():
            yield from (((claim.id, k), run.tally(part)) for k, part in enumerate(claim.parts))


def check(options: Namespace) -> int:
    """Check the paper's claims with these ids, or every claim in the user's file or folder."""
    first, *others = options.claims
    if not any(name.endswith(".py") or os.sep in name for name in options.claims):
        claims = {claim.id: claim for claim in _claims(options)}
        if others or first in claims or not Path(first).is_dir():
            chosen = [_named(name, claims) for name in options.claims]
            return _check(options.paper, chosen, options, _again(options), whole=False)
    if others:
        raise BadInput("give either ids, or one file or folder")
    with loaded(Path(first), every_claim=True) as paper:
        again = f"python -m verify check {shlex.quote(_as_given(Path(first)))}"
        return _check(paper, paper.load_claims(), options, again, whole=True, detailed=True)


def _claims(options: Namespace) -> list[Claim]:
    with authors_errors(options.paper_path):
        return options.paper.load_claims()


def _named(name: str, claims: dict[str, Claim]) -> Claim:
    if name not in claims:
        nearest = "".join(get_close_matches(name.lower(), claims, n=1, cutoff=0))
        raise BadInput(
            f"there is no claim {name!r}. Did you mean {nearest}? `list` shows them all."
        )
    return claims[name]


def _again(options: Namespace) -> str:
    own = f" --paper {shlex.quote(_as_given(options.paper_path))}" * (options.paper_path != BUNDLED)
    return f"python -m verify{own} check {{}}"


def _as_given(path: Path) -> str:
    """A path for a page: as it was typed, unless that would tell of the folders above this one."""
    return path.resolve().name if path.is_absolute() or ".." in path.parts else path.as_posix()


def _settings(options: Namespace) -> Settings:
    return Settings(options.digits, options.seed, options.time_limit)


def _check(
    paper: Paper,
    claims: Sequence[Claim],
    options: Namespace,
    again: str,
    whole: bool,
    ready: Callable[[Part], Tally | None] = lambda _: None,
    detailed: bool = False,
) -> int:
    """`again` is the command that checks one claim again. A `whole` paper has errata and figures."""
    has_errata = whole and bool(paper.errata or paper.misprints)
    subject = f"{folder.WHOLE_PAPER} '{paper.title}'" if has_errata else folder.CLAIMS
    if options.out:
        folder.check_writable(options.out, subject, [f"{claim.id}.md" for claim in claims])
    with progress(options) as say, redirect_stdout(sys.stderr):  # an author's code may print
        results = Run(paper, _settings(options), say, ready).check(claims)
        if options.out:
            say("Writing the reports")
            again += "".join(
                f" --{x} {getattr(options, x)}"
                for x in ("digits", "seed")
                if getattr(options, x) != getattr(Settings, x)
            )
            about = ReportNotes(paper.title, again, options.seed, options.digits)
            about.glossary = paper.load_glossary()
            about.errata = Errata(paper.errata, paper.misprints) if has_errata else None
            about.figures = [make() for make in paper.figures if whole]
        listing = pages.save(options.out, subject, results, about) if options.out else None
    if options.json:
        print_json(listing or pages.summary(results))
    else:
        asked = {claim.id for claim in claims if detailed or not whole}
        terminal.print_results(results, [x for x in results if x.exit_code or x.id in asked])
        if options.out:
            print(f"Start reading at {printable(options.out / 'README.md')}")
    return overall(result.exit_code for result in results)
