"""Terms in Rocq's syntax, with the words and signs of prelude/Vocabulary.v."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby

from flint import fmpq

from ..logic import terms
from ..logic.substitution import call, index_for
from ..logic.terms import FALSE, FORMULA, INTEGER, Family, Number, Sort, Term, Variable
from ..notation.printer import is_denied_for_all

# Rocq's levels. The lower binds more tightly.
ATOM, APPLIED, POWER, SIGNED, PRODUCT, SUMMED, SUM = 0, 10, 30, 35, 40, 45, 50
RELATION, NOT, AND, IMPLIES, BINDER = 70, 75, 80, 99, 200
FUNCTIONS: dict[type, str] = {
    terms.Sqrt: "sqrt",
    terms.Exp: "exp",
    terms.Log: "ln",
    terms.Ceiling: "ceiling",
    terms.Max: "Rmax",
}
RELATIONS: dict[type, str] = {terms.Le: "<=", terms.Lt: "<", terms.Eq: "="}
RESERVED = {
    *FUNCTIONS.values(),
    *"integer vector matrix power largest Sum Largest Each True False from to Report".split(),  # noqa: SIM905
    *"as at by cofix else end exists exists2 fix for forall fun if in let match mod return then".split(),  # noqa: SIM905
    *"using where with Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter Prop".split(),  # noqa: SIM905
    *"SProp Set Theorem Type Variable".split(),  # noqa: SIM905
}
Written = tuple[str, int]


def identifier(wanted: str, taken: Collection[str]) -> str:
    """A name that Rocq accepts, as near to the wanted one as can be, and not taken."""
    name = re.sub(r"[^A-Za-z0-9α-ωΑ-Ω']+", "_", unicodedata.normalize("NFKC", wanted)).strip("_")
    name = name if name[:1].isalpha() else f"x_{name}"
    while name in taken or name in RESERVED:
        name += "_"
    return name


def comment(words: object) -> str:
    """Anyone's text as a comment, which nothing in it can close."""
    plain = "".join(x if x.isprintable() else " " for x in str(words))
    return "(* " + plain.replace('"', "''").replace("*)", "* )").replace("(*", "( *") + " *)"


def number(value: fmpq) -> str:
    """A rational as a real."""
    if value.denominator != 1:
        return f"({value.numerator} / {value.denominator})"
    return f"({value})" if value < 0 else str(value)


def type_of(sort: Sort) -> str:
    """The type of a variable of this sort."""
    if not isinstance(sort, Family):
        return "Prop" if sort == FORMULA else "ℝ"
    arrows = " -> ".join(map(type_of, (*sort.takes, sort.gives)))
    return {"ℝ -> ℝ": "vector", "ℝ -> ℝ -> ℝ": "matrix"}.get(arrows, arrows)


def integrality(name: str, sort: Sort) -> str:
    """That a variable of this sort has integer values; or nothing, if it need not."""
    takes, gives = sort if isinstance(sort, Family) else ((), sort)
    if gives != INTEGER:
        return ""
    places = [f"{name}_at{k}" for k in range(len(takes))]
    premises = "".join(
        f"∀ {x}, " + f"integer {x} -> " * (kind == INTEGER)
        for x, kind in zip(places, takes, strict=True)
    )
    return f"({premises}integer ({name} {' '.join(places)}))" if takes else f"integer {name}"


def conjunction(proofs: Sequence[str]) -> str:
    """The proof of a conjunction, from those of its parts."""
    if len(proofs) < 2:
        return proofs[0] if proofs else "Logic.I"
    return f"(conj {proofs[0]} {conjunction(proofs[1:])})"


def projection(proof: str, position: int, count: int) -> str:
    """The proof of one of a conjunction's parts."""
    for _ in range(position):
        proof = f"(proj2 {proof})"
    return proof if position == count - 1 else f"(proj1 {proof})"


class Syntax:
    """Writes terms under their own names. `names` has those of the abbreviations and free variables."""

    def __init__(self, names: Mapping[Term, str]) -> None:
        self.names = names

    def at(self, term: Term, level: int = ATOM) -> str:
        """The term, in brackets if it binds more loosely than the level."""
        text, own = self.written(term)
        return f"({text})" if own > level else text

    def binding(self, variables: Iterable[Variable]) -> Syntax:
        """The syntax inside a binder of these variables."""
        names = dict(self.names)
        for variable in variables:
            names.pop(variable, None)
            names[variable] = identifier(variable.name, set(names.values()))
        return Syntax(names)

    def name(self, term: Term) -> str:
        return self.names[term]

    def binders(self, variables: Iterable[Variable]) -> str:
        """The variables with their types, where neighbours of one type share it."""
        runs = groupby(variables, lambda variable: type_of(variable.sort))
        return " ".join(f"({' '.join(map(self.name, run))} : {kind})" for kind, run in runs)

    def written(self, term: Term) -> Written:
        match term:
            case Number():
                return number(term.value), ATOM
            case Variable() | terms.Abbreviation():
                return self.name(term), ATOM
            case terms.Add() | terms.Mul() if len(term.args) < 2:
                return self.written(
                    term.first if term.args else Number(fmpq(isinstance(term, terms.Mul) * 1))
                )
            case terms.Add():
                rest = (
                    f" − {self.at(x.second, SUMMED)}"
                    if _is_negated(x)
                    else f" + {self.at(x, SUMMED)}"
                    for x in term.args[1:]
                )
                return self.at(term.first, SUM) + "".join(rest), SUM
            case terms.Mul() if _is_negated(term):
                return f"− {self.at(term.second, POWER)}", SIGNED
            case terms.Mul():
                rest = (
                    f" / {self.at(x.first, POWER)}"
                    if isinstance(x, terms.Inverse)
                    else f" * {self.at(x, POWER)}"
                    for x in term.args[1:]
                )
                return self.at(term.first, PRODUCT) + "".join(rest), PRODUCT
            case terms.Inverse(divisor):
                return f"/ {self.at(divisor, POWER)}", SIGNED
            case terms.Power(base, exponent):
                return f"{self.at(base, APPLIED)} ** {self.at(exponent, APPLIED)}", POWER
            case terms.Lambda():
                inner = self.binding(term.variables)
                return (
                    f"fun {inner.binders(term.variables)} => {inner.at(term.body, BINDER)}",
                    BINDER,
                )
            case (
                terms.Sum(family, low, high)
                | terms.Largest(family, low, high)
                | terms.Each(family, low, high)
            ):
                inner = self.binding([index := index_for(family, family.free)])
                extent = f"{inner.name(index)} from {self.at(low, SUM)} to {self.at(high, SUM)}"
                if isinstance(term, terms.Each):
                    return f"for {extent}, {inner.at(call(family, index), BINDER)}", BINDER
                word = "∑" if isinstance(term, terms.Sum) else "largest"
                return f"{word} ({extent}) {inner.at(call(family, index), SUMMED)}", SUMMED
            case terms.Relation(left, right):
                return (
                    f"{self.at(left, SUM)} {RELATIONS[type(term)]} {self.at(right, SUM)}",
                    RELATION,
                )
            case terms.And() | terms.Implies() | terms.Forall():
                return self._logical(term)
        head = [] if isinstance(term, terms.Apply) else [FUNCTIONS[type(term)]]
        return " ".join([*head, *map(self.at, term.args)]), APPLIED

    def _logical(self, term: Term) -> Written:
        if isinstance(term, terms.And):
            if len(term.args) < 2:
                return self.written(term.first) if term.args else ("True", ATOM)
            return " /\\ ".join(self.at(part, NOT) for part in term.args), AND
        if isinstance(term, terms.Forall):
            variable, body = term.first.args
            inner = self.binding([variable])
            premise = integrality(inner.name(variable), variable.sort)
            return (
                f"∀ {inner.binders([variable])}, {premise}{' -> ' * bool(premise)}{inner.at(body, BINDER)}",
                BINDER,
            )
        if term.second != FALSE:
            return f"{self.at(term.first, AND)} -> {self.at(term.second, BINDER)}", BINDER
        variables, body = [], term.first
        while isinstance(body, terms.Forall):
            variables.append(body.first.first)
            body = body.first.body
        is_plain = len(set(variables)) == len(variables) and not any(
            integrality("x", x.sort) for x in variables
        )
        if is_denied_for_all(term.first) and is_plain:
            inner = self.binding(variables)
            return f"∃ {inner.binders(variables)}, {inner.at(body.first, BINDER)}", BINDER
        return f"¬ {self.at(term.first, RELATION)}", NOT


def _is_negated(term: Term) -> bool:
    return isinstance(term, terms.Mul) and len(term.args) == 2 and term.first == Number(fmpq(-1))
