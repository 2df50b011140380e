"""A claim is stated once. That object is proved, attacked, evaluated and printed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypedDict, Unpack

from ..convex.duality import Duality, Program
from ..crosschecks.instances import Example
from ..logic.rules import Theorem, assume
from ..logic.terms import Rejected, Term, Variable
from ..logic.verdicts import Verdict
from ..results.exhibits import Block, Table
from ..results.notes import Description, Observation
from ..tactics.facts import Given
from ..tactics.lemma import Lemma
from ..tactics.state import Body, in_progress
from .paper import Settings

MakeBlocks = Callable[[Settings], Sequence[Block]]
_COLLECTED: ContextVar[list[Claim]] = ContextVar("claims")


@contextmanager
def collected_claims() -> Iterator[list[Claim]]:
    """A list that gains each claim made inside the block, whether or not it is bound to a name."""
    token = _COLLECTED.set(claims := list[Claim]())
    try:
        yield claims
    finally:
        _COLLECTED.reset(token)


class Trials(TypedDict, total=False):
    """`examples` are instances to try and to show. `at_most` caps the integers that are drawn."""

    examples: Sequence[Example]
    at_most: Mapping[Variable, int]


class Part(Lemma):
    """One statement of a claim. Used in another proof, it is a premise that the verdict tracks."""

    def __init__(
        self, claim: Claim, title: str, given: Given, shows: Term, body: Body | None, trials: Trials
    ) -> None:
        super().__init__(given, shows, body, claim.name)
        if unknown := trials.keys() - Trials.__optional_keys__:
            raise TypeError(f"there is no option {', '.join(unknown)}")
        self.claim, self.title, self.offered_as, self.source = claim, title, Verdict.PROVED, ""
        self.examples, self.at_most = trials.get("examples", ()), trials.get("at_most", {})
        self.tabulated: Callable[[], Mapping[str, Example]] = dict

    def tabulate_on(self, make: Callable[[], Mapping[str, Example]]) -> None:
        """Give a function that makes named examples. The page has the two sides on each of them."""
        self.tabulated = make

    @property
    def theorem(self) -> Theorem:
        if state := in_progress():
            state.called_upon.append(self)
        return assume(self.formula)


@dataclass
class PrintedProof:
    """Lines as the paper prints them, under the hypotheses in `given`."""

    title: str
    given: Given
    body: Body
    trials: Trials


@dataclass(eq=False)
class Claim(Description):
    """A result with an `id` and a `title`. It is proved if every part is, and refuted if any is.

    `Description` says what else may be told of it. In place of parts it may have an `experiment`: a
    function of the run's settings that returns its observations.

    >>> from verify.authoring import have, real
    >>> x, claim = real("x"), Claim("tangent", "A parabola lies above its tangent")
    >>> @claim.proves(shows=2 * x - 1 <= x**2)
    ... def proof():
    ...     have((x - 1) ** 2 >= 0)
    >>> claim.parts
    [∀x: 2·x − 1 ≤ x²]
    """

    experiment: Callable[[Settings], Sequence[Observation]] | None = None
    main: Part | None = field(default=None, init=False)  # the part to quote, if not the first
    parts: list[Part] = field(default_factory=list, init=False)
    printed_proofs: list[PrintedProof] = field(default_factory=list, init=False)
    exhibits: list[tuple[str, MakeBlocks]] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        is_id = re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", self.id) and len(self.id) <= 60
        if not is_id or self.id in ("readme", "errata"):  # those are the report's own pages
            raise Rejected(f"a claim's id is like my-lemma-2, which {self.id!r} is not")
        _COLLECTED.get([]).append(self)

    def _add(
        self, title: str, given: Given, shows: Term, body: Body | None, trials: Trials
    ) -> Part:
        self.parts.append(Part(self, title, given, shows, body, trials))
        return self.parts[-1]

    def proves(
        self,
        title: str = "",
        *,
        given: Given = (),
        shows: Term,
        as_printed: bool = False,
        **trials: Unpack[Trials],
    ) -> Callable[[Body], Part]:
        """Decorate the proof that `given` implies `shows`. It becomes a part, which is also a fact.

        If the proof is the paper's own, `as_printed` audits it too.
        """

        def add(body: Body) -> Part:
            if as_printed:
                self.audits(title, given=given, **trials)(body)
            return self._add(title, given, shows, body, trials)

        return add

    def includes(self, title: str, lemma: Lemma) -> Part:
        """Add a lemma, with its proof, as a part."""
        return self._add(title, lemma.given, lemma.shows, lemma.body, {})

    def derives(self, program: Program) -> Duality:
        """Add the program's KKT conditions and its dual to the page, and their four proofs as parts."""
        derived = program.duality
        self.includes("The Lagrangian and its gradient", derived.expansion)
        self.includes("The conditions imply optimality", derived.sufficiency)
        self.includes("The derived dual is the Lagrangian's minimum", derived.dual_is_minimum)
        self.includes("There is no duality gap", derived.no_gap)
        self.exhibit("What was derived")(lambda _: [Table(["Name", "Formula"], derived.summary())])
        return derived

    def conjectures(
        self, title: str = "", *, given: Given = (), shows: Term, **trials: Unpack[Trials]
    ) -> Part:
        """Add a part that has no proof. It is attacked, and is undecided if it survives."""
        return self._add(title, given, shows, None, trials)

    def refutes(
        self,
        title: str = "",
        *,
        given: Given = (),
        shows: Term,
        example: Example | None = None,
        **trials: Unpack[Trials],
    ) -> Part:
        """Add a part that is meant to fail: on the example, or on whatever the falsifier finds."""
        part = self._add(title, given, shows, None, trials)
        part.offered_as = Verdict.REFUTED
        part.examples = part.examples if example is None else [example, *part.examples]
        return part

    def cites(
        self, source: str, *, given: Given = (), shows: Term, **trials: Unpack[Trials]
    ) -> Part:
        """Add a part that is taken from the source. It marks every claim that rests on it."""
        part = self._add("", given, shows, None, trials)
        part.offered_as, part.source = Verdict.CITED, source
        return part

    def audits(
        self, title: str = "", *, given: Given = (), **trials: Unpack[Trials]
    ) -> Callable[[Body], Body]:
        """Decorate a printed proof. Each line is judged apart, and the last must be the claim's."""

        def add(body: Body) -> Body:
            self.printed_proofs.append(PrintedProof(title, given, body, trials))
            return body

        return add

    def exhibit(self, title: str) -> Callable[[MakeBlocks], MakeBlocks]:
        """Decorate a function of the run's settings that returns a section for the claim's page."""

        def add(make: MakeBlocks) -> MakeBlocks:
            self.exhibits.append((title, make))
            return make

        return add
