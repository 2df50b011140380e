"""From typed text to a conjecture. The text is parsed against a whitelist, and never executed."""

import ast
import re
from typing import Any

from ..errors import BadInput
from ..library.svm import m
from ..logic.normal import normal
from ..logic.terms import And, Eq, Not, Rejected, Term
from .expressions import is_matrix
from .model import CONSTANT, Conjecture, KernelSum
from .quantities import QuantityReader
from .source import OWN_FILE
from .spelling import IMPLIED, in_python

MAX_LENGTH = 2000
COMPARISONS: dict[type, Any] = {
    ast.LtE: Term.__le__, ast.Lt: Term.__lt__, ast.GtE: Term.__ge__, ast.Gt: Term.__gt__, ast.Eq: Eq,
}  # fmt: skip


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


class _Reader(QuantityReader):
    def __init__(self, source: str, with_constant: bool) -> None:
        super().__init__(source, with_constant)
        self.orders: list[tuple[KernelSum, KernelSum]] = []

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
            if is_hypothesis and is_matrix(left) and is_matrix(right):
                if isinstance(sign, ast.Lt | ast.Gt):
                    self.fail(node, "matrices are compared by <=, >= or ==")
                pair = self.kernel_sum(left, 0), self.kernel_sum(right, 0)
                if not isinstance(sign, ast.GtE):
                    self.orders.append(pair)
                if not isinstance(sign, ast.LtE):
                    self.orders.append(pair[::-1])
            else:
                found.append(COMPARISONS[type(sign)](self.term(left, 0), self.term(right, 0)))
                normal(found[-1].first - found[-1].second)
        return found
