"""A conjecture that was written in SymPy, as the text that the reader takes."""

from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from ..errors import BadInput


class _ConjecturePrinter(StrPrinter):
    def _print_Relational(self, relation: Any) -> str:
        return f"{self._print(relation.lhs)} {relation.rel_op} {self._print(relation.rhs)}"

    def _print_Function(self, call: Any) -> str:
        if type(call).__name__ in ("q", "l1") and len(call.args) == 2:
            return (
                f"{type(call).__name__}({self._print(call.args[0])}, C={self._print(call.args[1])})"
            )
        return super()._print_Function(call)


def as_text(relation: Any) -> str:
    """The relation as SymPy holds it, where q(K, C) is q(K, C=C). Raises BadInput."""
    if relation in (sympy.true, sympy.false):
        raise BadInput(f"SymPy has already turned this into {relation}; use evaluate=False")
    for number in relation.atoms(sympy.Float):
        raise BadInput(f"{float(number)} is a float; write 1/3 as Rational(1, 3)")
    for symbol in relation.atoms(sympy.Symbol):
        if symbol.name == "c" and symbol not in (sympy.Symbol("c"), sympy.Symbol("c", real=True)):
            raise BadInput("the unknown c ranges over all reals, so its symbol can assume no more")
    return _ConjecturePrinter().doprint(relation)
