"""The order in which a proof and a counterexample are sought: the cheap and the likely first."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, product

from ..logic.rules import Theorem
from ..logic.terms import Rejected
from ..notation.lines import Line
from ..search.searching import searching_scope
from ..tactics.facts import Fact
from ..tactics.lemma import Lemma
from ..tactics.state import ProofState, current
from ..tactics.steps import have, know
from ..tactics.tracing import traced
from ..time_limit import checked_limit, finishes, seconds_left
from . import refuter
from .candidates import Candidate
from .model import Conjecture


@dataclass
class Proof:
    """The conclusion under the conjecture's hypotheses, and the lines that lead to it."""

    theorem: Theorem
    lines: list[Line]
    lemmas: dict[Theorem, Lemma]

    def as_body(self) -> None:
        current().lemmas |= self.lemmas
        current().lines += self.lines
        know(Fact(self.theorem))


def proof_of(conjecture: Conjecture, effort: int) -> Proof | None:
    """What the search finds at this effort, as it would for any step of any proof."""
    statement, state = conjecture.statement, ProofState(searching_scope([effort], float("inf")))
    with suppress(Rejected):
        state.run(lambda: have(statement.shows, why="the conjecture"), statement.premises)
        if len(state.lines) == 1:  # the lemmas that it uses are then all that there is to tell
            names = {each.formula: each.names for each in state.lemmas.values()}
            used = (name for x in traced(state.lines, state.lemmas)[0].lemmas for name in names[x])
            state.lines[0].reasons = list(dict.fromkeys([*state.lines[0].reasons, *used]))
        return Proof(state.last, state.lines, state.lemmas)
    return None


@dataclass
class Decision:
    """A proof, or a counterexample, or neither; and what was tried."""

    proof: Proof | None = None
    counterexample: Candidate | None = None
    tried: list[str] = field(default_factory=list)
    cut_short: bool = False


def at_any_scale(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Each candidate, and then each at each scale, since slack and constants tell scales apart."""
    seen = []
    for candidate in candidates:
        seen.append(candidate)
        yield candidate
    yield from (candidate.scaled(scale) for scale, candidate in product(refuter.SCALES[1:], seen))


def decide(conjecture: Conjecture, decision: Decision, say: Callable[[str], object]) -> None:
    """Fill in the decision as the search goes, so that it stands if the time limit ends it."""
    conclusion = conjecture.conclusion

    def refute(candidates: Callable[[], Iterable[Candidate]]) -> None:
        if found := next((each for each in candidates() if each.violates(conclusion)), None):
            decision.counterexample = found

    def prove(effort: int) -> None:
        decision.proof = proof_of(conjecture, effort)

    def starts(count: int) -> Iterator[Candidate]:
        return islice(
            (x for x in refuter.simple_instances(conjecture, 200) if x.quantities),
            0,
            count * 15,
            15,
        )

    def nearest() -> Iterator[Candidate]:
        from . import cone  # NumPy is slow to import

        few = starts(3 if conjecture.parameters else 1)
        return at_any_scale(x for start in few for x in cone.nearest_to_failing(start, conclusion))

    def extreme() -> Iterator[Candidate]:
        from . import cone

        return at_any_scale(x for start in starts(1) for x in cone.extreme_instances(start, 16))

    def climbing(sizes: Iterable[int], steps: int) -> Iterator[Candidate]:
        for size in sizes:
            score = partial(refuter.excess, conclusion=conclusion)
            yield from refuter.climbed(refuter.drawn(conjecture, size, 100), score, steps)

    least = 1 + conjecture.has_bias
    stages = [  # what is tried, and its share of the time that is left
        (
            "simple instances",
            partial(refute, partial(refuter.simple_instances, conjecture, 40)),
            1 / 4,
        ),
        ("a short certificate", partial(prove, 0), 1 / 2),
        ("the semidefinite program's own instances", partial(refute, nearest), 1 / 4),
        ("climbing from simple instances", partial(refute, partial(climbing, [least], 300)), 1 / 8),
        (
            "instances with more points",
            partial(refute, partial(refuter.on_several_points, conjecture)),
            1 / 6,
        ),
        ("a longer certificate", partial(prove, 1), 1 / 2),
        (
            "climbing with more points",
            partial(refute, partial(climbing, [least + 1, least + 2], 500)),
            1 / 4,
        ),
        ("extreme instances", partial(refute, extreme), 1 / 5),
        ("a certificate of higher degree", partial(prove, 2), 1),
    ]
    for what, stage, share in stages:
        decision.tried.append(what)
        say(f"Trying {what}")
        decision.cut_short |= not finishes(stage, checked_limit(seconds_left() * share))
        if found := decision.counterexample:
            decision.counterexample = found.shrunk(lambda each: each.violates(conclusion))
        if decision.proof or found:
            return
