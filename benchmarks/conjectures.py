"""How many generated linear claims `prove` decides near their best constants, and how fast.

    python benchmarks/conjectures.py [--claims 100] [--seed 0]

Each best constant comes from a plain cvxpy program that shares no code with the product, or from a
closed form. A verdict is wrong if it contradicts that constant.
"""

import argparse
import statistics
import subprocess
import sys
import time
import warnings
from collections import Counter
from fractions import Fraction
from itertools import combinations
from random import Random

import cvxpy as cp
import numpy as np

import verify


def generated(random):
    """(weights, left, right) for Σ left·q ≤ c·Σ right·q, with up to 5 kernels and 8 SVMs."""
    kernels, count = random.randint(2, 5), random.randint(3, 8)
    rows = {
        tuple(random.choice([0, 0, 1, 1, 2, 3]) for _ in range(kernels)) for _ in range(count - 1)
    }
    rows = sorted(row for row in rows if any(row))
    tops = []
    for _ in range(min(random.randint(1, 2), 8 - len(rows)) if rows else 0):
        parts = random.sample(rows, random.randint(1, len(rows)))
        tops.append(
            tuple(random.randint(1, 3) * any(column) for column in zip(*parts, strict=True))
        )
    tops = sorted(set(tops) - set(rows))
    if not tops:
        return generated(random)
    left = [0] * len(rows) + [random.randint(1, 3) for _ in tops]
    return rows + tops, left, [random.randint(1, 4) for _ in rows] + [0] * len(tops)


def best_constant(weights, left, right):
    """The largest Σ left·s with Σ right·s = 1. Pairs whose inequality never binds are left out."""
    c = np.array(weights, float)
    s, G = cp.Variable(len(c), nonneg=True), [cp.Variable((len(c),) * 2, PSD=True) for _ in c.T]
    constraints = [np.array(right) @ s == 1]
    for a, b in np.ndindex(len(c), len(c)):
        reach = sum(weight * matrix[a, b] for weight, matrix in zip(c[a], G, strict=True))
        if not (c[a] * (c[b] == 0)).any():
            constraints.append(reach == s[b] if a == b else reach >= s[b])
    tight = dict.fromkeys(["tol_gap_abs", "tol_gap_rel", "tol_feas"], 1e-11)
    with warnings.catch_warnings(action="ignore"):
        return cp.Problem(cp.Maximize(np.array(left) @ s), constraints).solve(cp.CLARABEL, **tight)


def known(random):
    """A claim whose best constant is a rational with a closed form."""
    kernels = random.randint(2, 5)
    if random.random() < 0.7:  # q(Σ wK) ≤ c·Σ w·r²·q(K), at c = 1/(Σ w·r)²
        w, r = ([random.randint(1, 4) for _ in range(kernels)] for _ in range(2))
        rows = [tuple(int(t == k) for t in range(kernels)) for k in range(kernels)]
        right = [a * b * b for a, b in zip(w, r, strict=True)]
        return (
            [*rows, tuple(w)],
            [0] * kernels + [1],
            [*right, 0],
            Fraction(1, int(np.dot(w, r)) ** 2),
        )
    kernels = min(kernels, 4)
    size = random.randint(1, kernels - 1)  # the whole sum against every sum of this many
    rows = [
        tuple(int(t in some) for t in range(kernels)) for some in combinations(range(kernels), size)
    ]
    constant = Fraction(size, kernels * len(rows))
    return [*rows, (1,) * kernels], [0] * len(rows) + [1], [1] * len(rows) + [0], constant


def typed(weights, left, right, constant):
    def side(coefficients):
        sums = ("+".join(f"{w}*K{t}" for t, w in enumerate(row, 1) if w) for row in weights)
        return " + ".join(f"{g}*q({K})" for g, K in zip(coefficients, sums, strict=True) if g)

    return f"{side(left)} <= {constant}*({side(right)})"


def whole_command(text):
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "verify", "prove", text], capture_output=True, check=False
    )
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random, cases = Random(options.seed), []
    for _ in range(options.claims):
        claim = generated(random)
        constant = best_constant(*claim)
        for step in (1e-3, 1e-6, -1e-6, -1e-3):
            text = typed(*claim, f"{constant * (1 + step):.12g}")
            cases.append((f"{step:+.0e}", text, "proved" if step > 0 else "refuted"))
    cases += [("exactly", typed(*known(random)), "proved") for _ in range(options.claims // 2)]

    tally = {}
    for group, text, expected in cases:
        verdict = verify.prove(text).verdict
        outcome = (
            "right" if verdict == expected else "undecided" if verdict == "undecided" else "wrong"
        )
        tally.setdefault(group, Counter())[outcome] += 1
        if outcome != "right":
            print(f"{verdict} at {group}: {text}", file=sys.stderr)
    print("| Distance from the best constant | Right | Undecided | Wrong |\n|---|---|---|---|")
    for group, counts in tally.items():
        print(f"| {group} | {counts['right']} | {counts['undecided']} | {counts['wrong']} |")

    times = [whole_command(text) for _, text, _ in random.sample(cases, min(30, len(cases)))]
    names = [f"K{t}" for t in range(1, 11)]
    ten = whole_command(f"q({'+'.join(names)}) <= ({' + '.join(f'q({K})' for K in names)})/100")
    print(
        f"\nWhole command, {len(times)} of these: median {statistics.median(times):.2f} s, "
        f"worst {max(times):.2f} s. A sum of 10 kernels: {ten:.2f} s."
    )


if __name__ == "__main__":
    main()
