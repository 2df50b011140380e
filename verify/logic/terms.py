"""Terms and formulas: trees whose nodes never evaluate, so that x/x stays x/x.

Sorts are checked as a node is built, so no ill-formed term exists.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from importlib import import_module
from numbers import Rational
from typing import Any, ClassVar, NamedTuple, NoReturn, Self
from zlib import crc32

from flint import fmpq


class Rejected(Exception):
    """The checker refuses a term, a step or a piece of evidence."""


class Family(NamedTuple):
    """The sort of a vector, a matrix or any other function."""

    takes: tuple[Sort, ...]
    gives: str


Sort = str | Family
INTEGER, REAL, FORMULA = "integer", "real", "formula"
SEQUENCE = Family((INTEGER,), REAL)
_HINTS = {
    float: "; write 1/3 as Rational(1, 3)",
    bool: "; write a == b as Eq(a, b), and a != b as Not(Eq(a, b))",
}


def fits(actual: Sort, expected: Sort) -> bool:
    """May a term of one sort stand where the other is expected? An integer is a real."""
    if isinstance(actual, Family) and isinstance(expected, Family):
        return actual.takes == expected.takes and fits(actual.gives, expected.gives)
    return actual == expected or (actual, expected) == (INTEGER, REAL)


def _notation(module: str) -> Any:
    """For people and for SymPy. It is loaded only if they ask, and no replay does."""
    return import_module(f"verify.notation.{module}")


def as_term(value: Any) -> Term:
    """Admit a term, an exact rational or a SymPy expression, and nothing else."""
    if isinstance(value, Term):
        return value
    if type(value) is int or (isinstance(value, Rational | fmpq) and not isinstance(value, bool)):
        return _number(int(value.numerator), int(value.denominator))
    if hasattr(value, "free_symbols"):
        return as_term(_notation("sympy_import").from_sympy(value))
    raise Rejected(f"{value!r} is not a term or an exact rational{_HINTS.get(type(value), '')}")


class Term:
    """A node. An operator lists the sorts that it `takes` and the one that it `gives`."""

    __match_args__ = ("first", "second", "third")
    takes: ClassVar[tuple[Sort, ...]]
    gives: ClassVar[str]
    args: tuple[Term, ...]
    sort: Sort
    free: frozenset[Variable]
    label: tuple[Any, ...]  # what a node holds besides its operands
    rank: int  # a hash that is the same in every run, so that output is too

    def __new__(cls, *operands: Any) -> Self:
        return _node(cls, (), tuple(map(as_term, operands)))

    def with_args(self, operands: Iterable[Term]) -> Self:
        """The same operator on other operands."""
        return _node(type(self), self.label, tuple(operands))

    def infer_sort(self) -> Sort:
        self.expect(self.args, self.takes)
        return self.gives

    def expect(self, operands: tuple[Term, ...], sorts: tuple[Sort, ...]) -> None:
        found = tuple([operand.sort for operand in operands])
        if found == sorts:
            return
        if len(found) != len(sorts) or not all(map(fits, found, sorts, strict=True)):
            raise Rejected(f"{type(self).__name__} takes {sorts}, not {found}")

    first = property(lambda self: self.args[0])
    second = property(lambda self: self.args[1])
    third = property(lambda self: self.args[2])

    def __eq__(self, other: Any) -> bool:
        alike = type(self) is type(other) and self.rank == other.rank
        return self is other or (alike and (self.label, self.args) == (other.label, other.args))

    def __hash__(self) -> int:
        return self.rank

    def __bool__(self) -> NoReturn:
        raise Rejected("a term has no Python truth value; for `and` and `max`, write And and Max")

    # fmt: off
    _op_priority = 100  # so that SymPy leaves arithmetic with a term to the term
    def __repr__(self) -> str: return _notation("printer").represented(self)
    def _sympy_(self) -> Any: return _notation("sympy_export").to_sympy(self)
    def _latex(self, printer: Any) -> Any: return printer._print(self._sympy_())
    _pretty = _latex
    def __add__(self, other: Any) -> Term: return Add(self, other)
    def __radd__(self, other: Any) -> Term: return Add(other, self)
    def __sub__(self, other: Any) -> Term: return Add(self, Mul(-1, other))
    def __rsub__(self, other: Any) -> Term: return Add(other, Mul(-1, self))
    def __neg__(self) -> Term: return Mul(-1, self)
    def __mul__(self, other: Any) -> Any:
        return NotImplemented if hasattr(other, "family") else Mul(self, other)  # scales an array
    def __rmul__(self, other: Any) -> Term: return Mul(other, self)
    def __truediv__(self, other: Any) -> Term: return Mul(self, Inverse(other))
    def __rtruediv__(self, other: Any) -> Term: return Mul(other, Inverse(self))
    def __pow__(self, other: Any) -> Term: return Power(self, other)
    def __rpow__(self, other: Any) -> Term: return Power(other, self)
    def __le__(self, other: Any) -> Term: return Le(self, other)
    def __lt__(self, other: Any) -> Term: return Lt(self, other)
    def __ge__(self, other: Any) -> Term: return Le(other, self)
    def __gt__(self, other: Any) -> Term: return Lt(other, self)
    # fmt: on


def union(sets: Sequence[frozenset[Any]]) -> frozenset[Any]:
    """Their union. Where that is one of them, no copy is made."""
    whole: frozenset[Any] = frozenset()
    for part in sets:
        if not part <= whole:
            whole = part if whole <= part else whole | part
    return whole


def _new_node(kind: Any, label: tuple[Any, ...], operands: tuple[Term, ...]) -> Any:
    node = object.__new__(kind)
    node.label, node.args = label, operands
    node.rank = hash((crc32(f"{kind.__name__}{label}".encode()), *operands))
    node.sort = node.infer_sort()
    node.free = union([operand.free for operand in operands])
    if kind is Variable:
        node.free = frozenset([node])
    if kind is Lambda:
        node.free -= set(node.variables)
    return node


_node: Callable[..., Any] = lru_cache(maxsize=1 << 18)(_new_node)  # equal nodes compare at once


@lru_cache(maxsize=1 << 16)
def _number(numerator: int, denominator: int) -> Any:  # these hash faster than a rational does
    return _new_node(Number, (fmpq(numerator, denominator),), ())


class Number(Term):
    """An exact rational."""

    value = property(lambda self: self.label[0])

    def __new__(cls, value: fmpq) -> Self:
        return _number(int((value := fmpq(value)).p), int(value.q))

    def infer_sort(self) -> Sort:
        return INTEGER if self.value.denominator == 1 else REAL


class Variable(Term):
    """A name and a sort, with no hidden assumption."""

    name = property(lambda self: self.label[0])

    def __new__(cls, name: str, sort: Sort) -> Self:
        return _node(cls, (name, sort), ())

    def infer_sort(self) -> Sort:
        sort = self.label[1]
        takes, gives = sort if isinstance(sort, Family) else ((), sort)
        if not set(takes) <= {INTEGER, REAL} or gives not in (INTEGER, REAL, FORMULA):
            raise Rejected(f"{sort} is not a variable's sort")
        return sort


class Lambda(Term):
    """Lambda(i, j, body) is the family that maps i, j to body. It is the only binder."""

    variables = property(lambda self: self.args[:-1])
    body = property(lambda self: self.args[-1])

    def infer_sort(self) -> Sort:
        distinct = {variable for variable in self.variables if isinstance(variable, Variable)}
        if not 0 < len(distinct) == len(self.variables) or isinstance(self.body.sort, Family):
            raise Rejected("Lambda binds distinct variables in a number or a formula")
        return Family(tuple(variable.sort for variable in self.variables), self.body.sort)


class Abbreviation(Term):
    """An abbreviation, such as "is PSD". It carries its definition; its notation is only shown."""

    notation = property(lambda self: self.label[0])

    def __new__(cls, notation: str, definition: Term) -> Self:
        return _node(cls, (notation,), (definition,))

    def infer_sort(self) -> Sort:
        if not isinstance(self.first, Lambda) or self.first.free:
            raise Rejected(f"the definition of {self.notation} must bind all of its variables")
        return self.first.sort


class Apply(Term):
    """Apply(family, *arguments), for a variable or an abbreviation."""

    def infer_sort(self) -> Sort:
        family = self.first
        if not isinstance(family, Variable | Abbreviation) or not isinstance(family.sort, Family):
            raise Rejected("only a family or an abbreviation takes arguments")
        self.expect(self.args[1:], family.sort.takes)
        return family.sort.gives


class _Arithmetic(Term):
    def infer_sort(self) -> Sort:
        self.expect(self.args, (REAL,) * len(self.args))
        return INTEGER if all(operand.sort == INTEGER for operand in self.args) else REAL


class Add(_Arithmetic):
    """The sum of any number of terms."""


class Mul(_Arithmetic):
    """The product of any number of terms."""


class Power(Term):
    """An integer power. The axioms say nothing of negative exponents."""

    def infer_sort(self) -> Sort:
        self.expect(self.args, (REAL, REAL))
        if self.second.sort != INTEGER:
            raise Rejected("an exponent is an integer; for another, write Sqrt or real_power")
        if not isinstance(self.second, Number):
            return REAL  # 2^k is not an integer at k = -1
        if self.second.value < 0:
            raise Rejected("write a negative power as a division")
        return self.first.sort


class And(Term):
    """The conjunction of any number of formulas."""

    def infer_sort(self) -> Sort:
        self.expect(self.args, (FORMULA,) * len(self.args))
        return FORMULA


class Forall(Term):
    """Forall(Lambda(x, formula)), where x may be a family."""

    def infer_sort(self) -> Sort:
        if not isinstance(self.first, Lambda):
            raise Rejected("Forall takes a Lambda")
        self.expect(self.args, (Family((self.first.first.sort,), FORMULA),))
        return FORMULA


# Outside its domain a function has some value of which nothing is known. A range runs from its
# second operand to its third, ends included, and is empty when reversed.
# fmt: off
class Inverse(Term): takes, gives = (REAL,), REAL
class Sqrt(Term): takes, gives = (REAL,), REAL
class Exp(Term): takes, gives = (REAL,), REAL
class Log(Term): takes, gives = (REAL,), REAL
class Ceiling(Term): takes, gives = (REAL,), INTEGER
class Max(Term): takes, gives = (REAL, REAL), REAL
class Sum(Term): takes, gives = (SEQUENCE, INTEGER, INTEGER), REAL
class Largest(Term): takes, gives = (SEQUENCE, INTEGER, INTEGER), REAL
class Each(Term): takes, gives = (Family((INTEGER,), FORMULA), INTEGER, INTEGER), FORMULA
class Implies(Term): takes, gives = (FORMULA, FORMULA), FORMULA
class Relation(Term): takes, gives = (REAL, REAL), FORMULA
class Le(Relation): """first ≤ second"""
class Lt(Relation): """first < second"""
class Eq(Relation): """first = second"""
# fmt: on

OPERATORS: tuple[type[Term], ...]
OPERATORS = (Lambda, Apply, Add, Mul, Power, Inverse, Sqrt, Exp, Log, Ceiling, Max, Sum, Largest)
OPERATORS += (And, Implies, Forall, Each, Le, Lt, Eq)
FALSE = Le(1, 0)


def Not(formula: Term) -> Term:
    """The negation of a formula: that it implies a contradiction."""
    return Implies(formula, FALSE)


def forall(variables: Sequence[Term], formula: Term) -> Term:
    """The formula under a quantifier for each variable, the first outermost."""
    for variable in reversed(variables):
        formula = Forall(Lambda(variable, formula))
    return formula


def implying(premises: Sequence[Term], formula: Term) -> Term:
    """first premise ⇒ second premise ⇒ … ⇒ formula."""
    for premise in reversed(premises):
        formula = Implies(premise, formula)
    return formula
