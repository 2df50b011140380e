"""Taking terms apart, and putting them together so that they read well."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ..logic.normal import normal, normal_difference
from ..logic.polynomial import Monomial, Polynomial
from ..logic.substitution import call, index_for, unfold
from ..logic.terms import (
    INTEGER,
    REAL,
    Abbreviation,
    Add,
    And,
    Apply,
    Each,
    Eq,
    Lambda,
    Largest,
    Mul,
    Number,
    Rejected,
    Relation,
    Sum,
    Term,
    Variable,
)


def conjuncts(formula: Term) -> list[Term]:
    """The parts of a conjunction, however it is nested; any other formula is its own one part."""
    if not isinstance(formula, And):
        return [formula]
    return [part for operand in formula.args for part in conjuncts(operand)]


def subterms(terms: Iterable[Term], in_definitions: bool = True) -> list[Term]:
    """Each node of the terms once, from left to right; with those inside abbreviations, or not."""
    seen: dict[Term, None] = {}
    pending = list(terms)[::-1]
    while pending:
        if (term := pending.pop()) not in seen:
            seen[term] = None
            pending += (
                term.args[::-1] if in_definitions or not isinstance(term, Abbreviation) else ()
            )
    return list(seen)


def variables_in(term: Term, bound: frozenset[Variable] = frozenset()) -> Iterator[Variable]:
    """The free variables, from left to right, with repeats."""
    if isinstance(term, Variable) and term not in bound:
        yield term
    if isinstance(term, Lambda):
        bound = bound | set(term.variables)
    for operand in term.args:
        if operand.free - bound:
            yield from variables_in(operand, bound)


def is_abbreviated(term: Term) -> bool:
    """Is the term an abbreviation applied to arguments, such as ‖v‖²?"""
    return isinstance(term, Apply) and isinstance(term.first, Abbreviation)


def notation_slots(abbreviation: Abbreviation) -> int:
    """How many arguments the notation stands for. The rest are indices."""
    return max(map(int, re.findall(r"{(\d+)}", abbreviation.notation)), default=-1) + 1


def hidden_slots(abbreviation: Term) -> int:
    """How many arguments come before the first that the notation shows. They are sizes."""
    return min(map(int, re.findall(r"{(\d+)}", abbreviation.notation)), default=0)  # type: ignore[attr-defined]


def with_replaced(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """The term with these subterms replaced as they stand, with no regard for binders."""
    if term in replacements or not term.free or not term.args:
        return replacements.get(term, term)
    return term.with_args(with_replaced(operand, replacements) for operand in term.args)


def atoms_of(polynomial: Polynomial) -> list[Term]:
    """Each atom once."""
    return list(dict.fromkeys(atom for monomial in polynomial.coefficients for atom in monomial))


def product_of(coefficient: Term, factors: Iterable[Term]) -> Term:
    """The product, without a coefficient of 1."""
    parts = [*([] if coefficient == Number(1) else [coefficient]), *factors] or [coefficient]
    return parts[0] if len(parts) == 1 else Mul(*parts)


def sum_of(parts: Iterable[Term]) -> Term:
    """The sum, without the parts that are 0."""
    kept = [part for part in parts if part != Number(0)] or [Number(0)]
    return kept[0] if len(kept) == 1 else Add(*kept)


def written_out(polynomial: Polynomial) -> Term:
    """A polynomial in terms as one term, with the positive and the short monomials first."""
    pairs = sorted(polynomial.items(), key=lambda pair: (pair[1] < 0, len(pair[0])))
    return sum_of(
        product_of(Number(c), sorted(atoms, key=lambda x: (len(x.args) > 0, isinstance(x, Sum))))
        for atoms, c in pairs
    )


def spelled_as_in(polynomial: Polynomial, terms: Iterable[Term]) -> Term:
    """The polynomial written out, with each atom spelled as the first of the terms that equals it."""
    spelling: dict[Monomial, Term] = {}
    for term in terms:
        if term.sort in (INTEGER, REAL) and list(normal(term).coefficients.values()) == [1]:
            spelling.setdefault(next(iter(normal(term).coefficients)), term)
    pairs = polynomial.items()
    return written_out(Polynomial((tuple(spelling.get((x,), x) for x in m), c) for m, c in pairs))


def as_equation(zero: Term, writing: Iterable[Term] = ()) -> Term:
    """ "zero = 0" with no minus sign, and with the terms in `writing` wherever they fit."""
    written, pairs = [*writing, *subterms([zero], in_definitions=False)], normal(zero).items()
    sides = (Polynomial((m, sign * c) for m, c in pairs if sign * c > 0) for sign in (1, -1))
    return Eq(*(spelled_as_in(side, written) for side in sides))


def difference_between(first: Term, second: Term) -> Term:
    """The first term less the second, collected.

    A relation counts as its right side less its left, and differs by 0 from a multiple of itself.
    """
    written = subterms([second, first], in_definitions=False)
    if not isinstance(first, Relation) and not isinstance(second, Relation):
        return spelled_as_in(normal(first - second), written)
    if type(first) is not type(second):
        raise Rejected(f"{first} and {second} are not relations of one kind")
    ours, theirs = normal_difference(first), normal_difference(second)
    ratios = (c / theirs.coefficients[m] for m, c in ours.items() if m in theirs.coefficients)
    scales = [ratio for ratio in ratios if ratio > 0 or isinstance(first, Eq)]
    options = [ours - theirs, *(x for scale in scales if (x := ours - theirs * scale) == 0)]
    return spelled_as_in(min(options, key=lambda option: len(option.coefficients)), written)


def sizes_in(term: Term) -> dict[Variable, list[list[Term | None]]]:
    """For each axis of each array, the ends of the ranges in which the term indexes it.

    An index that is shifted, or whose range does not start at 1, gives None.
    """
    sizes: dict[Variable, list[list[Term | None]]] = {}

    def visit(term: Term, ranges: dict[Term, tuple[Term, Term]]) -> None:
        match term := unfold(term):
            case Sum(family, low, high) | Largest(family, low, high) | Each(family, low, high):
                index = index_for(family, {*term.free, *ranges})  # type: ignore[arg-type]
                visit(call(family, index), ranges | {index: (low, high)})
            case Apply(Variable() as array):
                axes = sizes.setdefault(array, [[] for _ in term.args[1:]])
                for seen, at in zip(axes, term.args[1:], strict=True):
                    ends = [end for index in at.free & ranges.keys() for end in ranges[index]]
                    if ends and not any(end.free & ranges.keys() for end in ends):
                        is_plain = at in ranges and ends[0] == Number(1)
                        seen.append(ends[1] if is_plain else None)
            case _:
                for operand in term.args:
                    visit(operand, ranges)

    visit(term, {})
    return sizes


def shapes_in(term: Term) -> dict[Variable, list[Term | None]]:
    """The size along each axis of each array: the first that the term gives it."""
    return {
        array: [next((size for size in seen if size is not None), None) for seen in axes]
        for array, axes in sizes_in(term).items()
    }
