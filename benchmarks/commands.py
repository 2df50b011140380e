"""Each command's time and memory, at its usual size and at ten times that or more.

python benchmarks/commands.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RINGS = ROOT / "docs/examples/rings.csv"


def of_a_sum(count, constant):
    names = [f"K{t}" for t in range(1, count + 1)]
    return f"q({'+'.join(names)}) <= {constant}*({'+'.join(f'q({name})' for name in names)})"


COMMANDS = {
    "`--help`": ["--help"],
    "`list`": ["list"],
    "`all`": ["all"],
    "`all --digits 500`": ["all", "--digits", "500"],
    "`check lemma-1`": ["check", "lemma-1"],
    "`check lemma-1 --digits 1000`": ["check", "lemma-1", "--digits", "1000"],
    "`check` on the example with a bias": ["check", ROOT / "docs/examples/bias.py"],
    "`recheck reports`": ["recheck", ROOT / "reports"],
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
