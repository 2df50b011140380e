"""From a counterexample to a proof of the statement's negation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from flint import fmpq

from ..convex import lemke
from ..logic.certificate import BITS, split_statement
from ..logic.evaluator import Evaluator, Problem
from ..logic.polynomial import Polynomial
from ..logic.substitution import call, head_form, unfold
from ..logic.terms import (
    FORMULA,
    And,
    Apply,
    Each,
    Eq,
    Family,
    Forall,
    Implies,
    Le,
    Lt,
    Relation,
    Term,
    Variable,
    as_term,
)
from ..logic.values import Environment
from ..notation.structure import atoms_of, written_out
from ..numerics.ldl import ldl, negative_direction
from ..numerics.precision import working_precision
from .evaluation import Evaluation
from .polynomials import Weighted
from .script import CannotExport, Script, proved
from .syntax import conjunction, integrality, projection

PRECISIONS = 24, 80, 320  # bits of the bounds on irrationals; the first that decides is used
Row = tuple[Term, str]  # a linear constraint, with its proof


def write_refutation(script: Script, statement: Term, values: Environment) -> str:
    """Prove in the script that these values refute the statement. Gives the lemma's name."""
    for bits in PRECISIONS[:-1]:
        with suppress(CannotExport):
            return Refutation(script, bits).of(statement, values)
    return Refutation(script, PRECISIONS[-1]).of(statement, values)


class Refutation(Evaluation):
    """Proves formulas true or false, once every free variable has a value."""

    def of(self, statement: Term, values: Environment) -> str:
        formula, proof = statement, "_h"
        for variable in split_statement(statement)[0]:
            formula, proof = self._at(formula, proof, values.get(variable))
        proof = f"fun _h : {self.script.at(statement)} => {self.refuted(formula, proof)}"
        stated = f"~ {self.script.at(statement)}"
        return self.script.named(
            ("refuted", statement), [], lambda name, _: proved(name, "", stated, proof)
        )

    def _at(self, formula: Term, proof: str, found: object) -> tuple[Term, str]:
        """A "for all" at a value for its variable, or at any if it has none."""
        variable = formula.first.first
        if isinstance(variable.sort, Family):
            value: Term = self.array(variable, found or {})  # type: ignore[arg-type]
        else:
            value = And() if variable.sort == FORMULA else as_term(found or 0)
        argument = self.script.argument(value, integrality("x", variable.sort))
        return call(formula.first, value), f"({proof} {argument})"

    def truth(self, formula: Term) -> bool | None:
        with working_precision(BITS):
            return Evaluator(partial(lemke.hint, number=fmpq)).truth(formula, dict(self.arrays))

    def shown(self, formula: Term) -> str:
        """The proof of a formula that is true."""
        return self.script.lemma(formula, lambda: self._shown(unfold(formula)))

    def _shown(self, formula: Term) -> str:
        match formula:
            case Relation():
                return self._compared(formula)
            case And():
                return conjunction(list(map(self.shown, formula.args)))
            case Each(predicate):
                low, high, ends = self._range(formula)
                cases = [self.shown(call(predicate, k)) for k in range(low, high + 1)]
                operands = " ".join(map(self.script.at, formula.args))
                every = conjunction([*cases, "Logic.I"])
                return f"each_written_out {operands} ({low}) ({high}) {ends} {every}"
            case Implies(premise, conclusion):
                if self.truth(premise) is False:
                    proof = f"False_ind {self.script.at(conclusion)} {self.refuted(premise, '_h')}"
                else:
                    proof = self.shown(conclusion)
                return f"fun _h : {self.script.at(premise)} => {proof}"
        return self._nonnegative(formula)

    def refuted(self, formula: Term, proof: str) -> str:
        """A proof of False, from a supposed proof of a formula that is false."""
        match formula := unfold(formula):
            case Le(left, right):
                return f"(Rlt_not_le _ _ {self._compared(right < left)} {proof})"
            case Lt(left, right):
                return f"(Rle_not_lt _ _ {self._compared(right <= left)} {proof})"
            case Eq(left, right):
                if self.truth(left < right):
                    return f"(Rlt_not_eq _ _ {self._compared(left < right)} {proof})"
                return f"(Rgt_not_eq _ _ {self._compared(right < left)} {proof})"
            case Implies(premise, conclusion):
                return self.refuted(conclusion, f"({proof} {self.shown(premise)})")
            case And() | Each():
                for part, why in self._parts(formula, proof):
                    if self.truth(part) is False:
                        return self.refuted(part, why)
                raise CannotExport(f"no part of {formula} is certainly false")
        return self._violated(formula, proof)

    def _compared(self, relation: Term) -> str:
        gap = self.value(relation.second - relation.first)
        if not gap.degree and Evaluator().compare(type(relation), gap.constant):
            return self.weighted_sum(relation, [])
        left, right = map(self.enclosed, relation.args)
        if isinstance(relation, Eq) or not Evaluator().compare(
            type(relation), right.low - left.high
        ):
            raise CannotExport(f"the bounds do not show that {relation}")
        lemma = "surely_below" if isinstance(relation, Lt) else "surely_at_most"
        return f"({lemma} {left.proof} {right.proof} computed)"

    def _range(self, formula: Term) -> tuple[int, int, str]:
        """The ends of a "for each", and the proofs that they are those numbers."""
        low, high = map(self.integer, formula.args[1:])
        proofs = self.equal(formula.second, as_term(low)), self.equal(formula.third, as_term(high))
        return low, high, " ".join(proofs)

    def _parts(self, formula: Term, proof: str) -> Iterator[Row]:
        """Each part of a conjunction or a "for each", with its proof."""
        if isinstance(formula, And):
            yield from (
                (x, projection(proof, k, len(formula.args))) for k, x in enumerate(formula.args)
            )
            return
        low, high, ends = self._range(formula)
        operands = " ".join(map(self.script.at, formula.args))
        for k in range(low, high + 1):
            yield (
                call(formula.first, k),
                f"(each_at {operands} ({low}) ({high}) ({k}) {proof} {ends} eq_refl)",
            )

    def _rows(self, formula: Term, proof: str) -> Iterator[Row]:
        if isinstance(formula := unfold(formula), Relation):
            yield formula, proof
        else:
            for part in self._parts(formula, proof):
                yield from self._rows(*part)

    def _program(self, formula: Term) -> tuple[list[str], list[Variable], list[Row], Term]:
        """For "for all reals, if some constraints, an inequality": its binders, unknowns, rows and goal."""
        binders, unknowns, rows = list[str](), list[Variable](), list[Row]()
        while isinstance(formula := head_form(formula), Forall | Implies):
            if isinstance(formula, Forall):
                unknowns.append(Variable(f"?{len(unknowns)}", formula.first.first.sort))
                binders.append(self.script.binders(unknowns[-1:]))
                formula = call(formula.first, unknowns[-1])
            else:
                rows += self._rows(formula.first, name := f"_p{len(binders)}")
                binders.append(f"({name} : {self.script.at(formula.first)})")
                formula = formula.second
        return binders, unknowns, rows, formula

    def _problem(self, rows: Sequence[Row], goal: Term) -> tuple[Problem, list[Term]]:
        """That program in numbers, and the entry that each of its unknowns is."""
        relations = [goal, *(relation for relation, _ in rows)]
        gaps = [self.value(each.second - each.first) for each in relations]
        entries = list(dict.fromkeys(x for gap in gaps for x in atoms_of(gap)))
        objective, *affine = (
            Polynomial((tuple(sorted(entries.index(x) + 1 for x in m)), c) for m, c in gap.items())
            for gap in gaps
        )
        kinds = (isinstance(each, Eq) for each in relations[1:])
        return Problem(len(entries), objective, list(zip(affine, kinds, strict=True))), entries

    def _nonnegative(self, formula: Term) -> str:
        """The inequality is a sum of the constraints, times multipliers, and of squares."""
        binders, _, rows, goal = self._program(formula)
        problem, entries = self._problem(rows, goal)
        kind, multipliers = lemke.hint(problem, fmpq) if rows else ("multipliers", [])
        penalty = Polynomial.total(
            row * w for w, (row, _) in zip(multipliers, problem.rows, strict=False)
        )
        if (
            kind != "multipliers"
            or (squares := ldl(_matrix(problem.objective - penalty, problem.size))) is None
        ):
            raise CannotExport(f"no multipliers were found for {formula}")
        facts: list[Weighted] = [
            (as_term(w), *row) for w, row in zip(multipliers, rows, strict=True) if w
        ]
        for _, pivot, vector in squares:
            base = written_out(Polynomial(zip([(), *((x,) for x in entries)], vector, strict=True)))
            facts.append((as_term(pivot), base * base >= 0, f"(Rle_0_sqr {self.script.at(base)})"))
        return f"fun {' '.join(binders)} => {self.weighted_sum(goal, facts)}"

    def _violated(self, formula: Term, proof: str) -> str:
        """Some point meets the constraints, and not the inequality."""
        _, unknowns, rows, goal = self._program(formula)
        problem, entries = self._problem(rows, goal)
        kind, point = lemke.hint(problem, fmpq) if rows else ("point", _below_zero(problem))
        if kind != "point":
            raise CannotExport(f"no point was found at which {formula} fails")
        values: Environment = defaultdict(dict)
        for entry, number in zip(entries, point, strict=True):
            if isinstance(entry, Apply):
                values[entry.first][tuple(map(self.integer, entry.args[1:]))] = number
            else:
                values[entry] = number
        remaining = iter(unknowns)
        while isinstance(formula := head_form(formula), Forall | Implies):
            if isinstance(formula, Forall):
                formula, proof = self._at(formula, proof, values.get(next(remaining)))
            else:
                formula, proof = formula.second, f"({proof} {self.shown(formula.first)})"
        return self.refuted(formula, proof)


def _matrix(quadratic: Polynomial, size: int) -> list[list[fmpq]]:
    """Its symmetric matrix, in the coordinates (1, x₁, x₂, …)."""
    matrix = [[fmpq(0)] * (size + 1) for _ in range(size + 1)]
    for monomial, coefficient in quadratic.items():
        i, j = (*monomial, 0, 0)[:2]
        matrix[i][j] += fmpq(coefficient) / 2
        matrix[j][i] += fmpq(coefficient) / 2
    return matrix


def _below_zero(problem: Problem) -> list[fmpq]:
    """A point at which a quadratic that is not nonnegative is negative."""
    first, *rest = negative_direction(_matrix(problem.objective, problem.size))
    point = [x / (first or 1) for x in rest]
    while problem.objective.at(point) >= 0:  # with no constant, go far enough along the direction
        point = [2 * x for x in point]
    return point
