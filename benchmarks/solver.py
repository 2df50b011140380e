"""`dual_svm` at 50 certified digits against its peers, in one run, on one BLAS thread.

    python benchmarks/solver.py [--quick]

The peers are handed the labelled float Gram matrix, and its cost is not counted. Each time is the
best of three, or a single run where that takes over two seconds. Each peer's q is compared with ours.
"""

import argparse
import cProfile
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cvxpy as cp
import mpmath
import numpy as np
from flint import arb_mat, ctx
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC, OneClassSVM
from threadpoolctl import threadpool_limits

import verify
from verify.svm.gram import FromGram

RBF, POLY = ("rbf", {"gamma": 0.012}), ("poly", {"degree": 2, "gamma": 0.02, "coef0": 1})
LINEAR, NARROW = ("linear", {}), ("rbf", {"gamma": 0.2})
CASES = [  # name, n, kernels, C
    ("RBF", 30, [RBF], None),
    ("RBF", 300, [RBF], None),
    ("RBF", 1000, [RBF], None),
    ("RBF (the target)", 2000, [RBF], None),
    ("RBF", 10_000, [RBF], None),
    ("Linear", 2000, [LINEAR], None),
    ("Polynomial", 2000, [POLY], None),
    ("Sum of three", 2000, [RBF, LINEAR, POLY], None),
    ("RBF, C = 1", 2000, [RBF], 1),
    ("Every point a support vector", 300, [NARROW], None),
    ("Every point a support vector", 1000, [NARROW], None),
]


def mixture(n, seed=7):
    """Four Gaussians in 50 dimensions, as in the paper's experiment."""
    random, y = np.random.default_rng(seed), np.arange(n) % 2 * 2 - 1
    X = random.normal(size=(n, 50))
    X[:, 0] += 3.5 * y if n > 5000 else 3 * y
    X[:, 1] += 3 * random.choice([-1, 1], n)
    return X, y


def spec(kind, settings):
    return f"{kind}:{','.join(f'{name}={value}' for name, value in settings.items())}"


def by_cvxpy(K):
    alpha = cp.Variable(len(K), nonneg=True)
    return 2 * cp.Problem(
        cp.Maximize(cp.sum(alpha) - cp.quad_form(alpha, cp.psd_wrap(K)) / 2)
    ).solve(cp.CLARABEL)


def by_nnls_then_mpmath(K):
    factor = cholesky(K + 1e-10 * np.eye(len(K)))
    support = np.flatnonzero(nnls(factor, solve_triangular(factor, np.ones(len(K)), trans="T"))[0])
    with mpmath.workdps(55):
        return sum(
            mpmath.cholesky_solve(
                mpmath.matrix(K[np.ix_(support, support)].tolist()), mpmath.ones(len(support), 1)
            )
        )


def by_libsvm_then_arb(K, algorithm=None):
    support = OneClassSVM(kernel="precomputed", nu=1 / len(K), tol=1e-9).fit(K).support_
    with ctx.workprec(185):
        block, ones = arb_mat(K[np.ix_(support, support)].tolist()), arb_mat([[1]] * len(support))
        return sum(block.solve(ones, algorithm=algorithm).entries())


def timed(job):
    times = []
    while len(times) < 3 and sum(times) < 2:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def share_of_the_psd_proof(job):
    """Of the best of three profiled runs, what goes to proving that the Gram matrix is PSD."""
    runs = []
    while len(runs) < 3 and sum(whole for whole, _ in runs) < 2:
        (profile := cProfile.Profile()).runcall(job)
        seconds = {entry.code: entry.totaltime for entry in profile.getstats()}
        runs.append((seconds[job.__code__], seconds[FromGram._is_definite.__code__]))
    whole, proof = min(runs)
    return proof / whole


def row(name, n, kernels, C, quick):
    X, y = mixture(n)
    gram = sum(pairwise_kernels(X, metric=kind, **settings) for kind, settings in kernels)
    gram = (gram + gram.T) / 2
    from_data, found = timed(lambda: verify.dual_svm(X, y, [spec(*each) for each in kernels], C))
    from_gram, other = timed(lambda: verify.dual_svm(gram, y, "precomputed", C))
    assert found.status == other.status == "optimal"
    K, l1, size = (
        gram * np.outer(y, y) + np.eye(n) * (1 / C if C else 0),
        float(found.l1_enclosure[0]),
        len(found.support),
    )

    def against(peer, feasible):
        if not feasible:
            return "not run"
        seconds, value = timed(lambda: peer(K))
        wrong = "" if abs(float(value) / l1 - 1) < 1e-6 else " (its q is off)"
        return (
            f"{seconds * 1e3:,.1f}: {seconds / from_data:.1f}× / {seconds / from_gram:.1f}×{wrong}"
        )

    kind, settings = kernels[0]
    svc = (
        timed(lambda: SVC(kernel=kind, C=C or 1e6, **settings).fit(X, y))[0] * 1e3
        if len(kernels) == 1
        else None
    )
    cells = [
        name,
        f"{n:,}",
        size,
        f"{from_data * 1e3:,.1f}",
        f"{from_gram * 1e3:,.1f}",
        f"{share_of_the_psd_proof(lambda: verify.dual_svm(gram, y, 'precomputed', C)):.0%}",
        against(by_cvxpy, n <= (300 if quick else 2000)),
        against(by_nnls_then_mpmath, n <= (300 if quick else 2000) and size <= 350),
        against(by_libsvm_then_arb, True),
        against(lambda K: by_libsvm_then_arb(K, "approx"), True),
        f"{svc:,.1f}" if svc else "–",
    ]
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def whole_command(n, *options):
    X, y = mixture(n)
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "points.csv"), np.column_stack([X, y]), "%.6f", ",")
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "verify", "data", path, *options],
            check=True,
            capture_output=True,
        )
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
    print(
        f"| {n:,} | {' '.join(options) or 'none'} | {time.perf_counter() - start:.1f} | {peak} |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--quick", action="store_true", help="leave out the slow peers and the largest sizes"
    )
    quick = parser.parse_args().quick
    print("| Rows | Options of `data` | Seconds | Peak MiB so far |\n|---|---|---|---|")
    whole_command(300)
    whole_command(2000, "--kernel", "rbf:gamma=0.012")
    if not quick:
        whole_command(20_000, "--kernel", "rbf:gamma=0.022")
        whole_command(2000)
    print(
        "\nMilliseconds; after a peer's, how many times faster we are from data / from a Gram matrix.\n"
    )
    print(
        "| Kernel | n | Support | From data | From Gram | Of that, PSD | cvxpy + Clarabel | NNLS + mpmath "
        "| LIBSVM + `arb_mat.solve` | The same, `approx` | `SVC` |\n" + "|---" * 11 + "|"
    )
    with threadpool_limits(1):
        for case in CASES:
            if case[1] <= 2000 or not quick:
                row(*case, quick)


if __name__ == "__main__":
    main()
