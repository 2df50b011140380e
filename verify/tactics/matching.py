"""Guessing a lemma's variables from where they stand."""

from ..logic.terms import Apply, Lambda, Term, Variable, fits


def match(pattern: Term, term: Term, holes: set[Variable], found: dict[Variable, Term]) -> None:
    """Record what stands at each hole, wherever the two agree in shape. The checker does the rest."""
    if isinstance(pattern, Variable):
        if pattern in holes and fits(term.sort, pattern.sort):
            found.setdefault(pattern, term)
    elif alike(pattern, term) and not isinstance(pattern, Lambda):
        for mine, theirs in zip(pattern.args, term.args, strict=True):
            if not mine.free.isdisjoint(holes):
                match(mine, theirs, holes, found)


def alike(left: Term, right: Term) -> bool:
    """The same operator, or the same abbreviation or family, on as many operands?"""
    if type(left) is not type(right) or len(left.args) != len(right.args):
        return False
    return not isinstance(left, Apply) or left.first == right.first
