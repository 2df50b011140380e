"""What the hypotheses say of inner products: symmetry, signs, linear relations and optimality."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, product

from ..library import inner_products as lemmas
from ..library import optima
from ..library.sums import count, unit
from ..library.svm import DUAL_SVMS, SVM
from ..logic.normal import normal
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem
from ..logic.substitution import call, head_form, index_for, unfold
from ..logic.terms import Apply, Eq, Max, Number, Relation, Sum, Term, Variable
from ..notation.abbreviations import psd, total
from ..notation.arrays import Array, indices_for, integer, summation
from ..notation.structure import atoms_of, subterms
from ..tactics.derived import difference
from ..tactics.facts import Fact
from ..tactics.residual import Stuck
from ..tactics.scope import Scope
from ..tactics.steps import derive, fix, know
from .setting import InnerProduct, Known, Scopes, vector_of, vectors_in, within

_PROGRAMS = {program.optimal.abbreviation: program for program in DUAL_SVMS.values()}
MAX_PAIRED = 8  # SVMs, or inequalities between vectors, up to which each two are combined


def optima_in(scope: Scope) -> list[SVM]:
    """Each SVM that is known to be at its optimum."""
    found = {}
    for theorem in scope.known:
        if isinstance(use := theorem.formula, Apply) and (program := _PROGRAMS.get(use.first)):
            size, *operands = use.args[1:]
            shapes = (len(getattr(each, "shape", ())) * (size,) for each in program.arguments)
            pairs = zip(operands, shapes, strict=True)
            found[use] = svm = program.solution(
                *(Array(x, shape) if shape else x for x, shape in pairs)
            )
            svm.optimal = Fact(theorem)
    return list(found.values())


def prepare(svm: SVM, with_norm: bool) -> None:
    """Know what the lemmas on an optimum need, and the sign of Σα. Raises Stuck."""
    lemmas.combination_is_psd(svm.K)
    derive(total(svm.alpha) >= 0) if svm.y is not None else know(optima.positive(svm))
    if with_norm:
        know(svm.l1_is_total)


def _known(scopes: Scopes, formula: Term, prove: Callable[[], Fact]) -> Known:
    return Known(formula, lambda: within(scopes.for_(formula), prove))


def of_optimality(
    scopes: Scopes, svms: Sequence[SVM], directions: Sequence[Array] = ()
) -> Iterator[Known]:
    """That no step towards another SVM's α gains anything; nor one in the nonnegative `directions`."""
    for svm in svms:
        alpha = svm.alpha
        if svm.cap is not None:
            yield _known(scopes, svm.q <= total(alpha), partial(_from_the_origin, svm))
            for other in (x for x in _competitors(svm, svms) if x.cap is not None):
                weights = other.alpha if other.cap == svm.cap else svm.cap / other.cap * other.alpha
                gain = total(weights) - total(alpha) <= weights.T @ svm.K @ alpha - svm.q
                yield _known(scopes, gain, partial(_within_the_box, svm, other, weights))
            continue
        yield _known(
            scopes, Eq(total(alpha), optima.inner(svm, alpha, alpha)), partial(optima.tight, svm)
        )
        for weights in _directions(svm, svms, directions):
            margin = total(weights) <= optima.inner(svm, weights, alpha)
            yield _known(scopes, margin, partial(optima.margins, svm, weights))


def norm_bounds(
    scopes: Scopes, svms: Sequence[SVM], directions: Sequence[Array]
) -> Iterator[Known]:
    """What each optimum says of another vector's norm alone. That spares a certificate the mixed products."""
    for svm in (x for x in svms if x.cap is None):
        for weights in _directions(svm, svms, directions):
            bound = total(weights) ** 2 <= total(svm.alpha) * optima.inner(svm, weights, weights)
            yield _known(scopes, bound, partial(optima.norm_bound, svm, weights))


def _competitors(svm: SVM, svms: Sequence[SVM]) -> list[SVM]:
    """The other SVMs whose α meets this one's equation, if it has one."""
    others = (x for x in svms if x is not svm and x.alpha.shape == svm.alpha.shape)
    if len(svms) > MAX_PAIRED:  # an α that was trained without a kernel has no bound in it
        others = (x for x in others if _kernels_in(svm.K) <= _kernels_in(x.K))
    return [x for x in others if svm.y in (None, x.y)]


def _kernels_in(matrix: Array) -> set[Variable]:
    return {x for x in matrix.family.free if not isinstance(x.sort, str)}


def _directions(svm: SVM, svms: Sequence[SVM], more: Sequence[Array]) -> list[Array]:
    return [x.alpha for x in _competitors(svm, svms)] + [
        x for x in more if x.shape == svm.alpha.shape and svm.y is None
    ]


def differences(svms: Sequence[SVM]) -> Iterator[tuple[SVM, SVM, Array]]:
    """For each two hinge optima, the vector that is null if the programs are the same but for scale."""
    for one, other in combinations((x for x in svms if x.cap is not None), 2):
        if one.alpha.shape == other.alpha.shape:
            yield one, other, one.cap / other.cap * other.alpha - one.alpha


def _from_the_origin(svm: SVM) -> Fact:
    gain = optima.no_gain(svm, 0 * svm.alpha)
    return Fact(derive(svm.q <= total(svm.alpha), by=gain).theorem, ("Shrinking α gains nothing",))


def _within_the_box(svm: SVM, other: SVM, weights: Array) -> Fact:
    (i,) = indices_for(1, [weights, svm.K, *(x.formula for x in (svm.optimal, other.optimal))])
    with fix(i, weights.shape[0]):
        derive(
            weights[i] <= svm.cap, by=derive(other.alpha[i] <= other.cap) * (svm.cap / other.cap)
        )
    return optima.no_gain(svm, weights)


def vectors_of(
    polynomials: Sequence[Polynomial], extra: Sequence[Array]
) -> dict[Term, list[Array]]:
    """The vectors that the polynomials have inner products of, by size."""
    atoms = dict.fromkeys(atom for each_one in polynomials for atom in atoms_of(each_one))
    by_size: dict[Term, list[Array]] = {}
    for vector in dict.fromkeys([*(x for atom in atoms for x in vectors_in(atom)), *extra]):
        by_size.setdefault(vector.shape[0], []).append(vector)
    return by_size


def inner_products(
    psd_facts: Sequence[Theorem], vectors: dict[Term, list[Array]]
) -> list[InnerProduct]:
    """The dot product for each size, and the form of each matrix that is known to be PSD."""
    products = [InnerProduct(None, each_size) for each_size in vectors.values()]
    for theorem in {each_one.formula: each_one for each_one in psd_facts}.values():
        _, size, family = theorem.formula.args
        if size in vectors:
            products.append(InnerProduct(Array(family, (size, size)), vectors[size], Fact(theorem)))
    return products


def narrowed(inner: InnerProduct, polynomials: Sequence[Polynomial]) -> InnerProduct:
    """The form of a matrix, on only those vectors that the polynomials have beside its kernels."""
    if inner.matrix is None or not (kernels := _kernels_in(inner.matrix)):
        return inner
    atoms = (x for each in polynomials for x in atoms_of(each) if kernels & x.free)
    met = {vector for atom in atoms for vector in vectors_in(atom)}
    return replace(inner, vectors=[x for x in inner.vectors if x in met])


def psd_facts(scope: Scope) -> list[Theorem]:
    """The theorems that say that a matrix is PSD."""
    uses = (x for x in scope.known if isinstance(x.formula, Apply))
    return [x for x in uses if x.formula.first == psd.abbreviation]


def identities(
    scopes: Scopes, products: Sequence[InnerProduct], atoms: set[Term], point: Variable | None
) -> Iterator[Known]:
    """Equations that give these atoms a simpler form: by symmetry, or from I, 𝟏 or a unit vector."""
    mentioned = subterms([*atoms, *(x.matrix.family for x in products if x.matrix)])
    has_identity = lemmas.identity.abbreviation in mentioned or any(
        isinstance(x, Max) for x in mentioned
    )
    joined: dict[frozenset[Array], set[Variable]] = defaultdict(set)  # by which matrices
    for atom in atoms:
        joined[frozenset(vectors_in(atom))] |= atom.free
    for each_one in products:
        vectors, K, size = each_one.vectors, each_one.matrix, each_one.vectors[0].shape[0]
        axis = unit(size, point) if point is not None and size == scopes.count else None
        if K is not None:
            kernels = _kernels_in(K)
            for u, v in combinations(vectors, 2):
                if axis in (u, v) or kernels & joined[frozenset([u, v])]:
                    swap = partial(lemmas.symmetric, K, u, v, size)
                    yield _known(scopes, Eq(each_one.of(u, v), each_one.of(v, u)), swap)
            if axis is not None:
                yield _known(
                    scopes,
                    Eq(each_one.of(axis, axis), K[point, point]),
                    partial(lemmas.units_pick_entry, K, point, point, size),
                )
            continue
        for u, v in product(vectors, repeat=2) if has_identity else ():
            through = Eq(u.T @ lemmas.identity(size) @ v, u.T @ v)
            yield _known(scopes, through, partial(lemmas.identity_in_form, u, v, size))
        if axis is not None:
            yield _known(scopes, Eq(total(axis), 1), partial(lemmas.unit_total, point, size))
            yield _known(scopes, Eq(axis.T @ axis, 1), partial(lemmas.unit_norm, point, size))
        with suppress(Stuck):
            yield Known.of(within(scopes.outer, partial(count, size)).theorem)


def of_entries(scopes: Scopes, products: Sequence[InnerProduct]) -> Iterator[Known]:
    """Sums of what holds entry by entry: of an equation times a vector, or of one or two inequalities."""
    for dot in (each_one for each_one in products if each_one.matrix is None):
        size, equations, inequalities = dot.vectors[0].shape[0], list[Array](), list[Array]()
        for formula in dict.fromkeys(unfold(theorem.formula) for theorem in scopes.inner.ranged):
            i = index_for(formula.first, formula.free)
            relation = head_form(call(formula.first, i))
            if formula.args[1:] == (Number(1), size) and isinstance(relation, Relation):
                vector = vector_of(i, size, difference(relation))
                if _is_combination(vector, dot.vectors, isinstance(relation, Eq)):
                    (equations if isinstance(relation, Eq) else inequalities).append(vector)
        ones = vector_of(integer("i"), size, Number(1))
        pairs = [(ones, vector) for vector in inequalities]
        pairs += combinations(inequalities * (len(inequalities) <= MAX_PAIRED), 2)
        for u, v in pairs:
            yield _known(scopes, u.T @ v >= 0, partial(_summed, u, v))
        same_size = (x for x in products if x.vectors is dot.vectors)
        for each_one, zero, other in product(same_size, equations, dot.vectors):
            yield _known(
                scopes, Eq(each_one.of(zero, other), 0), partial(_orthogonal, each_one, zero, other)
            )


def _is_combination(vector: Array, vectors: Sequence[Array], may_be_new: bool) -> bool:
    """Is it a linear combination of the vectors and 𝟏? An equation may bring in others."""
    sums = [atom for atom in atoms_of(normal(total(vector))) if isinstance(atom, Sum)]
    found = [
        set(vectors_in(atom)) - {vector_of(integer("i"), vector.shape[0], Number(1))}
        for atom in sums
    ]
    is_linear = all(
        vectors_in(atom) and len(own) <= 1 for atom, own in zip(sums, found, strict=True)
    )
    squares = normal(vector.T @ vector)
    return (
        is_linear
        and all(vectors_in(x) or not isinstance(x, Sum) for x in atoms_of(squares))
        and (may_be_new or set(vectors).issuperset(x for own in found for x in own))
    )


def _summed(u: Array, v: Array) -> Fact:
    (i,) = indices_for(1, [u, v])
    with fix(i, u.shape[0]) as entries:
        derive(u[i] * v[i] >= 0, by=derive(u[i] >= 0) * derive(v[i] >= 0))
    return Fact(derive(u.T @ v >= 0, by=entries).theorem, ("entry by entry",))


def _orthogonal(inner: InnerProduct, zero: Array, other: Array) -> Fact:
    (i, j), size = indices_for(2, [zero, other, inner.matrix or 0]), zero.shape[0]
    image = other[i] if inner.matrix is None else summation(j, size, inner.matrix[i, j] * other[j])
    with fix(i, size) as entries:
        know(derive(Eq(zero[i], 0)) * image)
    return Fact(derive(Eq(inner.of(zero, other), 0), by=entries).theorem, ("entry by entry",))
