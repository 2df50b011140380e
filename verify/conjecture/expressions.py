"""Reading the arithmetic of a conjecture: numbers, parameters, roots, sums and maxima."""

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq

from ..library.svm import m, n, t
from ..logic.normal import normal
from ..logic.terms import Add, Eq, Max, Not, Number, Rejected, Sqrt, Term, as_term
from ..logic.values import Undefined, value
from ..notation.abbreviations import Min, smallest
from ..notation.arrays import each, largest, real, summation
from ..notation.structure import subterms
from .model import CONSTANT, IDENTITY, Quantity
from .source import MAX_DEPTH, OWN_FILE, ConjectureText

MAX_EXPONENT, MAX_DIGITS = 8, 90
TOO_LARGE = f"this comes to a number with more than {MAX_DIGITS} digits above or below the line"
OVER_A_FAMILY: dict[str, Any] = {"sum": summation, "max": largest, "min": smallest}


class ExpressionReader(ConjectureText, ABC):
    """Makes terms, and collects the `quantities` in them and what must be `assumed` of them."""

    def __init__(self, source: str, with_constant: bool) -> None:
        super().__init__(source)
        self.with_constant = with_constant
        self.quantities: dict[Quantity, None] = {}
        # What makes its weights, roots and quotients meaningful.
        self.assumed: dict[Term, None] = {}
        self.in_family = False  # inside the sum, max or min that K[t] runs in

    @abstractmethod
    def quantity(self, name: str, call: ast.Call, depth: int) -> Term:
        """The term for q(…), l1(…), margin(…) or trace(…)."""

    def assume(self, formula: Term) -> None:
        if formula.free:
            self.assumed[each(t, m, formula) if t in formula.free else formula] = None

    def term(self, node: ast.expr, depth: int) -> Term:
        term = self._term(node, depth)
        if any(map(is_too_large, normal(term).coefficients.values())):
            self.fail(node, TOO_LARGE)
        return term

    def _term(self, node: ast.expr, depth: int) -> Term:
        if depth > MAX_DEPTH:
            self.fail(node, f"this is nested more than {MAX_DEPTH} deep")
        match node:
            case ast.Constant() | ast.Call(ast.Name("Rational")):
                return as_term(self.number(node, depth))
            case ast.UnaryOp(ast.USub(), operand):
                return -self.term(operand, depth + 1)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.term(operand, depth + 1)
            case ast.BinOp(left, ast.Pow(), right):
                base, exponent = self.term(left, depth + 1), self.exponent(node, depth)
                return base**exponent if exponent >= 0 else 1 / self.divisor(left, base**-exponent)
            case ast.BinOp(left, ast.Div(), right):
                return self.term(left, depth + 1) / self.divisor(right, self.term(right, depth + 1))
            case ast.BinOp(ast.BinOp(_, ast.Div()) as left, ast.MatMult()) if (
                left.col_offset == node.col_offset
            ):
                self.fail(node, "this product may be above the line or below it; add brackets")
            case ast.BinOp(left, ast.Mult() | ast.MatMult(), right):
                return self.term(left, depth + 1) * self.term(right, depth + 1)
            case ast.BinOp(_, ast.Add() | ast.Sub()):
                parts = [(self.term(part, depth + 1), minus) for part, minus in summands(node)]
                return Add(*(-part if minus else part for part, minus in parts))
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, arguments, node, depth)
            case ast.Name("n" | "m" as name):
                return n if name == "n" else m
            case ast.Name(name) | ast.Subscript(ast.Name(name)) if is_matrix(node):
                self.fail(
                    node,
                    f"a kernel stands inside q(…), l1(…), margin(…) or trace(…), as in q({name})",
                )
            case ast.Subscript():
                self.fail(node, f"only a kernel has an index{OWN_FILE}")
            case ast.Name(name):
                return self.parameter(name, node)
        self.fail(node, "this has no meaning here; there are + - * / and whole powers")

    def parameter(self, name: str, node: ast.expr) -> Term:
        if name in (
            "q",
            "l1",
            "margin",
            "trace",
            "sqrt",
            "e",
            "pi",
            "oo",
            "inf",
            "nan",
            *OVER_A_FAMILY,
        ):
            self.fail(node, f"{name} is not a parameter's name")
        if re.fullmatch(r"(alpha|xi)_[0-9]+|y", name):
            self.fail(node, f"{name} names a vector of the SVMs, so a parameter needs another name")
        try:
            return real(name)
        except Rejected as error:
            self.fail(node, str(error))

    def call(self, name: str, arguments: list[ast.expr], node: ast.Call, depth: int) -> Term:
        if name in ("q", "l1", "margin", "trace"):
            return self.quantity(name, node, depth)
        if name.lower() not in ("sqrt", *OVER_A_FAMILY) or node.keywords:
            self.fail(
                node.func,
                "unknown function, or a missing *; there are q, l1, margin, trace, sqrt, sum, max, min",
            )
        if name.lower() in ("max", "min") and len(arguments) > 1:
            terms = [self.term(operand, depth + len(arguments)) for operand in arguments]
            return reduce(Max if name.lower() == "max" else Min, terms)
        if len(arguments) != 1:
            self.fail(node, f"{name} takes one value")
        if name.lower() == "sqrt":
            return self.root(arguments[0], self.term(arguments[0], depth + 1))
        with self.over_a_family(node):
            if t not in (body := self.term(arguments[0], depth + 1)).free:
                self.fail(
                    node,
                    f"with one value, {name} runs over the kernels K[t], as in {name}(q(K[t]))",
                )
        return OVER_A_FAMILY[name.lower()](t, m, body)

    @contextmanager
    def over_a_family(self, node: ast.expr) -> Iterator[None]:
        outer, self.in_family = self.in_family, True
        yield
        self.in_family = outer

    def root(self, node: ast.expr, radicand: Term) -> Term:
        if not radicand.free and not self.size_of(node, radicand) >= 0:
            self.fail(node, "this has no real square root")
        if not radicand.free and isinstance(exact := value(Sqrt(radicand), {}), fmpq):
            return as_term(exact)
        quantities = {n, m, *(quantity.variable for quantity in self.quantities)}
        is_negated = any(
            isinstance(x, Number) and x.value < 0
            for x in subterms([radicand], in_definitions=False)
        )
        if is_negated or not radicand.free <= quantities | {t}:
            self.assume(radicand >= 0)
        return Sqrt(radicand)

    def size_of(self, node: ast.expr, constant: Term) -> Any:
        try:
            return value(constant, {})
        except Undefined:
            self.fail(node, "the sign of this number cannot be told")

    def divisor(self, node: ast.expr, term: Term) -> Term:
        if normal(term) == 0 or (not term.free and not abs(self.size_of(node, term)) > 0):
            self.fail(node, "this denominator is always zero")
        if self.with_constant and term.free == {CONSTANT}:
            if term != CONSTANT:
                self.fail(node, "c may divide only by itself, as in q(K1)/c")
        elif term not in (n, m):
            self.assume(Not(Eq(term, 0)))
        return term

    def exponent(self, power: ast.BinOp, depth: int) -> int:
        exponent = self.number(power.right, depth + 1)
        nested = any(
            isinstance(getattr(inner, "op", None), ast.Pow) for inner in ast.walk(power.left)
        )
        inside = self.degree(power.left) if nested else 1
        if exponent.denominator != 1 or abs(exponent) * inside > MAX_EXPONENT:
            self.fail(power.right, f"an exponent is a whole number, {MAX_EXPONENT} at most in all")
        return int(exponent)

    def degree(self, node: ast.AST) -> int:
        """The product of the exponents round the most often raised part."""
        inner = max(map(self.degree, ast.iter_child_nodes(node)), default=1)
        raised = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow)
        return inner * max(1, abs(int(self.number(node.right, 0)))) if raised else inner  # type: ignore[attr-defined]

    def number(self, node: ast.expr, depth: int) -> Fraction:
        match node:
            case ast.Constant(int() | float()):
                typed = self.text[node.col_offset : node.end_col_offset]
                if not re.fullmatch(r"[0-9.]+([eE][-+]?[0-9]{1,2})?", typed):
                    self.fail(node, f"a number is a decimal of {MAX_DIGITS} digits at most")
                return Fraction(typed)
            case ast.Call(ast.Name("Rational"), [above, below], []):
                node = ast.copy_location(ast.BinOp(above, ast.Div(), below), node)
            case ast.Constant() | ast.Call(ast.Name("Rational")):
                self.fail(node, "this is not a number")
        if (found := self.term(node, depth + 1)).free or not isinstance(
            self.size_of(node, found), int | fmpq
        ):
            self.fail(node, "this must be a rational number")
        return Fraction(str(value(found, {})))


def is_matrix(node: ast.expr) -> bool:
    """Does a kernel stand in it, outside any q(…)?"""
    if isinstance(node, ast.Name):
        return node.id.startswith("K") or node.id == IDENTITY
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") != "sum":
        return False
    return any(is_matrix(x) for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr))


def summands(node: ast.expr) -> list[tuple[ast.expr, bool]]:
    """Each part of a sum, and whether it is subtracted. A long sum is one level of nesting."""
    parts = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        parts.append((node.right, isinstance(node.op, ast.Sub)))
        node = node.left
    return [(node, False), *reversed(parts)]


def is_too_large(number: Fraction | fmpq) -> bool:
    """Has it more digits than are allowed, above the line or below?"""
    return abs(number.numerator) >= 10**MAX_DIGITS or number.denominator > 10**MAX_DIGITS
