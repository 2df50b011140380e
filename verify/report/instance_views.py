"""What the templates show of an instance: its data, what follows from them, and the two sides."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, product
from typing import Any, NamedTuple

from flint import arb

from ..logic.certificate import BITS, Entries, read_terms, read_values, split_statement
from ..logic.evaluator import Evaluator
from ..logic.terms import Add, Apply, Each, Eq, Max, Mul, Number, Term, Variable
from ..logic.values import Environment, Undefined, span, value
from ..notation.letters import to_latex
from ..notation.optimality import as_optimality
from ..notation.printer import is_flipped, latex
from ..notation.shorthands import shortened
from ..notation.structure import conjuncts, is_abbreviated, shapes_in
from ..notation.styles import Latex, Style
from ..numerics.formatting import readable
from ..numerics.precision import working_precision
from ..results.encoding import Json
from ..results.notes import SavedValues, Wording
from ..results.sides import Sides, attains, sides_in
from .views import Formula


class Value(NamedTuple):
    """A quantity, or some entries of one; its value; and the name of its variable."""

    of: Formula
    found: Formula
    name: str = ""

    @property
    def equation(self) -> Formula:
        sign = "" if self.found.text.startswith("≈") else "="
        return Formula(
            f"{self.of.text} {sign} {self.found.text}".replace("  ", " "),
            self.of.latex + sign + self.found.latex,
        )


class Comparison(NamedTuple):
    """A relation on an instance: its two sides, if it has values, and its named parts."""

    relation: Term
    left: str
    right: str
    parts: list[Value]


class InstanceView:
    """A statement on the values that were saved for it."""

    def __init__(
        self, statement: Term, values: SavedValues, wording: Wording | None = None
    ) -> None:
        variables, entries = zip(*values, strict=True) if values else ((), ())
        self.env: Environment = read_values(enumerate(entries), list(variables))
        _, hypotheses, self.conclusion = split_statement(statement)
        self.matrices = {
            x for x, sizes in shapes_in(statement).items() if sizes[1:] and sizes[-1] == sizes[-2]
        }
        self.shorthands = wording.shorthands if wording else ()
        self.determined = _determined(hypotheses)

    @property
    def data(self) -> list[Value]:
        """The values that were chosen."""
        return [
            x
            for v, found in self.env.items()
            if v not in self.determined
            for x in _values(v, found, v in self.matrices)
        ]

    @property
    def consequences(self) -> list[Value]:
        """Those that the hypotheses then settle, such as the optima."""
        return [
            x
            for v, found in self.env.items()
            if v in self.determined
            for x in _values(v, found, v in self.matrices)
        ]

    @property
    def comparisons(self) -> list[Comparison]:
        """The relations at the top of the conclusion, with their values."""
        top = conjuncts(self.conclusion)
        return [
            self._compared(x) for x in self._sides() if x.relation in top and x.right is not None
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
        relation = shortened(sides.relation, self.shorthands)
        if sides.right is None:
            return Comparison(relation, "", "", [])
        values = [readable(sides.left), readable(sides.right)]
        left, right = values[::-1] if is_flipped(relation) else values
        return Comparison(relation, left, right, list(self._parts(relation)))

    def _parts(self, relation: Term) -> Iterator[Value]:
        """The values of the shorthands and the abbreviations in a relation that is in short."""
        env = dict(self.env)
        with working_precision(BITS):
            for each in (x for x in self.shorthands if x.name in relation.free):
                with suppress(Undefined):
                    env[each.name] = found = value(each.meaning, self.env)
                    if each.sizes:
                        places = product(*(span(1, value(size, self.env)) for size in each.sizes))
                        found = Entries((at, found(*at)) for at in places)
                    named = _values(each.name, found, each.sizes[-2:-1] == each.sizes[-1:])
                    yield from (row._replace(name="") for row in named)
            for part in dict.fromkeys(_abbreviated_parts(relation)):
                with suppress(Undefined, KeyError):
                    yield Value(Formula(str(part), latex(part)), _number(value(part, env)))


def replayed_instance(
    certificate: Json, position: int, wording: Wording | None = None
) -> InstanceView:
    """The counterexample to one part of a certificate, or the instance that goes with its proof."""
    terms, part = read_terms(certificate["terms"]), certificate["parts"][position]
    instance = part.get("counterexample") or part["instance"]
    values = [(terms[variable], entries) for variable, entries in instance["values"]]
    return InstanceView(terms[part["statement"]], values, wording)


def _determined(hypotheses: Sequence[Term]) -> set[Variable]:
    """The variables that first appear as an optimum, or alone on the left of an equation."""
    found, seen = set[Variable](), set[Variable]()
    for hypothesis in hypotheses:
        inside = hypothesis
        while isinstance(inside, Each):
            inside = inside.first.args[-1]
        if is_abbreviated(inside) and (program := as_optimality(inside)):
            found |= {x for entry in program.point for x in entry.free} & hypothesis.free - seen
        elif isinstance(inside, Eq) and isinstance(inside.first, Apply) and inside.second.free:
            found |= {inside.first.first} - seen
        seen |= hypothesis.free
    return found


def _abbreviated_parts(term: Term) -> Iterator[Term]:
    for operand in term.args:
        if isinstance(operand, Add | Mul | Max):
            yield from _abbreviated_parts(operand)
        elif is_abbreviated(operand) and operand.free:
            yield operand


def _number(found: Any) -> Formula:
    if isinstance(found, arb):
        digits = readable(found).removeprefix("about ")
        return Formula(f"≈ {digits}", rf"\approx {to_latex(digits)}")
    return Formula(readable(found), latex(Number(found)))


def _values(
    variable: Variable, found: Any, is_square: bool, leading: tuple[str, ...] = ()
) -> Iterator[Value]:
    """A number, a vector or a square matrix whole; anything else by its runs of equal rows."""
    name = Formula(str(variable), latex(variable))
    if leading:
        name = Formula(
            Style().entry(name.text, list(leading), True),
            Latex().entry(name.latex, list(map(to_latex, leading)), "_" not in variable.name),
        )
    if not isinstance(found, Entries) or () in found:
        yield Value(
            name, _number(found[()] if isinstance(found, Entries) else found), variable.name
        )
        return
    axes = [sorted(set(indices)) for indices in zip(*found, strict=True)]
    is_long = len(axes) == 1 and len(found) > 2 * len(list(groupby(sorted(found), found.get))) + 1
    from_one = all(axis == list(range(1, len(axis) + 1)) for axis in axes)
    if from_one and ((len(axes) == 1 and not is_long) or (len(axes) == 2 and is_square)):
        rows = [[found.get((*i, j)) for j in axes[-1]] for i in product(*axes[:-1])]
        cells = [
            [Formula("·", r"\cdot ") if x is None else _number(x) for x in row] for row in rows
        ]
        plain, typeset = (
            [[getattr(x, kind) for x in row] for row in cells] for kind in ("text", "latex")
        )
        yield Value(name, Formula(Style().table(plain), Latex().table(typeset)), variable.name)
        return
    slices = {
        i: Entries((at[1:], x) for at, x in found.items() if at[0] == i)
        for each in axes[:1]
        for i in each
    }
    for _, run in groupby(
        enumerate(slices), lambda at: (at[1] - at[0], sorted(slices[at[1]].items()))
    ):
        first, *others = (i for _, i in run)
        place = f"{first}…{others[-1]}" if others else str(first)
        yield from _values(variable, slices[first], is_square, (*leading, place))
