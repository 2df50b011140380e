"""What the templates show of a statement, and of a definition."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ..logic.certificate import split_statement
from ..logic.substitution import substitute
from ..logic.terms import (
    INTEGER,
    Abbreviation,
    Apply,
    Family,
    Forall,
    Lambda,
    Le,
    Number,
    Relation,
    Term,
    Variable,
)
from ..notation.abbreviations import is_standard
from ..notation.abridging import Abridged, abridged
from ..notation.legibility import in_full
from ..notation.optimality import as_optimality
from ..notation.printer import is_chain
from ..notation.shorthands import Shorthand, shortened
from ..notation.structure import conjuncts, notation_slots, sizes_in, subterms
from ..results.notes import Wording


class Letter(NamedTuple):
    """A variable; its kind, as words with terms among them; and what it stands for."""

    variable: Variable
    kind: tuple[str | Term, ...]
    meaning: str

    def adds_nothing_to(self, earlier: Letter | None) -> bool:
        """Is it the same variable, of the same sizes or of unknown ones?"""
        is_same = earlier is not None and earlier.variable == self.variable
        return is_same and (earlier == self or len(self.kind) == 1)


def letters_of(
    variables: Iterable[Variable], formula: Term, meanings: Mapping[str, str]
) -> list[Letter]:
    """A letter for each variable. An array's sizes are those that the whole formula agrees on."""
    seen = sizes_in(formula)
    sizes = {
        x: [each[0] if len(set(each)) == 1 else None for each in axes] for x, axes in seen.items()
    }
    return [Letter(x, _kind(x, sizes.get(x, [])), meanings.get(x.name, "")) for x in variables]


def _kind(variable: Variable, sizes: Sequence[Term | None]) -> tuple[str | Term, ...]:
    if not isinstance(variable.sort, Family):
        return ("an integer" if variable.sort == INTEGER else "a real number",)
    known = [size for size in sizes if size is not None]
    if not known or len(known) < len(sizes):
        axes = len(variable.sort.takes)
        return ({1: "a vector", 2: "a matrix"}.get(axes, f"an array with {axes} indices"),)
    *counts, length = known
    if counts[-1:] == [length]:
        counts.pop()
        one = ("a matrix of size", length, "×", length)
        many = ("matrices of size", length, "×", length)
    else:
        one, many = ("a vector of length", length), ("vectors of length", length)  # type: ignore[assignment]
    return (*[piece for count in counts for piece in ("×", count)][1:], *many) if counts else one


class Assumption(NamedTuple):
    """One item in a list of hypotheses, with any remark on it."""

    formulas: list[Term]
    remark: str = ""


class StatementView:
    """A closed formula in the pieces in which it is printed, with its shorthands put in."""

    def __init__(self, formula: Term, wording: Wording | None = None) -> None:
        self.formula, self.wording = formula, wording or Wording()
        self.whole = abridged(formula, self.wording.stated_as)

    def short(self, term: Term) -> Term:
        return substitute(shortened(term, self.wording.shorthands), self._apart)

    @cached_property
    def _apart(self) -> dict[Variable, Term]:
        """An array is put in brackets if an entry, such as v₁, would look like another variable."""
        parts = subterms([self.formula], in_definitions=False)
        names = {x.name for x in parts if isinstance(x, Variable)}
        entries = (x for x in parts if isinstance(x, Apply) and isinstance(x.first, Variable))
        alike = {x.first for x in entries if f"{x.first.name}_{x.second}" in names}
        return {x: Variable(f"[{x.name}]", x.sort) for x in alike}

    @property
    def in_full(self) -> Term:
        return in_full(self.formula)

    def conclusions(self, piece: Abridged) -> list[Term]:
        return list(map(self.short, clauses(piece.conclusion)))

    def conjunct(self, position: int) -> Term:
        """One part of the conclusion, as it was checked."""
        return self.short(conjuncts(split_statement(self.formula)[2])[position])

    def assumptions(self, piece: Abridged) -> list[Assumption]:
        """The bounds on single numbers first, in one item; then the others. A remark is made once."""
        bounds, items, remarks = [], [], dict(map(tuple, self.wording.remarks))  # type: ignore[arg-type,var-annotated]
        for hypothesis in piece.hypotheses:
            for clause in clauses(hypothesis):
                remark = remarks.get(hypothesis, "")
                if _is_simple(clause) and not remark:
                    bounds.append(clause)
                else:
                    is_new = remark not in (each.remark for each in items)
                    items.append(Assumption([self.short(clause)], remark * is_new))
        needed = [each for each in bounds if not any(_is_weaker(each, other) for other in bounds)]
        return [Assumption(needed)] * bool(needed) + items

    def terms(self, piece: Abridged) -> list[Term]:
        """Every formula that is shown of it."""
        return [
            *(x for each in self.assumptions(piece) for x in each.formulas),
            *self.conclusions(piece),
        ]

    def meanings(self, terms: Iterable[Term]) -> list[tuple[Shorthand, Term]]:
        """Each shorthand in the terms, or in another's meaning, with its own meaning in short."""
        found, used = list[tuple[Shorthand, Term]](), {x for term in terms for x in term.free}
        while new := [
            x for x in self.wording.shorthands if x.name in used and x not in dict(found)
        ]:
            found += [(x, self._meaning(x)) for x in new]
            used |= {x for _, meaning in found for x in meaning.free}
        return sorted(found, key=lambda pair: self.wording.shorthands.index(pair[0]))

    def _meaning(self, shorthand: Shorthand) -> Term:
        """In the other shorthands; but not in one for the whole of it, or one that has its indices."""
        meaning, indices = shorthand.shown[1], {x.name for x in shorthand.indices}
        others = [
            x for x in self.wording.shorthands if indices.isdisjoint(v.name for v in x.meaning.free)
        ]
        parts = [x for x in others if not _is_name(shortened(shorthand.entry, [x]), x)]
        return substitute(shortened(meaning, parts), self._apart)


def _is_name(term: Term, shorthand: Shorthand) -> bool:
    return shorthand.name in (term, *term.args[:1]) and isinstance(term, Variable | Apply)


def integers(variables: Iterable[Variable]) -> list[Variable]:
    """Those whose values, or whose entries, are integers."""
    return [x for x in variables if getattr(x.sort, "gives", x.sort) == INTEGER]


def clauses(formula: Term) -> list[Term]:
    """The parts of a conjunction, where a chain such as 1 ≤ i ≤ n stays whole."""
    if is_chain(formula) or conjuncts(formula) == [formula]:
        return [formula]
    return [clause for part in formula.args for clause in clauses(part)]


def _is_simple(clause: Term) -> bool:
    inside = subterms([clause], in_definitions=False)
    is_bound = isinstance(clause, Relation) or is_chain(clause)
    return (
        is_bound
        and len(inside) < 14
        and not any(
            isinstance(x, Lambda) or (x in clause.free and isinstance(x.sort, Family))
            for x in inside
        )
    )


def _is_weaker(bound: Term, other: Term) -> bool:
    """As m ≥ 1 is beside m ≥ 2."""
    alike = all(isinstance(x, Le) and isinstance(x.first, Number) for x in (bound, other))
    return alike and bound.second == other.second and bound.first.value < other.first.value


def abbreviations_in(terms: Iterable[Term], in_definitions: bool = True) -> list[Term]:
    """Those that need a definition, in the order in which they appear."""
    return [
        x
        for x in subterms(terms, in_definitions)
        if isinstance(x, Abbreviation) and not is_standard(x)
    ]


class DefinitionView:
    """An abbreviation at its own parameters, and what it means."""

    def __init__(self, abbreviation: Term) -> None:
        self.variables, self.body = abbreviation.first.variables, abbreviation.first.body
        self.use = Apply(abbreviation, *self.variables)
        self.parameters = self.variables[: notation_slots(abbreviation)]  # type: ignore[arg-type]
        indices = self.variables[len(self.parameters) :]
        self.shown: Term = self.use
        self.parts = clauses(self.body)
        if indices and isinstance(self.body, Apply) and self.body.args[-len(indices) :] == indices:
            self.shown = Lambda(*indices, self.use)  # the whole array
            self.parts = [Lambda(*indices, self.body)]

    @property
    def arrays(self) -> list[Letter]:
        return letters_of([x for x in self.parameters if isinstance(x.sort, Family)], self.body, {})

    @cached_property
    def program(self) -> tuple[Sequence[Term], str, Term, list[Term]] | None:
        """If it says that a point is optimal: that point, the aim, the objective and the constraints."""
        if (found := as_optimality(self.use)) is None:
            return None
        own = dict(zip(found.competitors, found.point, strict=True))
        objective, constraints = (substitute(x, own) for x in (found.objective, found.constraints))
        return (
            found.point,
            "minimise" if found.minimises else "maximise",
            objective,
            clauses(constraints),
        )

    @property
    def statement(self) -> StatementView | None:
        """Its meaning as a statement, if it has variables and hypotheses of its own."""
        has_many = isinstance(self.body, Forall) and len(split_statement(self.body)[1]) > 1
        return StatementView(self.body) if has_many else None


def definitions(terms: Sequence[Term]) -> list[DefinitionView]:
    """The definition of each abbreviation that the terms use."""
    return list(map(DefinitionView, abbreviations_in(terms)))
