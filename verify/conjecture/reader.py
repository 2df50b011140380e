"""From typed text to a conjecture. The text is parsed against a whitelist, and never executed."""

from __future__ import annotations

import ast
import re
import warnings
from collections import defaultdict
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

from flint import fmpq

from ..errors import BadInput, printable
from ..logic.normal import normal
from ..logic.terms import REAL, Add, Eq, Max, Rejected, Term, Variable, as_term
from ..logic.values import value
from ..notation.abbreviations import Min
from .model import CONSTANT, Conjecture, KernelSum

MAX_LENGTH, MAX_DEPTH, MAX_EXPONENT, MAX_SVMS, MAX_KERNELS, MAX_DIGITS = 2000, 60, 8, 24, 20, 90
TOO_LARGE = f"this comes to a number with more than {MAX_DIGITS} digits above or below the line"
SPELLINGS = {"≤": "<=", "≥": ">=", "−": "-", "·": "*", "×": "*", "^": "**"}
HINTS = {
    r"[0-9)] ?[Kq(]": "a product is written 2*K1",
    "=[<>]": "write <= or >=",
    "[^<>=!C]=[^=<>]": "an equation is written ==",
}
COMPARISONS: dict[type, Any] = {
    ast.LtE: Term.__le__, ast.Lt: Term.__lt__, ast.GtE: Term.__ge__, ast.Gt: Term.__gt__, ast.Eq: Eq,
}  # fmt: skip
Weights = dict[str, Fraction]


def read(text: Any, with_constant: bool = False) -> Conjecture:
    """The conjecture that a text or a SymPy relation states. `with_constant` allows the unknown c.

    Raises BadInput, which points at the place.
    """
    if hasattr(text, "free_symbols"):
        from .sympy_text import as_text

        text = as_text(text)
    if not isinstance(text, str):
        raise BadInput(
            f"an inequality is text or a SymPy relation, and this is {type(text).__name__}"
        )
    if len(text) > MAX_LENGTH:
        raise BadInput(
            f"the inequality has {len(text):,} characters, and the limit is {MAX_LENGTH:,}"
        )
    return _Reader(" ".join(text.translate(str.maketrans(SPELLINGS)).split()), with_constant).read()


class _Reader:
    def __init__(self, text: str, with_constant: bool) -> None:
        self.text, self.with_constant = text, with_constant
        self.quantities: dict[Variable, tuple[str, KernelSum]] = {}
        self.spellings: dict[str, str] = {}
        self.denominators: list[Term] = []

    def fail(self, place: Any, complaint: str) -> NoReturn:
        is_node = isinstance(place, ast.AST)
        start, end = (place.col_offset, place.end_col_offset) if is_node else (place, place + 1)
        pointer = " " * start + "^" * max(1, end - start)
        raise BadInput(f"{complaint}\n  {printable(self.text)}\n  {pointer}")

    def read(self) -> Conjecture:
        if stray := re.search(r"[^\w .,()+*/<>=!-]", self.text, re.ASCII):
            self.fail(stray.start(), f"the character {stray[0]!r} has no meaning here")
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text, mode="eval").body
        except SyntaxError as error:
            place = min(error.offset - 1, len(self.text)) if error.offset else len(self.text)
            hint = "".join(f"; {x}" for slip, x in HINTS.items() if re.search(slip, self.text))
            self.fail(place, f"cannot read this ({error.msg.partition('.')[0]}){hint}")
        except (RecursionError, MemoryError):
            self.fail(0, f"this is nested more than {MAX_DEPTH} deep")
        if not isinstance(tree, ast.Compare) or [type(x) in COMPARISONS for x in tree.ops] != [
            True
        ]:
            self.fail(tree, "write exactly one of <=, >=, ==, < and >, as in q(K1+K2) <= q(K1)")
        try:
            sides = self.term(tree.left, 0), self.term(tree.comparators[0], 0)
            normal(sides[0] - sides[1])
        except Rejected as error:
            self.fail(tree, str(error))
        if not self.quantities:
            self.fail(tree, "this names no SVM; q(K1) is one")
        relation = COMPARISONS[type(tree.ops[0])](*sides)
        if self.with_constant and CONSTANT not in relation.free:
            self.fail(tree, "`best` needs the unknown c, as in q(K1+K2) <= c*q(K1)")
        return Conjecture(
            self.text, relation, self.quantities, tuple(dict.fromkeys(self.denominators))
        )

    def term(self, node: ast.expr, depth: int) -> Term:
        term = self._term(node, depth)
        if any(map(_is_too_large, normal(term).coefficients.values())):
            self.fail(node, TOO_LARGE)
        return term

    def _term(self, node: ast.expr, depth: int) -> Term:
        if depth > MAX_DEPTH:
            self.fail(node, f"this is nested more than {MAX_DEPTH} deep")
        match node:
            case ast.Constant() | ast.Call(ast.Name("Rational")):
                return as_term(self.number(node, depth))
            case ast.Name("c") if self.with_constant:
                return CONSTANT
            case ast.UnaryOp(ast.USub(), operand):
                return -self.term(operand, depth + 1)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.term(operand, depth + 1)
            case ast.BinOp(left, ast.Pow(), right):
                base, exponent = self.term(left, depth + 1), self.exponent(node, depth)
                return base**exponent if exponent >= 0 else 1 / self.divisor(left, base**-exponent)
            case ast.BinOp(left, ast.Div(), right):
                return self.term(left, depth + 1) / self.divisor(right, self.term(right, depth + 1))
            case ast.BinOp(left, ast.Mult(), right):
                return self.term(left, depth + 1) * self.term(right, depth + 1)
            case ast.BinOp(_, ast.Add() | ast.Sub()):
                parts = [(self.term(part, depth + 1), minus) for part, minus in _summands(node)]
                return Add(*(-part if minus else part for part, minus in parts))
            case ast.Call(
                ast.Name("max" | "Max" | "min" | "Min" as name), [_, _, *_] as operands, []
            ):
                terms = [self.term(operand, depth + len(operands)) for operand in operands]
                return reduce(Max if name.lower() == "max" else Min, terms)
            case ast.Call(ast.Name("q" | "l1" as name)):
                return self.quantity(name, node, depth)
            case ast.Call(ast.Name(name)) if name.lower() in ("max", "min"):
                self.fail(node, f"{name} takes two or more values")
            case ast.Call(function):
                self.fail(function, "unknown function; there are q, l1, max and min")
            case ast.Name("c"):
                self.fail(node, "c is for `best`; `prove` needs a number here")
            case ast.Name(name) if name.startswith("K"):
                self.fail(node, f"a kernel stands inside q(…) or l1(…), as in q({name})")
            case ast.Name("C"):
                self.fail(
                    node, "unknown name; C= goes inside q(…), and the constant of `best` is c"
                )
            case ast.Name():
                self.fail(node, "unknown name")
        self.fail(node, "this has no meaning here; there are + - * / and whole powers")

    def divisor(self, node: ast.expr, term: Term) -> Term:
        if normal(term) == 0 or (not term.free and value(term, {}) == 0):
            self.fail(node, "this denominator is always zero")
        if term.free == {CONSTANT} and term != CONSTANT:
            self.fail(node, "c may divide only by itself, as in q(K1)/c")
        if term.free - {CONSTANT}:
            self.denominators.append(term)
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
        if (found := self.term(node, depth + 1)).free:
            self.fail(node, "this must be a number")
        return Fraction(str(value(found, {})))

    def quantity(self, name: str, call: ast.Call, depth: int) -> Variable:
        if len(call.args) != 1 or [keyword.arg for keyword in call.keywords] not in ([], ["C"]):
            self.fail(call, f"write {name}(K1 + K2), or with slack {name}(K1 + K2, C=1/2)")
        weights = self.kernel(call.args[0], depth + 1)
        if min(weights.values()) < 0:
            self.fail(call.args[0], "a kernel's weight cannot be negative")
        if not any(weights.values()):
            self.fail(call.args[0], "the weights are all zero, so there is no kernel here")
        if any(map(_is_too_large, weights.values())):
            self.fail(call.args[0], TOO_LARGE)
        C = self.number(call.keywords[0].value, depth + 1) if call.keywords else None
        if C is not None and C <= 0:
            self.fail(call.keywords[0].value, "C must be positive")
        kernel_sum = KernelSum(tuple(sorted(pair for pair in weights.items() if pair[1])), C)
        variable = Variable(f"{name}({kernel_sum})", REAL)
        self.quantities[variable] = name, kernel_sum
        sums = {each for _, each in self.quantities.values()}
        if len(sums) > MAX_SVMS:
            self.fail(call, f"the limit is {MAX_SVMS} different SVMs")
        if len({kernel for each in sums for kernel in each.kernels}) > MAX_KERNELS:
            self.fail(call, f"the limit is {MAX_KERNELS} kernels")
        return variable

    def kernel(self, node: ast.expr, depth: int) -> Weights:
        if depth > MAX_DEPTH:
            self.fail(node, f"this is nested more than {MAX_DEPTH} deep")

        def mentions_kernel(part: ast.expr) -> bool:
            return any(getattr(inner, "id", "").startswith("K") for inner in ast.walk(part))

        match node:
            case ast.Name(name) if name.startswith("K"):
                if (other := self.spellings.setdefault(name.replace("_", ""), name)) != name:
                    self.fail(node, f"{name} and {other} look like one kernel; spell it one way")
                return {name: Fraction(1)}
            case ast.BinOp(_, ast.Add() | ast.Sub()) | ast.UnaryOp(ast.USub()):
                weights: Weights = defaultdict(Fraction)
                for part, minus in (
                    [(node.operand, True)] if isinstance(node, ast.UnaryOp) else _summands(node)
                ):
                    if minus:
                        self.fail(part, "a kernel's weight cannot be negative")
                    for name, weight in self.kernel(part, depth + 1).items():
                        weights[name] += weight
                return weights
            case ast.BinOp(left, ast.Mult() | ast.Div() as sign, right):
                if isinstance(sign, ast.Mult) and not mentions_kernel(left):
                    left, right = right, left
                if mentions_kernel(right):
                    self.fail(
                        node, "kernels can be added and weighted, but not multiplied or divided"
                    )
                if (factor := self.number(right, depth + 1)) < 0:
                    self.fail(right, "a kernel's weight cannot be negative")
                if isinstance(sign, ast.Div):
                    factor = 1 / (factor or self.fail(right, "this denominator is always zero"))
                return {name: factor * w for name, w in self.kernel(left, depth + 1).items()}
        self.fail(node, "a kernel is a name that starts with K, or a weighted sum like K1 + 2*K2")


def _summands(node: ast.expr) -> list[tuple[ast.expr, bool]]:
    """Each part of a sum, and whether it is subtracted. A long sum is one level of nesting."""
    parts = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        parts.append((node.right, isinstance(node.op, ast.Sub)))
        node = node.left
    return [(node, False), *reversed(parts)]


def _is_too_large(number: Fraction | fmpq) -> bool:
    return abs(number.numerator) >= 10**MAX_DIGITS or number.denominator > 10**MAX_DIGITS
