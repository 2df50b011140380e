"""What terms can say and SymPy cannot: arrays indexed from 1, maxima over a range, quantifiers."""

from typing import Any

import sympy
from sympy.logic.boolalg import Boolean


class Entry(sympy.Indexed):
    """An entry of an array. Indices start at 1, so the code that `lambdify` makes subtracts 1."""

    def _pythoncode(self, printer: Any) -> str:
        places = (printer._print(index - 1) for index in self.indices)
        # Python would count a negative index from the end. This one is past it, and so an error.
        at = "".join(f"[{k} if {k} >= 0 else 2**62]" for k in places)
        return printer._print(self.base.label) + at

    _numpycode = _mpmathcode = _lambdacode = _pythoncode


class OneBased(sympy.IndexedBase):
    """An array whose entries are of the class `Entry`."""

    def __getitem__(self, at: Any) -> Entry:
        return Entry(self, *(at if isinstance(at, tuple) else (at,)))


class MaxOver(sympy.Expr):
    """MaxOver(Lambda(i, x), a, b) is the largest x for a ≤ i ≤ b."""

    is_commutative = True

    def doit(self, **hints: Any) -> Any:
        family, low, high = (each.doit(**hints) for each in self.args)
        if low.is_Integer and high.is_Integer and low <= high:
            return sympy.Max(*(family(at).doit(**hints) for at in range(low, high + 1)))
        return MaxOver(family, low, high)

    def _latex(self, printer: Any) -> str:
        index, body, low, high = _printed(self, printer)
        return rf"\max_{{{low} \le {index} \le {high}}} \left({body}\right)"

    def _pythoncode(self, printer: Any) -> str:
        index, body, low, high = _printed(self, printer)
        return f"sorted({body} for {index} in range({low}, {high} + 1))[-1]"

    _numpycode = _mpmathcode = _lambdacode = _pythoncode


class ForEach(Boolean):
    """ForEach(Lambda(i, p), a, b) says that p holds for a ≤ i ≤ b."""

    def doit(self, **hints: Any) -> Any:
        family, low, high = (each.doit(**hints) for each in self.args)
        if low.is_Integer and high.is_Integer:
            return sympy.And(*(family(at).doit(**hints) for at in range(low, high + 1)))
        return ForEach(family, low, high)

    def _latex(self, printer: Any) -> str:
        index, body, low, high = _printed(self, printer)
        return rf"\forall {index} \in [{low}, {high}]:\ {body}"

    def _pythoncode(self, printer: Any) -> str:
        index, body, low, high = _printed(self, printer)
        return f"(False not in ({body} for {index} in range({low}, {high} + 1)))"

    _numpycode = _mpmathcode = _lambdacode = _pythoncode


class ForAll(Boolean):
    """ForAll(x, p) says that p holds for every value of x, which is a symbol or an array."""

    @property
    def free_symbols(self) -> set[Any]:
        variable, body = self.args
        return {x for x in body.free_symbols if not x.has(variable)} - variable.free_symbols

    def _eval_subs(self, old: Any, _: Any) -> Any:
        return self if old.has(self.args[0]) else None

    def _latex(self, printer: Any) -> str:
        return r"\forall {}:\ {}".format(*map(printer._print, self.args))


def _printed(ranged: Any, printer: Any) -> list[str]:
    family, low, high = ranged.args
    return [printer._print(each) for each in (*family.variables, family.expr, low, high)]
