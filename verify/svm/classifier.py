"""`verify.KernelSumClassifier`."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from ..errors import BadInput
from .api import (
    MAX_KERNELS,
    check_gram_size,
    check_labels,
    checked_digits,
    clock_for,
    features_of,
    gram_of,
    ridge_of,
)
from .gram import FromGram
from .kernels import parse
from .matrices import Features, FromData, KernelSource
from .numbers import tiles
from .prediction import decisions, reproduces, signed_weights
from .solution import SolveStatus
from .solver import Solver

KernelFunction = Callable[[np.ndarray, np.ndarray], ArrayLike]
THREAD_POOLS = ThreadpoolController()


class KernelSumClassifier(ClassifierMixin, BaseEstimator):
    """The SVM of a sum of kernels, with no bias term, as a scikit-learn classifier.

    `kernels` lists names such as "rbf:gamma=0.1", and functions that take two arrays of points and
    give their kernel matrix. Or it is "precomputed", and X holds the kernel's values against the
    training points. `C` is the penalty on squared slack, or None for a hard margin. q = αᵀKα is
    certified to `digits` digits, or by default to as many as floats allow, within `time_limit` seconds.

    Once it is fitted, `solution_` is the certified solve, as from `dual_svm`. `leave_one_out_` is a
    certified bound on how many rows are misclassified when each is left out of the training, and
    `may_err_` lists the rows that it counts. More than two classes are each told from the rest, and
    `solution_` is then a list.

    >>> model = KernelSumClassifier(["rbf:gamma=1", "linear"]).fit([[-2], [-1], [1], [2]], list("aabb"))
    >>> model.predict([[-3], [3]]).tolist(), model.leave_one_out_
    (['a', 'b'], 0)
    """

    def __init__(
        self,
        kernels: str | KernelFunction | Sequence[str | KernelFunction] = "rbf",
        C: float | None = 1,
        digits: int | None = None,
        time_limit: float | None = 300,
    ) -> None:
        self.kernels, self.C, self.digits, self.time_limit = kernels, C, digits, time_limit

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self._is_precomputed()
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "solution_")

    def _listed(self) -> list[Any]:
        return list(self.kernels) if isinstance(self.kernels, list | tuple) else [self.kernels]

    def _is_precomputed(self) -> bool:
        return any(isinstance(x, str) and x == "precomputed" for x in self._listed())

    def fit(self, X: ArrayLike, y: ArrayLike) -> KernelSumClassifier:
        """Train on the rows of X and their labels. Raises ValueError, and NotSeparable."""
        for name in [x for x in vars(self) if x.endswith("_") and x[0] != "_"]:
            delattr(self, name)  # nothing of an earlier fit may outlast this one, even if it fails
        if y is not None and np.asarray(y).ndim:
            check_labels(y)
        points, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) < 2:
            raise BadInput(f"there is only one class, {self.classes_[0]}")
        if len(self.classes_) == 2:
            self._fit_two_classes(points, np.where(labels == self.classes_[1], 1.0, -1.0))
        else:  # where each class's classifier is right, only the true class has a positive value
            self._one_vs_rest = OneVsRestClassifier(clone(self)).fit(points, labels)
            models = self._one_vs_rest.estimators_
            self.may_err_ = np.unique(np.concatenate([model.may_err_ for model in models]))
            self.solution_: Any = [model.solution_ for model in models]
        self.leave_one_out_ = len(self.may_err_)
        return self

    def _fit_two_classes(self, points: np.ndarray, signs: np.ndarray) -> None:
        digits = None if self.digits is None else checked_digits(self.digits)
        ridge = ridge_of(self.C)
        clock = clock_for(self.time_limit)
        solver = Solver(self._matrix(points), signs, ridge, digits, clock)
        with THREAD_POOLS.limit(limits=1, user_api="blas"):  # NumPy's and SciPy's hinder each other
            solution = solver.solve()
        if solution.status != SolveStatus.OPTIMAL:
            if not solution.is_near_optimum:
                raise BadInput(f"no classifier near the optimum was found: {solution.reason}")
            message = f"q has only {solution.digits} certified digits: {solution.reason}"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        self.support_ = np.array(solution.support)
        self.dual_coef_ = signed_weights(solution, signs)
        self.support_vectors_ = points[self.support_[: 0 if self._is_precomputed() else None]]
        if not reproduces(lambda rows: self._values(points[rows]), solution, signs, ridge):
            raise BadInput(
                "floats cannot evaluate this classifier, since its terms cancel or underflow; "
                "standardise the features, or lower C"
            )
        self.may_err_, self.solution_ = solver.leave_one_out(), solution

    def _matrix(self, points: np.ndarray) -> KernelSource:
        listed, size = self._listed(), len(points)
        if not 0 < len(listed) <= MAX_KERNELS or not all(
            isinstance(x, str) or callable(x) for x in listed
        ):
            raise BadInput(
                f'kernels must be 1 to {MAX_KERNELS} names or functions; for a matrix, say "precomputed" '
                "and pass it as X"
            )
        if self._is_precomputed():
            if len(listed) > 1:
                raise BadInput(
                    '"precomputed" stands alone: add up the matrices, and pass their sum as X'
                )
            return FromGram([gram_of(points, size)])
        data, supplied = features_of(points, size), None
        self._named = [parse(x, points) for x in listed if isinstance(x, str)]
        self._functions = [x for x in listed if callable(x)]
        if self._functions:
            check_gram_size(size)
            name = "the matrix of the kernel functions"
            supplied = FromGram([gram_of(self._of_functions(points, points), size, name)], name)
        return (
            FromData(Features(data), self._named, supplied)
            if self._named or not supplied
            else supplied
        )

    def _of_functions(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        total = np.zeros((len(left), len(right)))
        for function in self._functions:
            if np.shape(values := function(left, right)) != total.shape:
                raise BadInput(
                    f"a kernel function must give a matrix of shape {total.shape}, not {np.shape(values)}"
                )
            total += check_array(values, input_name="of a kernel function")
        return total

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Σᵢ αᵢyᵢk(x, xᵢ) for each row x, in floats. It is positive for `classes_[1]`.

        With more than two classes, it has a column for each.
        """
        check_is_fitted(self)
        points = validate_data(self, X, reset=False, dtype=np.float64)
        if len(self.classes_) > 2:
            return self._one_vs_rest.decision_function(points)
        return self._values(points)

    def _values(self, points: np.ndarray) -> np.ndarray:
        if self._is_precomputed():
            return points @ np.bincount(self.support_, self.dual_coef_, points.shape[1])
        values = decisions(self._named, self.support_vectors_, self.dual_coef_, points)
        for at in tiles(len(points), 2e7 / len(self.support_)) if self._functions else ():
            values[at] += self._of_functions(points[at], self.support_vectors_) @ self.dual_coef_
        return values

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row."""
        values = self.decision_function(X)
        return self.classes_[values.argmax(axis=1) if values.ndim > 1 else (values > 0).astype(int)]
