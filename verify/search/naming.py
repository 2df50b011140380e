"""Giving a name to each sum that a relation multiplies, divides by or takes the root of."""

from collections.abc import Iterator, Sequence

from ..logic.normal import normal
from ..logic.polynomial import Polynomial
from ..logic.rules import Theorem, assume, combine, discharge, generalise
from ..logic.substitution import fresh, substitute, unfold
from ..logic.terms import Eq, Largest, Number, Sum, Term, Variable
from ..notation.arrays import real
from ..notation.structure import is_abbreviated, subterms, written_out
from ..tactics.derived import ONE, rewritten_by, stated_as, use
from .setting import Known


def sums_in(term: Term) -> Iterator[Term]:
    """The outermost parts that are sums, such as αᵀKα."""
    if isinstance(unfold(term), Sum):
        yield term
    elif is_abbreviated(term) and not all(isinstance(x.sort, str) for x in term.args[1:]):
        return
    elif not isinstance(term, Largest):
        for operand in term.args[is_abbreviated(term) :]:
            yield from sums_in(operand) if isinstance(operand.sort, str) else ()


def is_linear(polynomial: Polynomial) -> bool:
    """Is no sum multiplied by another, or inside a root, an inverse or a maximum?"""

    def has_sum(atom: Term) -> bool:
        return not isinstance(atom, Largest) and any(isinstance(x, Sum) for x in subterms([atom]))

    return all(
        [isinstance(x, Sum) for x in monomial if has_sum(x)] in ([], [True])
        for monomial in polynomial.coefficients
    )


class Names:
    """Variables that stand for sums. Each comes with the assumption that it equals its sum."""

    def __init__(self, taken: frozenset[Variable]) -> None:
        self.taken = set(taken)
        self.meanings = dict[Variable, Term]()
        self.spellings = dict[Term, Term]()

    def add(self, term: Term) -> None:
        same = (x for x, meaning in self.meanings.items() if normal(meaning) == normal(term))
        if (name := next(same, None)) is None:
            name = fresh(real(f"s_{len(self.meanings)}"), self.taken)
            self.meanings[name] = term
        self.spellings[term] = name

    def definition(self, name: Variable) -> Theorem:
        return assume(Eq(self.meanings[name], name))

    def equal_to_an_atom(self, equations: Sequence[Known]) -> Iterator[Theorem]:
        """name = atom, wherever one equation says so of the name's sum."""
        for name, meaning in self.meanings.items():
            if found := single_atom(meaning, equations):
                equation, sign, rest = found
                inputs = ONE, self.definition(name), Number(sign), equation.fact.theorem
                yield combine(Eq(written_out(rest), name), *inputs)

    def named(self, term: Term) -> Term:
        """The term with the names in place of their sums, except under a binder."""
        if term in self.spellings or not term.args or not isinstance(term.sort, str):
            return self.spellings.get(term, term)
        return term.with_args(map(self.named, term.args))

    def restated(self, theorem: Theorem) -> Theorem:
        """The theorem with the names in place of their sums."""
        pattern = self.named(theorem.formula)
        if pattern == theorem.formula:
            return theorem
        equations = {x: self.definition(x) for x in self.meanings if x in pattern.free}
        original = substitute(pattern, self.meanings)
        return rewritten_by(pattern, equations, stated_as(theorem, original))

    def without(self, theorem: Theorem) -> Theorem:
        """From a theorem about the names, the one about their sums."""
        for name, meaning in self.meanings.items():
            general = generalise(name, discharge(Eq(meaning, name), theorem))
            theorem = use(general, meaning, combine(Eq(meaning, meaning)))
        return theorem


def single_atom(term: Term, equations: Sequence[Known]) -> tuple[Known, int, Polynomial] | None:
    """An equation, and a sign with which taking it from the term leaves another, single atom."""
    own = normal(term)
    for equation in equations:
        for sign in (1, -1):
            rest = own - equation.polynomial * sign
            if (
                len(rest.coefficients) == 1
                and rest.degree == 1
                and not rest.coefficients.keys() & own.coefficients.keys()
            ):
                return equation, sign, rest
    return None
