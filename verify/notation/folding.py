"""Writing sums back as 𝟏ᵀv, uᵀv, ‖v‖² and uᵀKv. SymPy knows none of our abbreviations."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..logic.substitution import call, index_for
from ..logic.terms import (
    Abbreviation,
    Inverse,
    Lambda,
    Mul,
    Number,
    Power,
    Sqrt,
    Sum,
    Term,
    Variable,
)
from .abbreviations import squared_norm, total
from .arrays import dot, form, tabulate
from .structure import product_of
from .whole_arrays import is_whole_array

ONE = Number(1)


def folded(term: Term) -> Term:
    """An equal term, in which constant factors stand before their sums and sums are abbreviated."""
    if not term.args or isinstance(term, Abbreviation):
        return term
    if isinstance(term, Sum):
        return _product(_folded_sum(term))
    operands = list(map(folded, term.args))
    return _product(operands) if isinstance(term, Mul) else type(term)(*operands)


def _product(factors: Sequence[Term]) -> Term:
    flat, coefficient = list(factors_of(Mul(*factors))), ONE
    for number in (each for each in flat if isinstance(each, Number)):
        coefficient = Number(coefficient.value * number.value)
    return product_of(coefficient, [each for each in flat if not isinstance(each, Number)])


def factors_of(term: Term) -> Iterator[Term]:
    """The factors of a product, however it is bracketed."""
    if isinstance(term, Mul):
        for factor in term.args:
            yield from factors_of(factor)
    else:
        yield term


def with_roots_squared(term: Term) -> Term:
    """For showing: in each product that has a root twice, √x·√x as x, and one line under it all."""
    if not term.args or isinstance(term, Abbreviation):
        return term
    term = term.with_args(map(with_roots_squared, term.args))
    above = Counter(x for x in factors_of(term) if not isinstance(x, Inverse))
    below = Counter(x.first for x in factors_of(term) if isinstance(x, Inverse))
    if not any(isinstance(x, Sqrt) and k > 1 for x, k in (*above.items(), *below.items())):
        return term

    def powers(counts: Counter[Term]) -> Iterator[Term]:
        for x, k in counts.items():
            pairs = [(x.first, k // 2), (x, k % 2)] if isinstance(x, Sqrt) else [(x, k)]
            yield from (base if power == 1 else base**power for base, power in pairs if power)

    divisor = [Inverse(product_of(ONE, powers(below)))] if below else []
    return product_of(ONE, [*powers(above), *divisor])


def _folded_sum(term: Term) -> list[Term]:
    family, low, high = term.args
    i = index_for(family, term.free)
    if low == ONE and (quadratic := _as_form(i, high, list(factors_of(call(family, i))))):
        return quadratic
    factors = list(factors_of(folded(call(family, i))))
    constant, varying = [x for x in factors if i not in x.free], [x for x in factors if i in x.free]
    is_square = (
        len(varying) == 1 and isinstance(varying[0], Power) and varying[0].second == Number(2)
    )
    entries = [varying[0].first] * 2 if is_square else varying
    if low == ONE and len(entries) in (1, 2) and all(is_whole_array(x, (i,)) for x in entries):
        u, v = (tabulate({i: high}, entry) for entry in (entries[0], entries[-1]))
        return [
            *constant,
            total(u) if len(entries) == 1 else squared_norm(u) if u == v else dot(u, v),
        ]
    return [*constant, Sum(Lambda(i, product_of(ONE, varying)), low, high)]


def _as_form(i: Variable, size: Term, factors: Sequence[Term]) -> list[Term] | None:
    """The factors of c·uᵀKv, if the sum over i of these factors is one."""
    sums = [x for x in factors if isinstance(x, Sum) and x.args[1:] == (ONE, size) and i in x.free]
    if len(sums) != 1:
        return None
    j = index_for(sums[0].first, Mul(*factors).free)
    groups: dict[Any, list[Term]] = {}
    for factor in (*(x for x in factors if x != sums[0]), *factors_of(call(sums[0].first, j))):
        groups.setdefault((i in factor.free, j in factor.free), []).append(folded(factor))
    u, K, v = (product_of(ONE, groups.get(key, [])) for key in ((1, 0), (1, 1), (0, 1)))
    if not is_whole_array(K, (i, j)):
        u, v, i, j = v, u, j, i
    if not all(is_whole_array(*each) for each in ((u, (i,)), (K, (i, j)), (v, (j,)))):
        return None
    vectors = tabulate({i: size}, u), tabulate({i: size, j: size}, K), tabulate({j: size}, v)
    return [*groups.get((0, 0), []), form(*vectors)]
