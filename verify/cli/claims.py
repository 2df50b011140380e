"""`all`, `check` and `list`."""

from __future__ import annotations

import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..errors import BadInput
from ..evidence.claims import MADE_IN, Claim
from ..evidence.numeric import evaluate
from ..evidence.runner import Result, Run, Settings
from ..logic.terms import Rejected
from ..report import folder, pages, tables, terminal
from .console import print_json, progress
from .loading import paper, users_file
from .second_core import working_ahead

AGAIN = "python -m verify check {}"


def list_claims(options: Namespace) -> int:
    rows = [(claim.id, claim.title) for claim in paper().CLAIMS]
    if options.json:
        print_json({"format": 1, "claims": [{"id": name, "title": title} for name, title in rows]})
    else:
        tables.print_table(["Claim", "What it says"], rows)
    return 0


def check_all(options: Namespace) -> int:
    return _check(paper().CLAIMS, options, paper().TITLE, AGAIN, paper().MISPRINTS)


def check(options: Namespace) -> int:
    if not any(name.endswith(".py") for name in options.claims):
        return _check(
            list(map(_named, dict.fromkeys(options.claims))), options, paper().TITLE, AGAIN
        )
    if len(options.claims) > 1:
        raise BadInput("give either ids or one file")
    path = Path(options.claims[0])
    with redirect_stdout(sys.stderr):
        claims = MADE_IN.pop(users_file(path).__name__, [])
    if not claims:
        raise BadInput(f"{path} makes no Claim")
    return _check(claims, options, f"Claims in {path.name}", AGAIN.format(shlex.quote(path.name)))


def _named(name: str) -> Claim:
    claims = {claim.id: claim for claim in paper().CLAIMS}
    if name not in claims:
        nearest = get_close_matches(name.lower(), claims, n=1, cutoff=0)[0]
        raise BadInput(
            f"there is no claim {name!r}. Did you mean {nearest}? `list` shows them all."
        )
    return claims[name]


def _check(
    claims: Sequence[Claim], options: Namespace, title: str, again: str, misprints: Any = None
) -> int:
    if options.out:
        folder.check_writable(
            options.out, ["README.md", "results.json", *(f"{c.id}.md" for c in claims)]
        )
        folder.check_same_kind(options.out, "claims" if misprints is None else "the whole paper")
    settings = Settings(options.digits, options.seed)
    numbers = nullcontext(evaluate) if misprints is None else working_ahead(settings)
    with (
        numbers as evaluating,
        progress() as say,
        redirect_stdout(sys.stderr),  # a user's file may print
    ):
        run = Run(
            settings,
            lambda claim: say(f"{len(run.results)} of {len(claims)}: {claim.title}"),
            evaluating,
        )
        try:
            results = run.check_all(claims)
        except Rejected as error:
            raise BadInput(str(error)) from error
        if options.out:
            say("Writing the reports")
            folder.save(
                options.out, files := pages.report(results, settings, title, again, misprints)
            )
    if options.json:
        print_json(json.loads(files["results.json"]) if options.out else pages.summary(results))
    else:
        detailed = [r for r in results if r.exit_code or (misprints is None and r.claim in claims)]
        terminal.print_results(results, detailed)
        if options.out:
            print(f"Start reading at {options.out / 'README.md'}")
    return exit_code(results)


def exit_code(results: Sequence[Result]) -> int:
    codes = {result.exit_code for result in results}
    return 1 if 1 in codes else max(codes)
