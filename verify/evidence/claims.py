"""A claim is stated once. That object is proved, attacked, evaluated and printed."""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..convex.duality import Duality
from ..convex.program import Program
from ..logic.rules import Theorem, assume
from ..logic.terms import Rejected, Term
from ..tactics.facts import CURRENT
from ..tactics.lemma import Lemma
from .exhibits import Table

Example = Mapping[Any, Any]  # values for some variables; the rest are solved for
Body = Callable[[], Any]
MADE_IN: dict[str, list[Claim]] = defaultdict(
    list
)  # by module, so that a file's claims need no list


class Statement(Lemma):
    """One part of a claim. Used in another proof, it is a premise that the verdict tracks."""

    def __init__(
        self,
        claim: Claim,
        title: str,
        given: Any,
        shows: Term,
        body: Body | None = None,
        *,
        examples: Sequence[Example] = (),
        at_most: Example | None = None,
        offered_as: str = "true",
        source: str = "",
    ) -> None:
        super().__init__(given, shows, body, claim.name)
        self.claim, self.title, self.offered_as, self.source = claim, title, offered_as, source
        self.examples, self.at_most = examples, at_most or {}
        self.witnesses: Callable[[], Mapping[str, Example]] = dict

    def witnessed_by(self, make: Callable[[], Mapping[str, Example]]) -> Any:
        """Named examples that take work to build. Each is evaluated exactly, and tabulated."""
        self.witnesses = make
        return make

    @property
    def theorem(self) -> Theorem:
        if progress := CURRENT.get(None):
            progress.cited[self] = None
        return assume(self.formula)


@dataclass
class PrintedProof:
    """Lines as the paper prints them, under the hypotheses in `given`."""

    title: str
    given: Any
    body: Body
    examples: Sequence[Example] = ()
    at_most: Example = field(default_factory=dict)


@dataclass
class Exhibit:
    """A section of a claim's page. `make` returns its blocks: text, tables, diagrams, figures."""

    title: str
    make: Callable[..., Sequence[Any]]


@dataclass(eq=False)
class Claim:
    """A result, with its parts. It is proved if every part is, and refuted if any is.

    `title` is "Name: what it says". `reading` says how its words were made precise. `fault` says
    why it fails, and is shown only if it does. `replaced_by` has the ids of claims that mend or
    sharpen it. A `slip` is false only by a slip of the pen.

    A claim with no parts is either cited from its `source`, or an `experiment`: a function of the
    run's settings that says whether it came out as described.
    """

    id: str
    title: str
    place: str = ""
    reading: str = ""
    fault: str = ""
    replaced_by: Sequence[str] = ()
    slip: bool = False
    source: str = ""
    experiment: Callable[..., bool] | None = None
    main: Statement | None = field(
        default=None, init=False
    )  # the part to quote: the first, unless set
    parts: list[Statement] = field(default_factory=list, init=False)
    printed_proofs: list[PrintedProof] = field(default_factory=list, init=False)
    exhibits: list[Exhibit] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", self.id) or len(self.id) > 60:
            raise Rejected(f"a claim's id is like my-lemma-2, which {self.id!r} is not")
        MADE_IN[sys._getframe(2).f_globals.get("__name__", "")].append(self)

    @property
    def name(self) -> str:
        return self.title.partition(":")[0]

    def _add(
        self, title: str, given: Any, shows: Term, body: Body | None, **more: Any
    ) -> Statement:
        self.parts.append(Statement(self, title, given, shows, body, **more))
        self.main = self.main or self.parts[-1]
        return self.parts[-1]

    def proves(
        self,
        title: str = "",
        *,
        given: Any = (),
        shows: Term,
        as_printed: bool = False,
        **more: Any,
    ) -> Callable[[Body], Statement]:
        """Decorate the proof of a part. If it is the paper's own, `as_printed` audits it too.

        `examples` are instances to show, and `at_most` caps the sizes that are tried.
        """

        def add(body: Body) -> Statement:
            if as_printed:
                self.audits(title, given=given, **more)(body)
            return self._add(title, given, shows, body, **more)

        return add

    def includes(self, title: str, lemma: Lemma) -> Statement:
        """A part that the toolkit derives and proves, such as a program's KKT conditions."""
        return self._add(title, lemma.given, lemma.shows, lemma.body)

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
        self, title: str = "", *, given: Any = (), shows: Term, **more: Any
    ) -> Statement:
        """A part offered as true, with no proof. It is attacked, and undecided if it survives."""
        return self._add(title, given, shows, None, **more)

    def refutes(
        self,
        title: str = "",
        *,
        given: Any = (),
        shows: Term,
        example: Example | None = None,
        **more: Any,
    ) -> Statement:
        """A part that is meant to fail: on the example, or on whatever the falsifier finds."""
        examples = [] if example is None else [example]
        return self._add(title, given, shows, None, offered_as="false", examples=examples, **more)

    def cites(self, source: str, *, given: Any = (), shows: Term, **more: Any) -> Statement:
        """A fact taken from elsewhere. It marks every claim that rests on it."""
        return self._add("", given, shows, None, offered_as="cited", source=source, **more)

    def audits(self, title: str = "", *, given: Any = (), **more: Any) -> Callable[[Body], Body]:
        """Decorate a printed proof. Each of its lines is judged apart."""

        def add(body: Body) -> Body:
            self.printed_proofs.append(PrintedProof(title, given, body, **more))
            return body

        return add

    def exhibit(self, title: str) -> Callable[[Any], Any]:
        """Decorate a function of the run's settings that returns more for the claim's page."""

        def add(make: Any) -> Any:
            self.exhibits.append(Exhibit(title, make))
            return make

        return add
