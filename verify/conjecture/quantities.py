"""Reading what a conjecture says of an SVM: its kernel, its C, its loss and its bias."""

import ast

from ..library.svm import m, t
from ..logic.normal import normal
from ..logic.terms import Mul, Sqrt, Term, as_term
from ..logic.values import value
from ..notation.structure import subterms
from .expressions import TOO_LARGE, ExpressionReader, is_matrix, is_too_large, summands
from .model import CONSTANT, IDENTITY, ONE, KernelSum, Quantity, Training, member_of, sum_of
from .source import MAX_DEPTH, OWN_FILE

MAX_SVMS, MAX_KERNELS = 24, 20
Weights = dict[str, Term]


class QuantityReader(ExpressionReader):
    """`spellings` has each kernel's name as it was first typed, and under "[" the family's index."""

    def __init__(self, source: str, with_constant: bool) -> None:
        super().__init__(source, with_constant)
        self.spellings: dict[str, str] = {}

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
        if any(is_too_large(c) for w in weights.values() for _, c in normal(w).items()):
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
                parts = [(node.operand, True)] if isinstance(node, ast.UnaryOp) else summands(node)
                for part in (part for part, minus in parts if minus):
                    self.fail(part, "a kernel's weight cannot be negative")
                return _added([self.kernel(part, depth + 1) for part, _ in parts])
            case ast.BinOp(left, ast.Mult() | ast.MatMult() | ast.Div() as sign, right):
                if isinstance(sign, ast.MatMult) and is_matrix(left) and not is_matrix(right):
                    self.fail(
                        node, "write a weight before its kernel, with brackets round a divisor"
                    )
                if not isinstance(sign, ast.Div) and not is_matrix(left):
                    left, right = right, left
                if is_matrix(right):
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
            case ast.BinOp(left, ast.Pow()) if is_matrix(left):
                self.fail(node, f"kernels can be added and weighted, but not multiplied{OWN_FILE}")
        self.fail(node, "a kernel is a name that starts with K, or a weighted sum like K1 + 2*K2")

    def spelled(self, stem: str, name: str, node: ast.expr) -> str:
        if (other := self.spellings.setdefault(stem.replace("_", ""), name)) != name:
            self.fail(node, f"{name} and {other} look like one kernel; spell it one way")
        if len(self.spellings.keys() - {"["}) > MAX_KERNELS:
            self.fail(node, f"the limit is {MAX_KERNELS} kernels")
        return name


def _times(factor: Term, weight: Term) -> Term:
    return factor if weight == ONE else Mul(factor, weight)


def _added(parts: list[Weights]) -> Weights:
    weights: Weights = {}
    for name, weight in (pair for part in parts for pair in part.items()):
        weights[name] = weights[name] + weight if name in weights else weight
    return weights
