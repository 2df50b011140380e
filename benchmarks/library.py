"""The time of each function that Python users call, at its usual size and at ten times that.

    python benchmarks/library.py

Each case runs once in a process of its own, so nothing is cached. Its imports are not timed.
"""

import subprocess
import sys

from commands import of_a_sum

SETUP = """
import time, sympy, verify
import verify.conjecture.answers, verify.notation.sympy_export, verify.notation.sympy_import
import verify.convex.derivation, verify.search.tactic
from verify.authoring import *
size, n = {size}, integer("n")
{prepare}
start = time.perf_counter()
{job}
print(time.perf_counter() - start)
"""
POLYNOMIAL = """
xs = sympy.symbols(f"x_1:{size + 1}", positive=True)
relation = sympy.Add(*(a * b / (k + a) for k, (a, b) in enumerate(zip(xs, xs[1:])))) >= 1
"""
MATRICES = """
m = sympy.Symbol("m", integer=True, positive=True)
v, Ks = sympy.MatrixSymbol("v", m, 1), [sympy.MatrixSymbol(f"K_{k}", m, m) for k in range(size)]
form = sum(((v.T * K * K.T * v)[0, 0] for K in Ks), 0)
"""
PROGRAM = """
w, bounds = array("w", n), [array(f"a_{k}", n) for k in range(size)]
constraints = {real(f"u_{k}"): a.T @ w >= 1 for k, a in enumerate(bounds)}
program = Program("P", parameters=bounds, variables=[w], minimise=squared_norm(w) / 2,
                  subject_to=constraints)
"""


def conjecture(size, constant):
    return f"text = {of_a_sum(size, constant)!r}"


def cases():
    for size in (2, 20):
        true, false = conjecture(size, f"1/{size**2}"), conjecture(size, f"1/{size**2 + 1}")
        yield (
            f"`prove`, {size} kernels, true",
            size,
            true,
            "assert verify.prove(text).verdict == 'proved'",
        )
        yield (
            f"`prove`, {size} kernels, false",
            size,
            false,
            "assert verify.prove(text).verdict == 'refuted'",
        )
        yield (
            f"`best`, {size} kernels",
            size,
            conjecture(size, "c"),
            "assert verify.best(text).upper",
        )
    for size in (100, 1000):
        there, back = "term = verify.from_sympy(relation)", "verify.to_sympy(term)"
        yield f"`from_sympy`, {size:,} terms", size, POLYNOMIAL, there
        yield f"`to_sympy`, {size:,} terms", size, POLYNOMIAL + there, back
    for size in (10, 100):
        yield f"`from_sympy`, {size} quadratic forms", size, MATRICES, "verify.from_sympy(form)"
    for size in (2, 20):
        yield f"Deriving a dual, {size} constraints", size, PROGRAM, "program.duality.dual"
        yield (
            f"Proving it, {size} constraints",
            size,
            PROGRAM + "program.duality.dual",
            "program.duality.no_gap.theorem",
        )


if __name__ == "__main__":
    print("| Job | Seconds |\n|---|---|")
    for name, size, prepare, job in cases():
        code = SETUP.format(size=size, prepare=prepare, job=job)
        seconds = float(subprocess.check_output([sys.executable, "-c", code]))
        print(f"| {name} | {seconds:.3f} |", flush=True)
