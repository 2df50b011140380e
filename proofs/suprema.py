"""Rademacher complexities computed exactly, for classes of classifiers that are really trained.

The domain has four points. Every training set on it is solved, each sign vector picks its best
classifier, and the choice is handed to the claim's own statement.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any

from flint import fmpq

from verify.crosschecks.falsifier import completed
from verify.crosschecks.instances import Unmet
from verify.library.svm import alpha, d, m, n

from . import lemma_1
from .classes import B, P, R, phi, psi, y

DOMAIN = [
    (fmpq(1), fmpq(0)),
    (fmpq(3, 5), fmpq(4, 5)),
    (fmpq(-5, 13), fmpq(12, 13)),
    (fmpq(0), fmpq(-1)),
]
BOUND = 3
IDENTITY = [[int(row == column) for column in range(4)] for row in range(4)]


def features(x: tuple[Any, Any]) -> list[list[Any]]:
    """Under two kernels, each with k(x, x) = 1: an affine one, and the linear one."""
    return [[x[0] * 4 / 5, x[1] * 4 / 5, fmpq(3, 5)], [x[0], x[1], fmpq(0)]]


def sign_vectors(size: int) -> list[tuple[int, ...]]:
    """In the order of the cube: the first sign changes fastest."""
    return [signs[::-1] for signs in product((1, -1), repeat=size)]


def _kernel(u: Any, v: Any, subset: tuple[int, ...]) -> Any:
    pairs = zip(subset, features(u), features(v), strict=True)
    return sum(
        taken * sum(map(fmpq.__mul__, mine, theirs, strict=True)) for taken, mine, theirs in pairs
    )


@cache
def _trained(examples: tuple[Any, ...], subset: tuple[int, ...]) -> tuple[Any, Any] | None:
    """q, and the classifier's values on the domain."""
    matrix = [[a * b * _kernel(u, v, subset) for v, b in examples] for u, a in examples]
    try:
        solved = completed(lemma_1.lemma_1, {n: len(examples), lemma_1.svm.K: matrix})
    except Unmet:
        return None
    weights = [solved.env[alpha.family](k + 1) for k in range(len(examples))]
    pairs = list(zip(weights, examples, strict=True))
    return sum(weights), [
        sum(w * label * _kernel(u, x, subset) for w, (u, label) in pairs) for x in DOMAIN
    ]


def _members(size: int, subsets: list[tuple[int, ...]]) -> Iterator[tuple[Any, Any, Any]]:
    """Each member's training set and subset, and its values on the sample: the first `size` points."""
    for examples in combinations_with_replacement(product(DOMAIN, (1, -1)), size):
        singles = [_trained(examples, single) for single in ((1, 0), (0, 1))]
        if all(each and each[0] <= BOUND**2 for each in singles):
            for subset in subsets:
                if trained := _trained(examples, subset):
                    yield examples, subset, trained[1][:size]


def suprema(subsets: list[tuple[int, ...]]) -> dict[str, dict[Any, Any]]:
    found = {}
    for size in (2, 3):
        members = list(_members(size, subsets))
        best = [
            max(members, key=lambda member: sum(map(fmpq.__mul__, member[2], signs, strict=True)))
            for signs in sign_vectors(size)
        ]
        name = f"The exact supremum over {len(members)} trained classifiers"
        found[f"{name}, with n = {size}, m = 2, B = {BOUND} and R = 1"] = {
            n: size, m: 2, d: 3, B: BOUND, R: 1,
            phi: [[features(x)[t] for x in DOMAIN[:size]] for t in range(2)],
            psi: [[[features(x)[t] for x, _ in examples] for t in range(2)] for examples, _, _ in best],
            y: [[label for _, label in examples] for examples, _, _ in best],
            P: [subset for _, subset, _ in best],
        }  # fmt: skip
    return found


# Two identity kernels on four points: each sign vector is learnt.
ORTHOGONAL = {
    n: 4,
    m: 2,
    d: 4,
    B: 2,
    R: 1,
    phi: [IDENTITY] * 2,
    psi: [[IDENTITY] * 2] * 16,
    y: sign_vectors(4),
}


def of_sums() -> dict[str, dict[Any, Any]]:
    return suprema([(1, 1)])


def of_subsets() -> dict[str, dict[Any, Any]]:
    return suprema([(1, 0), (0, 1), (1, 1)])
