"""Saving a report, without harming an earlier one or any file that is not ours."""

import os
import re
import signal
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import BadInput

OURS = re.compile(rb'Written by verify|\A\{\s*"format": ?\d+,\s*"(claims|id|n)"')


def check_writable(folder: Path, names: Iterable[str] = ("README.md", "results.json")) -> None:
    """Refuse a folder that cannot be written, or where a file of someone else's would be lost."""
    try:
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        tempfile.TemporaryFile(dir=nearest).close()
        for name in names:
            path = folder / name
            if path.parent.exists() and not path.parent.is_dir():
                raise NotADirectoryError(0, f"{path.parent} is not a folder")
            if path.is_symlink() or (path.exists() and not OURS.search(path.read_bytes()[:1000])):
                raise BadInput(
                    f"{path} was not written by verify, and would be lost. Choose another --out."
                )
    except OSError as error:
        raise BadInput(f"cannot write to {folder}: {error.strerror}") from error


def check_same_kind(folder: Path, kind: str) -> None:
    """The paper's whole report, and one on data, are each replaced only by their own kind."""
    path = folder / "results.json"
    saved = path.read_bytes() if path.is_file() else b""
    found = (
        "the whole paper"
        if b'"errata.md"' in saved
        else "data"
        if b'"read_as"' in saved
        else "claims"
    )
    if saved and found != kind and (found, kind) != ("claims", "the whole paper"):
        raise BadInput(
            f"{folder} holds a report on {found}, which this would spoil. Choose another --out."
        )


def save(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write everything aside, and then move it into place without heeding Ctrl-C."""
    check_writable(folder, files)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as aside:
            staged = {Path(aside, str(k)): folder / name for k, name in enumerate(files)}
            for (draft, final), content in zip(staged.items(), files.values(), strict=True):
                final.parent.mkdir(exist_ok=True)
                draft.write_bytes(content)
            stops = {
                stop: signal.signal(stop, signal.SIG_IGN)
                for stop in (signal.SIGINT, signal.SIGTERM)
            }
            try:
                for draft, final in staged.items():
                    os.replace(draft, final)
            finally:
                for stop, handler in stops.items():
                    signal.signal(stop, handler)
    except OSError as error:
        raise BadInput(f"cannot write to {folder}: {error.strerror}") from error
