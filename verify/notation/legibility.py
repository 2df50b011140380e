"""A statement must be printable without two different things looking alike."""

import re
from functools import lru_cache

from ..logic.substitution import unfold
from ..logic.terms import Abbreviation, Family, Rejected, Term, Variable
from .abbreviations import STANDARD, is_standard
from .arrays import NAME
from .structure import hidden_slots, is_abbreviated, subterms


def check_legible(statement: Term) -> None:
    """Raise Rejected if the statement, as printed, could be taken for another."""
    meanings = {_look(abbreviation): abbreviation for abbreviation in STANDARD}
    in_full(statement)
    for term in subterms([statement]):
        if isinstance(term, Variable) and not re.fullmatch(f"{NAME}|#[0-9]+'*", term.name):
            raise Rejected(f"{term.name!r} is not a variable's name")
        if not isinstance(term, Abbreviation) or is_standard(term):
            continue
        if meanings.setdefault(_look(term), term) != term:
            raise Rejected(f"two different abbreviations are both written {term.notation!r}")
    sizes: dict[Term, Term] = {}
    for use in filter(is_abbreviated, subterms([statement], in_definitions=False)):
        for array in use.args[2:] if len(hidden_sizes(use)) == 1 else ():
            is_array = isinstance(array, Variable) and isinstance(array.sort, Family)
            if is_array and (size := sizes.setdefault(array, use.second)) != use.second:
                raise Rejected(f"{array} is used with the sizes {size} and {use.second}")


def hidden_sizes(use: Term) -> tuple[Term, ...]:
    """The arguments of an abbreviation that its notation does not show, such as n in ‖v‖²."""
    return use.args[1 : 1 + hidden_slots(use.first)]


def _look(abbreviation: Abbreviation) -> str:
    return re.sub(r"{\d+}", "{}", abbreviation.notation).replace(" ", "")


@lru_cache(maxsize=1 << 14)
def in_full(term: Term) -> Term:
    """With no abbreviation, so that nothing is hidden: not even the size of a vector."""
    term = unfold(term)
    return term.with_args(map(in_full, term.args)) if term.args else term
