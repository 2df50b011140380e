"""What the templates show of a statement, of an instance and of a line."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from flint import arb

from ..logic.certificate import BITS, Entries, read_terms, read_values, split_statement
from ..logic.evaluator import Evaluator
from ..logic.terms import INTEGER, Abbreviation, Add, Apply, Lambda, Max, Mul, Number, Term
from ..logic.values import Environment, Undefined, value
from ..logic.verdicts import Verdict
from ..notation.abbreviations import is_standard
from ..notation.arrays import Array, n
from ..notation.legibility import in_full
from ..notation.letters import to_latex
from ..notation.lines import Line
from ..notation.printer import SIGNS, is_flipped, latex, notation_slots
from ..notation.structure import conjuncts, is_abbreviated, subterms
from ..notation.styles import Latex, Style
from ..numerics.formatting import readable
from ..numerics.precision import working_precision
from ..results.encoding import Json
from ..results.notes import AuditNotes, Notes, SavedValues
from ..results.result import Result
from ..results.sides import Sides, attains, sides_in


def shown(verdict: str) -> str:
    """A verdict as people read it."""
    return {"proved": "PASS", "refuted": "FAIL"}.get(verdict, verdict)


@dataclass(frozen=True)
class Formula:
    """Mathematics that is no term, in plain text and in LaTeX."""

    text: str
    latex: str

    def __str__(self) -> str:
        return self.text


def equation(term: Term, found: Any) -> Formula:
    """That a term has this value: a number, or a list of rows in which None is an unused entry."""
    if isinstance(found, list):
        plain = Style().table([["·" if x is None else str(x) for x in row] for row in found])
        rows = [[r"\cdot " if x is None else latex(Number(x)) for x in row] for row in found]
        return Formula(f"{term} = {plain}", f"{latex(term)}={Latex().table(rows)}")
    if isinstance(found, arb):
        digits = readable(found).removeprefix("about ")
        return Formula(f"{term} ≈ {digits}", rf"{latex(term)}\approx {to_latex(digits)}")
    return Formula(f"{term} = {readable(found)}", f"{latex(term)}={latex(Number(found))}")


def continued(relation: Term) -> Formula:
    """A link of a chain, without its left side."""
    sign = f"… {SIGNS[type(relation)][0]} "
    return Formula(f"{sign}{relation.second}", to_latex(sign) + latex(relation.second))


class StatementView:
    """A closed formula, in the pieces in which it is printed."""

    def __init__(self, formula: Term) -> None:
        variables, self.hypotheses, conclusion = split_statement(formula)
        self.integers = [x for x in variables if getattr(x.sort, "gives", x.sort) == INTEGER]
        self.reals = [x for x in variables if x not in self.integers]
        self.conclusions, self.in_full = conjuncts(conclusion), in_full(formula)


def definitions(
    terms: Sequence[Term], besides: Sequence[Term] = ()
) -> list[tuple[Term, list[Term]]]:
    """Each abbreviation that the terms use and the others do not, with the parts of its meaning."""
    found, known = list[tuple[Term, list[Term]]](), set(subterms(besides))
    for each in subterms(terms):
        if isinstance(each, Abbreviation) and each not in known and not is_standard(each):
            variables, body = each.first.variables, each.first.body
            use, indices = Apply(each, *variables), variables[notation_slots(each) :]
            if indices and isinstance(body, Apply):  # an array that is written out is shown whole
                found.append((Lambda(*indices, use), [Lambda(*indices, body)]))
            else:
                found.append((use, conjuncts(body)))
    return found


class Comparison(NamedTuple):
    """A relation on an instance: its two sides, if it has values, and its abbreviated parts."""

    relation: Term
    left: str
    right: str
    parts: list[Formula]


class InstanceView:
    """A statement on the values that were saved for it."""

    def __init__(self, statement: Term, values: SavedValues) -> None:
        variables, entries = zip(*values, strict=True) if values else ((), ())
        self.env: Environment = read_values(enumerate(entries), list(variables))
        self.conclusion = split_statement(statement)[2]

    @property
    def assignments(self) -> Iterator[Formula]:
        """Each variable's value. An array of more than two dimensions is shown matrix by matrix."""
        for variable, found in self.env.items():
            if not isinstance(found, Entries):
                yield equation(variable, found)
                continue
            matrices: dict[tuple[int, ...], Entries] = defaultdict(Entries)
            for at, entry in sorted(found.items()):
                matrices[at[:-2]][(0, *at)[-2:]] = entry
            for leading, matrix in matrices.items():
                name = (
                    Array(variable, (n,) * (len(leading) + 2))[leading].family
                    if leading
                    else variable
                )
                rows, columns = (sorted({at[axis] for at in matrix}) for axis in (0, 1))
                yield equation(name, [[matrix.get((i, j)) for j in columns] for i in rows])

    @property
    def comparisons(self) -> list[Comparison]:
        """The relations at the top of the conclusion, with their values."""
        return [
            self._compared(x)
            for x in self._sides()
            if x.relation in conjuncts(self.conclusion) and x.right is not None
        ]

    @property
    def violation(self) -> Comparison:
        """On a counterexample, the first relation in the conclusion that is false."""
        whole = Sides(self.conclusion, None, None, False)
        return self._compared(next((x for x in self._sides() if x.truth is False), whole))

    @property
    def attained(self) -> Comparison | None:
        """The first bound in the conclusion, if its two sides are exactly equal."""
        found = attains(self.conclusion, self.env)
        return self._compared(found) if found else None

    def _sides(self) -> list[Sides]:
        with working_precision(BITS):
            return list(sides_in(self.conclusion, self.env, Evaluator()))

    def _compared(self, sides: Sides) -> Comparison:
        if sides.right is None:
            return Comparison(sides.relation, "", "", [])
        parts = []
        for part in dict.fromkeys(_abbreviated_parts(sides.relation)):
            with suppress(Undefined), working_precision(BITS):
                parts.append(equation(part, value(part, self.env)))
        values = [readable(sides.left), readable(sides.right)]
        left, right = values[::-1] if is_flipped(sides.relation) else values
        return Comparison(sides.relation, left, right, parts)


def replayed_instance(certificate: Json, position: int) -> InstanceView:
    """The counterexample to one part of a certificate, or the instance that goes with its proof."""
    terms, part = read_terms(certificate["terms"]), certificate["parts"][position]
    instance = part.get("counterexample") or part["instance"]
    values = [(terms[variable], entries) for variable, entries in instance["values"]]
    return InstanceView(terms[part["statement"]], values)


def _abbreviated_parts(term: Term) -> Iterator[Term]:
    for operand in term.args:
        if isinstance(operand, Add | Mul | Max):
            yield from _abbreviated_parts(operand)
        elif is_abbreviated(operand) and operand.free:
            yield operand


def line_counts(result: Result) -> list[str]:
    """How many printed lines have each status, as in "2 are only tested"."""
    assert result.audit
    corrections = [line.correction for line in result.audit.lines]
    printed = [line for line in result.audit.lines if not any(line is x for x in corrections)]
    counts = Counter("false but mended" if line.mended else line.status for line in printed)
    counts["tested"] += sum(x.status == "tested" for x in corrections if x)
    words = {"tested": "only tested"}
    return [f"{k} {'is' if k == 1 else 'are'} {words.get(x, x)}" for x, k in counts.items() if k]


def numbered(audit: AuditNotes) -> Iterator[tuple[int | None, Line, int | None]]:
    """Each line with its number on the page and its position in the certificate, if it has them."""
    numbers = count(1)
    return ((None if at is None else next(numbers), line, at) for line, at in audit.lines)


def first_false(result: Result, audit: AuditNotes) -> tuple[int | None, Line, int] | None:
    """The same for the first false line of one printed proof."""
    assert result.audit
    lines = result.audit.lines
    false = (
        (k, line, at)
        for k, line, at in numbered(audit)
        if at is not None and lines[at].status == "false"
    )
    return next(false, None)


def are_proved(result: Result, positions: list[int]) -> bool:
    """Did the checker accept the proofs of these parts?"""
    return bool(result.findings) and all(
        result.findings[k].verdict == Verdict.PROVED for k in positions
    )


def formulas_in_proofs(notes: Notes) -> list[Term]:
    """The formula of every line that a claim's page shows."""
    lines = [line for part in notes.parts for line in part.lines]
    lines += [line for audit in notes.audits for line, _ in audit.lines]
    return [line.formula for line in lines] + [
        x for each in notes.derivations for _, x in each.steps
    ]
