"""What each line of a proof uses. It is read off the proof itself, so no reason can be left out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ..logic.rules import Theorem
from ..logic.terms import Term
from ..notation.lines import Line


def traced(lines: Sequence[Line], lemmas: Collection[Theorem]) -> list[Line]:
    """The lines, each with what it uses in place of its proof. Those that open no block count from 1."""
    numbers: dict[Theorem, int] = {}
    found, count = [], 0
    for line in lines:
        earlier, used = _uses(line.proof, numbers, lemmas) if line.proof else ([], [])
        found.append(replace(line, proof=None, fact=None, earlier=earlier, lemmas=used))
        count += not line.opens
        if not line.opens and (fact := line.fact or line.proof):
            numbers.setdefault(fact, count)
    return found


def _uses(
    proof: Theorem, numbers: Mapping[Theorem, int], lemmas: Collection[Theorem]
) -> tuple[list[int], list[Term]]:
    earlier, used, seen, pending = set(), [], set(), [proof]
    while pending:
        if (theorem := pending.pop()) in seen:
            continue
        seen.add(theorem)
        if theorem in numbers:
            earlier.add(numbers[theorem])
        elif theorem in lemmas:
            used.append(theorem.formula)
        else:
            pending += [each for each in reversed(theorem.inputs) if isinstance(each, Theorem)]
    return sorted(earlier), list(dict.fromkeys(used))
