"""What terms can say and SymPy cannot: arrays indexed from 1, maxima over a range, quantifiers."""

from collections.abc import Callable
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


class _Ranged:
    """Its operands are Lambda(i, body), a and b. The forms have slots for i, the body, a and b."""

    args: tuple[Any, ...]
    of_entries: Callable[..., Any]
    latex_form: str
    python_form: str

    def doit(self, **hints: Any) -> Any:
        family, low, high = (each.doit(**hints) for each in self.args)
        if low.is_Integer and high.is_Integer and (low <= high or isinstance(self, ForEach)):
            return self.of_entries(*(family(at).doit(**hints) for at in range(low, high + 1)))
        return type(self)(family, low, high)  # type: ignore[call-arg]

    def _printed(self, form: str, printer: Any) -> str:
        family, low, high = self.args
        return form.format(*map(printer._print, (*family.variables, family.expr, low, high)))

    def _latex(self, printer: Any) -> str:
        return self._printed(self.latex_form, printer)

    def _pythoncode(self, printer: Any) -> str:
        return self._printed(self.python_form, printer)

    _numpycode = _mpmathcode = _lambdacode = _pythoncode


class MaxOver(_Ranged, sympy.Expr):
    """MaxOver(Lambda(i, x), a, b) is the largest x for a ≤ i ≤ b."""

    is_commutative, of_entries = True, sympy.Max
    latex_form = r"\max_{{{2} \le {0} \le {3}}} \left({1}\right)"
    python_form = "sorted({1} for {0} in range({2}, {3} + 1))[-1]"


class ForEach(_Ranged, Boolean):
    """ForEach(Lambda(i, p), a, b) says that p holds for a ≤ i ≤ b."""

    of_entries = sympy.And
    latex_form = r"\forall {0} \in [{2}, {3}]:\ {1}"
    python_form = "(False not in ({1} for {0} in range({2}, {3} + 1)))"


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
