"""`KernelSumClassifier` against scikit-learn's `SVC` on the summed Gram matrix, in one run.

    python benchmarks/classifier.py [--rows 200 2000 10000] [--digits 15] [--seed 0]

SVC's times include building its matrices. Each model predicts 2,000 new rows. A time is the best of
three, or a single run where that takes over two seconds. Memory is what our `fit` allocates at most.
"""

import argparse
import tracemalloc
from itertools import product

from sklearn.datasets import make_classification
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from solver import timed

import verify

ONE = [("rbf", {"gamma": 0.05})]
EIGHT = [
    *(("rbf", {"gamma": gamma}) for gamma in (0.01, 0.02, 0.05, 0.1, 0.2)),
    *(("poly", {"degree": degree, "gamma": 0.05, "coef0": 1}) for degree in (2, 3)),
    ("linear", {}),
]
NEW_ROWS = 2000


def summed(kernels, left, right):
    total = 0
    for kind, settings in kernels:
        total += pairwise_kernels(left, right, metric=kind, **settings)
    return total


def row(n, kernels, noise, options):
    X, y = make_classification(
        n + NEW_ROWS, 20, n_informative=10, class_sep=2, flip_y=noise, random_state=options.seed
    )
    X = scale(X)
    X, new, y, truth = X[:n], X[n:], y[:n], y[n:]
    names = [f"{kind}:{','.join(f'{a}={b}' for a, b in each.items())}" for kind, each in kernels]
    ours = verify.KernelSumClassifier(names, C=1, digits=options.digits)
    fit, _ = timed(lambda: ours.fit(X, y))
    predict, predicted = timed(lambda: ours.predict(new))
    peer_fit, peer = timed(lambda: SVC(kernel="precomputed").fit(summed(kernels, X, X), y))
    peer_predict, by_peer = timed(lambda: peer.predict(summed(kernels, new, X)))
    tracemalloc.start()
    ours.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1] >> 20
    tracemalloc.stop()
    return [
        f"{n:,}",
        len(kernels),
        "noisy" if noise else "clean",
        f"{len(ours.support_):,}",
        ours.solution_.digits,
        f"{fit * 1000:,.0f} / {peer_fit * 1000:,.0f}: {peer_fit / fit:.1f}×",
        f"{predict * 1000:,.1f} / {peer_predict * 1000:,.1f}: {peer_predict / predict:.1f}×",
        f"{(predicted == truth).mean():.3f} / {(by_peer == truth).mean():.3f}",
        peak,
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[200, 2000, 10_000])
    parser.add_argument("--digits", type=int)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Rows | Kernels | Labels | Support | Digits | `fit` | `predict` | Accuracy | MiB |")
    print("|---" * 9 + "|")
    for case in product(options.rows, [ONE, EIGHT], [0, 0.2]):
        print("| " + " | ".join(map(str, row(*case, options))) + " |", flush=True)
