"""The page that comes with a Rocq project."""

from ..report.views import shown
from ..results.encoding import Json

COMMAND = "coq_makefile -f _CoqProject -o Makefile && make"
GUIDE = f"""# A report's verdicts, for Rocq

Each PASS is a theorem here, and each FAIL is a theorem that denies the statement. To check them, with
Rocq (Coq 8.16) and no Python:

```sh
{COMMAND}
```

The last thing that it prints is every axiom on which the theorems rest.

## What to read

1. [prelude/Vocabulary.v](prelude/Vocabulary.v): integers, sums, maxima and the signs for them.
2. [Definitions.v](Definitions.v): the named definitions that the statements use.
3. A claim's own file, in the table below. What it cites is a hypothesis of its theorem.

The other files hold proofs, which Rocq checks, so you need not read them.

## Claims
"""


def readme(results: Json) -> str:
    """The page for what `rocq --json` prints. It has no text but our own, and the files' names."""
    run = results["rocq"]
    lines = [
        GUIDE,
        f"Rocq {run['version']} was run on these files."
        if run
        else "Rocq was not run on these files.",
        "",
        "| File | Verdict | Rocq | SHA-256 of the certificate |",
        "|---|---|---|---|",
    ]
    for row in results["claims"]:
        if row["file"]:
            link, verdict = f"[`{row['file']}`]({row['file']})", shown(row["verdict"])
            lines.append(f"| {link} | {verdict} | {row['rocq']} | `{row['certificate_sha256']}` |")
    if missing := sum(bool(row["problem"]) and not row["file"] for row in results["claims"]):
        lines += ["", f"{missing} more could not be exported. `results.json` says why."]
    return "\n".join(lines) + "\n"
