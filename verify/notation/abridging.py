"""A statement in fewer words, that says the same: abbreviations stand for some of its hypotheses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..logic.certificate import split_statement
from ..logic.normal import same
from ..logic.substitution import unfold
from ..logic.terms import And, Each, Forall, Lambda, Rejected, Term, Variable
from .structure import conjuncts


@dataclass(frozen=True)
class Abridged:
    """For all the variables, the hypotheses imply the conclusion, which may stand for an `inner` one."""

    variables: list[Variable]
    hypotheses: list[Term]
    conclusion: Term
    inner: Abridged | None = None


def abridged(statement: Term, stated_as: Sequence[Term] = ()) -> Abridged:
    """The statement with each formula of `stated_as` in place of what it means. Raises Rejected.

    A formula means either some of the hypotheses, or "for all of these variables that meet some of
    the hypotheses, the conclusion holds".
    """
    found = Abridged(*split_statement(statement))
    for formula in stated_as:
        if not formula.free <= set(found.variables):
            raise Rejected(f"{formula} has a variable that the statement does not")
        if isinstance(unfold(formula), Forall):
            inner = Abridged(*split_statement(unfold(formula)))
            kept = _without(found.hypotheses, inner.hypotheses)
            outer = [x for x in found.variables if x not in inner.variables]
            if not same(inner.conclusion, found.conclusion) or And(formula, *kept).free - set(
                outer
            ):
                raise Rejected(f"{formula} does not say what the statement concludes")
            found = Abridged(outer, kept, formula, inner)
        else:
            hypotheses = [*_without(found.hypotheses, [formula]), formula]
            hypotheses.sort(key=lambda each: max(map(found.variables.index, each.free), default=0))
            found = replace(found, hypotheses=hypotheses)
    return found


def _without(hypotheses: Sequence[Term], others: Sequence[Term]) -> list[Term]:
    """The hypotheses less what the others say, all of which they must say too."""
    said = [atom for each in others for atom in _atoms(each)]
    atoms = [atom for each in hypotheses for atom in _atoms(each)]
    for atom in said:
        if not any(same(atom, each) for each in atoms):
            raise Rejected(f"the statement does not assume that {atom}")

    def is_said(formula: Term) -> bool:
        return all(any(same(atom, each) for each in said) for atom in _atoms(formula))

    kept = []
    for hypothesis in hypotheses:
        parts = [part for part in conjuncts(hypothesis) if not is_said(part)]
        kept += [hypothesis] if parts == conjuncts(hypothesis) else parts
    return kept


def _atoms(formula: Term) -> list[Term]:
    """The formula as a conjunction, with "for each" taken inside it."""
    match inside := unfold(formula):
        case And():
            return [atom for part in inside.args for atom in _atoms(part)]
        case Each(Lambda(index, body), low, high):
            return [Each(Lambda(index, atom), low, high) for atom in _atoms(body)]
    return [formula]
