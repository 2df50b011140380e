"""Steps of arithmetic, in which whatever is not a sum or a product is a letter."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from math import prod

from flint import fmpq

from ..logic.normal import ONE
from ..logic.polynomial import Polynomial
from ..logic.substitution import call
from ..logic.terms import (
    Add,
    Apply,
    Eq,
    Inverse,
    Le,
    Lt,
    Max,
    Mul,
    Number,
    Power,
    Sum,
    Term,
    as_term,
)
from ..notation.structure import atoms_of
from .script import CannotExport, Script, proved, unnamed
from .syntax import FUNCTIONS, RELATIONS, number

Weighted = tuple[Term, Term, str]  # a weight, a relation, and the relation's proof
# A polynomial in letters that are not known, and the proof that it is equal.
Known = tuple[Term, str]
KINDS: dict[type, str] = {Eq: "Equal", Le: "AtMost", Lt: "Below"}


def letters(*polynomials: Term) -> Iterator[Term]:
    """The parts that are not sums, products or numbers."""
    for term in polynomials:
        if isinstance(term, Add | Mul):
            yield from letters(*term.args)
        elif not isinstance(term, Number):
            yield term


def expanded(term: Term, known: Mapping[Term, Polynomial]) -> Polynomial:
    """The term multiplied out, with the polynomials that some of its letters are known to equal."""
    if isinstance(term, Number):
        return Polynomial.of(term.value)
    if isinstance(term, Add | Mul):
        parts = [expanded(operand, known) for operand in term.args]
        return Polynomial.total(parts) if isinstance(term, Add) else prod(parts, start=ONE)
    letter = unnamed(term)
    return known[letter] if letter in known else Polynomial([((letter,), fmpq(1))])


def chained(*equations: str) -> str:
    """From proofs of a = b, b = c, …, a proof that the first equals the last."""
    return reduce(lambda first, second: f"(eq_trans {first} {second})", equations)


class Arithmetic(ABC):
    """Writes such steps into a script. A subclass says what a letter is `known` to equal."""

    def __init__(self, script: Script) -> None:
        self.script = script

    @abstractmethod
    def known(self, letter: Term) -> Known | None:
        """What the letter equals, or None if it can only stand for itself."""

    def equal(self, left: Term, right: Term) -> str:
        """The proof that two terms are equal as polynomials."""
        if unnamed(left) == unnamed(right):
            return f"(@eq_refl R {self.script.at(left)})"
        return self.weighted_sum(Eq(left, right), [])

    def weighted_sum(self, goal: Term, facts: Sequence[Weighted]) -> str:
        """The proof that a relation is a weighted sum of others. Raises CannotExport."""
        rest = Add(goal.second - goal.first, *(-w * (x.second - x.first) for w, x, _ in facts))
        written = {
            unnamed(x): x
            for x in letters(*(y for w, x, _ in facts for y in (w, *x.args)), *goal.args)
        }
        equations: dict[Term, Known] = {}
        untried = dict(written)
        while True:
            residual = expanded(
                rest, {x: expanded(value, {}) for x, (value, _) in equations.items()}
            )
            if not (left := set(atoms_of(residual))):
                break
            if not (needed := [x for x in untried if x in left]):
                raise CannotExport(f"the terms of {goal} do not cancel")
            equations |= {x: found for x in needed if (found := self.known(untried.pop(x)))}
        written |= {unnamed(x): x for value, _ in equations.values() for x in letters(value)}
        shape = self._shape(goal, facts, equations, {x: k for k, x in enumerate(written)})
        proofs = [*(proof for _, proof in equations.values()), *(proof for *_, proof in facts)]
        return "(" + " ".join([shape, *map(self.script.at, written.values()), *proofs]) + ")"

    def _shape(
        self,
        goal: Term,
        facts: Sequence[Weighted],
        equations: Mapping[Term, Known],
        places: Mapping[Term, int],
    ) -> str:
        """The step as a lemma about any reals. Many steps have one shape, which is proved once."""

        def spelled(term: Term) -> tuple[str, str]:
            """As a real, and as an `expression` of prelude/Arithmetic.v."""
            if isinstance(term, Number):
                top, bottom = term.value.numerator, term.value.denominator
                code = f"(Whole ({top}))" if bottom == 1 else f"(Ratio ({top}) {bottom})"
                return number(term.value), code
            if not isinstance(term, Add | Mul):
                return f"a{places[unnamed(term)]}", f"(Atom {places[unnamed(term)]})"
            sign, word, neutral = (
                (" + ", "Plus", 0) if isinstance(term, Add) else (" * ", "Times", 1)
            )
            reals, codes = zip(*map(spelled, term.args or [as_term(neutral)]), strict=True)
            return f"({sign.join(reals)})", reduce(lambda a, b: f"({word} {a} {b})", codes)

        def compared(relation: Term) -> tuple[str, str]:
            (left, first), (right, second) = map(spelled, relation.args)
            return (
                f"{left} {RELATIONS[type(relation)]} {right}",
                f"{KINDS[type(relation)]} {first} {second}",
            )

        known = [(places[x], *spelled(value)) for x, (value, _) in equations.items()]
        given = [(spelled(weight)[1], *compared(relation)) for weight, relation, _ in facts]
        names, (conclusion, code) = [f"a{k}" for k in places.values()], compared(goal)
        statement = " -> ".join(
            [*(f"a{k} = {x}" for k, x, _ in known), *(x for _, x, _ in given), conclusion]
        )
        lists = (
            names,
            [f"({k}%N, {x})" for k, _, x in known],
            [f"({w}, Compare {x})" for w, _, x in given],
        )
        proof = (
            "by_weights " + " ".join(f"[{'; '.join(each)}]" for each in lists) + f" {code} computed"
        )
        binders = f"({' '.join(names)} : R)" if names else ""
        return self.script.named(
            ("shape", len(names), statement),
            [],
            lambda name, _: proved(name, binders, statement, proof),
        )

    def congruent(self, term: Term, other: Term) -> str:
        """The proof that one function has equal values at operands that are equal as polynomials."""
        is_applied = isinstance(term, Apply)
        head = self.script.at(term.first) if is_applied else OPERATIONS[type(term)]
        proof = f"(eq_refl {head})"
        for mine, theirs in list(zip(term.args, other.args, strict=True))[is_applied:]:
            proof = f"(next_operand _ _ _ _ {proof} {self.equal(mine, theirs)})"
        return proof

    def written_out(self, term: Term, count: int) -> Known:
        """A power, a sum or a maximum of `count` terms, as just those terms."""
        at = self.script.at
        if isinstance(term, Power):
            whole = reduce(lambda rest, _: Mul(term.first, rest), range(count), as_term(1))
            return (
                whole,
                f"(power_written_out {at(term.first)} _ {count} {self.equal(term.second, as_term(count))})",
            )
        family, low, high = term.args
        entries = [call(family, low + k) for k in range(count)]
        operands = " ".join(map(at, term.args))
        if isinstance(term, Sum):
            return (
                Add(0, *entries),
                f"(sum_written_out {operands} ({count}) {self.equal(high - low + 1, as_term(count))})",
            )
        whole = reduce(Max, [call(family, low), *entries[1:]])
        return (
            whole,
            f"(largest_written_out {operands} {count - 1} {self.equal(high - low, as_term(count - 1))})",
        )


OPERATIONS = FUNCTIONS | {Power: "power", Inverse: "Rinv"}
