"""A claim is stated once. That object is proved, attacked, evaluated and printed."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypedDict, Unpack

from ..convex.duality import Duality, Program
from ..crosschecks.instances import Example
from ..logic.rules import Theorem, assume
from ..logic.terms import Rejected, Term, Variable
from ..logic.verdicts import Verdict
from ..notation.arrays import variable_of
from ..notation.shorthands import Shorthand
from ..results.exhibits import Block
from ..results.notes import DerivationNotes, Description, LemmaNotes, Observation
from ..tactics.facts import Fact, Given, Hypothesis
from ..tactics.lemma import Lemma
from ..tactics.state import Body, in_progress
from ..tactics.statement import Deferred, Statement
from .derivations import SolvedStatement, compared
from .paper import Settings, as_texts

MakeBlocks = Callable[[Settings], Sequence[Block]]
_OWN_PAGES = ("readme", "errata", "definitions")  # of a report, so no claim may have these ids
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
    """`examples` are instances to try and to show. `at_most` caps the integers that are drawn.

    On the instance `attained_at`, the two sides of the first inequality must be exactly equal. A page
    shows the abbreviations in `stated_as` in place of the hypotheses and the conclusion that they mean.
    """

    attained_at: Example
    stated_as: Sequence[Term]
    examples: Sequence[Example]
    at_most: Mapping[Variable, int]


class Part(Lemma):
    """One statement of a claim. Used in another proof, it is a premise that the verdict tracks."""

    def __init__(
        self,
        claim: Claim,
        title: str,
        given: Deferred[Given],
        shows: Deferred[Term],
        body: Body | None,
        trials: Trials,
    ) -> None:
        super().__init__(given, shows, body, claim.name)
        if unknown := trials.keys() - Trials.__optional_keys__:
            raise TypeError(f"there is no option {', '.join(unknown)}")
        self.claim, self.title, self.offered_as, self.source = claim, title, Verdict.PROVED, ""
        self.examples = trials.get("examples", ())
        self.at_most = {variable_of(x): cap for x, cap in trials.get("at_most", {}).items()}
        self.attained_at = trials.get("attained_at")
        self.stated_as = list(trials.get("stated_as", ()))
        self.is_searched = False  # is a proof to be searched for, if it has none?
        self.tabulated: Callable[[], Mapping[str, Example]] = dict

    def tabulate_on(self, make: Callable[[], Mapping[str, Example]]) -> None:
        """Give a function that makes named examples. The page has the two sides on each of them."""
        self.tabulated = make

    @property
    def cited(self) -> list[Claim]:
        """The cited claims that supply some of its hypotheses."""
        return [each.claim for each in self.given if isinstance(each, CitedHypothesis)]

    @property
    def theorem(self) -> Theorem:
        premise = assume(self.formula)
        if state := in_progress():
            state.lemmas[premise] = self
        return premise

    @cached_property
    def derivations(self) -> list[LemmaNotes]:
        return []  # it has its claim's page


class CitedHypothesis(Hypothesis):
    """What a cited `claim` says, where the claim itself is beyond the checker's language."""

    def __init__(self, claim: Claim, formula: Term) -> None:
        super().__init__(formula, claim.name, f"by {claim.name}, which is cited")
        self.claim = claim


@dataclass
class PrintedProof:
    """Lines as the paper prints them, under the hypotheses in `given`."""

    title: str
    given: Deferred[Given]
    body: Body
    trials: Trials


@dataclass(eq=False)
class Claim(Description):
    """A result with an `id` and a `title`. It is proved if every part is, and refuted if any is.

    `Description` says what else may be told of it. In place of parts it may have an `experiment`: a
    function of the run's settings that returns its observations. Its page uses the `shorthands`.

    >>> from verify.authoring import have, real
    >>> x, claim = real("x"), Claim("tangent", "A parabola lies above its tangent")
    >>> @claim.proves(shows=2 * x - 1 <= x**2)
    ... def proof():
    ...     have((x - 1) ** 2 >= 0)
    >>> claim.parts
    [∀x: 2·x − 1 ≤ x²]
    """

    experiment: Callable[[Settings], Sequence[Observation]] | None = None
    shorthands: Sequence[Shorthand] = ()
    main: Part | None = field(default=None, init=False)  # the part to quote, if not the first
    parts: list[Part] = field(default_factory=list, init=False)
    printed_proofs: list[PrintedProof] = field(default_factory=list, init=False)
    derivations: list[Callable[[], DerivationNotes]] = field(default_factory=list, init=False)
    exhibits: list[tuple[str, MakeBlocks]] = field(default_factory=list, init=False)
    unused: dict[object, str] = field(default_factory=dict, init=False)  # decorators, by name

    def __post_init__(self) -> None:
        is_id = re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", self.id) and len(self.id) <= 60
        if not is_id or self.id in _OWN_PAGES:
            raise Rejected(f"a claim's id is like my-lemma-2, which {self.id!r} is not")
        self.replaced_by = as_texts(self.replaced_by)
        _COLLECTED.get([]).append(self)

    def _decorator[Made](self, name: str, add: Callable[[Any], Made]) -> Callable[[Any], Made]:
        """`add`, which is `unused` until it is called. So nothing is left out of a claim unseen."""

        def decorate(function: Any) -> Made:
            self.unused.pop(add, None)
            return add(function)

        self.unused[add] = name
        return decorate

    def _add(
        self,
        title: str,
        given: Deferred[Given],
        shows: Deferred[Term],
        body: Body | None,
        trials: Trials,
    ) -> Part:
        self.parts.append(Part(self, title, given, shows, body, trials))
        return self.parts[-1]

    def proves(
        self,
        title: str = "",
        *,
        given: Deferred[Given] = (),
        shows: Deferred[Term],
        as_printed: bool = False,
        **trials: Unpack[Trials],
    ) -> Callable[[Body], Part]:
        """Decorate the proof that `given` implies `shows`. It becomes a part, which is also a fact.

        The page gives the proof's docstring as its idea. If the proof is the paper's own,
        `as_printed` audits it too.
        """

        def add(body: Body) -> Part:
            if as_printed:
                self.audits(title, given=given, **trials)(body)
            return self._add(title, given, shows, body, trials)

        return self._decorator("proves", add)

    def includes(self, title: str, lemma: Lemma, **trials: Unpack[Trials]) -> Part:
        """Add a lemma, with its proof, as a part."""
        part = self._add(title, lambda: lemma.given, lambda: lemma.shows, lemma.body, trials)
        part.idea = lemma.idea
        return part

    def derives(self, program: Program, printed: Term | None = None) -> Duality:
        """Have SymPy derive the program's KKT conditions and its dual, and add their proofs as parts.

        The page compares the dual's objective with the `printed` one.
        """
        derived = program.duality
        parts = [
            self.includes("The Lagrangian and its gradient", derived.expansion),
            self.includes("Stationarity, solved", derived.solving),
            self.includes("The conditions imply optimality", derived.sufficiency),
            self.includes("The derived dual is the Lagrangian's minimum", derived.dual_is_minimum),
            self.includes("There is no duality gap", derived.no_gap),
        ]
        self.shows_dual(program, printed, parts)
        return derived

    def shows_dual(
        self, program: Program, printed: Term | None = None, confirmed_by: Sequence[Part] = ()
    ) -> None:
        """Put the derivation of the program's dual on the page, and add no part."""
        derived, title = program.duality, f"The dual of {program.name}"
        self._show(title, derived.steps, confirmed_by, printed, lambda: derived.dual.objective)

    def _show(
        self,
        title: str,
        steps: Callable[[], list[tuple[str, Term]]],
        parts: Sequence[Part],
        printed: Term | None,
        found: Callable[[], Term] | None = None,
    ) -> None:
        """Add a derivation that the parts confirm. Its result is the last step, unless `found` says."""

        def notes() -> DerivationNotes:
            made = DerivationNotes(title, steps(), list(map(self.parts.index, parts)))
            return compared(made, found() if found else made.steps[-1][1], printed)

        self.derivations.append(notes)

    def derives_identity(
        self,
        title: str,
        program: Program,
        writing: Sequence[Term] = (),
        printed: Term | None = None,
    ) -> Part:
        """Add the identity that SymPy gets from complementary slackness by substitution.

        The terms in `writing`, such as αᵀKα, stand in it wherever they fit.
        """
        derived = program.duality
        part = self.includes(title, derived.slackness_identity(writing))

        self._show(
            title,
            lambda: derived.stationarity_steps() + derived.slackness_steps(writing),
            [part],
            printed,
        )
        return part

    def solves(
        self,
        title: str = "",
        *,
        given: Given = (),
        shows: Term,
        unknowns: Sequence[Variable],
        printed: Term | None = None,
        **trials: Unpack[Trials],
    ) -> Callable[[Callable[[], Sequence[Fact]]], Part]:
        """Decorate a function that proves some facts and returns them.

        SymPy solves for the `unknowns` with which `shows` is a weighted sum of those facts. The part
        states `shows` with their values.
        """

        def add(facts: Callable[[], Sequence[Fact]]) -> Part:
            solved = SolvedStatement(Statement(given, shows), unknowns, facts)
            hypotheses = solved.template.given
            part = self._add(
                title, hypotheses, lambda: solved.found.conclusion, solved.proof, trials
            )
            self._show(title, lambda: solved.found.steps, [part], printed)
            return part

        return self._decorator("solves", add)

    def conjectures(
        self, title: str = "", *, given: Given = (), shows: Term, **trials: Unpack[Trials]
    ) -> Part:
        """Add a part for which a proof and a counterexample are both searched for."""
        part = self._add(title, given, shows, None, trials)
        part.is_searched = True
        return part

    def refutes(
        self,
        title: str = "",
        *,
        given: Deferred[Given] = (),
        shows: Deferred[Term],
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

    def supplies(self, formula: Term) -> Hypothesis:
        """A hypothesis that this cited claim provides. A claim that has it is marked as citing this."""
        if not self.source:
            raise Rejected(f"{self.id} has no source, so it is not cited")
        return CitedHypothesis(self, formula)

    def audits(
        self, title: str = "", *, given: Deferred[Given] = (), **trials: Unpack[Trials]
    ) -> Callable[[Body], Body]:
        """Decorate a printed proof. Each line is judged apart, and the last must be the claim's."""

        def add(body: Body) -> Body:
            self.printed_proofs.append(PrintedProof(title, given, body, trials))
            return body

        return self._decorator("audits", add)

    def exhibit(self, title: str) -> Callable[[MakeBlocks], MakeBlocks]:
        """Decorate a function of the run's settings that returns a section for the claim's page."""

        def add(make: MakeBlocks) -> MakeBlocks:
            self.exhibits.append((title, make))
            return make

        return self._decorator("exhibit", add)
