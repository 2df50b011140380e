"""Which arrays can be written whole, as K₁ + K₂ or AᵀB, and not entry by entry."""

from ..logic.substitution import call, fresh
from ..logic.terms import INTEGER, Abbreviation, Add, Apply, Lambda, Mul, Sum, Term, Variable
from .arrays import dot
from .structure import notation_slots


def is_whole_array(body: Term, indices: tuple[Variable, ...], with_products: bool = False) -> bool:
    """Is the body a linear combination of arrays, each at exactly these indices?

    `with_products`, a transpose counts as an array, and so does a matrix times an array.
    """

    def constant(term: Term) -> bool:
        return term.free.isdisjoint(indices)

    def is_whole(term: Term) -> bool:
        return is_whole_array(term, indices, with_products)

    match body:
        case Apply() if with_products:
            return _is_array(body, indices) or is_transposed(body, indices)
        case Apply(head):
            leading = body.args[1 : -len(indices)]
            is_array = not isinstance(head, Abbreviation) or notation_slots(head) <= len(leading)
            return (
                is_array and body.args[-len(indices) :] == indices and all(map(constant, leading))
            )
        case Add():
            return bool(body.args) and all(map(is_whole, body.args))
        case Mul():
            varying = [factor for factor in body.args if not constant(factor)]
            return len(varying) == 1 and is_whole(varying[0])
        case Sum(Lambda() as summand, low, high):
            return (
                constant(low + high)
                and not constant(summand)
                and summand.first not in indices
                and is_whole(summand.body)
            )
    return False


def is_transposed(entry: Term, indices: tuple[Variable, ...]) -> bool:
    """Is it the entry of a matrix, or of a product of matrices, at these indices exchanged?"""
    return len(indices) == 2 and _is_array(entry, indices[::-1])


def _is_array(entry: Term, indices: tuple[Variable, ...]) -> bool:
    return is_whole_array(entry, indices) or bool(matrix_factors(entry, indices))


def matrix_factors(entry: Term, indices: tuple[Variable, ...]) -> list[Term]:
    """A and B, if this is the entry of the product AB at these indices. B may be a vector."""
    if entry.first != dot.abbreviation or len(indices) > 2:
        return []
    _, size, row, column = entry.args
    k = fresh(Variable("#", INTEGER), {*entry.free, *indices})
    left, right = call(row, k), call(column, k)
    if size.free & set(indices) or left.free & set(indices[1:]) or indices[0] in right.free:
        return []
    sides = (left, (indices[0], k)), (right, (k, *indices[1:]))
    is_product = all(is_whole_array(*side, with_products=True) for side in sides)
    return [Lambda(*at, body) for body, at in sides] if is_product else []
