"""From terms to SymPy's expressions."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any

import sympy

from ..logic import terms
from ..logic.substitution import call, fresh
from ..logic.terms import FALSE, INTEGER, REAL, Family, Term, Variable
from . import abbreviations
from .arrays import Operand, term_of
from .assumptions import plainly_follows, separated
from .letters import GREEK
from .structure import conjuncts
from .sympy_nodes import ForAll, ForEach, MaxOver, OneBased

_SPELLED = str.maketrans({letter: name for name, letter in GREEK.items()})
_OPERATORS: dict[Any, Callable[..., Any]] = {
    terms.Add: sympy.Add,
    terms.Mul: sympy.Mul,
    terms.Power: sympy.Pow,
    terms.Inverse: lambda x: 1 / x,
    terms.Sqrt: sympy.sqrt,
    terms.Exp: sympy.exp,
    terms.Log: sympy.log,
    terms.Ceiling: sympy.ceiling,
    terms.Max: sympy.Max,
    terms.And: sympy.And,
    terms.Implies: sympy.Implies,
    abbreviations.absolute.abbreviation: sympy.Abs,
    abbreviations.floor.abbreviation: sympy.floor,
    abbreviations.Min.abbreviation: sympy.Min,
    abbreviations.real_power.abbreviation: sympy.Pow,
}
_RELATIONS = {terms.Le: sympy.Le, terms.Lt: sympy.Lt, terms.Eq: sympy.Eq}


def to_sympy(term: Operand, given: Any = ()) -> Any:
    """A term, a formula or an array as SymPy's, with its abbreviations unfolded.

    A sign in `given` (a formula or a list of them) becomes an assumption of its symbol. A sum up to
    n goes up to Max(0, n) unless n ≥ 0 is given, since SymPy's reversed sums are not empty.

    >>> from verify.authoring import array, integer, squared_norm
    >>> n, k = integer("n"), integer("k")
    >>> w = array("w", n)
    >>> to_sympy(squared_norm(w), given=n >= 1).diff(to_sympy(w[k]))
    Sum(2*KroneckerDelta(_i, k)*w[_i], (_i, 1, n))
    """
    plain, assumptions = separated(term_of(term))
    listed = given if isinstance(given, list | tuple) else [given]
    formulas = (separated(term_of(getattr(each, "formula", each))) for each in listed)
    known = [part for formula, more in formulas for part in (*conjuncts(formula), *more)]
    return _Export([*assumptions, *known], plain.free).of(plain)


@dataclass(frozen=True)
class _Export:
    """A bound variable becomes a Dummy, so that differentiating by any symbol's entry is right."""

    known: Sequence[Term]
    taken: frozenset[Variable]
    bound: Mapping[Variable, Any] = field(default_factory=dict)

    @cached_property
    def about(self) -> dict[Variable, list[Term]]:
        """The known formulas that have each variable."""
        found = defaultdict(list)
        for formula in self.known:
            for variable in formula.free:
                found[variable].append(formula)
        return found

    def of(self, term: Term) -> Any:
        match term:
            case terms.Number():
                return sympy.Rational(int(term.value.numerator), int(term.value.denominator))
            case Variable():
                return self.bound[term] if term in self.bound else self.symbol(term)
            case terms.Apply(Variable() as family):
                arguments = tuple(map(self.of, term.args[1:]))
                head = self.of(family)
                return head[arguments] if isinstance(head, OneBased) else head(*arguments)
            case terms.Apply(abbreviation) if abbreviation in _OPERATORS:
                return _OPERATORS[abbreviation](*map(self.of, term.args[1:]))
            case terms.Apply():
                return self.of(call(term.first.first, *term.args[1:]))
            case terms.Lambda():
                return sympy.Lambda(*self.opened(term))
            case terms.Sum(family, low, high):
                (index,), summand = self.opened(family)
                in_order = plainly_follows(low - 1 <= high, self.known)
                last = self.of(high) if in_order else sympy.Max(self.of(low) - 1, self.of(high))
                return sympy.Sum(summand, (index, self.of(low), last))
            case terms.Largest(family, low, high) | terms.Each(family, low, high):
                operator = MaxOver if isinstance(term, terms.Largest) else ForEach
                return operator(sympy.Lambda(*self.opened(family)), self.of(low), self.of(high))
            case terms.Forall(predicate):
                (variable,), body = self.opened(predicate)
                return ForAll(variable, body)
            case terms.Implies(premise, conclusion) if conclusion == FALSE:
                return sympy.Not(self.of(premise))
            case terms.Relation():
                return _RELATIONS[type(term)](*map(self.of, term.args), evaluate=False)
        return _OPERATORS[type(term)](*map(self.of, term.args))

    def symbol(self, variable: Variable, make: Callable[..., Any] = sympy.Symbol) -> Any:
        sort, name = variable.sort, _spelled(variable.name)
        flags = {"integer" if getattr(sort, "gives", sort) == INTEGER else "real": True}
        if isinstance(sort, Family):
            is_function = REAL in sort.takes
            return sympy.Function(name, **flags) if is_function else OneBased(make(name, **flags))
        signs = {"positive": variable > 0, "negative": variable < 0}
        signs |= {"nonnegative": variable >= 0, "nonpositive": variable <= 0}
        flags |= {
            sign: True for sign in signs if plainly_follows(signs[sign], self.about[variable])
        }
        return make(name, **flags)

    def opened(self, family: Term) -> tuple[tuple[Any, ...], Any]:
        """Dummies for a family's arguments, and its entry there. Equal terms get equal dummies."""
        inner, variables = self, []
        for position, sort in enumerate(family.sort.takes):  # type: ignore[union-attr]
            stems = "ijkl" if sort == INTEGER else [str(family.args[position].label[0]).rstrip("'")]
            names = (stem + str(k or "") for k in count() for stem in stems)
            options = (Variable(name, sort) for name in names)
            variable = next(x for x in options if fresh(x, inner.taken) == x)
            bound = {**inner.bound, variable: replace(inner, known=[]).symbol(variable, _dummy)}
            known = [each for each in inner.known if variable not in each.free]
            inner = replace(inner, known=known, taken=inner.taken | {variable}, bound=bound)
            variables.append(variable)
        return tuple(map(inner.of, variables)), inner.of(call(family, *variables))


def _dummy(name: str, **flags: bool) -> Any:
    return sympy.Dummy(name, dummy_index=0, **flags)


def _spelled(name: str) -> str:
    """α_1 as alpha_1, which SymPy prints as a Greek letter; unless that would read back otherwise."""
    spelled = name.translate(_SPELLED)
    words = re.findall("[A-Za-z]+", spelled)
    return spelled if all(x in GREEK or x in re.findall("[A-Za-z]+", name) for x in words) else name
