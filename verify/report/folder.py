"""Saving a report, without harming an earlier one or any file that is not ours.

results.json is the manifest. A file is ours only if it is listed there, with its present digest.
"""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..errors import BadInput
from ..worker import Worker

MANIFEST = "results.json"
DATA, CLAIMS, WHOLE_PAPER = "data", "some claims", "the whole paper"  # what a report may be on
ROCQ = "a Rocq project"
FIRST_RELEASE_MARKS = b"<!-- Written by verify. Edits here", b"<dc:title>Written by verify<"


def digest(content: bytes) -> str:
    """The SHA-256 of a file, whichever line ends git has checked it out with."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def check_writable(folder: Path, subject: str, names: Iterable[str] = ()) -> dict[str, str]:
    """Raise BadInput unless a report on this subject can go here. Gives our files, with digests."""
    try:
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        tempfile.TemporaryFile(dir=nearest).close()
        found, ours = _manifest(folder)
        gives_way = (found == CLAIMS and subject not in (DATA, ROCQ)) or subject.startswith(found)
        if not gives_way:
            held = found if found == ROCQ else f"a report on {found}"
            raise BadInput(f"{folder} holds {held}, which this would spoil. Choose another --out.")
        for name in ("README.md", MANIFEST, *names):
            path = folder / name
            if path.is_symlink() or (path.exists() and digest(path.read_bytes()) != ours.get(name)):
                why = (
                    "has been changed since verify wrote it"
                    if name in ours
                    else "was not written by verify"
                )
                raise BadInput(
                    f"{path} {why}, and would be lost. Move it, or choose another --out."
                )
    except OSError as error:
        raise BadInput(f"cannot write to {folder}: {error.strerror}") from error
    return ours


def _manifest(folder: Path) -> tuple[str, dict[str, str]]:
    """The subject of the report that is in the folder, and its files; or nothing, if there is none."""
    with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
        saved = json.loads(content := (folder / MANIFEST).read_bytes())
        if "subject" not in saved:
            saved = _with_manifest(saved, folder)
        listings = [
            saved["sha256"],
            saved.get("earlier", {}),
            *(x["sha256"] for x in saved.get("claims", [])),
        ]
        ours = {name: listed for listing in listings for name, listed in listing.items()}
        return str(saved["subject"]), ours | {MANIFEST: digest(content)}
    return "", {}


def _with_manifest(saved: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Migrate a results.json of release 0.1, which listed no figure and no page on data."""
    is_data = saved["format"] == 1 and "read_as" in saved
    listed = {} if is_data else saved["sha256"]
    for path in [*folder.glob("*.svg"), *([folder / "README.md"] if is_data else [])]:
        if any(mark in (content := path.read_bytes())[:1000] for mark in FIRST_RELEASE_MARKS):
            listed[path.name] = digest(content)
    subject = WHOLE_PAPER if "errata.md" in listed else CLAIMS
    return saved | {"subject": DATA if is_data else subject, "sha256": listed}


def save(folder: Path, files: Mapping[str, bytes], results: dict[str, Any]) -> None:
    """Write the files, and results.json from `results`, which has their digests and a "subject".

    Another process does the writing, so that no signal to this one can leave it half done.
    Raises BadInput.
    """
    plain = json.loads(json.dumps(results))  # the other process knows none of a paper's classes
    with Worker(_saving, folder, files, plain, must_finish=True) as worker:
        if complaint := next(worker.received(), f"cannot write to {folder}"):
            raise BadInput(complaint)


def _saving(folder: Path, files: Mapping[str, bytes], results: dict[str, Any]) -> Iterator[str]:
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(
            Path(tempfile.gettempdir(), f"verify-{digest(bytes(folder.resolve()))}.lock")
        ):
            ours = check_writable(folder, results["subject"], files)
            kept = sorted(ours.keys() - {MANIFEST, *files})
            if earlier := {name: ours[name] for name in kept if (folder / name).exists()}:
                results = results | {"earlier": earlier}
            _replace(folder, {**files, MANIFEST: json.dumps(results, indent=2).encode() + b"\n"})
    except OSError as error:
        yield f"cannot write to {folder}: {error.strerror}"
    except BadInput as error:
        yield str(error)
    else:
        yield ""


def _replace(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write every file aside before any is moved into place, since the disk may be full."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as aside:
        for position, (name, content) in enumerate(files.items()):
            (folder / name).parent.mkdir(exist_ok=True)
            Path(aside, str(position)).write_bytes(content)
        for position, name in enumerate(files):
            os.replace(Path(aside, str(position)), folder / name)
