"""A statement must be printable without two different things looking alike."""

import re
from collections import defaultdict
from functools import lru_cache

from ..logic.substitution import spelled_out
from ..logic.terms import Apply, Family, Rejected, Term, Variable, Word
from .arrays import NAME
from .printer import subterms_of, text
from .words import STANDARD, is_standard


def check_legible(statement: Term) -> None:
    """Raises Rejected."""
    meanings = {_look(word): word for word in STANDARD}
    sizes: dict[Term, set[Term]] = defaultdict(set)
    in_full(statement)
    for term in subterms_of([statement]):
        if isinstance(term, Variable) and not re.fullmatch(f"{NAME}|#[0-9]+'*", term.name):
            raise Rejected(f"{term.name!r} is not a variable's name")
        if (
            isinstance(term, Word)
            and not is_standard(term)
            and meanings.setdefault(_look(term), term) != term
        ):
            raise Rejected(f"two different words are both written {term.notation!r}")
    for term in _uses(statement):
        if (
            min(map(int, re.findall(r"{(\d+)}", term.first.notation)), default=0) == 1
        ):  # one size is hidden
            for array in term.args[2:]:
                if isinstance(array, Variable) and isinstance(array.sort, Family):
                    sizes[array].add(term.second)
    for array, found in sizes.items():
        if len(found) > 1:
            raise Rejected(
                f"{text(array)} is used with the sizes {' and '.join(sorted(map(text, found)))}"
            )


def _look(word: Word) -> str:
    return re.sub(r"{\d+}", "{}", word.notation).replace(" ", "")


def _uses(term: Term) -> list[Term]:
    """The uses of words, outside their own definitions."""
    own = [term] if isinstance(term, Apply) and isinstance(term.first, Word) else []
    return own + [
        use for operand in term.args if not isinstance(operand, Word) for use in _uses(operand)
    ]


@lru_cache(maxsize=1 << 14)
def in_full(term: Term) -> Term:
    """With no abbreviation, so that nothing is hidden: not even the size of a vector."""
    term = spelled_out(term)
    return type(term)(*map(in_full, term.args)) if term.args else term
