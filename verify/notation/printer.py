"""Terms as a reader sees them: `text` for a terminal, and `latex` for a page."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

from ..logic.substitution import call, fresh, index_for
from ..logic.terms import (
    FALSE,
    FORMULA,
    INTEGER,
    Abbreviation,
    Add,
    And,
    Apply,
    Ceiling,
    Each,
    Eq,
    Exp,
    Forall,
    Implies,
    Inverse,
    Lambda,
    Largest,
    Le,
    Log,
    Lt,
    Max,
    Mul,
    Number,
    Power,
    Relation,
    Sqrt,
    Sum,
    Term,
    Variable,
)
from .assumptions import separated
from .structure import hidden_slots, notation_slots
from .styles import Latex, Style
from .whole_arrays import is_transposed, is_whole_array, matrix_factors

Level = IntEnum("Level", "QUANTIFIER AND RELATION SUM OPERATOR PRODUCT POWER ATOM")
Printed = tuple[str, Level]
SIGNS: dict[type, tuple[str, str]] = {Le: ("≤", "≥"), Lt: ("<", ">"), Eq: ("=", "=")}
OPENERS, CLOSERS = set("([‖|⌊⌈ "), set(")]‖|⌋⌉,; ")
FUNCTIONS: dict[type, str] = {
    Exp: "exp({0})", Log: "ln({0})", Ceiling: "⌈{0}⌉", Max: "max({0}, {1})"
}  # fmt: skip


@lru_cache(maxsize=1 << 14)
def text(term: Term) -> str:
    """The term in plain text."""
    return Printer(Style(), term.free).at(term, Level.QUANTIFIER)


def represented(term: Term) -> str:
    """The term as Python shows it: in plain text, with what its SymPy symbols assumed."""
    plain, assumptions = separated(term)
    return text(plain) + ", where " * bool(assumptions) + " and ".join(map(text, assumptions))


@lru_cache(maxsize=1 << 14)
def latex(term: Term) -> str:
    """The term in LaTeX that GitHub renders."""
    return Printer(Latex(), term.free).at(term, Level.QUANTIFIER).strip()


@dataclass(frozen=True)
class Printer:
    """Prints terms in one style. A bound variable is renamed if its name is `in_use`."""

    style: Style
    in_use: frozenset[Variable]
    dropped: tuple[Variable, ...] = ()  # trailing indices to leave out, in printing a whole array
    size: Term | None = None  # of an array written by its entry, where the notation hides it

    def at(self, term: Term, level: Level) -> str:
        """The term, in brackets if it binds more loosely than the level."""
        printed, own = self.show(term)
        if own >= level:
            return printed
        return f"({printed})" if term.sort == FORMULA else self.style.bracket(printed)

    def loose(self, term: Term) -> str:
        return self.show(term)[0]

    def show(self, term: Term) -> Printed:
        style = self.style
        match term:
            case Number():
                return self.number(term)
            case Variable():
                return style.name(term.name), Level.ATOM
            case Lambda():
                return self.family(term)
            case Apply() if self.dropped and (factors := matrix_factors(term, self.dropped)):
                return "".join(self.at(x, Level.POWER) for x in factors), Level.PRODUCT
            case Apply() if is_transposed(term, self.dropped):
                matrix = replace(self, dropped=self.dropped[::-1]).at(term, Level.ATOM)
                return matrix + style.plain("ᵀ"), Level.POWER
            case Apply():
                return self.application(term.first, term.args[1:])
            case Add():
                return self.addition(term)
            case Mul() | Inverse():
                return self.product(term)
            case Power(base, exponent):
                return self.power(base, exponent)
            case Sqrt(radicand):
                return style.root(self.loose(radicand)), Level.POWER
            case Sum(family, low, high) | Largest(family, low, high):
                inner, index, body = self.enter(family)
                head = style.operator(
                    type(term) is Sum, inner.loose(index), self.loose(low), self.loose(high)
                )
                return head + inner.at(body, Level.OPERATOR), Level.OPERATOR
            case _ if term.sort == FORMULA:
                return self.formula(term)
        return self.template(FUNCTIONS[type(term)], term.args, term.sort)

    def formula(self, term: Term) -> Printed:
        plain = self.style.plain
        match term:
            case _ if term == FALSE:
                return plain("contradiction"), Level.ATOM
            case Relation(left, right):
                sign, flipped = SIGNS[type(term)]
                if is_flipped(term):
                    left, sign, right = right, flipped, left
                return self.loose(left) + plain(f" {sign} ") + self.loose(right), Level.RELATION
            case And() if len(term.args) == 1:
                return self.show(term.first)
            case And() if is_chain(term):
                low, high = term.args
                signs = [plain(f" {SIGNS[type(each)][0]} ") for each in (low, high)]
                left, middle, right = map(self.loose, (*low.args, high.second))
                return left + signs[0] + middle + signs[1] + right, Level.RELATION
            case And():
                parts = [self.at(part, Level.RELATION) for part in term.args]
                return plain(" and ").join(parts) or plain("true"), Level.AND
            case Implies(Eq(left, right), conclusion) if conclusion == FALSE:
                return self.loose(left) + plain(" ≠ ") + self.loose(right), Level.RELATION
            case Implies(never, conclusion) if conclusion == FALSE and is_denied_for_all(never):
                inner, heads = self, []
                while isinstance(never, Forall):
                    inner, variable, never = inner.enter(never.first)
                    heads.append(plain("∃") + inner.typed(variable))
                head = plain(", ").join(heads) + plain(": ")
                return head + inner.loose(never.first), Level.QUANTIFIER
            case Implies(premise, conclusion):
                shown = self.at(premise, Level.AND) + plain(" ⇒ ") + self.loose(conclusion)
                return shown, Level.QUANTIFIER
        inner, variable, body = self.enter(term.first)
        head = plain("∀") + inner.typed(variable)
        if isinstance(term, Each):
            head = plain("∀") + inner.loose(variable) + plain(" ∈ ") + self.extent(*term.args[1:])
        joint = ", " if isinstance(body, Each | Forall) else ": "
        return head + plain(joint) + inner.loose(body), Level.QUANTIFIER

    def typed(self, variable: Variable) -> str:
        """A quantified variable, marked if it is an integer."""
        is_integer = getattr(variable.sort, "gives", variable.sort) == INTEGER
        return self.loose(variable) + self.style.plain(" ∈ ℤ") * is_integer

    def extent(self, low: Term, high: Term) -> str:
        start = "" if low == Number(1) else self.loose(low) + self.style.plain(", …, ")
        return f"[{start}{self.loose(high)}]"

    def enter(self, family: Term) -> tuple[Printer, Variable, Term]:
        """Open a binder, under a name that nothing else in sight has."""
        variable = _new_name(index_for(family, ()), self.in_use)
        return replace(self, in_use=self.in_use | {variable}), variable, call(family, variable)

    def number(self, term: Number) -> Printed:
        size = abs(term.value)
        printed, level = str(size), Level.ATOM
        if size.denominator != 1:
            printed = self.style.ratio(str(size.numerator), str(size.denominator))
            level = Level.PRODUCT
        return (self.style.plain("−") + printed, Level.SUM) if term.value < 0 else (printed, level)

    def addition(self, term: Term) -> Printed:
        if len(term.args) < 2:
            return self.show(term.first if term.args else Number(0))
        first, *rest = term.args
        if isinstance(first, Add) and len(first.args) == len(term.args) == 2:
            offsets = [_integer(first.second), _integer(term.second)]
            if None not in offsets:  # k + 1 + 1 is k + 2
                offset = sum(filter(None, offsets))
                return self.show(first.first + offset if offset else first.first)
        printed = self.loose(first)
        for part in rest:
            negated = _negated(part)
            sign, size = (" + ", part) if negated is None else (" − ", negated)
            printed += self.style.plain(sign) + self.at(size, Level.OPERATOR)
        return printed, Level.SUM

    def product(self, term: Term) -> Printed:
        if (negated := _negated(term)) is not None:
            return self.style.plain("−") + self.at(negated, Level.OPERATOR), Level.SUM
        factors = _factors(term)
        if isinstance(factors[-1], Inverse):
            above, below = _quotient(term)
            levels = (Level.PRODUCT, Level.POWER) if self.style.inline else (Level.SUM, Level.SUM)
            top, bottom = map(self.at, (above, below), levels, strict=True)
            if self.style.inline and isinstance(above, Number) and "/" in top:
                top = self.style.bracket(top)
            return self.style.fraction(top, bottom), Level.PRODUCT
        printed, level = "", Level.PRODUCT
        for position, factor in enumerate(factors):
            shown, level = self.show(factor)
            last = position == len(factors) - 1
            ambiguous = self.style.inline and "/" in shown and level == Level.PRODUCT
            if level < (Level.OPERATOR if last else Level.PRODUCT) or ambiguous:
                shown, level = self.style.bracket(shown), Level.ATOM
            if position:
                side_by_side = _simple(factors[position - 1]) and not _starts_with_digit(factor)
                printed += self.style.times(side_by_side)
            printed += shown
        return printed, min(level, Level.PRODUCT)

    def power(self, base: Term, exponent: Term) -> Printed:
        raised = self.style.power(self.at(base, Level.ATOM), self.loose(exponent))
        return raised, Level.POWER

    def family(self, term: Lambda) -> Printed:
        """An array whole, as in K₁ + K₂, where that is unambiguous; else entry by entry."""
        unseen = tuple(
            Variable(f"#{len(self.in_use)}.{k}", x.sort) for k, x in enumerate(term.variables)
        )
        if is_whole_array(whole := call(term, *unseen), unseen, with_products=True):
            inner = replace(self, in_use=self.in_use | set(unseen), dropped=unseen, size=None)
            return inner.show(whole)
        taken, indices = set(self.in_use | term.free), []
        for variable in term.variables:
            indices.append(_new_name(variable, taken))
            taken.add(indices[-1])
        inner = replace(self, in_use=frozenset(taken), dropped=(), size=None)
        body = call(term, *indices)
        if len(indices) == 1 and body.sort != FORMULA and body.free.isdisjoint(indices):
            ones = self.style.plain("𝟏")
            ones = (
                ones
                if self.size is None
                else self.style.entry(ones, [inner.loose(self.size)], True)
            )
            scale = inner.at(body, Level.PRODUCT) + self.style.times(True)
            return (ones, Level.ATOM) if body == Number(1) else (scale + ones, Level.PRODUCT)
        within = (
            ""
            if self.size is None
            else self.style.plain(" ∈ ") + inner.extent(Number(1), self.size)
        )
        arrow = ", ".join(map(inner.loose, indices)) + within + self.style.plain(" ↦ ")
        return self.style.bracket(arrow + inner.loose(body)), Level.ATOM

    def application(self, head: Term, arguments: Sequence[Term]) -> Printed:
        if self.dropped and arguments[-len(self.dropped) :] == self.dropped:
            arguments = arguments[: -len(self.dropped)]
        if isinstance(head, Abbreviation):
            shown = notation_slots(head)
            hidden = arguments[: hidden_slots(head)]
            sized = replace(self, size=hidden[0] if len(hidden) == 1 else None)
            printed = sized.template(head.notation, arguments, head.sort.gives)  # type: ignore[union-attr]
            arguments = arguments[shown:]
        else:
            printed = self.show(head)
        if not arguments:
            return printed
        stem, _, subscript = getattr(head, "name", "").partition("_")
        is_label = subscript.isalpha() and subscript not in (
            x.name for x in self.in_use if x.sort == INTEGER
        )
        if is_label and not self.style.inline:
            indices = [self.style.plain(subscript), *map(self.loose, arguments)]
            return self.style.entry(self.style.name(stem), indices, True), Level.ATOM
        # v₁ must not stand both for an entry of v and for a variable of that name.
        simple = (
            isinstance(head, Variable)
            and "_" not in head.name
            and not any(other.name == f"{head.name}_{text(arguments[0])}" for other in self.in_use)
        )
        return self.style.entry(printed[0], list(map(self.loose, arguments)), simple), Level.ATOM

    def template(self, notation: str, arguments: Sequence[Term], gives: object) -> Printed:
        if raised := re.fullmatch(r"({(\d+)}|\d+)\^{(\d+)}", notation):
            base = arguments[int(raised[2])] if raised[2] else Number(int(raised[1]))
            return self.power(base, arguments[int(raised[3])])
        if raised := re.fullmatch(r"{(\d+)}₊\^{(\d+)}", notation):
            base, exponent = (arguments[int(k)] for k in raised.groups())
            part = self.style.bracket(self.loose(base)) + self.style.plain("₊")
            return self.style.power(part, self.loose(exponent)), Level.POWER
        if averaged := re.fullmatch(r"𝔼\[{(\d+)}\]", notation):
            inner, index, body = replace(self, dropped=()).enter(arguments[int(averaged[1])])
            return self.style.expectation(inner.loose(index), inner.loose(body)), Level.ATOM
        if re.fullmatch(r"\[({\d+}[,;] )*{\d+}\]", notation):
            rows = [re.findall(r"\d+", row) for row in notation.split(";")]
            entries = [[self.loose(arguments[int(k)]) for k in row] for row in rows]
            return self.style.table(entries), Level.ATOM
        pieces = re.split(r"{(\d+)}", notation)
        printed = self.style.plain(pieces[0])
        for before, slot, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
            ends = " " * (gives == FORMULA)  # nothing binds to the two ends of a formula
            fenced = (before or ends)[-1:] in OPENERS and (after or ends)[:1] in CLOSERS
            level = Level.SUM if fenced else Level.ATOM
            printed += self.at(arguments[int(slot)], level) + self.style.plain(after)
        if gives == FORMULA:
            return printed, Level.RELATION
        if notation.endswith(tuple(")]|⌋⌉")) or not pieces[1:]:
            return printed, Level.ATOM
        return printed, Level.POWER if notation.startswith("‖") else Level.PRODUCT


def is_chain(formula: Term) -> bool:
    """Is it two inequalities that are printed as one, as in 1 ≤ i ≤ n?"""
    is_pair = (
        isinstance(formula, And) and [isinstance(x, Le | Lt) for x in formula.args] == [True] * 2
    )
    return is_pair and formula.first.second == formula.second.first


def is_flipped(relation: Term) -> bool:
    """Is it printed with its sides exchanged, as 0 ≤ x is in x ≥ 0?"""
    is_number = [isinstance(side, Number) for side in relation.args]
    return isinstance(relation, Le | Lt) and is_number == [True, False]


def is_denied_for_all(formula: Term) -> bool:
    """Is it "for all …, not …"? Its own denial says that something exists."""
    body = formula
    while isinstance(body, Forall):
        body = body.first.body
    return body is not formula and isinstance(body, Implies) and body.second == FALSE


def _integer(term: Term) -> int | None:
    """The value of an integer that is written out, with its sign."""
    if isinstance(term, Mul) and term.args[:1] == (Number(-1),) and len(term.args) == 2:
        return None if (size := _integer(term.second)) is None else -size
    return int(term.value) if isinstance(term, Number) and term.sort == INTEGER else None


def _new_name(variable: Variable, taken: Collection[Variable]) -> Variable:
    """A name for a bound variable that is not taken. An index takes another letter before a prime."""
    if variable.sort != INTEGER:
        return fresh(variable, taken)
    stem, names = variable.name.rstrip("'"), {each.name for each in taken}
    options = [stem, *"ijkl"] if stem in tuple("ijkl") else "ijkl" if stem[0] == "#" else [stem]
    return fresh(Variable(next((x for x in options if x not in names), options[0]), INTEGER), taken)


def _factors(term: Term) -> list[Term]:
    if not isinstance(term, Mul):
        return [term]
    if not term.args:
        return [Number(1)]
    first = _factors(term.first)
    keep_whole = isinstance(first[-1], Inverse) or _negated(term.first) is not None
    return [*([term.first] if keep_whole else first), *term.args[1:]]


def _quotient(term: Term) -> tuple[Term, Term]:
    """What stands above and below the line, in a product that ends in a division. a/b/c is a/(b·c)."""
    *above, last = _factors(term)
    if (
        len(above) == 1
        and isinstance(_factors(above[0])[-1], Inverse)
        and _negated(above[0]) is None
    ):
        top, bottom = _quotient(above[0])
        return top, Mul(bottom, last.first)
    return Mul(*above) if len(above) > 1 else (*above, Number(1))[0], last.first


def _negated(term: Term) -> Term | None:
    """−term, if the term is written with a minus sign in front."""
    if isinstance(term, Number):
        return Number(-term.value) if term.value < 0 else None
    if isinstance(term, Mul) and term.args and (first := _negated(term.first)) is not None:
        factors = term.args[1:] if first == Number(1) and term.args[1:] else (first, *term.args[1:])
        return factors[0] if len(factors) == 1 else Mul(*factors)
    return None


def _simple(term: Term) -> bool:
    """May the next factor follow this one without a dot?"""
    match term:
        case Power(base) | Apply(Variable() as base):
            return _simple(base)
        case Variable():
            return len(term.name.split("_")[0].rstrip("'")) == 1
    return isinstance(term, Number)


def _starts_with_digit(term: Term) -> bool:
    match term:
        case Power(first) | Mul(first):
            return _starts_with_digit(first)
        case Apply(Abbreviation() as abbreviation):
            return abbreviation.notation[:1].isdigit() or (
                "^" in abbreviation.notation and _starts_with_digit(term.second)
            )
    return isinstance(term, Number)
