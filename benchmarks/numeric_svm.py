"""Two plain SVM solvers that share no code with the product: one fast, one precise.

Both maximise Σα − ½αᵀEα over 0 ≤ α ≤ cap, and with labels y also yᵀα = 0. A batch of matrices has
the shape (batch, n, n), and a batch of numbers (batch, 1, 1).
"""

from functools import cache
from itertools import product

import numpy as np
from mpmath import mp

ZERO, FREE, CAPPED = 0, 1, 2


class DoesNotCount(Exception):
    """The instance is outside the conjecture: an optimum is missing, say."""


@cache
def faces(n, capped):
    """Every way to call each of n coordinates zero, free or capped."""
    return np.array(list(product(range(3 if capped else 2), repeat=n)))


def fast_optimum(matrices, cap, labels):
    """α for a batch of small definite matrices: the best feasible optimum of a face, in floats."""
    batch, n, _ = matrices.shape
    states = faces(n, cap is not None)
    free = states == FREE
    size = n + (labels is not None)
    system = np.zeros((batch, len(states), size, size))
    right = np.zeros((batch, len(states), size))
    system[..., :n, :n] = np.where(free[:, :, None], matrices[:, None], np.eye(n))
    right[..., :n] = free if cap is None else free + (states == CAPPED) * cap
    if labels is not None:
        system[..., :n, n] = labels[:, None] * free
        system[..., n, :n] = labels[:, None]
        system[..., n, n] = ~free.any(axis=1)
    try:
        alpha = np.linalg.solve(system, right[..., None])[..., :n, 0]
    except np.linalg.LinAlgError:
        alpha = (np.linalg.pinv(system) @ right[..., None])[..., :n, 0]
    alpha = np.clip(np.where(states == ZERO, 0, alpha), 0, cap)
    total = alpha.sum(axis=2)
    value = total - (alpha @ matrices * alpha).sum(axis=2) / 2
    if labels is not None:
        value[abs((alpha * labels[:, None]).sum(axis=2)) > 1e-9 * total] = -np.inf
    return alpha[np.arange(batch), value.argmax(axis=1)]


def eliminate(rows):
    """Make the rows triangular in place. False if their square part is not positive definite."""
    for i, row in enumerate(rows):
        if row[i] <= 0:
            return False
        for below in rows[i + 1 :]:
            if below[i]:
                below[i:] -= row[i:] * (below[i] / row[i])
    return True


def precise_optimum(matrix, cap, labels, tiny):
    """α for one PSD matrix of mpmath numbers, by principal pivoting.

    A ridge of tiny² makes the matrix definite, and a penalty of 1/tiny² stands for yᵀα = 0.
    """
    n = len(matrix)
    if labels is not None and abs(sum(labels)) == n:
        return np.full(n, mp.zero)
    matrix = matrix + np.eye(n, dtype=object) * tiny**2
    if labels is not None:
        matrix = matrix + np.outer(labels, labels) / tiny**2
    states, seen, one_at_a_time = np.full(n, FREE), set(), False
    for _ in range(100 + 20 * n):
        free = np.flatnonzero(states == FREE)
        alpha = np.array([cap if state == CAPPED else mp.zero for state in states])
        rows = np.column_stack([matrix[np.ix_(free, free)], (1 - matrix @ alpha)[free]])
        if not eliminate(rows):
            raise DoesNotCount("a kernel expression is not PSD")
        for i in reversed(range(len(free))):
            alpha[free[i]] = (rows[i, -1] - rows[i, :-1] @ alpha[free]) / rows[i, i]
        slope, wanted = 1 - matrix @ alpha, states.copy()
        wanted[(states == FREE) & (alpha < -(tiny**3))] = ZERO
        wanted[(states == ZERO) & (slope > tiny**3)] = FREE
        if cap is not None:
            wanted[(states == FREE) & (alpha > cap + tiny**3)] = CAPPED
            wanted[(states == CAPPED) & (slope < -(tiny**3))] = FREE
        changed = np.flatnonzero(wanted != states)
        if not len(changed):
            if sum(alpha) * tiny > 1:
                raise DoesNotCount("an optimum does not exist")
            return alpha
        one_at_a_time |= tuple(states) in seen  # Murty's rule is slower, but cannot cycle
        seen.add(tuple(states))
        changed = changed[:1] if one_at_a_time else changed
        states[changed] = wanted[changed]
    raise TimeoutError("too many pivots")
