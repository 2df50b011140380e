"""The value of a term on an instance, with its proof: exactly where it can be, and else between bounds."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

from ..logic.certificate import Entries
from ..logic.polynomial import Polynomial
from ..logic.substitution import unfold
from ..logic.terms import (
    Add,
    Apply,
    Ceiling,
    Eq,
    Exp,
    Family,
    Inverse,
    Largest,
    Max,
    Mul,
    Number,
    Power,
    Sqrt,
    Sum,
    Term,
    Variable,
    as_term,
)
from ..logic.values import OPERATIONS, Undefined
from ..notation.structure import is_abbreviated, written_out
from ..numerics.precision import working_precision
from .polynomials import Arithmetic, Known, chained, expanded, letters
from .script import CannotExport, Script, unnamed
from .syntax import integrality


class Between(NamedTuple):
    """Rational bounds on a term, and the proof that it is `between` them."""

    low: fmpq
    high: fmpq
    proof: str


def rational(value: fmpq) -> str:
    """A rational in Rocq's own type of them."""
    return f"(Qmake ({value.numerator}) {value.denominator})"


class Evaluation(Arithmetic):
    """Arithmetic in which each letter is known by its value. Bounds are good to about `bits`."""

    def __init__(self, script: Script, bits: int) -> None:
        super().__init__(script)
        self.bits, self.arrays = bits, dict[Variable, Entries]()
        self._known: dict[Term, Known | None] = {}

    def array(self, like: Variable, entries: Mapping[tuple[int, ...], fmpq]) -> Variable:
        """A new constant of the variable's sort, with these entries."""
        script, name = self.script, f"_a{len(self.script.constants)}"
        assert isinstance(like.sort, Family)
        variable = Variable(f"{like.name}@{name}", like.sort)
        places = [f"x{k}" for k, _ in enumerate(like.sort.takes)]
        rows = "; ".join(
            f"({_integers(at)}, {rational(fmpq(x))})" for at, x in sorted(entries.items())
        )
        script.lines.append(f"Definition {name}_table : list (list Z * Q) := [{rows}].")
        script.lines.append(
            f"Definition {name} ({' '.join(places)} : R) := entry {name}_table [{'; '.join(places)}]."
        )
        if premise := integrality(name, like.sort):
            script.lines.append(
                f"Lemma _i{name} : {premise}. Proof. intros. now apply entry_is_integer. Qed."
            )
        script.constants[variable], self.arrays[variable] = name, Entries(entries)
        return variable

    def value(self, term: Term) -> Polynomial:
        """The term as a polynomial in what has no rational value: unknowns, and irrationals."""
        found = {unnamed(x): known for x in letters(term) if (known := self.known(x))}
        return expanded(term, {x: expanded(value, {}) for x, (value, _) in found.items()})

    def integer(self, term: Term) -> int:
        """The value of an index or a count."""
        if (found := self.value(term)).degree:
            raise CannotExport(f"the value of {term} is not certain")
        return int(found.constant)

    def known(self, letter: Term) -> Known | None:
        if (key := unnamed(letter)) not in self._known:
            found = self._evaluated(letter)
            self._known[key] = found and (
                found[0],
                self.script.lemma(Eq(letter, found[0]), lambda: found[1]),
            )
        return self._known[key]

    def _evaluated(self, term: Term) -> Known | None:
        if isinstance(term, Variable):
            return None
        if opened := self._opened(term):
            value = written_out(self.value(opened[0]))
            return value, chained(opened[1], self.equal(opened[0], value))
        if isinstance(term, Apply):
            at = tuple(map(self.integer, term.args[1:]))
            entry = Apply(term.first, *at)
            if term.first not in self.arrays:
                return None if entry == term else (entry, self.congruent(term, entry))
            looked_up = f"(entry_is {self.script.name(term.first)}_table {_integers(at)})"
            return as_term(self.arrays[term.first].get(at, 0)), chained(
                self.congruent(term, entry), looked_up
            )
        low, high, proof = self._of_function(term)
        return (Number(low), f"(pinned _ _ {proof})") if low == high else None

    def _opened(self, term: Term) -> Known | None:
        """An abbreviation unfolded, or a power, a sum or a maximum written out."""
        if is_abbreviated(term):
            return unfold(term), self.equal(term, term)
        if isinstance(term, Power):
            return self.written_out(term, self.integer(term.second))
        if isinstance(term, Sum | Largest):
            return self.written_out(term, self.integer(term.third - term.second + 1))
        return None

    def enclosed(self, term: Term) -> Between:
        """Bounds on a term that has no unknown."""
        if not (exact := self.value(term)).degree:
            found = fmpq(exact.constant)
            return Between(
                found, found, f"(exactly {rational(found)} _ {self.equal(term, Number(found))})"
            )
        if isinstance(term, Add | Mul):
            combined = self._of_sum if isinstance(term, Add) else self._of_product
            return reduce(combined, map(self.enclosed, term.args))
        if opened := self._opened(term):
            low, high, proof = self.enclosed(opened[0])
            return Between(low, high, f"(of_equal {opened[1]} {proof})")
        return self._of_function(term)

    def _of_sum(self, x: Between, y: Between) -> Between:
        return self._by("sum_between", x.low + y.low, x.high + y.high, x, y)

    def _of_product(self, x: Between, y: Between) -> Between:
        corners = [a * b for a in x[:2] for b in y[:2]]
        return self._by("product_between", min(corners), max(corners), x, y)

    def _of_function(self, term: Term) -> Between:
        x, *others = map(self.enclosed, term.args)
        if isinstance(term, Max):
            return self._by(
                "maximum_between",
                max(x.low, others[0].low),
                max(x.high, others[0].high),
                x,
                *others,
            )
        if isinstance(term, Inverse) and x.low * x.high <= 0:
            raise CannotExport(f"{term.first} is not certainly other than 0")
        try:
            with working_precision(2 * self.bits + 64):
                ends = [OPERATIONS[type(term)](end) for end in x[:2]]
                low, high = (
                    self._widened(end, side) for end, side in zip(ends, (-1, 1), strict=True)
                )
        except Undefined as undefined:
            raise CannotExport(f"{term} is not certainly defined") from undefined
        if isinstance(term, Inverse):
            return self._by("inverse_between", high, low, x)
        if isinstance(term, Sqrt | Ceiling):
            return self._by(
                "root_between" if isinstance(term, Sqrt) else "ceiling_between", low, high, x
            )
        ends = [abs(end) for end in (x[:2] if isinstance(term, Exp) else (low, high))]
        size = max(abs(end.numerator.bit_length() - end.denominator.bit_length()) for end in ends)
        halvings = max(self.bits + 2 * size, self.bits // 2 + int(max(ends).ceil()) * 3 // 4) + 16
        return self._by(
            f"{'exp' if isinstance(term, Exp) else 'log'}_between {halvings}", low, high, x
        )

    def _widened(self, value: arb | fmpq | int, side: int) -> fmpq:
        """A rational as it is; for a ball, one that lies a little beyond it on this side."""
        if not isinstance(value, arb):
            return fmpq(value)
        middle = value.mid().fmpq()
        unit = fmpq(2) ** (
            int(middle.numerator).bit_length() - int(middle.denominator).bit_length() - self.bits
        )
        return ((middle / unit).floor() + 2 * side) * unit

    def _by(self, lemma: str, low: fmpq, high: fmpq, *operands: Between) -> Between:
        proofs = " ".join(each.proof for each in operands)
        return Between(low, high, f"({lemma} {rational(low)} {rational(high)} {proofs} computed)")


def _integers(place: tuple[int, ...]) -> str:
    return f"[{'; '.join(map(str, place))}]%Z"
