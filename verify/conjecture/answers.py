"""`verify.prove` and `verify.best`. What the search finds becomes a claim, and is judged like any other."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ..evidence.claims import Claim
from ..evidence.runner import Result, Run, Settings
from ..logic.certificate import FORMAT
from ..logic.terms import Lt, Term
from ..logic.values import value
from ..notation.printer import text
from ..numerics.rationals import as_fraction
from ..report import values
from ..report.markdown import render
from . import refuter
from .constants import Search
from .deciding import decide
from .model import Conjecture
from .prover import Proof
from .reader import read


@dataclass(repr=False)
class Answer:
    """What `prove` found. It prints as the command does, and renders in a notebook."""

    conjecture: Conjecture
    results: list[Result]
    tried: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return self.results[0].verdict

    @property
    def exit_code(self) -> int:
        return self.results[0].exit_code

    @property
    def headline(self) -> str:
        return {
            "proved": "PASS: proved for every n.",
            "refuted": "FAIL: there is an exact counterexample.",
            "undecided": "Undecided: there is neither a proof nor a counterexample.",
        }.get(self.verdict, "Error: the evidence that was found was rejected.")

    @property
    def lines(self) -> list[Any]:
        return [
            line
            for each in self.results
            if each.verdict == "proved"
            for line in each.parts[0].lines
        ]

    @property
    def instance(self) -> Any:
        return next(
            (each.parts[0].counterexample for each in self.results if each.verdict == "refuted"),
            None,
        )

    @property
    def kernels(self) -> dict[str, list[list[Any]]]:
        found = {equation.term: equation.value for equation in values.assignments(self.instance)}
        return {name: found[kernel.family] for name, kernel in self.conjecture.kernels.items()}

    @property
    def quantities(self) -> dict[Any, Any]:
        meanings = self.conjecture.meanings(self.conjecture.svms)
        return {x: value(term, self.instance.env) for x, term in meanings.items()}

    @property
    def sides(self) -> list[Any]:
        """Left and right, as they were typed."""
        found = [value(side, self.quantities) for side in self.conjecture.relation.args]
        return found[::-1] if ">" in self.conjecture.text else found

    @property
    def counterexample(self) -> dict[str, Any] | None:
        if self.instance is None:
            return None
        kernels = {
            name: [list(map(str, row)) for row in rows] for name, rows in self.kernels.items()
        }
        return {"kernels": kernels, "left": str(self.sides[0]), "right": str(self.sides[1])}

    def as_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "verdict": self.verdict,
            "counterexample": self.counterexample,
            "tried": self.tried,
        }

    def _shown(self, template: str) -> str:
        return render(
            template, answer=self, values=values, text=text, wording=_wording(self.conjecture)
        )

    def __repr__(self) -> str:
        return self._shown("answer.txt")

    def _repr_markdown_(self) -> str:
        return re.sub(r"\$`(.*?)`\$", r"$\1$", self._shown("answer.md"))


@dataclass(repr=False)
class Best(Answer):
    """What `best` found. The best c lies from `lower` to `upper`; an end that is not known is None."""

    least: bool = True
    proved: Fraction | None = None
    attained: Fraction | None = None
    family: dict[str, Any] | None = None
    only_positive: bool = False

    lower = property(lambda self: self.attained if self.least else self.proved)
    upper = property(lambda self: self.proved if self.least else self.attained)

    @property
    def verdict(self) -> str:
        if any(result.exit_code for result in self.results):
            return "error"
        return "unbounded" if self.family else "undecided" if self.proved is None else "proved"

    @property
    def exit_code(self) -> int:
        return {"error": 1, "undecided": 3}.get(self.verdict, 0)

    @property
    def headline(self) -> str:
        which = ("least" if self.least else "greatest") + " positive" * self.only_positive
        if self.verdict == "proved" and self.proved == self.attained:
            return f"The {which} c that works is {self.proved}: it is proved, and an instance attains it."
        if self.verdict == "proved":
            ends = (values.approximately(end) for end in (self.lower, self.upper))
            return (
                f"The {which} c that works lies between {' and '.join(ends)}. "
                f"It is proved at c = {self.proved}, and an instance attains the other end."
            )
        if self.verdict == "unbounded":
            return f"Unbounded: however {'large' if self.least else 'negative'} c is, an instance breaks it."
        if self.verdict == "undecided" and self.attained is not None:
            return (
                f"Undecided: {'a positive ' * self.only_positive}c must be "
                f"at {'least' if self.least else 'most'} "
                f"{values.approximately(self.attained)}, and no value near that was proved."
            )
        return super().headline

    @property
    def witness(self) -> dict[str, Any] | None:
        if self.family:
            return {
                "kernels": {
                    name: [list(map(str, row)) for row in K.tolist()]
                    for name, K in self.family.items()
                }
            }
        return self.counterexample

    def as_json(self) -> dict[str, Any]:
        ends = {
            name: None if end is None else str(end)
            for name, end in (("lower", self.lower), ("upper", self.upper))
        }
        return {
            "format": FORMAT,
            "verdict": self.verdict,
            **ends,
            "witness": self.witness,
            "assuming": "c > 0" if self.only_positive else None,
        }


def prove(inequality: str, *, brief: bool = True) -> Answer:
    """Prove or refute an inequality such as "q(K1+K2) <= (q(K1)+q(K2))/4". Raises BadInput."""
    conjecture = read(inequality)
    finding, claim = decide(conjecture), Claim("conjecture", f"Conjecture: {conjecture.text}")
    if finding.proof and not _meeting_hypotheses(conjecture):
        finding.proof = None
        finding.tried.append(
            "an instance that meets the hypotheses, without which a proof is empty"
        )
    if finding.proof:
        _add_proof(claim, conjecture, finding.proof)
    else:
        examples = (
            [finding.counterexample] if finding.counterexample else _meeting_hypotheses(conjecture)
        )
        claim.conjectures(
            given=conjecture.given,
            shows=conjecture.spelled_out(conjecture.relation),
            examples=examples,
        )
    return Answer(conjecture, Run(Settings(brief=brief)).check_all([claim]), finding.tried)


def best(inequality: str, *, brief: bool = True) -> Best:
    """The best c in an inequality such as "q(K1+K2) <= c*(q(K1)+q(K2))". Raises BadInput."""
    conjecture = read(inequality, with_constant=True)
    found, claims = Search(conjecture).run(), []
    if found.family:
        claims.append(Claim("unbounded", f"No constant works: {conjecture.text}"))
        claims[-1].includes("", found.family.lemma)
    if found.proof:
        claims.append(Claim("bound", f"At c = {found.proved}: {conjecture.text}"))
        _add_proof(claims[-1], conjecture.with_constant(found.proved), found.proof)
    if found.witness:
        conjecture = conjecture.with_constant(found.attained)
        claims.append(
            Claim(
                "room-to-spare",
                f"Room to spare: strictness at c = {found.attained}",
                fault="The instance gives equality, and the last hypothesis says that a "
                "bolder c would break it. So no bolder c works.",
            )
        )
        strict: Term = conjecture.spelled_out(Lt(*conjecture.relation.args))
        given = [conjecture.given, conjecture.spelled_out(found.gain > 0)]
        claims[-1].refutes(given=given, shows=strict, example=found.witness.values())
    proved, attained = (
        None if end is None else as_fraction(end) for end in (found.proved, found.attained)
    )
    results = Run(Settings(brief=brief)).check_all(claims)
    return Best(
        conjecture,
        results,
        [],
        found.least_is_best,
        proved,
        attained,
        found.family.kernels if found.family else None,
        found.only_positive,
    )


def _meeting_hypotheses(conjecture: Conjecture) -> list[Any]:
    example = next(
        (each for each in refuter.on_one_point(conjecture, 200) if each.quantities), None
    )
    return [example.values()] if example else []


def _add_proof(claim: Claim, conjecture: Conjecture, proof: Proof) -> None:
    shows = conjecture.spelled_out(conjecture.relation)
    claim.proves(given=conjecture.given, shows=shows, examples=_meeting_hypotheses(conjecture))(
        proof.as_body
    )


def _wording(conjecture: Conjecture) -> str:
    names = ", ".join(conjecture.kernels)
    solves = "; ".join(
        f"{text(svm.alpha.family)} solves {machine}" for machine, svm in conjecture.svms.items()
    )
    nonzero = "".join(f"; {text(formula)}" for formula in conjecture.defined)
    return (
        f"For all labelled PSD matrices {names} of one size n ≥ 1, provided that these optima exist.\n"
        f"Here {solves}{nonzero}."
    )
