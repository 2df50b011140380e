"""Having Rocq check a project, and reading what it says."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..time_limit import finishes
from .project import Exported, assumptions_of

# Those on which the standard library builds its reals, and the excluded middle.
STANDARD_AXIOMS = {
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
}
MAX_JOBS = 8  # each can take nearly 1 GB


class Status(StrEnum):
    """What became of a claim."""

    ACCEPTED = "accepted"
    REJECTED = "rejected"
    UNFINISHED = "out of time"
    NOT_RUN = "not run"
    NOT_EXPORTED = "not exported"
    NO_THEOREM = "nothing to check"


class Build(NamedTuple):
    """One run of Rocq. `outcomes` has a status and a reason for each claim that it was given."""

    version: str
    axioms: list[str]
    outcomes: dict[str, tuple[Status, str]]


def is_installed() -> bool:
    """Are the programs that `build` runs on the path?"""
    return all(map(shutil.which, ("coqc", "coq_makefile", "make")))


def build(
    files: Mapping[str, str],
    claims: Sequence[Exported],
    seconds: float,
    say: Callable[[str], object],
) -> Build:
    """Compile the files in an empty folder, so that nothing from an earlier run can count."""
    claims = [claim for claim in claims if claim.theorems]
    with tempfile.TemporaryDirectory(prefix="verify-rocq-") as name:
        folder, log = Path(name), list[str]()
        for path, text in files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text, "utf-8")

        def note(output: str) -> None:
            log.append(output)
            for begun in re.findall(r"COQC (\S+)", output):
                say(f"Rocq is checking {begun}")

        def compile_claims() -> None:
            jobs = min(os.process_cpu_count() or 1, MAX_JOBS)
            targets = [f"{x.module}.vo" for x in claims]
            _run(folder, note, "coq_makefile", "-f", "_CoqProject", "-o", "Makefile")
            _run(folder, note, "make", "-k", f"-j{jobs}", "Definitions.vo", *targets)

        has_finished = finishes(compile_claims, seconds)
        compiled = [claim for claim in claims if (folder / f"{claim.module}.vo").exists()]
        say("Rocq is listing the axioms")
        axioms = _axioms(folder, compiled)
        outcomes = {}
        for claim in claims:
            if claim not in compiled:
                error = _error("".join(log), claim.module)
                outcomes[claim.id] = (
                    (Status.REJECTED if error or has_finished else Status.UNFINISHED),
                    error,
                )
            elif not STANDARD_AXIOMS.issuperset(axioms) and (
                others := set(_axioms(folder, [claim])) - STANDARD_AXIOMS
            ):
                outcomes[claim.id] = Status.REJECTED, f"it assumes {', '.join(sorted(others))}"
            else:
                outcomes[claim.id] = Status.ACCEPTED, ""
    version = subprocess.run(["coqc", "--print-version"], capture_output=True, text=True).stdout
    return Build(version.partition(" ")[0], axioms, outcomes)


def _run(folder: Path, on_output: Callable[[str], object], *command: str) -> int:
    """Run a program and give its exit code. If this is interrupted, all that it started stops."""
    environment = os.environ | {"MAKEFLAGS": ""}  # an outer make's -i or -t would hide a rejection
    with tempfile.NamedTemporaryFile() as output, open(output.name, errors="replace") as reader:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
                on_output(reader.read())
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
    return process.returncode


def _axioms(folder: Path, claims: Sequence[Exported]) -> list[str]:
    """All that `Print Assumptions` lists for these claims' theorems."""
    (folder / "Assumptions.v").write_text(assumptions_of(claims), "utf-8")
    output = list[str]()
    has_failed = _run(folder, output.append, "coqc", "-Q", ".", "Report", "Assumptions.v")
    lines = "".join(output).splitlines()
    if has_failed:
        return [f"what Rocq could not list: {' '.join(lines)[:200]}"]
    headings = "Axioms:", "Closed under the global context"
    return sorted(x.partition(" :")[0] for x in lines if x[:1].strip() and x not in headings)


def _error(log: str, module: str) -> str:
    """Rocq's complaint about a claim's own files, or else about those that all the claims share."""
    for path in (rf"(?:steps/)?{re.escape(module)}", r"steps/Library|Definitions|prelude/\w+"):
        if found := re.search(rf'File "\./((?:{path})\.v)", (line \d+).*\nError:\s*(.*)', log):
            return f"{found[1]}, {found[2]}: {found[3][:200]}"
    return ""
