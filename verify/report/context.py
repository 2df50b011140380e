"""What a page knows of the rest of its report, and what it has already told the reader."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..logic.certificate import split_statement
from ..logic.terms import Term
from ..notation.lines import Line
from ..results.notes import Description, Gloss, LemmaNotes, Notes, ReportNotes
from ..results.result import Result
from .statement_views import DefinitionView, Letter, StatementView, abbreviations_in, letters_of

LEMMAS, DEFINITIONS = "lemmas/", "definitions.md"


class Link(NamedTuple):
    """Words, and the page that they lead to from the top of the report."""

    words: str
    target: str


class Contents:
    """A report's claims, lemmas and definitions, with the link to each."""

    def __init__(self, results: Sequence[Result], about: ReportNotes) -> None:
        self.results, self.about = {result.id: result for result in results}, about
        self.lemmas = {lemma.statement: lemma for lemma in about.lemmas}
        slugs = _slugs({statement: lemma.name for statement, lemma in self.lemmas.items()})
        self.links = {
            x: Link(self.lemmas[x].name, f"{LEMMAS}{slug}.md") for x, slug in slugs.items()
        }
        for result in results:
            link = Link(result.notes.claim.name, f"{result.id}.md")
            self.links |= {
                finding.statement: link
                for finding in result.findings
                if finding.statement not in self.lemmas
            }
        self.names = {link.words for link in self.links.values()}
        terms = [x for result in results for x in _terms_of(result)]
        used = abbreviations_in(
            terms
            + [x for lemma in about.lemmas for x in (lemma.statement, *_formulas(lemma.lines))]
        )
        known = {each.abbreviation: each for each in reversed(about.glossary)}
        order = [
            x for x in dict.fromkeys(each.abbreviation for each in about.glossary) if x in set(used)
        ]
        self.glossary = {
            x: known.get(x) or Gloss(x, str(DefinitionView(x).shown)) for x in (*order, *used)
        }
        self.anchors = _slugs({x: each.name for x, each in self.glossary.items()})


def _slugs[T](names: Mapping[T, str]) -> dict[T, str]:
    """For each name, a different word of small letters, digits and hyphens."""
    slugs: dict[str, T] = {}
    for key, name in names.items():
        spelled = (
            unicodedata.name(x, "").split()[-1] if "α" <= x <= "ω" else x
            for x in name.lower().replace("'", "")
        )
        plain = unicodedata.normalize("NFKD", "".join(spelled).lower()).replace("\u0308", "")
        stem = "-".join(re.findall("[a-z0-9]+", plain))[:60] or "entry"
        options = (stem, *(f"{stem}-{k}" for k in range(2, len(slugs) + 2)))
        slugs[next(each for each in options if each not in slugs)] = key
    return {key: slug for slug, key in slugs.items()}


def _formulas(lines: Iterable[Line]) -> list[Term]:
    return [
        x for line in lines for x in (line.formula, line.correction, line.weight) if x is not None
    ]


def _terms_of(result: Result) -> list[Term]:
    notes: Notes = result.notes
    terms = [finding.statement for finding in result.findings]
    for part in notes.parts:
        terms += [*part.wording.stated_as, *_formulas(part.lines)]
    for audit in notes.audits:
        terms += [
            audit.setting,
            *audit.wording.stated_as,
            *_formulas(line for line, _ in audit.lines),
        ]
    terms += [x for each in notes.derivations for _, x in each.steps]
    return terms + [x for _, blocks in notes.exhibits for x in blocks if isinstance(x, Term)]


@dataclass
class PageContext:
    """One page. `root` leads from it to the top of the report, and `meanings` explains letters."""

    contents: Contents
    root: str = ""
    meanings: Mapping[str, str] = field(default_factory=dict)
    introduced: dict[str, Letter] = field(default_factory=dict)
    told: dict[object, object] = field(default_factory=dict)

    def _is_new(self, subject: object, said: object = True) -> bool:
        is_new, self.told[subject] = self.told.get(subject) != said, said
        return is_new

    def about(self, claim: Description) -> PageContext:
        """A fresh start, for a section on this claim."""
        return PageContext(self.contents, self.root, claim.letters)

    def is_new_setting(self, view: StatementView) -> bool:
        """Do its hypotheses differ from those of the last setting or statement on the page?"""
        return self._is_new("setting", set(split_statement(view.formula)[1]))

    def letters(self, view: StatementView, variables: Sequence[Term]) -> list[Letter]:
        """Those of the variables that the page has not yet introduced as what they are here."""
        found = letters_of(variables, view.formula, self.meanings)  # type: ignore[arg-type]
        new = [
            each
            for each in found
            if not each.adds_nothing_to(self.introduced.get(each.variable.name))
        ]
        self.introduced |= {each.variable.name: each for each in new}
        self.told |= dict.fromkeys(each.variable.name for each in found)
        return new

    def meaning(self, name: str) -> str:
        """What a letter stands for, unless the page has said so."""
        return "" if name in self.introduced else self.meanings.get(name, "")

    def linked(self, prose: str) -> list[str | Result]:
        """The prose in pieces, with the result in place of each claim's id that has a hyphen."""
        results = self.contents.results
        pieces = re.split(r"([a-z0-9]+(?:-[a-z0-9]+)+)", prose)
        return [results[x] if "-" in x and x in results else x for x in pieces]

    def shorthands(self, view: StatementView, terms: Sequence[Term]) -> list[tuple[Term, Term]]:
        """Likewise each shorthand in the terms, and its meaning."""
        found = view.meanings(terms)
        new = [(x, meaning) for x, meaning in found if self._is_new(x.name.name, (meaning,))]
        for each, _ in found:
            self.introduced.pop(each.name.name, None)
        return [(each.shown[0], meaning) for each, meaning in new]

    def notation(self, view: StatementView | None, terms: Sequence[Term]) -> list[Link]:
        """A link to the definition of each abbreviation in the terms, or in their shorthands."""
        meanings = [meaning for _, meaning in view.meanings(terms)] if view else []
        used = abbreviations_in([*terms, *meanings], in_definitions=False)
        glossary, anchors = self.contents.glossary, self.contents.anchors
        return [
            Link(glossary[x].name, f"{DEFINITIONS}#{anchors[x]}") for x in used if x in glossary
        ]

    def shown(self, view: StatementView, lines: Iterable[Line]) -> list[Term]:
        """The formulas of the lines, in short."""
        return list(map(view.short, _formulas(lines)))

    def reasons(self, line: Line) -> list[str | Link]:
        """A line's own words, the earlier lines that it uses, and the lemmas and claims.

        If its author named a lemma, those that only meet a side condition are left to `lemmas`.
        """
        used = {x: self.contents.links[x] for x in line.lemmas if x in self.contents.links}
        named = any(
            link.words in line.reasons for x, link in used.items() if x in self.contents.lemmas
        )
        links = [
            link
            for x, link in used.items()
            if not named or link.words in line.reasons or x not in self.contents.lemmas
        ]
        links = list(dict.fromkeys(links))
        words = [each for each in line.reasons if each not in self.contents.names]
        numbers = ", ".join(map(str, line.earlier))
        return [*words, *[f"line{'s' * (len(line.earlier) > 1)} {numbers}"] * bool(numbers), *links]

    def lemmas(self, lines: Iterable[Line]) -> list[LemmaNotes]:
        """The lemmas that the lines use, in that order."""
        used = dict.fromkeys(statement for line in lines for statement in line.lemmas)
        return [self.contents.lemmas[x] for x in used if x in self.contents.lemmas]
