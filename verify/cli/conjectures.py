"""`prove` and `best`."""

from __future__ import annotations

import shlex
from argparse import Namespace
from collections.abc import Callable

from ..conjecture import answers
from ..evidence.runner import Settings
from ..report import folder, pages
from .console import print_json, progress


def prove(options: Namespace) -> int:
    return _answer(answers.prove, options)


def best(options: Namespace) -> int:
    return _answer(answers.best, options)


def _answer(ask: Callable[..., answers.Answer], options: Namespace) -> int:
    if options.out:
        folder.check_writable(options.out)
        folder.check_same_kind(options.out, "claims")
    with progress() as say:
        say("Searching")
        answer = ask(options.inequality, brief=not options.out)
        if options.out:
            again = f"python -m verify {ask.__name__} {shlex.quote(answer.conjecture.text)}"
            title = answer.conjecture.text
            folder.save(options.out, pages.report(answer.results, Settings(), title, again))
    if options.json:
        print_json(answer.as_json())
    else:
        print(answer)
        if options.out:
            print(f"\nStart reading at {options.out / 'README.md'}")
    return answer.exit_code
