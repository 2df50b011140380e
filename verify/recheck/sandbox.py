"""Certificates are replayed in a process of their own, under caps on time and memory."""

from __future__ import annotations

import json
import multiprocessing
import signal
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple, Self

from ..logic.certificate import Finding, replay
from ..logic.terms import Rejected, Term
from ..report.statements import statement_section

SECONDS = 60
BYTES = 4 << 30


class Replayed(NamedTuple):
    """In the findings, each statement is replaced by its digest."""

    id: Any
    findings: list[Finding]
    statement: str


@cache
def _digest(term: Term) -> Any:
    return sha256(
        repr((type(term).__name__, term.label, *map(_digest, term.args))).encode()
    ).hexdigest()


def _replayed(content: bytes, with_statement: bool) -> Replayed:
    try:
        certificate = json.loads(content)
        findings = [
            Finding(_digest(each.statement), each.status, frozenset(map(_digest, each.premises)))
            for each in replay(certificate)
        ]
        return Replayed(
            certificate["id"],
            findings,
            str(statement_section(certificate)) if with_statement else "",
        )
    except Rejected:
        raise
    except Exception as error:  # cut off, or not a certificate at all
        raise Rejected(f"it cannot be read ({type(error).__name__}: {error})") from None


def _serve(connection: Any, limit: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    with suppress(EOFError):
        while True:
            try:
                connection.send(_replayed(*connection.recv()))
            except Rejected as rejection:
                connection.send(Rejected(str(rejection)[:300]))


class Sandbox:
    def __enter__(self) -> Self:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, BYTES), daemon=True)
        self.process.start()
        theirs.close()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.join()

    def replay(self, content: bytes, with_statement: bool) -> Replayed:
        """Raises Rejected."""
        answer = None
        with suppress(EOFError, OSError):
            self.connection.send((content, with_statement))
            answer = self.connection.recv() if self.connection.poll(SECONDS) else None
        if answer is None:
            self.__exit__()
            self.__enter__()
            raise Rejected(f"it needs more than {SECONDS} s or {BYTES >> 20} MiB to replay")
        if isinstance(answer, Rejected):
            raise answer
        return answer
