"""Whole commands beside PEPit scripts that find the same constant as a float, in one run.

    pip install '.[benchmarks]' && python benchmarks/pepit.py

The two commands take turns, and each time is the best of nine. PEPit's number is compared with the exact one.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from commands import of_a_sum

# u is a kernel's own α and v is the sum's, both in that kernel's feature space.
KERNELS = """
from PEPit import PEP, Point
problem = PEP()
pairs = [(Point(), Point()) for _ in range({count})]
q = sum((v**2 for _, v in pairs[1:]), pairs[0][1] ** 2)
for u, v in pairs:
    problem.add_constraint(u * v >= q)
problem.set_initial_condition(sum((u**2 for u, _ in pairs[1:]), pairs[0][0] ** 2) <= 1)
problem.set_performance_metric(q)
assert abs(problem.solve(verbose=0) * {count}**2 - 1) < 0.01
"""
DESCENT = """
from PEPit import PEP
from PEPit.functions import SmoothConvexFunction
problem = PEP()
f = problem.declare_function(SmoothConvexFunction, L=1)
least, x = f.stationary_point(), problem.set_initial_point()
problem.set_initial_condition((x - least) ** 2 <= 1)
for _ in range({count}):
    x = x - f.gradient(x)
problem.set_performance_metric(f(x) - f(least))
assert abs(problem.solve(verbose=0) * (4 * {count} + 2) - 1) < 0.01
"""
# The minimiser is 0, and the least value is 0.
OUR_DESCENT = """
from itertools import permutations
from verify.authoring import *
d = integer("d")
x = start = array("x", d)
points = [(0 * x, 0 * x, 0)]
for k in range({count} + 1):
    points.append((x, g := array(f"g_{{k}}", d), f := real(f"f_{{k}}")))
    x = x - g
smooth = [fi >= fj + gj.T @ (xi - xj) + squared_norm(gi - gj) / 2
          for (xi, gi, fi), (xj, gj, fj) in permutations(points, 2)]
claim = Claim("descent", "The rate of gradient descent")
claim.conjectures(given=[d >= 1, *smooth], shows=f <= squared_norm(start) / (4 * {count} + 2))
"""


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, check=True)
    return time.perf_counter() - start


def cases(folder):
    for count in (2, 4, 8):
        peer = KERNELS.format(count=count)
        yield f"`best`, {count} kernels", ["best", of_a_sum(count, "c")], peer
        yield f"`prove`, {count} kernels", ["prove", of_a_sum(count, f"1/{count**2}")], peer
    for count in (1, 3, 5):
        (path := folder / f"descent_{count}.py").write_text(OUR_DESCENT.format(count=count))
        yield (
            f"`check`, gradient descent for {count} step{'s' * (count > 1)}",
            ["check", path, "--time-limit", 60],
            DESCENT.format(count=count),
        )


if __name__ == "__main__":
    print("| Job | Ours | PEPit | Times faster |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, arguments, script in cases(Path(scratch)):
            turns = [(seconds("-m", "verify", *arguments), seconds("-c", script)) for _ in range(9)]
            ours, peer = map(min, zip(*turns, strict=True))
            print(f"| {name} | {ours:.2f} | {peer:.2f} | {peer / ours:.2f} |", flush=True)
