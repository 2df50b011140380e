"""The normal form: a polynomial over the rationals, in atoms that are themselves normal.

Every rewriting here keeps a term's value, so equal forms mean equal values. That different
spellings reach one form is a convenience, on which no verdict depends.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count, groupby, permutations, product
from math import factorial, prod

from flint import fmpq

from .polynomial import MAX_DEGREE, Monomial, Polynomial
from .substitution import call, head_form, index_for, substitute
from .terms import (
    INTEGER,
    Add,
    And,
    Apply,
    Forall,
    Implies,
    Inverse,
    Lambda,
    Largest,
    Mul,
    Number,
    Power,
    Rejected,
    Relation,
    Sum,
    Term,
    Variable,
)

MAX_WRITTEN_OUT = 32  # a sum of at most this many terms is written out
MAX_RENAMINGS = 5040
ONE = Polynomial.of(fmpq(1))
Range = tuple[Variable, Term, Term]


@lru_cache(maxsize=1 << 17)
def normal(term: Term) -> Polynomial:
    """The normal form of a term that stands for a number."""
    term = head_form(term)
    match term:
        case Number():
            return Polynomial.of(term.value)
        case Variable():
            return _atom(term)
        case Add():
            return Polynomial.total(map(normal, term.args))
        case Mul():
            return prod(map(normal, term.args), start=ONE)
        case Power(base, exponent) if (power := _literal(exponent)) in range(MAX_DEGREE):
            return prod([normal(base)] * power, start=ONE)  # type: ignore[operator]
        case Inverse(divisor) if normal(divisor).degree == 0 and normal(divisor) != 0:
            return Polynomial.of(1 / normal(divisor).constant)
        case Sum(summand, low, high):
            return _sum(summand, normalise(low), normalise(high))
        case Largest(family, low, high):
            i = index_for(family, term.free)
            term = Largest(Lambda(i, normalise(call(family, i))), normalise(low), normalise(high))
            i = next(_canonical_indices(term))
            return _atom(Largest(Lambda(i, normalise(call(term.first, i))), *term.args[1:]))
        case Apply(family):
            return _atom(Apply(family, *map(normalise, term.args[1:])))
    return _atom(type(term)(*map(normalise, term.args)))


@lru_cache(maxsize=1 << 16)
def normalise(term: Term) -> Term:
    """The normal form, as a term."""
    pairs = normal(term).items()
    parts = [_join(Mul, atoms if c == 1 else (Number(c), *atoms)) for atoms, c in pairs]
    return _join(Add, tuple(sorted(parts, key=hash)))


@lru_cache(maxsize=1 << 16)
def normal_difference(relation: Term) -> Polynomial:
    """The normal form of the right side less the left."""
    return normal(relation.second - relation.first)


@lru_cache(maxsize=1 << 16)
def same(left: Term, right: Term) -> bool:
    """Are these one formula, up to abbreviations, bound names and the normal form?"""
    if left == right:
        return True
    left, right = head_form(left), head_form(right)
    if type(left) is not type(right) or len(left.args) != len(right.args):
        return False
    match left:
        case Relation():
            return normal_difference(left) == normal_difference(right)
        case And() | Implies():
            return all(map(same, left.args, right.args, strict=True))
        case Forall(predicate) if predicate.sort == right.first.sort:
            x = index_for(predicate, left.free | right.free)
            return same(call(predicate, x), call(right.first, x))
    return left == right


def _atom(term: Term) -> Polynomial:
    return Polynomial([((term,), fmpq(1))])


def _join(operator: type[Term], operands: tuple[Term, ...]) -> Term:
    if not operands:
        return Number(1 if operator is Mul else 0)
    return operands[0] if len(operands) == 1 else operator(*operands)


def _literal(integer: Term) -> int | None:
    return int(normal(integer).constant) if normal(integer).degree == 0 else None


def _canonical_indices(term: Term) -> Iterator[Variable]:
    candidates = (Variable(f"#{position}", INTEGER) for position in count())
    return (index for index in candidates if index not in term.free)


def _sum(summand: Term, low: Term, high: Term) -> Polynomial:
    length = _literal(high - low + 1)
    if length is not None and length <= MAX_WRITTEN_OUT:
        return Polynomial.total(normal(call(summand, low + step)) for step in range(length))
    i = index_for(summand, summand.free)
    pairs = []
    for atoms, coefficient in normal(call(summand, i)).items():
        inside = Mul(*(atom for atom in atoms if i in atom.free))
        outside = [atom for atom in atoms if i not in atom.free]
        connected = _canonical_sum(Sum(Lambda(i, inside), low, high))
        pairs.append((tuple(sorted([connected, *outside], key=hash)), coefficient))
    return Polynomial(pairs)


@lru_cache(maxsize=1 << 16)
def _canonical_sum(term: Term) -> Term:
    """Merge nested sums into one over a box, and name its indices in the way that hashes least."""
    names = _canonical_indices(term)
    ranges: list[Range] = []
    factors: list[Term] = []
    pending = [term]
    while pending:
        match factor := pending.pop():
            case Mul():
                pending.extend(factor.args)
            case Sum(summand, low, high) if low.free | high.free <= term.free:
                ranges.append((next(names), low, high))
                pending.append(call(summand, ranges[-1][0]))
            case _:
                factors.append(factor)

    indices = [index for index, _, _ in ranges]
    ranges.sort(key=lambda each: hash(each[1:]))
    alike = [[i for i, _, _ in group] for _, group in groupby(ranges, key=lambda each: each[1:])]
    if prod(factorial(len(group)) for group in alike) > MAX_RENAMINGS:
        raise Rejected("a sum has too many indices over one range")
    renamings = (
        _renamed(factors, dict(zip(chain(*order), indices, strict=True)))
        for order in product(*map(permutations, alike))
    )
    body = _join(Mul, min(renamings, key=hash))
    for index, (_, low, high) in zip(indices, ranges, strict=True):
        body = Sum(Lambda(index, body), low, high)
    return body


def _renamed(factors: list[Term], names: dict[Variable, Variable]) -> Monomial:
    return tuple(sorted((normalise(substitute(factor, names)) for factor in factors), key=hash))
