"""A page's statement, printed from the certificate alone, so that `recheck` can print it again."""

from collections.abc import Sequence
from typing import Any

from ..logic.certificate import anatomy, read_terms
from ..logic.terms import INTEGER, Apply, Lambda, Term, Word
from ..notation.legibility import check_legible, in_full
from ..notation.printer import conjuncts, slots, words_in
from ..notation.words import is_standard
from .markdown import Markdown, render


def statement_section(certificate: Any) -> Markdown:
    terms = read_terms(certificate["terms"])
    statements = [terms[part["statement"]] for part in certificate["parts"]]
    parts = []
    for part, statement in zip(certificate["parts"], statements, strict=True):
        check_legible(statement)
        variables, hypotheses, conclusion = anatomy(statement)
        parts.append(
            {
                "title": part["title"],
                "integers": [each for each in variables if _is_integer(each)],
                "reals": [each for each in variables if not _is_integer(each)],
                "hypotheses": [(each, k in part["unstated"]) for k, each in enumerate(hypotheses)],
                "in_full": in_full(statement),
                "conclusions": conjuncts(conclusion),
            }
        )
    return render("statement.md", parts=parts, words=glossary(statements))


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
