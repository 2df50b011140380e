"""The classifier is a scikit-learn estimator, and its bound on errors is never too low."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from sklearn.datasets import load_breast_cancer, load_iris, make_classification
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics.pairwise import pairwise_kernels, rbf_kernel
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.utils.estimator_checks import parametrize_with_checks

import verify
from tests.helpers.svm import clusters
from verify import KernelSumClassifier
from verify.svm import solver

KERNELS = {
    "rbf:gamma=0.5": lambda X, Z: rbf_kernel(X, Z, gamma=0.5),
    "rbf:gamma=4,columns=1": lambda X, Z: rbf_kernel(X[:, :1], Z[:, :1], gamma=4),
    "poly:degree=3,gamma=0.2,coef0=1": lambda X, Z: (0.2 * X @ Z.T + 1) ** 3,
    "cosine": lambda X, Z: pairwise_kernels(X, Z, "cosine"),
    "linear": lambda X, Z: X @ Z.T,
}


def weights_by_nnls(labelled, C):
    factor = cholesky(labelled + np.eye(len(labelled)) / C)
    return nnls(factor, solve_triangular(factor, np.ones(len(factor)), trans="T"), maxiter=10**5)[0]


def noisy(n, seed=0):
    X, y = make_classification(n, 6, flip_y=0.3, random_state=seed)
    return X, 2 * y - 1


@parametrize_with_checks([KernelSumClassifier()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@given(
    st.integers(0, 10**6),
    st.integers(4, 24),
    st.sets(st.sampled_from(list(KERNELS)), min_size=1),
    st.sampled_from([0.05, 1, 300]),
)
def test_every_row_that_refitting_gets_wrong_is_counted(seed, n, names, C):
    X, y = clusters(n, 3, gap=seed % 3, seed=seed)
    y = np.where(np.asarray(y) == max(y), 1, -1)
    labelled = sum(KERNELS[name](X, X) for name in names) * np.outer(y, y)
    others = [np.delete(np.arange(n), k) for k in range(n)]
    margins = [
        labelled[k, at] @ weights_by_nnls(labelled[np.ix_(at, at)], C)
        for k, at in enumerate(others)
    ]
    model = KernelSumClassifier(sorted(names), C=C).fit(X, y)
    assert set(np.flatnonzero(np.array(margins) <= 0)) <= set(model.may_err_)
    shares = weights_by_nnls(labelled, C) * (labelled.diagonal() + 1 / C)
    assert (shares > 1.01).sum() <= model.leave_one_out_ <= (shares > 0.99).sum()


@pytest.mark.parametrize("C", [None, 1])
def test_the_bound_holds_for_many_classes_and_for_a_hard_margin(C):
    X, y = (each[1::2] for each in load_iris(return_X_y=True))
    model = KernelSumClassifier("rbf:gamma=1", C=C).fit(X, y)
    wrong = np.flatnonzero(cross_val_predict(model, X, y, cv=LeaveOneOut()) != y)
    assert set() < set(wrong) <= set(model.may_err_) and model.leave_one_out_ < 40
    assert [each.status for each in model.solution_] == ["optimal"] * 3


def test_a_row_that_is_just_wrong_is_counted():
    """Orthogonal points: each has margin exactly 0 when left out, and αₖKₖₖ is exactly 1."""
    for C in (None, 3):
        assert KernelSumClassifier("linear", C=C).fit(np.eye(6), [0, 1] * 3).leave_one_out_ == 6


def test_the_bound_says_something_on_real_data():
    X, y = load_breast_cancer(return_X_y=True)
    assert KernelSumClassifier("rbf:gamma=auto").fit(scale(X), y).leave_one_out_ == 35


def test_names_functions_and_a_matrix_give_one_classifier():
    (X, y), (new, _) = noisy(60), noisy(20, seed=1)
    K, across = (sum(kernel(rows, X) for kernel in KERNELS.values()) for rows in (X, new))
    expected = across @ (y * weights_by_nnls(K * np.outer(y, y), 2))
    names, functions = list(KERNELS), list(KERNELS.values())
    for kernels in (names, functions, names[:2] + functions[2:]):
        found = KernelSumClassifier(kernels, C=2).fit(X, y).decision_function(new)
        assert found == pytest.approx(expected, abs=1e-7)
    model = KernelSumClassifier("precomputed", C=2).fit(K, y)
    assert model.decision_function(across) == pytest.approx(expected, abs=1e-7)
    assert model.leave_one_out_ == KernelSumClassifier(names, C=2).fit(X, y).leave_one_out_


@pytest.mark.parametrize("C", [0.01, 1, 1000])
def test_with_a_large_support_floats_enclose_what_balls_find(C):
    X, y = noisy(700)
    quick = KernelSumClassifier(["rbf:gamma=1", "linear"], C=C).fit(X, y).solution_
    exact = verify.dual_svm(X, y, ["rbf:gamma=1", "linear"], C=C, digits=20)
    assert len(quick.support) > 300 and quick.support == exact.support
    assert quick.enclosure[0] < exact.enclosure[0] < exact.enclosure[1] < quick.enclosure[1]


@pytest.mark.parametrize(
    ("kernel", "X"),
    [
        ("poly:gamma=1", [[1e3, 0]] * 3 + [[0, 1]] * 3),
        ("linear", [[1e8, 0]] * 3 + [[0, 1]] * 3),
        ("rbf:gamma=1", [[0], [0.1], [0.2], [3], [3.1], [1e10]]),
    ],
)
def test_rows_of_very_different_sizes_are_all_classified(kernel, X):
    assert KernelSumClassifier(kernel).fit(X, [0, 0, 0, 1, 1, 1]).predict(X).tolist() == [
        0,
        0,
        0,
        1,
        1,
        1,
    ]


def test_digits_that_are_not_reached_are_not_claimed(monkeypatch):
    monkeypatch.setattr(solver, "MAX_SUPPORT", 600)
    with pytest.warns(ConvergenceWarning, match="more than 600 support vectors"):
        model = KernelSumClassifier(digits=30).fit(*noisy(900))
    assert model.solution_.status == "undecided" and 5 < model.solution_.digits < 15


def test_it_works_with_frames_pipelines_searches_and_pickle():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    y = y.map({0: "malignant", 1: "benign"})
    grid = {"kernelsumclassifier__kernels": [["rbf:gamma=100"], ["rbf", "linear"]]}
    search = GridSearchCV(make_pipeline(StandardScaler(), KernelSumClassifier()), grid, cv=3).fit(
        X, y
    )
    assert list(search.best_params_.values()) == [["rbf", "linear"]] and search.best_score_ > 0.95
    copy = pickle.loads(pickle.dumps(search.best_estimator_))
    assert (copy.predict(X) == search.predict(X)).all()
    assert copy[-1].solution_ == search.best_estimator_[-1].solution_


POINTS, LABELS = [[0, 1], [1, 0], [2, 2]], ["a", "a", "b"]


@pytest.mark.parametrize(
    ("settings", "X", "y", "message"),
    [
        ({}, [[0, np.nan], *POINTS[1:]], LABELS, "contains NaN"),
        ({}, POINTS, ["a"] * 3, "only one class, a"),
        ({}, POINTS, ["a", None, "b"], "row 2 has no label"),
        ({}, POINTS, ["a", np.nan, "b"], "row 2 has no label"),
        ({}, POINTS, pd.Series(["a", "b", pd.NA]), "row 3 has no label"),
        ({"kernels": "precomputed"}, [[1, 2], [2, 1]], [0, 1], "not positive semidefinite"),
        (
            {"kernels": "precomputed", "C": 0.01},
            [[1, 2], [2, 1]],
            [0, 1],
            "not positive semidefinite",
        ),
        ({"kernels": "precomputed"}, POINTS, LABELS, "is 3 × 2"),
        ({"kernels": ["precomputed", "rbf"]}, np.eye(3), LABELS, "stands alone"),
        ({"kernels": [np.eye(3)]}, POINTS, LABELS, "pass it as X"),
        ({"kernels": lambda X, Z: -X @ Z.T}, POINTS, LABELS, "not positive semidefinite"),
        ({"kernels": lambda X, Z: 1.0}, POINTS, LABELS, r"shape \(3, 3\)"),
        ({"kernels": "rbf:gamma=1e-20", "C": None}, POINTS, LABELS, "floats cannot evaluate"),
        ({"kernels": "linear"}, [[-1e170], [1e170]], [0, 1], "floats cannot evaluate"),
        ({}, [[-1e-170], [1e-170]], [0, 1], "floats cannot evaluate"),
        ({"C": 0}, POINTS, LABELS, "C must be positive"),
        ({"time_limit": 0}, *noisy(50), "no classifier near the optimum"),
    ],
)
def test_bad_input_is_named_and_leaves_no_model(settings, X, y, message):
    model = KernelSumClassifier().fit(POINTS, LABELS).set_params(**settings)
    with pytest.raises(ValueError, match=message):
        model.fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(POINTS)


@pytest.mark.parametrize(
    ("point", "message"), [([1, 2, 3], "has 3 features"), ([0, 0], "zero under cosine")]
)
def test_a_bad_point_gets_no_prediction(point, message):
    with pytest.raises(ValueError, match=message):
        KernelSumClassifier("cosine").fit(POINTS, LABELS).predict([point])


def test_importing_verify_does_not_import_scikit_learn():
    code = "import sys, verify; verify.dual_svm([[1], [-1]], [0, 1]); assert 'sklearn' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
