"""Each command's time and memory, at its usual size and at ten times that or more.

python benchmarks/commands.py
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RINGS = ROOT / "docs/examples/rings.csv"
# As pip does for an installed package, and did for the peers, whatever PYTHONDONTWRITEBYTECODE says.
for package in ("verify", "proofs"):
    compileall.compile_dir(ROOT / package, quiet=1)
SCRATCH = tempfile.TemporaryDirectory()


def of_a_sum(count, constant):
    names = [f"K{t}" for t in range(1, count + 1)]
    return f"q({'+'.join(names)}) <= {constant}*({'+'.join(f'q({name})' for name in names)})"


def saved(name, lines):
    path = Path(SCRATCH.name, f"{name}.py")
    path.write_text(
        "\n".join(["from verify.authoring import *", 'x, y = real("x"), real("y")', *lines])
    )
    return path


def paper_of(count):
    """Each claim rests on the one before."""
    lines = ["earlier = lambda: []"]
    for k in range(1, count + 1):
        lines += [
            f'claim_{k} = Claim("claim-{k}", "Claim {k}")',
            f"@claim_{k}.proves(given=[x >= 1], shows=x * x + {k} >= x + 1)",
            f"def proof_{k}(earlier=earlier): have(x * x + {k} >= x + 1, by=earlier())",
            f"earlier = proof_{k}",
        ]
    return saved(f"paper_{count}", lines)


def proof_of(count):
    lines = [
        'claim = Claim("long", "A long proof")',
        f"@claim.proves(given=[x >= 1, y >= x], shows={count} * y >= x + {count - 1})",
        "def proof():",
    ]
    return saved(
        f"proof_{count}", lines + [f"    have({k} * y >= x + {k - 1})" for k in range(1, count + 1)]
    )


COMMANDS = {
    "`--help`": ["--help"],
    "`list`": ["list"],
    "`all`": ["all"],
    "`all --digits 500`": ["all", "--digits", "500"],
    "`check lemma-1`": ["check", "lemma-1"],
    "`check lemma-1 --digits 1000`": ["check", "lemma-1", "--digits", "1000"],
    "`check` on the example with a bias": ["check", ROOT / "docs/examples/bias.py"],
    "`recheck reports`": ["recheck", ROOT / "reports"],
    "`check`, a paper of 200 claims": ["check", paper_of(200)],
    "`check`, a paper of 2,000 claims": ["check", paper_of(2000)],
    "`check`, a proof of 1,000 steps": ["check", proof_of(1000)],
    "`check`, a proof of 10,000 steps": ["check", proof_of(10_000)],
    "`tree 9`": ["tree", "9"],
    "`tree 1000000`": ["tree", "1000000"],
    "`prove`, 2 kernels": ["prove", of_a_sum(2, "1/4")],
    "`prove`, 20 kernels": ["prove", of_a_sum(20, "1/400")],
    "`best`, 2 kernels": ["best", of_a_sum(2, "c")],
    "`best`, 20 kernels": ["best", of_a_sum(20, "c")],
    "`data` on the example": ["data", RINGS],
    "`data`, 50 kernels": ["data", RINGS, *(f"--kernel=rbf:gamma={k}" for k in range(1, 51))],
    "`data --digits 500`": ["data", RINGS, "--digits", "500"],
}


def measured(arguments):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = [sys.executable, "-m", "verify", *arguments]
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        assert status == 0, arguments
        return time.perf_counter() - start, usage.ru_maxrss >> 10


if __name__ == "__main__":
    print("| Command | Seconds | MiB |\n|---|---|---|")
    for name, arguments in COMMANDS.items():
        seconds, memory = min(measured(arguments) for _ in range(2))
        print(f"| {name} | {seconds:.2f} | {memory} |", flush=True)
