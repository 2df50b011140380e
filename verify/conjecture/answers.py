"""`verify.prove` and `verify.best`. What the search finds becomes a claim, and is judged like any other."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from flint import arb

from ..claims.claim import Claim
from ..claims.paper import Settings
from ..claims.runner import check_claims
from ..crosschecks.instances import Example
from ..errors import Exit, overall
from ..library.svm import m, n, y
from ..logic.certificate import BITS, FORMAT
from ..logic.evaluator import Evaluator
from ..logic.substitution import call
from ..logic.terms import Lambda, Lt
from ..logic.values import Environment, span, value
from ..logic.verdicts import Verdict
from ..notation.structure import conjuncts
from ..numerics.formatting import decimal, readable
from ..numerics.precision import working_precision
from ..numerics.rationals import as_fraction
from ..report.instance_views import replayed_instance
from ..report.markdown import MARKDOWN, PLAIN
from ..results.encoding import Json
from ..results.result import Result
from ..time_limit import checked_limit, finishes
from . import refuter
from .candidates import slots
from .constants import Bracket, ConstantSearch
from .deciding import Decision, Proof, decide
from .model import Conjecture, at_member
from .reader import read
from .wording import worded

if TYPE_CHECKING:
    from .families import UnboundedFamily

SECONDS = 20
SEARCH_SHARE = 0.8  # of the time limit; the rest is for the checker


@dataclass(repr=False)
class Answer:
    """What `prove` found. It prints as the command does, and renders in a notebook."""

    conjecture: Conjecture
    results: list[Result]
    tried: list[str] = field(default_factory=list)
    out_of_time: bool = False
    family: UnboundedFamily | None = None  # only `best` finds one
    least: bool = True  # is the best constant the least that works, and not the greatest?

    @property
    def verdict(self) -> str:
        return self.results[0].verdict

    @property
    def exit_code(self) -> Exit:
        return overall(result.exit_code for result in self.results)

    @property
    def headline(self) -> str:
        return {
            "proved": "PASS: proved for every n.",
            "refuted": "FAIL: there is an exact counterexample.",
            "undecided": "Undecided: neither a proof nor a counterexample was found.",
        }.get(self.verdict, "Error: the evidence that was found was rejected.")

    @cached_property
    def _instance(self) -> Environment:
        refuted = [each for each in self.results if each.verdict == Verdict.REFUTED]
        return replayed_instance(refuted[0].certificate, 0).env if refuted else {}

    @property
    def quantities(self) -> dict[str, Any]:
        """The value of each parameter, and of each q(…), l1(…) and trace(…), on the counterexample."""
        shown = [*self.conjecture.parameters, *[n] * (not self.conjecture.kernels)]
        found = {x.name: self._instance[x] for x in shown if x in self._instance}
        for x, meaning in self.conjecture.meanings(self.conjecture.svms).items():
            if isinstance(meaning, Lambda):
                members = span(1, self._instance[m])
                found |= {
                    at_member(x.name, k): value(call(meaning, k), self._instance) for k in members
                }
            else:
                found[x.name] = value(meaning, self._instance)
        return found

    @property
    def sides(self) -> list[Any]:
        """The values of the left and the right side, as they were typed, of the link that fails."""
        links = [self.conjecture.about_optima(x) for x in conjuncts(self.conjecture.conclusion)]
        with working_precision(BITS):
            false = [
                k for k, x in enumerate(links) if Evaluator().truth(x, self._instance) is False
            ]
            position = false[0] if false else 0
            found = [value(side, self._instance) for side in links[position].args]
        signs = re.findall("[<>]|==", self.conjecture.text.rpartition(" then ")[2])
        return found[::-1] if signs[position] == ">" else found

    @property
    def counterexample(self) -> Json:
        """The kernels' entries, any parameters and labels, and the two sides, as text; or None."""
        if not (env := self._instance):
            return None
        conjecture, order, kernels = self.conjecture, span(1, env.get(n, 0)), {}
        for name, k in slots(conjecture, env.get(m, 1)):
            entry = partial(env[conjecture.kernels[name].family], *[k] * bool(k))
            kernels[at_member(name, k)] = [[str(entry(i, j)) for j in order] for i in order]
        found: Json = {"kernels": kernels}
        if conjecture.parameters:
            found["parameters"] = {
                conjecture.as_typed(x): str(env[x]) for x in conjecture.parameters
            }
        if conjecture.has_bias:
            found["labels"] = [str(env[y.family](i)) for i in order]
        left, right = (
            decimal(x.mid().fmpq(), 30) if isinstance(x, arb) else str(x) for x in self.sides
        )
        return found | {"left": left, "right": right}

    @property
    def witness(self) -> Json:
        """The counterexample. For `best`, what attains one end, or matrices in c on which every c fails."""
        if not self.family:
            return self.counterexample
        kernels = self.family.kernels.items()
        return {
            "kernels": {name: [list(map(str, row)) for row in K.tolist()] for name, K in kernels}
        }

    def as_json(self) -> Json:
        """What --json prints."""
        found = {"counterexample": self.counterexample, "tried": self.tried}
        return {"format": FORMAT, "verdict": self.verdict, **found, "out_of_time": self.out_of_time}

    def __repr__(self) -> str:
        return worded(self, PLAIN)

    def _repr_markdown_(self) -> str:
        return re.sub(r"\$`(.*?)`\$", r"$\1$", worded(self, MARKDOWN))


@dataclass(repr=False)
class Best(Answer):
    """What `best` found. The best c lies from `lower` to `upper`; an end that is not known is None."""

    proved: Fraction | None = None
    attained: Fraction | None = None
    only_positive: bool = False

    lower = property(lambda self: self.attained if self.least else self.proved)
    upper = property(lambda self: self.proved if self.least else self.attained)

    @property
    def verdict(self) -> str:
        if super().exit_code == Exit.FALSE:
            return Verdict.ERROR
        if self.family:
            return "unbounded"
        return Verdict.UNDECIDED if None in (self.proved, self.attained) else Verdict.PROVED

    @property
    def exit_code(self) -> Exit:
        return overall(
            [super().exit_code, Exit(Exit.UNDECIDED * (self.verdict == Verdict.UNDECIDED))]
        )

    @property
    def headline(self) -> str:
        which = f"The {'least' if self.least else 'greatest'}{' positive' * self.only_positive} c that works"
        if self.verdict == Verdict.PROVED and self.proved == self.attained:
            return f"{which} is {self.proved}: it is proved, and an instance attains it."
        if self.verdict == Verdict.PROVED:
            between = f"{which} lies between {readable(self.lower)} and {readable(self.upper)}."
            return f"{between} It is proved at c = {self.proved}, and an instance reaches the other end."
        if self.family:
            return f"Unbounded: however {'large' if self.least else 'negative'} c is, an instance breaks it."
        if self.verdict == Verdict.UNDECIDED and self.attained is not None:
            bound = f"at {'least' if self.least else 'most'} {readable(self.attained)}"
            c = "a positive c" if self.only_positive else "c"
            return f"Undecided: {c} must be {bound}, and no value near that was proved."
        return super().headline

    def as_json(self) -> Json:
        ends = {
            x: None if getattr(self, x) is None else str(getattr(self, x))
            for x in ("lower", "upper")
        }
        found = {"witness": self.witness, "assuming": "c > 0" if self.only_positive else None}
        return {
            "format": FORMAT,
            "verdict": self.verdict,
            **ends,
            **found,
            "out_of_time": self.out_of_time,
        }


def prove(
    inequality: object,
    *,
    time_limit: float | None = SECONDS,
    brief: bool = True,
    say: Callable[[str], object] = lambda _: None,
) -> Answer:
    """Prove or refute an inequality between SVMs within `time_limit` seconds. Raises BadInput.

    It is a text, or a SymPy relation in Function("q") and Function("l1").
    With `brief` false it is cross-checked too, as for a report. `say` is told of each stage.

    >>> prove("q(K1+K2) <= (q(K1)+q(K2))/4").verdict
    'proved'
    """
    deadline, conjecture, decision = _deadline(time_limit), read(inequality), Decision()
    finished = finishes(lambda: decide(conjecture, decision, say), _left(deadline) * SEARCH_SHARE)
    examples = (
        [decision.counterexample.example()]
        if decision.counterexample
        else _simple_example(conjecture)
    )
    if decision.proof and not examples:
        decision.proof = None
        decision.tried.append(
            "an instance that meets the hypotheses, without which a proof is empty"
        )
    claim = _claim(
        "conjecture", f"Conjecture: {conjecture.text}", conjecture, decision.proof, examples
    )
    results = check_claims(claim, settings=Settings(time_limit=_left(deadline), brief=brief))
    was_cut_short = decision.cut_short and results[0].verdict == Verdict.UNDECIDED
    out_of_time = not finished or was_cut_short or _any_unfinished(results)
    return Answer(conjecture, results, decision.tried, out_of_time)


def best(
    inequality: object,
    *,
    time_limit: float | None = SECONDS,
    brief: bool = True,
    say: Callable[[str], object] = lambda _: None,
) -> Best:
    """Find the best constant c in an inequality between SVMs. The options are those of `prove`.

    >>> best("q(K1+K2) <= c*(q(K1)+q(K2))").upper
    Fraction(1, 4)
    """
    deadline, conjecture = _deadline(time_limit), read(inequality, with_constant=True)
    search, claims = ConstantSearch(conjecture), []
    finished = finishes(lambda: search.run(say), _left(deadline) * SEARCH_SHARE)
    if (found := search.bracket).family:
        claims.append(Claim("unbounded", f"No constant works: {conjecture.text}"))
        claims[-1].includes("", found.family.lemma)
    if found.proof and found.proved is not None:
        bound = conjecture.with_constant(found.proved)
        title = f"At c = {found.proved}: {conjecture.text}"
        claims.append(_claim("bound", title, bound, found.proof, _simple_example(bound)))
    if found.extremal:
        conjecture = conjecture.with_constant(found.attained)
        claims.append(_room_to_spare(conjecture, found))
    results = check_claims(*claims, settings=Settings(time_limit=_left(deadline), brief=brief))
    answer = Best(
        conjecture,
        results,
        [],
        not finished or _any_unfinished(results),
        least=found.least_is_best,
        only_positive=found.only_positive,
    )
    for result in results:  # only what the checker has confirmed is told
        if result.verdict == Verdict.REFUTED and result.id == "room-to-spare":
            answer.attained = as_fraction(found.attained)
        elif result.verdict == Verdict.PROVED and result.id == "bound":
            answer.proved = as_fraction(found.proved)
        elif result.verdict == Verdict.PROVED:
            answer.family = found.family
    return answer


def _room_to_spare(conjecture: Conjecture, found: Bracket) -> Claim:
    """That the conjecture is strict at the constant that is attained. The instance refutes it."""
    assert found.extremal
    claim = Claim(
        "room-to-spare",
        f"Room to spare: strictness at c = {found.attained}",
        fault="The instance gives equality, and the last hypothesis says that a bolder c would break it.",
    )
    claim.refutes(
        given=[conjecture.statement.given, conjecture.about_optima(found.gain > 0)],
        shows=conjecture.about_optima(Lt(*conjecture.conclusion.args)),
        example=found.extremal.example(),
    )
    return claim


def _any_unfinished(results: Sequence[Result]) -> bool:
    return any(result.notes.unfinished for result in results)


def _deadline(time_limit: float | None) -> float:
    return time.monotonic() + checked_limit(time_limit)


def _left(deadline: float) -> float:
    return deadline - time.monotonic()


def _simple_example(conjecture: Conjecture) -> list[Example]:
    candidates = chain(
        refuter.simple_instances(conjecture, 200),
        *(refuter.drawn(conjecture, size, 200) for size in (2, 3)),
    )
    meeting = (each for each in candidates if each.quantities)
    return [each.example() for each in islice(meeting, 1)]


def _claim(
    name: str, title: str, conjecture: Conjecture, proof: Proof | None, examples: Sequence[Example]
) -> Claim:
    claim, statement = Claim(name, title), conjecture.statement
    part = claim.conjectures(given=statement.given, shows=statement.shows, examples=examples)
    part.body = proof.as_body if proof else None
    part.is_searched = False  # the search has been made
    return claim
