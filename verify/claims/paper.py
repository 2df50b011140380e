"""A paper: its claims, and whatever else its report and its commands need."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `--help` reads a paper's commands, and should load none of these
    from argparse import ArgumentParser, Namespace

    from ..crosschecks.scenarios import Scenario
    from ..results.exhibits import Figure
    from ..results.notes import Gloss
    from .claim import Claim


def as_texts(texts: Sequence[str]) -> Sequence[str]:
    """The texts; one that is given alone is a list of one, and not a list of its letters."""
    return [texts] if isinstance(texts, str) and texts else texts


@dataclass(frozen=True)
class Settings:
    """The options of a run. `brief` skips the cross-checks, where no report will show them."""

    digits: int = 50
    seed: int = 0
    time_limit: float = 300
    brief: bool = False


@dataclass(frozen=True)
class Command:
    """A command of a paper's own. `run` takes the parsed options and returns the exit code."""

    name: str
    summary: str
    example: str  # what might follow its name
    add_arguments: Callable[[ArgumentParser], object]
    run: Callable[[Namespace], int]


@dataclass
class Paper:
    """A paper to check. Bind one to a name in a file or a package, and pass that to `check`.

    `claims` lists them in the report's order; a function that returns the list puts off loading
    them. The errata open with the paragraphs in `errata`, and end with the `misprints`, which are
    pairs (place, remark). `scenarios(seed, digits)` gives the matrices for the cross-checks in
    mpmath, which are otherwise random. Each of `figures` makes a figure for the index. `letters`
    says what variables stand for, by their names, and the `glossary` explains abbreviations.

    >>> from verify.authoring import Claim, real
    >>> square = Claim("square", "Lemma 1: a square is nonnegative", place="Section 2")
    >>> _ = square.conjectures(shows=real("x") ** 2 >= 0)
    >>> paper = Paper("On Squares", [square], misprints=[("Section 1", "'Sqare' lacks a u.")])
    >>> [claim.id for claim in paper.load_claims()]
    ['square']
    """

    title: str
    claims: Sequence[Claim] | Callable[[], Sequence[Claim]]
    errata: Sequence[str] = ()
    misprints: Sequence[tuple[str, str]] = ()
    scenarios: Callable[[int, int], Sequence[Scenario]] | None = None
    figures: Sequence[Callable[[], Figure]] = ()
    commands: Sequence[Command] = ()
    letters: Mapping[str, str] = field(default_factory=dict)
    glossary: Sequence[Gloss] | Callable[[], Sequence[Gloss]] = ()

    def __post_init__(self) -> None:
        self.errata = as_texts(self.errata)
        if not all(isinstance(each, tuple | list) and len(each) == 2 for each in self.misprints):
            raise TypeError("`misprints` is a list of pairs (place, remark)")

    def load_claims(self) -> list[Claim]:
        """The claims, in order."""
        return list(self.claims() if callable(self.claims) else self.claims)

    def load_glossary(self) -> list[Gloss]:
        """Its own entries for the page of definitions, and then the library's."""
        from ..library.glossary import GLOSSARY

        return [*(self.glossary() if callable(self.glossary) else self.glossary), *GLOSSARY]
