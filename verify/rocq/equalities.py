"""Proofs that a term equals its normal form, and that formulas with one normal form are equivalent.

The checker says what the normal form is. This only finds laws that lead there, one node at a time.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, permutations

from ..logic.normal import MAX_WRITTEN_OUT, Range, normal, normalise
from ..logic.substitution import call, head_form, index_for, substitute, unfold
from ..logic.terms import (
    INTEGER,
    Add,
    And,
    Apply,
    Eq,
    Implies,
    Inverse,
    Lambda,
    Largest,
    Mul,
    Number,
    Relation,
    Sum,
    Term,
    Variable,
    as_term,
)
from ..notation.folding import factors_of
from ..notation.structure import is_abbreviated
from .polynomials import Arithmetic, Known, chained
from .script import CannotExport, unnamed
from .syntax import conjunction, projection


class NormalForms(Arithmetic):
    """Arithmetic in which each letter is known to equal its normal form."""

    def known(self, letter: Term) -> Known | None:
        form = normalise(letter)
        if unnamed(form) == unnamed(letter):
            return None
        return form, self.script.lemma(Eq(letter, form), lambda: self._to_form(letter, form))

    def _to_form(self, term: Term, form: Term) -> str:
        if is_abbreviated(term):
            return self.equal(unfold(term), form)
        if isinstance(term, Largest):
            return self._under_range("Largest", term, form)
        if isinstance(term, Sum):
            length = normal(term.third - term.second + 1)
            if length.degree or length.constant > MAX_WRITTEN_OUT:
                return self._by_linearity(term, form)
            whole, proof = self.written_out(term, int(length.constant))
        elif isinstance(term, Apply) or term.with_args(map(normalise, term.args)) == form:
            return self.congruent(term, form)
        elif isinstance(term, Inverse):
            return f"(inverse_is _ _ {self.equal(term.first * form, as_term(1))})"
        else:
            whole, proof = self.written_out(term, int(normal(term.second).constant))
        return chained(proof, self.equal(whole, form))

    def _under_range(self, operator: str, term: Term, other: Term) -> str:
        i = index_for(other.first, term.free | other.free)
        entries = self.equal(call(term.first, i), call(other.first, i))
        ends = " ".join(map(self.equal, term.args[1:], other.args[1:], strict=True))
        return f"(under_range {operator} _ _ _ _ _ _ (fun {self.script.binders([i])} => {entries}) {ends})"

    def _by_linearity(self, term: Term, form: Term) -> str:
        at, i = self.script.at, index_for(term.first, term.free)
        low, high = map(normalise, term.args[1:])
        summand, total, proof = as_term(0), as_term(0), f"(sum_of_zeros {at(low)} {at(high)})"
        for atoms, coefficient in normal(call(term.first, i)).items():
            inside = Mul(*(atom for atom in atoms if i in atom.free))
            outside = Mul(Number(coefficient), *(atom for atom in atoms if i not in atom.free))
            single = Sum(Lambda(i, inside), low, high)
            merged = normalise(single)
            equation = self.script.lemma(Eq(single, merged), partial(self._merged, single, merged))
            proof = (
                f"(sum_is_linear {at(outside)} {at(single.first)} {at(merged)} {equation} {proof})"
            )
            summand, total = outside * inside + summand, outside * merged + total
        return chained(
            self._under_range("Sum", term, Sum(Lambda(i, summand), low, high)),
            proof,
            self.equal(total, form),
        )

    def _merged(self, term: Term, form: Term) -> str:
        """Two sums of products are equal if, as sums over a box, they differ in their indices' order."""
        (ranges, body, proof), (wanted, product, back) = map(self._over_a_box, (term, form))
        indices = [index for index, _, _ in wanted]
        for order in permutations(ranges):
            renaming = {each[0]: index for each, index in zip(order, indices, strict=True)}
            fits = all(mine[1:] == theirs[1:] for mine, theirs in zip(order, wanted, strict=True))
            if fits and normal(renamed := substitute(body, renaming)) == normal(product):
                exchanges = self._exchanged(ranges, order, body)
                return chained(
                    proof,
                    *exchanges,
                    self._under(wanted, self.equal(renamed, product)),
                    f"(eq_sym {back})",
                )
        raise CannotExport(f"no order of its indices makes {term} into {form}")

    def _over_a_box(self, term: Term) -> tuple[list[Range], Term, str]:
        """Take factors inside inner sums while any has ends that do not depend on an index."""
        at, names = self.script.at, (Variable(f"#{k}", INTEGER) for k in count())
        ranges, body, proofs = list[Range](), term, [self.equal(term, term)]
        while True:
            factors = list(factors_of(body))
            free = (x for x in factors if isinstance(x, Sum) and Add(*x.args[1:]).free <= term.free)
            if (inner := next(free, None)) is None:
                return ranges, body, chained(*proofs)
            factors.remove(inner)
            index = next(name for name in names if name not in term.free)
            entry = call(inner.first, index)
            if factors:
                inside = f"(factor_goes_inside {at(Mul(*factors))} {' '.join(map(at, inner.args))})"
                proofs.append(
                    self._under(ranges, chained(self.equal(body, Mul(*factors) * inner), inside))
                )
            ranges.append((index, inner.second, inner.third))
            body = Mul(*factors) * entry if factors else entry

    def _exchanged(
        self, ranges: Sequence[Range], order: Sequence[Range], body: Term
    ) -> Iterator[str]:
        """The exchanges of neighbouring sums that bring the ranges into this order."""
        at, ranges = self.script.at, list(ranges)
        for place, wanted in enumerate(order):
            for k in reversed(range(place, ranges.index(wanted))):
                inside = body
                for index, low, high in reversed(ranges[k + 2 :]):
                    inside = Sum(Lambda(index, inside), low, high)
                (i, *outer), (j, *inner) = ranges[k : k + 2]
                yield self._under(
                    ranges[:k],
                    f"(sums_exchange {' '.join(map(at, (Lambda(i, j, inside), *outer, *inner)))})",
                )
                ranges[k : k + 2] = ranges[k + 1], ranges[k]

    def _under(self, ranges: Sequence[Range], proof: str) -> str:
        at = self.script.at
        for index, low, high in reversed(ranges):
            proof = f"(under_sum _ _ {at(low)} {at(high)} (fun {self.script.binders([index])} => {proof}))"
        return proof

    def restated(self, proof: str, have: Term, want: Term) -> str:
        """From the proof of one formula, that of another which the checker takes for the same."""
        if unnamed(have) == unnamed(want):
            return proof
        mine, theirs = head_form(have), head_form(want)
        if unnamed(mine) == unnamed(theirs):
            return proof
        implication = self.script.lemma(
            Implies(have, want),
            lambda: f"fun _h : {self.script.at(have)} => {self._converted(mine, theirs)}",
        )
        return f"({implication} {proof})"

    def _converted(self, have: Term, want: Term) -> str:
        """The proof of `want`, where _h is that of `have`."""
        if isinstance(have, Relation):
            return self.weighted_sum(want, [(as_term(1), have, "_h")])
        if isinstance(have, And):
            pairs = enumerate(zip(have.args, want.args, strict=True))
            return conjunction(
                [self.restated(projection("_h", k, len(have.args)), *pair) for k, pair in pairs]
            )
        if isinstance(have, Implies):
            conclusion = f"(_h {self.restated('_p', want.first, have.first)})"
            body = self.restated(conclusion, have.second, want.second)
            return f"fun _p : {self.script.at(want.first)} => {body}"
        x = index_for(have.first, have.free | want.free)
        binders, arguments = self.script.with_integrality([x])
        body = self.restated(f"(_h {arguments})", call(have.first, x), call(want.first, x))
        return f"fun {binders} => {body}"
