"""Counterexamples from the other side of the same semidefinite program.

A statement that is linear in inner products fails exactly where some PSD matrix of those products
breaks it. The matrix's Cholesky factor then gives the vectors.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product
from math import isqrt
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from ..logic.evaluator import Evaluator
from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Polynomial
from ..logic.substitution import call, index_for, substitute, unfold
from ..logic.terms import REAL, And, Apply, Each, Eq, Lambda, Number, Relation, Sum, Term, Variable
from ..logic.values import value
from ..notation.abbreviations import psd
from ..notation.arrays import Array
from ..notation.structure import atoms_of, is_abbreviated
from ..numerics.ldl import ldl
from ..numerics.rationals import as_fmpq
from ..tactics.statement import Statement
from .consequences import vectors_of
from .exact_points import exact_points
from .semidefinite import MatrixInequalities, at, floats_at
from .setting import InnerProduct

Guess = dict[Any, Any]  # an example, which may or may not refute the statement
PARAMETERS = [fmpq(text) for text in ("1", "1/2", "2", "1/10", "10", "3/2", "0", "-1")]
MAX_SETTINGS, BOUND = 40, 1000  # values tried for the parameters, and the largest inner product


def guesses(statement: Statement) -> Iterator[Guess]:
    """Examples on which the statement may be false. Its parameters are tried at simple values."""
    formulas = _without_definitions([*statement.premises, statement.shows])
    relations = [x for formula in formulas[:-1] for x in _relations(formula)]
    matrices = [
        Array(x.third, (x.second,) * 2)
        for x in formulas
        if is_abbreviated(x) and x.first == psd.abbreviation
    ]
    for goal in _relations(formulas[-1]):
        monomials = [m for x in (goal, *relations) for m in normal_difference(x).coefficients]
        free = frozenset().union(
            *(
                x.free
                for m in monomials
                for x in m
                if not isinstance(x, Sum) and (len(m) > 1 or not isinstance(x, Variable | Apply))
            )
        )
        names = [x for x in statement.variables if x in free and isinstance(x.sort, str)]
        choices = sorted(
            product(PARAMETERS, repeat=min(len(names), 4)),
            key=lambda x: sum(map(PARAMETERS.index, x)),
        )
        settings = (dict(zip(names, choice, strict=False)) for choice in choices)
        allowed = (x for x in settings if len(x) == len(names) and _is_allowed(x, relations))
        for numbers in islice(allowed, MAX_SETTINGS):
            fixed = {x: Number(a) for x, a in numbers.items()}
            for side in (1, -1)[: 1 + isinstance(goal, Eq)]:
                gap = normal_difference(substitute(goal, fixed)) * side
                program = _Moments(gap, [substitute(x, fixed) for x in relations], matrices)
                yield from ({**numbers, **example} for example in program.examples())


def _is_allowed(numbers: Mapping[Variable, fmpq], relations: Sequence[Term]) -> bool:
    in_sort = all(x.sort == REAL or a.denominator == 1 for x, a in numbers.items())
    own = (x for x in relations if x.free <= numbers.keys())
    env = {x: value(Number(a), {}) for x, a in numbers.items()}
    return in_sort and all(Evaluator().truth(x, env) for x in own)


def _relations(formula: Term) -> list[Term]:
    """The relations that a formula joins, through abbreviations and over ranges of fixed length."""
    plain = unfold(formula)
    if isinstance(plain, Each) and all(isinstance(end, Number) for end in plain.args[1:]):
        indices = range(int(plain.second.value), int(plain.third.value) + 1)
        return [x for index in indices for x in _relations(call(plain.first, index))]
    if isinstance(plain, And):
        return [x for part in plain.args for x in _relations(part)]
    return [plain] if isinstance(plain, Relation) else []


def _without_definitions(formulas: list[Term]) -> list[Term]:
    """With each vector that a hypothesis defines replaced. An instance works those out by itself."""
    for position in range(len(formulas) - 1):
        if isinstance(formula := unfold(formulas[position]), Each):
            i = index_for(formula.first, formula.free)
            if isinstance(equation := call(formula.first, i), Eq) and isinstance(
                equation.first, Apply
            ):
                vector, entry = equation.first.first, equation.second
                if (
                    equation.first.args[1:] == (i,)
                    and isinstance(vector, Variable)
                    and vector not in entry.free
                ):
                    formulas = [substitute(x, {vector: Lambda(i, entry)}) for x in formulas]
    return formulas


class _Moments:
    """The program in which each atom is an unknown, the relations hold and the gap is negative."""

    def __init__(
        self, gap: Polynomial, relations: Sequence[Term], matrices: Sequence[Array]
    ) -> None:
        self.system, self.unknowns = MatrixInequalities(), dict[Term, Polynomial]()
        sizes = vectors_of([gap, *map(normal_difference, relations)], [])
        # A size follows from the rank.
        relations = [x for x in relations if not x.free <= sizes.keys()]
        polynomials = [gap, *map(normal_difference, relations)]
        self.vectors = vectors_of(polynomials, [])
        self.is_linear = all(each.degree <= 1 for each in polynomials)
        self.blocks: list[tuple[InnerProduct, Any]] = []
        for size, vectors in self.vectors.items():
            for K in (
                None,
                *(x for x in matrices if x.shape[0] == size and isinstance(x.family, Variable)),
            ):
                inner, block = InnerProduct(K, vectors), self.system.semidefinite(len(vectors))
                self.blocks.append((inner, block))
                for (a, u), (b, v) in product(enumerate(vectors), repeat=2):
                    self.unknowns |= dict.fromkeys(atoms_of(normal(inner.of(u, v))), block[a][b])
                self.system.nonnegative(
                    Polynomial.total(row[k] * fmpq(-1, BOUND) for k, row in enumerate(block)) + 2
                )
        self.scalars = [x for each in polynomials for x in atoms_of(each) if x not in self.unknowns]
        self.unknowns |= {x: self.system.unknown() for x in dict.fromkeys(self.scalars)}
        self.system.nonnegative(self._affine(gap) * -1)
        for relation, polynomial in zip(relations, polynomials[1:], strict=True):
            if polynomial.degree and isinstance(relation, Eq):
                self.system.equations.append(self._affine(polynomial))
            elif polynomial.degree:
                self.system.nonnegative(self._affine(polynomial))

    def _affine(self, polynomial: Polynomial) -> Polynomial:
        return Polynomial.total(self.unknowns[m[0]] * c if m else c for m, c in polynomial.items())

    def examples(self) -> Iterator[Guess]:
        """From the rounded Cholesky factors, with more and more digits; and then from exact solutions."""
        cells = [*self.scalars, *(vector[1] for each in self.vectors.values() for vector in each)]
        if not (self.is_linear and self.vectors and all(map(_cell, cells))) or not all(
            isinstance(x, Variable) for x in self.vectors
        ):
            return
        if (point := self.system.in_floats()) is None:
            return
        for digits in (1, 2, 3, 5, 8, 12):
            scale = max(*map(abs, point), 1e-9)

            def rounded(number: float, size: float, digits: int = digits) -> fmpq:
                places = digits - int(np.floor(np.log10(size))) - 1
                return as_fmpq(round(Fraction(number), places))

            factors = []
            for _, block in self.blocks:
                spectrum, axes = np.linalg.eigh(floats_at(block, point))
                factor = np.linalg.qr((axes * np.sqrt(spectrum.clip(0))).T)[1].T
                factors.append(fmpq_mat([[rounded(x, scale**0.5) for x in row] for row in factor]))
            yield self._example([rounded(x, scale) for x in point], factors)
        for exact in islice(exact_points(self.system), 3):
            yield self._example(
                exact, [_exact_factor(at(block, exact)) for _, block in self.blocks]
            )

    def _example(self, point: Sequence[fmpq], factors: Sequence[fmpq_mat]) -> Guess:
        example: Guess = {}

        def assign(entry: Term, number: fmpq) -> None:
            variable, indices = _cell(entry) or (None, ())
            example.setdefault(variable, {})[indices] = number

        for atom in self.scalars:
            assign(atom, self.unknowns[atom].at(point))
        for (inner, _), factor in zip(self.blocks, factors, strict=True):
            if inner.matrix is None:
                rows, example[inner.vectors[0].shape[0]] = factor, {(): factor.ncols()}
                for (a, vector), k in product(enumerate(inner.vectors), range(factor.ncols())):
                    assign(vector[k + 1], factor[a, k])
            elif rows.rank() == rows.nrows():
                dual = rows.transpose() * (rows * rows.transpose()).inv() * factor
                example[inner.matrix.family] = (dual * dual.transpose()).tolist()
        return example


def _cell(entry: Term) -> tuple[Any, tuple[int, ...]] | None:
    """The variable and the indices, if the term is a variable or an entry at fixed indices."""
    variable, *indices = entry.args if isinstance(entry, Apply) else [entry]
    if not isinstance(variable, Variable) or any(index.free for index in indices):
        return None
    return variable, tuple(value(index, {}) for index in indices)


def _exact_factor(matrix: list[list[fmpq]]) -> fmpq_mat:
    """F with FFᵀ = the matrix. A pivot is seldom a square, so it is split into several."""
    columns = []
    for _, pivot, vector in ldl(matrix) or ():
        rest = int(pivot.p * pivot.q)
        while rest:
            columns.append([x * (root := isqrt(rest)) / pivot.q for x in vector])
            rest -= root * root
    return fmpq_mat(columns or [[0] * len(matrix)]).transpose()
