"""What a claim's page shows besides its certificate: prose, proof lines and cross-checks.

None of it decides a PASS or a FAIL. It is saved, so that `recheck` can make the page again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from ..logic.terms import Term
from ..logic.verdicts import Verdict
from ..notation.lines import Line
from ..notation.shorthands import Shorthand
from .exhibits import Block, Figure

SavedValues = list[tuple[Term, list[list[int | str]]]]  # each variable's [*indices, number] entries


class Outcome(StrEnum):
    """What a statement came to in one scenario."""

    HOLDS = "hold"
    FAILS = "fail"
    UNCLEAR = "too close to call"
    NO_OPTIMUM = "with no optimum"
    UNMET = "miss the hypotheses"


@dataclass
class Tally:
    """What the scenarios showed of one statement."""

    outcomes: dict[Outcome, int] = field(default_factory=dict)
    mpmath_solves: int = 0  # distinct programs
    cvxpy_agrees: int = 0
    residual_digits: int | None = None  # every residual is below 10 to the minus this, or is 0
    nearest: dict[int, float] = field(default_factory=dict)  # each conjunct's largest left/right
    count_name: str = ""
    largest_count: int = 0


@dataclass
class Wording:
    """How a page words a statement. `remarks` pairs some of its hypotheses with what to say of them."""

    remarks: Sequence[tuple[Term, str]] = ()
    shorthands: Sequence[Shorthand] = ()
    stated_as: list[Term] = field(default_factory=list)  # as for `abridged`


@dataclass
class LemmaNotes:
    """A lemma's derivation, for a page of its own."""

    name: str
    statement: Term
    wording: Wording
    idea: Sequence[str]
    lines: list[Line]


@dataclass(frozen=True)
class Gloss:
    """An abbreviation's entry on the page of definitions: its name, and what it is in words."""

    abbreviation: Term
    name: str
    words: str = ""


@dataclass
class PartNotes:
    """On one part of a claim."""

    title: str = ""
    offered_as: Verdict = Verdict.PROVED
    wording: Wording = field(default_factory=Wording)
    idea: Sequence[str] = ()
    lines: list[Line] = field(default_factory=list)
    is_printed_proof: bool = False
    rejection: str = ""  # why its proof was not accepted
    false_line: tuple[Term, SavedValues] | None = None  # a step that failed, and where it is false
    undefined_unless: Term | None = None  # what a conjecture's conclusion needs, and was not shown
    examples: list[SavedValues] = field(default_factory=list)
    tabulated: dict[str, SavedValues] = field(default_factory=dict)
    held: int = 0  # of the falsifier's instances
    unclear: int = 0
    falsified: bool = False
    is_attained: bool = False  # its certificate's instance is offered as one that attains the bound
    tally: Tally = field(default_factory=Tally)


@dataclass
class AuditNotes:
    """A printed proof: each line, with its position in the audit's certificate unless it opens a block.

    `setting` is a statement with the hypotheses of every line, and nothing to show.
    """

    title: str
    setting: Term
    wording: Wording
    idea: Sequence[str] = ()
    lines: list[tuple[Line, int | None]] = field(default_factory=list)


@dataclass
class DerivationNotes:
    """SymPy's steps, each with its words. The parts at the positions in `confirmed_by` prove them.

    `printed` is what the paper has instead of the result, and `difference` is the result less that.
    """

    title: str
    steps: list[tuple[str, Term]]
    confirmed_by: list[int] = field(default_factory=list)
    printed: Term | None = None
    difference: Term | None = None


@dataclass(frozen=True)
class Observation:
    """Something that an experiment is said to show, whether it came out, and what was measured.

    The experiment is reproduced if each finding that `decides` came out. The others are told too.
    """

    finding: str
    came_out: bool
    measured: str
    decides: bool = True


@dataclass(eq=False)
class Description:
    """What an author says of a claim.

    `title` is "Name: what it says", and `place` is where the paper says it. `reading` says how its
    words were made precise. `fault` says why it fails, and is shown only if it does; a `slip` is
    false only by a slip of the pen. `replaced_by` has the ids of claims that mend or sharpen it. A
    claim with no parts may be cited from its `source`.

    The errata give what is `quoted` of the paper, and what else a fault `touches`.
    A `new` result is not the paper's own. `letters` says
    what variables stand for, by their names.
    """

    id: str
    title: str
    place: str = ""
    reading: str = ""
    fault: str = ""
    replaced_by: Sequence[str] = ()
    slip: bool = False
    source: str = ""
    quoted: str = ""
    touches: str = ""
    new: bool = False
    letters: Mapping[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.title.partition(":")[0]


@dataclass
class Notes:
    """On one claim. `problems` make its verdict an error; `unfinished` work ran out of time."""

    claim: Description
    parts: list[PartNotes] = field(default_factory=list)
    main: int = 0  # the part to quote
    uses: list[str] = field(default_factory=list)
    derivations: list[DerivationNotes] = field(default_factory=list)
    audits: list[AuditNotes] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    exhibits: list[tuple[str, list[Block]]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    crashed: bool = False  # the author's own Python raised an error
    unfinished: list[str] = field(default_factory=list)

    @property
    def heading(self) -> str:
        """The claim's title, and for an experiment how many of its findings came out."""
        count = sum(each.came_out for each in self.observations)
        tally = f" ({count} of {len(self.observations)} findings came out)"
        return self.claim.title + tally * bool(self.observations)


@dataclass
class Errata:
    """The words that open the errata, and the (place, remark) of each misprint that is no formula."""

    introduction: Sequence[str] = ()
    misprints: Sequence[tuple[str, str]] = ()


@dataclass
class ReportNotes:
    """On a whole report. `command` checks one claim again, with {} for its id."""

    title: str
    command: str
    seed: int = 0
    digits: int = 50
    errata: Errata | None = None
    figures: list[Figure] = field(default_factory=list)
    glossary: Sequence[Gloss] = ()
    lemmas: Sequence[LemmaNotes] = ()
    versions: dict[str, str] = field(default_factory=dict)
