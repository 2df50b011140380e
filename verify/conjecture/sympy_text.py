"""A conjecture that was written in SymPy, as the text that the reader takes."""

from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from ..errors import BadInput
from ..logic.terms import Rejected
from ..notation.arrays import assumptions_of


class _ConjecturePrinter(StrPrinter):
    def _print_Relational(self, relation: Any) -> str:
        return f"{self._print(relation.lhs)} {relation.rel_op} {self._print(relation.rhs)}"

    def _print_And(self, conjunction: Any) -> str:
        return " and ".join(map(self._print, sympy.ordered(conjunction.args)))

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
    printer, is_conditional = _ConjecturePrinter(), isinstance(relation, sympy.Implies)
    *premises, conclusion = relation.args if is_conditional else [relation]
    hypotheses = [
        x for symbol in sympy.ordered(relation.atoms(sympy.Symbol)) for x in _assumed(symbol)
    ]
    hypotheses += map(printer.doprint, premises)
    return f"if {' and '.join(hypotheses)} then " * bool(hypotheses) + printer.doprint(conclusion)


def _assumed(symbol: Any) -> list[str]:
    """The hypotheses that a parameter's symbol makes. A kernel's and a size's are the language's own."""
    if symbol.name.startswith("K") or symbol.name in ("n", "m", "I"):
        return []
    if symbol.is_integer or isinstance(symbol, sympy.Dummy):
        raise BadInput(f"a parameter is a named real number, which {symbol} is not")
    try:
        return [f"{symbol} {str(each).partition(' ')[2]}" for each in assumptions_of(symbol)]
    except Rejected as error:
        raise BadInput(str(error)) from error
