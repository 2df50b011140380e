"""Numbers, matrices and instances, as LaTeX and as plain text."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from ..evidence.instances import Instance, Sides
from ..evidence.numeric import Numbers
from ..logic.certificate import BITS
from ..logic.substitution import substitute
from ..logic.terms import Add, Family, Max, Mul, Number, Term
from ..logic.values import Undefined, value
from ..notation.arrays import Array, integer
from ..notation.letters import to_latex
from ..notation.printer import SIGNS, latex, text
from ..notation.styles import Latex, Style
from ..numerics.formatting import decimal
from ..numerics.rationals import as_fmpq, as_fraction
from ..tactics.facts import Line
from ..tactics.matching import is_word
from .markdown import Markdown, inline


@dataclass(frozen=True)
class Equation:
    """`term` has this value: a number, or a list of rows of numbers."""

    term: Term
    value: Any

    @property
    def markdown(self) -> Markdown:
        if isinstance(self.value, list):
            rows = [list(map(number_latex, row)) for row in self.value]
            return inline(f"{latex(self.term)}={Latex().table(rows)}")
        if isinstance(self.value, arb):
            return inline(rf"{latex(self.term)}\approx {self.value.str(12, radius=False)}")
        return inline(f"{latex(self.term)}={number_latex(self.value)}")

    def __str__(self) -> str:
        if isinstance(self.value, list):
            rows = [list(map(number_text, row)) for row in self.value]
            return f"{text(self.term)} = {Style().table(rows)}"
        return f"{text(self.term)} = {number_text(self.value)}"


@ctx.workprec(BITS)
def number_text(value: Any) -> str:
    """Exact if it is rational; else to the digits that are known, twelve at most."""
    if isinstance(value, arb) and value == 0:
        return "0"
    if isinstance(value, arb):
        guess = as_fraction(value.mid().fmpq()).limit_denominator(10**6)
        close = abs(value - as_fmpq(guess)) < 1e-60
        return f"{guess} (to 60 places)" if close else f"about {value.str(12, radius=False)}"
    if isinstance(value, Term):
        return text(value)
    return str(value)


def number_latex(value: Any) -> str:
    if isinstance(value, int | fmpq | Term):
        return latex(value if isinstance(value, Term) else Number(value))
    return number_text(value) if value != "·" else r"\cdot "


def residual(numbers: Numbers) -> str:
    if not numbers.outcomes.keys() & {"holds", "fails"}:
        return "–"
    return "0" if numbers.residual_digits == math.inf else f"below 1e{-numbers.residual_digits}"


def assignments(instance: Instance) -> Iterator[Equation]:
    """Each variable's value. An array of more than two dimensions is shown matrix by matrix."""
    for variable in instance.statement.variables:
        cells = {at: value for (owner, at), value in instance.cells.items() if owner == variable}
        if not isinstance(variable.sort, Family):
            yield Equation(variable, cells[()])
            continue
        slices: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = defaultdict(dict)
        for at, entry in sorted(cells.items()):
            slices[at[:-2]][(0, *at)[-2:]] = entry
        for leading, entries in slices.items():
            rows, columns = (sorted({at[axis] for at in entries}) for axis in (0, 1))
            name = variable if not leading else _slice(variable, leading)
            yield Equation(name, [[entries.get((i, j), "·") for j in columns] for i in rows])


def _slice(variable: Term, leading: tuple[int, ...]) -> Term:
    return Array(variable, (integer("n"),) * (len(leading) + 2))[leading].family


@dataclass(frozen=True)
class Comparison:
    """A relation on an instance, with the values of its sides and of their named parts."""

    relation: Term
    left: Any
    right: Any
    parts: list[Equation]

    @staticmethod
    def of(instance: Instance, sides: Sides) -> Comparison:
        relation = substitute(sides.relation, {i: Number(at) for i, at in sides.indices.items()})
        parts = []
        for part in dict.fromkeys(_named_parts(relation)) if sides.right is not None else ():
            try:
                parts.append(Equation(part, value(part, instance.env)))
            except Undefined:
                continue
        return Comparison(relation, sides.left, sides.right, parts)

    @property
    def values(self) -> str:
        if self.right is None:
            return "it is false"
        left, right = number_text(self.left), number_text(self.right)
        return f"the left side is {left} and the right side is {right}"

    @property
    def briefly(self) -> str:
        if self.right is None:
            return "on an instance"
        return f"{number_text(self.left)} against {number_text(self.right)}"


@ctx.workprec(BITS)
def violation(instance: Instance) -> Comparison:
    """The first relation in the conclusion that is false on a counterexample."""
    sides = instance.sides(instance.statement.shows)
    return Comparison.of(instance, next(each for each in sides if each.truth is False))


def _named_parts(term: Term) -> Iterator[Term]:
    for operand in term.args:
        if isinstance(operand, Add | Mul | Max):
            yield from _named_parts(operand)
        elif is_word(operand) and operand.free:
            yield operand


@ctx.workprec(BITS)
def comparisons(instance: Instance) -> list[Comparison]:
    """The relations at the top of the conclusion, with their values."""
    sides = instance.sides(instance.statement.shows)
    return [Comparison.of(instance, s) for s in sides if not s.indices and s.right is not None]


def line(step: Line, continues: bool = False) -> Markdown:
    """A line of a proof. One that continues a chain does not repeat its left side."""
    if not (step.continues or continues):
        return inline(latex(step.formula))
    return inline(to_latex(f"… {SIGNS[type(step.formula)][0]} ") + latex(step.formula.second))


def tally(numbers: Numbers) -> str:
    plural = {"holds": "hold", "fails": "fail"}
    counts = [f"{count} {plural.get(name, name)}" for name, count in numbers.outcomes.most_common()]
    return ", ".join(counts + [f"m up to {numbers.largest_m}"] * (numbers.largest_m > 0)) or "–"


def approximately(number: Any) -> str:
    """Exactly, with a decimal beside it unless it is short."""
    near = f"{decimal(Fraction(str(number)), 10)}"
    return (
        str(number)
        if len(str(number)) < 8
        else f"{number} ≈ {near}"
        if len(str(number)) < 40
        else f"about {near}"
    )
