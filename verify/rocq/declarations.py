"""What a reader of the Rocq project must read: the named definitions, and the statements."""

import re
import textwrap
from collections.abc import Sequence

from ..logic.certificate import split_statement
from ..logic.terms import Abbreviation, And, Apply, Term, Variable
from ..notation.structure import subterms
from .syntax import AND, BINDER, NOT, Syntax, comment, identifier, integrality, type_of

# For the notations that are signs. Any other is named by its words.
NAMES = {
    "⌊⌋": "floor", "||": "absolute", "^": "to_the", "2^": "two_to", "𝟏ᵀ": "total", "ᵀ": "dot",
    "‖‖₁": "norm1", "‖‖²": "squared_norm", "⪰ 0": "psd", "Tr()": "trace", "𝔼[]": "mean",
    "𝟙[ ≤ 0]": "indicator", "K(, )": "gram", "e()": "unit_vector", "I()": "identity",
    "2·Objective() ≤": "objective_at_most",
}  # fmt: skip


class Declarations:
    """`names` has a name for each abbreviation in the statements, which no variable there has."""

    def __init__(self, statements: Sequence[Term]) -> None:
        self.names: dict[Term, str] = {}
        parts = subterms(statements)
        self._taken = {identifier(x.name, ()) for x in parts if isinstance(x, Variable)}
        for part in parts:
            self._add(part)

    def _add(self, abbreviation: Term) -> None:
        if not isinstance(abbreviation, Abbreviation) or abbreviation in self.names:
            return
        for part in subterms([abbreviation.first], in_definitions=False):
            self._add(part)
        signs = re.sub(r"{\d+}", "", abbreviation.notation).strip()
        wanted = NAMES.get(signs, signs if re.search(r"[^\W\d_]", signs) else "listed")
        wanted = "form" if wanted == "dot" and abbreviation.notation.count("{") == 3 else wanted
        self.names[abbreviation] = identifier(wanted, self._taken | set(self.names.values()))

    def definitions(self) -> str:
        """The file that defines them, each under its notation on the pages."""
        lines = [
            comment("The abbreviations in the statements. A size comes before its array."),
            "From Report Require Import prelude.Vocabulary.",
        ]
        for abbreviation, name in self.names.items():
            variables, body = abbreviation.first.variables, abbreviation.first.body
            inner = Syntax(self.names).binding(variables)
            head = f"Definition {name} {inner.binders(variables)} : {type_of(body.sort)} :="
            lines += [
                "",
                comment(Apply(abbreviation, *variables)),
                head,
                _in_lines(inner, body) + ".",
            ]
        return "\n".join(lines) + "\n"

    def statement(self, formula: Term, cited: Sequence[tuple[str, Term]] = ()) -> str:
        """A statement, with a line for each hypothesis. What is `cited` comes first, after its source."""
        variables, hypotheses, conclusion = split_statement(formula)
        lines = [
            f"  {comment(f'cited: {source}')}\n  ({self.statement(x).strip()}) ->"
            for source, x in cited
        ]
        inner, run = Syntax(self.names), list[str]()
        for variable in variables:  # an integer's premise must follow it at once
            inner = inner.binding([variable])
            premise = integrality(inner.name(variable), variable.sort)
            run.append(f"{inner.name(variable)} : {type_of(variable.sort)}")
            if premise or variable is variables[-1]:
                lines.append(
                    _wrapped(
                        f"∀ {' '.join(f'({x})' for x in run)}, {premise}{' ->' * bool(premise)}"
                    )
                )
                run = []
        lines += [_wrapped(inner.at(hypothesis, AND) + " ->") for hypothesis in hypotheses]
        return "\n".join([*lines, _in_lines(inner, conclusion)])


def _in_lines(syntax: Syntax, term: Term) -> str:
    """With a line for each part of a conjunction."""
    if not isinstance(term, And) or len(term.args) < 2:
        return _wrapped(syntax.at(term, BINDER))
    return " /\\\n".join(_wrapped(syntax.at(part, NOT)) for part in term.args)


def _wrapped(text: str) -> str:
    return textwrap.fill(
        text,
        100,
        initial_indent="  ",
        subsequent_indent="      ",
        break_long_words=False,
        break_on_hyphens=False,
    )
