"""`prove` and `best`."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Callable

from ..claims.paper import Paper
from ..conjecture import answers
from ..errors import printable
from ..results.notes import ReportNotes
from .console import print_json, progress


def prove(options: Namespace) -> int:
    """Prove or refute the inequality, and print the answer."""
    return _answer(answers.prove, options)


def best(options: Namespace) -> int:
    """Find the inequality's best constant, and print the answer."""
    return _answer(answers.best, options)


def _answer(ask: Callable[..., answers.Answer], options: Namespace) -> int:
    if options.out:
        from ..report import folder, pages  # only then are they worth the time to import

        folder.check_writable(options.out, folder.CLAIMS)
    with progress(options) as say:
        answer = ask(
            options.inequality, time_limit=options.time_limit, brief=not options.out, say=say
        )
    if options.out and answer.results:
        again = f"python -m verify {ask.__name__} {shlex.quote(answer.conjecture.text)}"
        about = ReportNotes(answer.conjecture.text, again, glossary=Paper("", []).load_glossary())
        pages.save(options.out, folder.CLAIMS, answer.results, about)
    if options.json:
        print_json(answer.as_json())
    else:
        print(answer)
        if options.out and answer.results:
            print(f"\nStart reading at {printable(options.out / 'README.md')}")
    if options.out and not answer.results:
        print("No evidence was found, so no report was written.", file=sys.stderr)
    return answer.exit_code
