"""Reading a saved report, which may be damaged or forged."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..errors import BadInput
from ..logic.certificate import FORMAT
from ..logic.rules import require
from ..logic.terms import Rejected
from ..logic.verdicts import Verdict
from ..report.folder import digest
from ..results.encoding import Json

MAX_BYTES = 50 << 20
FIELDS = {"id": str, "cites": list, "sha256": dict, "report": str}
FIELDS |= dict.fromkeys(["certificate", "printed_proof"], str | None)  # type: ignore[arg-type]


@dataclass
class CheckedRow:
    """A row of results.json, and what became of it. `statements` is printed from its certificate."""

    saved: Json
    problem: str = ""
    statements: str = ""
    page: str = "digest"  # how its page was compared; or "made again"
    standing_replayed: bool = False

    @property
    def verdict(self) -> Verdict:
        return Verdict.ERROR if self.problem else Verdict(self.saved["verdict"])

    @property
    def status(self) -> str:
        if self.problem:
            return "failed"
        return (
            "confirmed"
            if self.verdict in (Verdict.PROVED, Verdict.REFUTED)
            else "nothing to replay"
        )

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """Whatever goes wrong inside the block is this row's problem, and that file's fault."""
        try:
            yield
        except Rejected as rejection:
            self.problem = self.problem or f"{name}: {str(rejection)[:300]}"
        except Exception as error:  # cut off, or not what its name says
            self.problem = self.problem or f"{name}: it cannot be read ({type(error).__name__})"


def read(folder: Path, name: str, digests: Json = None) -> bytes:
    """A file of the report, which must have its listed digest if a list is given. Raises Rejected."""
    path = folder / name
    require(path.is_file(), "it is missing")
    require(path.stat().st_size <= MAX_BYTES, f"it is larger than {MAX_BYTES >> 20} MiB")
    content = path.read_bytes()
    require(digests is None or digest(content) == digests.get(name), "it has been altered")
    return content


def read_results(folder: Path) -> Json:
    """The content of results.json, once its form is checked. Raises BadInput."""
    try:
        results = json.loads(read(folder, "results.json"))
        require(results["format"] == FORMAT, f"only format {FORMAT} is known")
        require("rocq" not in results, "it belongs to a Rocq project; name the report instead")
        require("claims" in results, "it lists no claims; a report on data holds nothing to replay")
        for row in results["claims"]:
            well_formed = all(isinstance(row[name], kind) for name, kind in FIELDS.items())
            require(well_formed and row["verdict"] in list(Verdict), "a row is malformed")
            require(bool(re.fullmatch(r"[a-z0-9-]{1,60}", row["id"])), "an id is malformed")
        ids = [row["id"] for row in results["claims"]]
        require(0 < len(ids) == len(set(ids)), "it needs one row per claim")
        for name in dict(results["sha256"]):
            require(
                bool(re.fullmatch(r"(notes/|lemmas/)?\w[^/\\]*", name)),
                "a file's name is malformed",
            )
    except (Rejected, LookupError, OSError, TypeError, ValueError, RecursionError) as error:
        raise BadInput(f"{folder / 'results.json'} is not a list of results: {error}") from error
    return results
