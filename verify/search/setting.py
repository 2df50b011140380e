"""What one search works with: relations, inner products, and perhaps an index that is summed over."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from ..library.inner_products import form_is_nonnegative, norm_is_nonnegative
from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem
from ..logic.substitution import call, fresh, head_form
from ..logic.terms import Apply, Mul, Number, Sum, Term, Variable
from ..notation.arrays import Array, indices_for, integer, summation, tabulate
from ..notation.structure import atoms_of
from ..tactics.facts import Fact
from ..tactics.scope import Scope
from ..tactics.state import ProofState


def within[T](scope: Scope, step: Callable[[], T]) -> T:
    """What a function of proof steps returns, when it is run with only this scope."""
    results: list[T] = []
    ProofState(scope).run(lambda: results.append(step()), [])
    return results[0]


@dataclass(eq=False)
class Known:
    """A relation that the search may use. Most are not used, so its proof waits until it is."""

    formula: Term
    prove: Callable[[], Fact]

    @staticmethod
    def of(theorem: Theorem) -> Known:
        return Known(theorem.formula, lambda: Fact(theorem))

    @cached_property
    def fact(self) -> Fact:
        return self.prove()

    @cached_property
    def polynomial(self) -> Polynomial:
        return normal_difference(head_form(self.formula))

    @property
    def kind(self) -> type:
        return type(head_form(self.formula))


@dataclass(eq=False)
class InnerProduct:
    """uᵀv, or uᵀKv for a `matrix` that is PSD, on the vectors of one size that a problem has."""

    matrix: Array | None
    vectors: list[Array]
    is_psd: Fact | None = None

    def of(self, left: Array, right: Array) -> Term:
        return left.T @ right if self.matrix is None else left.T @ self.matrix @ right

    def nonnegative(self, vector: Array) -> Fact:
        """That a vector's product with itself is nonnegative."""
        if self.matrix is None or self.is_psd is None:
            return norm_is_nonnegative(vector, vector.shape[0])
        return form_is_nonnegative(self.is_psd, vector)


@dataclass
class Scopes:
    """`outer` is what is known. `inner` adds what is known of one `index` from 1 to `count`."""

    outer: Scope
    index: Variable | None = None
    count: Term = field(default_factory=lambda: Number(1))
    pointwise: Sequence[Theorem] = ()
    entrywise: bool = False  # is a dot product of that size taken entry by entry too?

    @cached_property
    def inner(self) -> Scope:
        if self.index is None:
            return self.outer
        return self.outer.fixing(self.index, Number(1), self.count).knowing(self.pointwise)

    def for_(self, term: Term) -> Scope:
        """The scope in which to prove something about the term."""
        return self.inner if self.index in term.free else self.outer

    def summand(self, atom: Term) -> Polynomial | None:
        """f(index), if the atom is a sum of f over the index's range, and no inner product."""
        if self.index is None or (vectors_in(atom) and not self.entrywise):
            return None
        return summand_of(atom, self.index, self.count)

    def terms_of(self, polynomial: Polynomial) -> Polynomial:
        """The part of a polynomial that has sums over the index, with each replaced by its term."""
        parts = []
        for monomial, coefficient in polynomial.items():
            factor = Polynomial([(tuple(x for x in monomial if not self.summand(x)), coefficient)])
            parts += [factor * term for term in map(self.summand, monomial) if term]
        return Polynomial.total(parts)

    def has_sum(self, polynomial: Polynomial) -> bool:
        return any(map(self.summand, atoms_of(polynomial)))


def _opened(atom: Term) -> tuple[dict[Variable, Term], Sequence[Term]]:
    """The size of each index of a nested sum from 1, and its summand's factors."""
    sizes: dict[Variable, Term] = {}
    while isinstance(atom, Sum) and atom.second == Number(1):
        index = fresh(integer("i"), {*atom.free, *sizes})
        sizes[index], atom = atom.third, call(atom.first, index)
    return sizes, atom.args if isinstance(atom, Mul) else [atom] * (atom != Number(1))


@lru_cache(maxsize=1 << 14)
def summand_of(atom: Term, index: Variable, count: Term) -> Polynomial | None:
    """What `Scopes.summand` gives."""
    sizes, factors = _opened(atom)
    own = [each for each, size in sizes.items() if size == count]
    if len(own) != 1 or index in atom.free:
        return None
    body: Term = Mul(*factors)
    for other in sizes.keys() - own:
        body = summation(other, sizes[other], body)
    return normal(tabulate({own[0]: count}, body)[index])


@lru_cache(maxsize=1 << 14)
def vectors_in(atom: Term) -> tuple[Array, ...]:
    """u and v, if the atom is Σ u[i]·v[i] or Σ Σ u[i]·K[i, j]·v[j]. Either may be all ones."""
    sizes, factors = _opened(atom)
    if len(set(sizes.values())) != 1 or len(sizes) > 2:
        return ()
    if not all(isinstance(x, Apply) and len(set(x.args)) == len(x.args) for x in factors):
        return ()
    (size,), vectors = set(sizes.values()), list[Array]()
    if len(sizes) == 2 and sum(sizes.keys() <= x.free for x in factors) != 1:
        return ()
    for index in sizes:
        own = [x for x in factors if sizes.keys() & x.free == {index}]
        if len(own) > (wanted := 3 - len(sizes)):
            return ()
        vectors += [vector_of(index, size, x) for x in (*own, *[Number(1)] * (wanted - len(own)))]
    return tuple(vectors)


def vector_of(index: Variable, size: Term, entry: Term) -> Array:
    """The vector with this entry, written in one way whatever its index is called."""
    vector = tabulate({index: size}, entry)
    (own,) = indices_for(1, [vector])
    return tabulate({own: size}, vector[own])


def atoms_within(terms: Sequence[Term]) -> Iterator[Term]:
    """The atoms of the terms' normal forms, and those inside their roots, inverses and maxima."""
    pending = list(dict.fromkeys(atom for term in terms for atom in atoms_of(normal(term))))
    for atom in pending:
        yield atom
        if not isinstance(atom, Apply) and all(isinstance(x.sort, str) for x in atom.args):
            inner = dict.fromkeys(x for operand in atom.args for x in atoms_of(normal(operand)))
            pending += [x for x in inner if x not in pending]
