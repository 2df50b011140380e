"""From typed text to a conjecture. The text is parsed against a whitelist, and never executed."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

from flint import fmpq

from ..errors import BadInput, printable
from ..library.svm import m, n, t
from ..logic.normal import normal
from ..logic.terms import Add, And, Eq, Max, Mul, Not, Number, Rejected, Sqrt, Term, as_term
from ..logic.values import Undefined, value
from ..notation.abbreviations import Min, smallest
from ..notation.arrays import each, largest, real, summation
from ..notation.structure import subterms
from .model import (
    CONSTANT,
    IDENTITY,
    ONE,
    Conjecture,
    KernelSum,
    Quantity,
    Training,
    member_of,
    sum_of,
)
from .spelling import IMPLIED, in_python

MAX_LENGTH, MAX_DEPTH, MAX_EXPONENT, MAX_SVMS, MAX_KERNELS, MAX_DIGITS = 2000, 60, 8, 24, 20, 90
TOO_LARGE = f"this comes to a number with more than {MAX_DIGITS} digits above or below the line"
OWN_FILE = "; for that, write a claim and run `check FILE.py`"
COMPARISONS: dict[type, Any] = {
    ast.LtE: Term.__le__, ast.Lt: Term.__lt__, ast.GtE: Term.__ge__, ast.Gt: Term.__gt__, ast.Eq: Eq,
}  # fmt: skip
OVER_A_FAMILY: dict[str, Any] = {"sum": summation, "max": largest, "min": smallest}
Weights = dict[str, Term]


def read(text: Any, with_constant: bool = False) -> Conjecture:
    """The conjecture that a text or a SymPy relation states. `with_constant` asks for the unknown c.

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
    if IMPLIED in text:
        raise BadInput(f"there is no {IMPLIED} of matrices here{OWN_FILE}")
    return _Reader(in_python(text), with_constant).read()


class _Reader:
    def __init__(self, text: str, with_constant: bool) -> None:
        self.source, self.text, self.with_constant = text, text.replace(IMPLIED, "*"), with_constant
        self.quantities: dict[Quantity, None] = {}
        self.spellings: dict[str, str] = {}
        self.assumed: dict[
            Term, None
        ] = {}  # what makes its weights, roots and quotients meaningful
        self.orders: list[tuple[KernelSum, KernelSum]] = []
        self.in_family = False  # inside the sum, max or min that K[t] runs in

    def fail(self, place: Any, complaint: str) -> NoReturn:
        is_node = isinstance(place, ast.AST)
        start, end = (place.col_offset, place.end_col_offset) if is_node else (place, place + 1)
        pointer = " " * start + "^" * max(1, end - start)
        raise BadInput(f"{complaint}\n  {printable(self.text)}\n  {pointer}")

    def read(self) -> Conjecture:
        if stray := re.search(r"[^\w .,()\[\]+*/<>=!-]", self.text, re.ASCII):
            self.fail(
                stray.start(),
                f"the character {stray[0]!r} has no meaning here{OWN_FILE * (stray[0] == ':')}",
            )
        conditional = re.fullmatch(r"if (.*?),? then (.*)", self.text)
        if not conditional and (word := re.search(r"\b(if|then)\b", self.text)):
            self.fail(word.start(), "write: if A and B then P")
        try:
            stated = (
                self.relations(self.parsed(*conditional.span(1)), is_hypothesis=True)
                if conditional
                else []
            )
            tree = (
                self.parsed(*conditional.span(2)) if conditional else self.parsed(0, len(self.text))
            )
            conclusions = self.relations(tree, is_hypothesis=False)
        except Rejected as error:
            self.fail(0, str(error))
        conclusion = conclusions[0] if len(conclusions) == 1 else And(*conclusions)
        if not self.quantities and not conclusion.free:
            self.fail(tree, "this names no SVM and no parameter; q(K1) is an SVM's")
        if self.with_constant and CONSTANT not in conclusion.free:
            self.fail(tree, "`best` needs the unknown c, as in q(K1+K2) <= c*q(K1)")
        later = {CONSTANT} if self.with_constant else set()
        later |= {quantity.variable for quantity in self.quantities}
        assumed = list(dict.fromkeys([*self.assumed, *stated]))
        conditions = [x for x in assumed if x.free.isdisjoint(later)]
        hypotheses = [x for x in assumed if x not in conditions]
        found = Conjecture(
            self.text,
            conclusion,
            tuple(self.quantities),
            tuple(conditions),
            tuple(hypotheses),
            tuple(self.orders),
            self.with_constant,
        )
        if not found.has_family and any(m in x.free for x in (conclusion, *assumed)):
            self.fail(self.place_of("m"), "m counts the kernels K[t], and there are none")
        self.check_names([found.as_typed(x) for x in found.parameters])
        return found

    def place_of(self, name: str) -> int:
        return max(
            0, *(x.start() for x in re.finditer(rf"\b{re.escape(name)}\b(?!\])", self.text)), 0
        )

    def check_names(self, parameters: list[str]) -> None:
        """Refuse a parameter that was more likely meant as an index, a product or another's name."""
        index = self.spellings.get("[")
        for name in parameters:
            others = [x for x in parameters if x != name]
            if index and (name in (index, "t") or name.endswith(f"_{index}")):
                self.fail(
                    self.place_of(name),
                    f"{name} would be one number, whatever the index is{OWN_FILE}",
                )
            if name.replace("_", "") in (x.replace("_", "") for x in others):
                self.fail(
                    self.place_of(name), f"{name} and another name look alike; spell them one way"
                )
            if re.fullmatch(f"({'|'.join([*others, 'n', 'm'])}){{2,}}", name):
                self.fail(
                    self.place_of(name), f"{name} would be one parameter; a product is written a*b"
                )

    def parsed(self, start: int, end: int) -> ast.expr:
        """A part of the text, with its places counted in the whole."""
        source = f"({' ' * (start - 1)}{self.source[start:end]})" if start else self.source
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(source, mode="eval").body
        except SyntaxError as error:
            place = min(error.offset - 1, len(self.text)) if error.offset else len(self.text)
            hint = "; write <= or >=" * bool(re.search("=[<>]", self.text))
            self.fail(place, f"cannot read this ({error.msg.partition('.')[0]}){hint}")
        except (RecursionError, MemoryError):
            self.fail(0, f"this is nested more than {MAX_DEPTH} deep")

    def relations(self, node: ast.expr, is_hypothesis: bool) -> list[Term]:
        """The links of a chain, or of several that are joined by `and` or by commas."""
        if isinstance(node, ast.Tuple) or isinstance(getattr(node, "op", None), ast.And):
            parts = getattr(node, "elts", None) or getattr(node, "values", [])
            if parts:
                return [x for part in parts for x in self.relations(part, is_hypothesis)]
        if is_hypothesis and [type(x) for x in getattr(node, "ops", [])] == [ast.NotEq]:
            return [
                Not(
                    Eq(
                        *(
                            self.term(x, 0)
                            for x in ast.iter_child_nodes(node)
                            if isinstance(x, ast.expr)
                        )
                    )
                )
            ]
        if isinstance(node, ast.BoolOp):
            self.fail(node, f"there is no `or` here{OWN_FILE}")
        if not isinstance(node, ast.Compare) or not all(type(x) in COMPARISONS for x in node.ops):
            self.fail(node, "write a comparison with <=, >=, ==, < or >, as in q(K1+K2) <= q(K1)")
        sides, found = [node.left, *node.comparators], []
        for left, sign, right in zip(sides, node.ops, sides[1:], strict=False):
            if is_hypothesis and _is_matrix(left) and _is_matrix(right):
                if isinstance(sign, ast.Lt | ast.Gt):
                    self.fail(node, "matrices are compared by <=, >= or ==")
                pair = self.kernel_sum(left, 0), self.kernel_sum(right, 0)
                self.orders += [pair] * (not isinstance(sign, ast.GtE)) + [pair[::-1]] * (
                    not isinstance(sign, ast.LtE)
                )
            else:
                found.append(COMPARISONS[type(sign)](self.term(left, 0), self.term(right, 0)))
                normal(found[-1].first - found[-1].second)
        return found

    def assume(self, formula: Term) -> None:
        if formula.free:
            self.assumed[each(t, m, formula) if t in formula.free else formula] = None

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
                parts = [(self.term(part, depth + 1), minus) for part, minus in _summands(node)]
                return Add(*(-part if minus else part for part, minus in parts))
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, arguments, node, depth)
            case ast.Name("n" | "m" as name):
                return n if name == "n" else m
            case ast.Name(name) | ast.Subscript(ast.Name(name)) if _is_matrix(node):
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

    def quantity(self, name: str, call: ast.Call, depth: int) -> Term:
        options = {keyword.arg: keyword.value for keyword in call.keywords}
        allowed = {"trace": set(), "margin": {"bias"}}.get(name, {"C", "loss", "bias"})
        if len(call.args) != 1 or not options.keys() <= allowed:
            usage = {"trace": "", "margin": "; it is for a hard margin, and may take bias=True"}
            self.fail(
                call,
                f"write {name}(K1 + K2){usage.get(name, ', which may take C=1/2, loss=hinge and bias=True')}",
            )
        loss = self.choice(options.get("loss"), "squared", "hinge")
        bias = self.choice(options.get("bias"), "False", "True")
        C = (
            self.weight(options["C"], depth + 1, "C must be positive", strict=True)
            if "C" in options
            else None
        )
        if C is None and "loss" in options:
            self.fail(call, "a loss needs its C, as in C=1")
        training = Training(
            self.kernel_sum(call.args[0], depth + 1), C, loss == "hinge", bias == "True"
        )
        self.quantities[quantity := Quantity("q" if name == "margin" else name, training)] = None
        if len({each_one.of for each_one in self.quantities}) > MAX_SVMS:
            self.fail(call, f"the limit is {MAX_SVMS} different SVMs")
        return 1 / self.divisor(call, Sqrt(quantity.term)) if name == "margin" else quantity.term

    def choice(self, node: ast.expr | None, *words: str) -> str:
        if node is not None and ast.unparse(node) not in words:
            self.fail(node, f"this is {' or '.join(words)}")
        return words[0] if node is None else ast.unparse(node)

    def weight(self, node: ast.expr, depth: int, complaint: str, strict: bool = False) -> Term:
        """A nonnegative number, or an expression in the parameters that is assumed to be one."""
        term = self.term(node, depth)
        if term.free & {t, *(quantity.variable for quantity in self.quantities)}:
            self.fail(node, f"a weight or a C has only numbers and parameters{OWN_FILE}")
        if self.with_constant and CONSTANT in term.free:
            self.fail(node, "`best` cannot have c in a weight or a C")
        if any(isinstance(x, Sqrt) for x in subterms([term])):
            self.fail(node, "a weight or a C has no square root; write a**2 for what is under it")
        if term.free:
            self.assume(term > 0 if strict else term >= 0)
            return term
        if (size := self.size_of(node, term)) < 0 or (strict and size == 0):
            self.fail(node, complaint)
        return as_term(size)

    def kernel_sum(self, node: ast.expr, depth: int) -> KernelSum:
        weights = {name: w for name, w in self.kernel(node, depth).items() if normal(w) != 0}
        if not weights:
            self.fail(node, "the weights are all zero, so there is no kernel here")
        if any(_is_too_large(c) for w in weights.values() for _, c in normal(w).items()):
            self.fail(node, TOO_LARGE)
        return KernelSum(
            tuple(
                (name, w if w.free else as_term(value(w, {})))
                for name, w in sorted(weights.items())
            )
        )

    def kernel(self, node: ast.expr, depth: int) -> Weights:
        if depth > MAX_DEPTH:
            self.fail(node, f"this is nested more than {MAX_DEPTH} deep")
        match node:
            case ast.Name("I"):
                return {IDENTITY: ONE}
            case ast.Name(name) if name.startswith("K"):
                return {self.spelled(name, name, node): ONE}
            case ast.Subscript(ast.Name(name), index) if name.startswith("K"):
                if not isinstance(index, ast.Name) or not self.in_family:
                    self.fail(
                        node,
                        f"{name}[t] stands in sum, max or min; there is no subset of points{OWN_FILE}",
                    )
                if self.spellings.setdefault("[", index.id) != index.id:
                    self.fail(index, "the kernels of a family have one index, such as t")
                return {self.spelled(name, member_of(name), node): ONE}
            case ast.Call(ast.Name("sum"), [summand], []):
                with self.over_a_family(node):
                    weights = self.kernel(summand, depth + 1)
                if not any(name.endswith("]") for name in weights):
                    self.fail(node, "sum runs over the kernels K[t]; add others with +")
                return _added(
                    [
                        {sum_of(x[:-3]): w} if x.endswith("]") else {x: _times(m, w)}
                        for x, w in weights.items()
                    ]
                )
            case ast.BinOp(_, ast.Add() | ast.Sub()) | ast.UnaryOp(ast.USub()):
                parts = [(node.operand, True)] if isinstance(node, ast.UnaryOp) else _summands(node)
                for part in (part for part, minus in parts if minus):
                    self.fail(part, "a kernel's weight cannot be negative")
                return _added([self.kernel(part, depth + 1) for part, _ in parts])
            case ast.BinOp(left, ast.Mult() | ast.MatMult() | ast.Div() as sign, right):
                if isinstance(sign, ast.MatMult) and _is_matrix(left) and not _is_matrix(right):
                    self.fail(
                        node, "write a weight before its kernel, with brackets round a divisor"
                    )
                if not isinstance(sign, ast.Div) and not _is_matrix(left):
                    left, right = right, left
                if _is_matrix(right):
                    self.fail(
                        node,
                        f"kernels can be added and weighted, but not multiplied or divided{OWN_FILE}",
                    )
                if isinstance(sign, ast.Div) and normal(self.term(right, depth + 1)) == 0:
                    self.fail(right, "this denominator is always zero")
                factor = self.weight(
                    right,
                    depth + 1,
                    "a kernel's weight cannot be negative",
                    isinstance(sign, ast.Div),
                )
                factor = 1 / factor if isinstance(sign, ast.Div) else factor
                return {name: _times(factor, w) for name, w in self.kernel(left, depth + 1).items()}
            case ast.BinOp(left, ast.Pow()) if _is_matrix(left):
                self.fail(node, f"kernels can be added and weighted, but not multiplied{OWN_FILE}")
        self.fail(node, "a kernel is a name that starts with K, or a weighted sum like K1 + 2*K2")

    def spelled(self, stem: str, name: str, node: ast.expr) -> str:
        if (other := self.spellings.setdefault(stem.replace("_", ""), name)) != name:
            self.fail(node, f"{name} and {other} look like one kernel; spell it one way")
        if len(self.spellings.keys() - {"["}) > MAX_KERNELS:
            self.fail(node, f"the limit is {MAX_KERNELS} kernels")
        return name


def _is_matrix(node: ast.expr) -> bool:
    """Does a kernel stand in it, outside any q(…)?"""
    if isinstance(node, ast.Name):
        return node.id.startswith("K") or node.id == IDENTITY
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") != "sum":
        return False
    return any(_is_matrix(x) for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr))


def _times(factor: Term, weight: Term) -> Term:
    return factor if weight == ONE else Mul(factor, weight)


def _added(parts: list[Weights]) -> Weights:
    weights: Weights = {}
    for name, weight in (pair for part in parts for pair in part.items()):
        weights[name] = weights[name] + weight if name in weights else weight
    return weights


def _summands(node: ast.expr) -> list[tuple[ast.expr, bool]]:
    """Each part of a sum, and whether it is subtracted. A long sum is one level of nesting."""
    parts = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        parts.append((node.right, isinstance(node.op, ast.Sub)))
        node = node.left
    return [(node, False), *reversed(parts)]


def _is_too_large(number: Fraction | fmpq) -> bool:
    return abs(number.numerator) >= 10**MAX_DIGITS or number.denominator > 10**MAX_DIGITS
