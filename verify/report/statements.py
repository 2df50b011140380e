"""A page's statement, printed from the certificate alone, so that `recheck` can print it again."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..logic.certificate import anatomy, read_terms
from ..logic.substitution import spelled_out
from ..logic.terms import INTEGER, Apply, Lambda, Rejected, Term, Variable, Word
from ..notation.arrays import NAME
from ..notation.printer import conjuncts, slots, subterms_of, words_in
from ..notation.words import is_standard
from .markdown import Markdown, render


def statement_section(certificate: Any) -> Markdown:
    terms = read_terms(certificate["terms"])
    statements = [terms[part["statement"]] for part in certificate["parts"]]
    _refuse_disguises(statements)
    parts = []
    for part, statement in zip(certificate["parts"], statements, strict=True):
        variables, hypotheses, conclusion = anatomy(statement)
        parts.append(
            {
                "title": part["title"],
                "integers": [each for each in variables if _is_integer(each)],
                "reals": [each for each in variables if not _is_integer(each)],
                "hypotheses": [(each, k in part["unstated"]) for k, each in enumerate(hypotheses)],
                "in_full": _in_full(statement),
                "conclusions": conjuncts(conclusion),
            }
        )
    return render("statement.md", parts=parts, words=glossary(statements))


def _refuse_disguises(statements: list[Term]) -> None:
    """No variable may look like something else, and no two words may look alike."""
    for variable in (term for term in subterms_of(statements) if isinstance(term, Variable)):
        if not re.fullmatch(f"{NAME}|#[0-9]+'*", variable.name):
            raise Rejected(f"{variable.name!r} is not a variable's name")
    for statement in statements:
        notations = Counter(
            word.notation for word in words_in([statement]) if not is_standard(word)
        )
        if repeated := [notation for notation, count in notations.items() if count > 1]:
            raise Rejected(f"two different words are both written {repeated[0]!r}")


@lru_cache(maxsize=1 << 14)
def _in_full(term: Term) -> Term:
    """With no abbreviation, so that nothing is hidden: not even the size of a vector."""
    term = spelled_out(term)
    return type(term)(*map(_in_full, term.args)) if term.args else term


def glossary(terms: list[Term], besides: Sequence[Term] = ()) -> list[tuple[Term, list[Term]]]:
    """Each word that the terms use, with the parts of its definition."""
    known = words_in(besides)
    return [
        _defined(word) for word in words_in(terms) if word not in known and not is_standard(word)
    ]


def _defined(word: Word) -> tuple[Term, list[Term]]:
    variables, body = word.first.variables, word.first.body
    use, indices = Apply(word, *variables), variables[slots(word) :]
    if indices and isinstance(body, Apply):  # an array that is written out is shown whole
        return Lambda(*indices, use), [Lambda(*indices, body)]
    return use, conjuncts(body)


def _is_integer(variable: Term) -> bool:
    return getattr(variable.sort, "gives", variable.sort) == INTEGER
