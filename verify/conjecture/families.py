"""When no constant works: an instance whose entries depend on c, proved to fail for every c."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy
from flint import fmpq

from ..library.optima import written_out_is_optimal, written_out_is_psd
from ..library.reals import max_is
from ..library.sums import norm_of_nonnegative
from ..logic.normal import normalise
from ..logic.polynomial import Polynomial
from ..logic.substitution import substitute
from ..logic.terms import And, Eq, Max, Term
from ..logic.values import value
from ..notation.abbreviations import listed, psd
from ..notation.arrays import Definition
from ..notation.letters import SUBSCRIPTS
from ..notation.structure import subterms, with_replaced, written_out
from ..notation.sympy_export import to_sympy
from ..numerics.rationals import as_fmpq
from ..tactics.derived import difference, opposite, rewritten_by
from ..tactics.facts import Fact
from ..tactics.lemma import Lemma
from ..tactics.steps import derive, have, know
from .candidates import Candidate, Shape
from .model import CONSTANT

c = sympy.Symbol("c")


@dataclass
class UnboundedFamily:
    """`kernels` holds SymPy matrices in c. `lemma` says that the conjecture fails on them."""

    kernels: dict[str, Any]
    lemma: Lemma


def closed_form_family(
    start: Candidate, shapes: Sequence[Shape], steepness: int, direction: int
) -> UnboundedFamily:
    """The optima in closed form, on the supports that they have when M is large."""
    M = steepness * (direction * c + 1)
    conjecture, sample = start.conjecture, start.shaped(shapes, 10**9)
    size, zero = sample.size, sympy.zeros(sample.size)
    kernels = {
        name: sum(
            (M**power * sympy.Matrix(f) * sympy.Matrix(f).T for power, f in shape), zero
        ).expand()
        for name, shape in zip(conjecture.kernels, shapes, strict=True)
    }

    def named(name: str, entries: Any) -> Any:
        notation = name.translate(SUBSCRIPTS).replace("_", "") + "({1})"
        return Definition(notation, [CONSTANT], listed(entries))(CONSTANT)

    def term(expression: Any) -> Term:
        return _as_term(expression, direction)

    arrays = {
        name: named(name, [list(map(term, row)) for row in K.tolist()])
        for name, K in kernels.items()
    }
    svms, closed_forms = {}, {}
    for place, training in enumerate(conjecture.trainings, 1):
        K = sum(
            (to_sympy(weight) * kernels[name] for name, weight in training.kernel.weights), zero
        )
        support = [i for i, x in enumerate(sample.alpha(training)) if x]
        alpha = sympy.zeros(size, 1)
        ridge = 0 if training.C is None else 1 / to_sympy(training.C)
        block = (K + sympy.eye(size) * ridge).extract(support, support)
        for i, weight in zip(support, block.solve(sympy.ones(len(support), 1)), strict=True):
            alpha[i] = weight
        vector = named(f"α{place}", list(map(term, alpha)))
        svms[training] = training.solution(
            arrays, vector, vector if training.C is None else vector / training.C
        )
        closed_forms[training] = {"l1": term(sum(alpha)), "q": term((alpha.T * K * alpha)[0])}

    meanings = conjecture.meanings(svms)
    forms = {x.variable: closed_forms[x.of][x.name] for x in conjecture.quantities}
    fails = And(*conjecture.hypotheses, opposite(conjecture.conclusion))
    far = {CONSTANT: fmpq(direction * 10**9)}

    def proof() -> None:
        for svm in svms.values():
            written_out_is_optimal(svm)
        for matrix in arrays.values():
            written_out_is_psd(matrix)
        equations = {}
        for quantity in conjecture.quantities:
            x, alpha = quantity.variable, svms[quantity.of].alpha
            facts = [norm_of_nonnegative(alpha, size)] if quantity.name == "l1" else []
            equations[x] = have(Eq(forms[x], meanings[x]), by=facts).theorem
        for below in (substitute(x.first.first, forms) for x in conjecture.hypotheses):
            _holds_throughout(below > 0 if value(below, far) > 0 else below < 0, far)
        _holds_throughout(substitute(opposite(conjecture.conclusion), forms), far)
        know(Fact(rewritten_by(fails, equations, derive(substitute(fails, forms)).theorem)))

    shows = And(
        *map(psd, arrays.values()),
        *(svm.optimal.formula for svm in svms.values()),
        substitute(fails, meanings),
    )
    return UnboundedFamily(
        kernels, Lemma(CONSTANT >= 0 if direction > 0 else CONSTANT <= 0, shows, proof)
    )


def _holds_throughout(relation: Term, far: Any) -> Fact:
    """Each max is taken to go, for every c, the way that it goes for a large one."""
    atoms = [x for x in subterms([normalise(difference(relation))]) if isinstance(x, Max)]
    if not atoms:
        return have(relation, why="clearing denominators")
    atom = min(atoms, key=lambda x: len(subterms([x])))
    loser, winner = sorted(atom.args, key=lambda side: value(side, far))
    chosen = derive(Eq(atom, winner), by=max_is(winner, loser, derive(loser <= winner)))
    simpler = type(relation)(0, with_replaced(normalise(difference(relation)), {atom: winner}))
    return derive(relation, by=_holds_throughout(simpler, far), rewriting=chosen)


def _as_term(expression: Any, direction: int) -> Term:
    """A rational function of c, written in |c| so that its signs show."""
    size = CONSTANT if direction > 0 else -CONSTANT

    def polynomial(part: Any) -> Term:
        terms = sympy.Poly(part, c).terms()
        return written_out(Polynomial(((size,) * power, as_fmpq(k)) for (power,), k in terms))

    above, below = sympy.fraction(sympy.cancel(sympy.sympify(expression).subs(c, direction * c)))
    return polynomial(above) if below == 1 else polynomial(above) / polynomial(below)
