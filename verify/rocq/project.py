"""The files of a Rocq project: a short one with each claim's theorems, and a long one with its steps."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from importlib.resources import files
from pathlib import Path

from ..errors import BadInput
from ..logic.certificate import read_terms, read_values, replay, run_steps, split_statement
from ..logic.domains import ALWAYS
from ..logic.rules import Theorem
from ..logic.terms import Rejected, Term
from ..logic.verdicts import Finding, Verdict, judge
from ..recheck.saved import read, read_results
from ..results.encoding import Json
from .declarations import Declarations
from .inferences import Steps, assumption, write_steps
from .refutation import write_refutation
from .script import CannotExport, Script, proved
from .syntax import BINDER, comment, identifier

PRELUDE = "Vocabulary", "Arithmetic", "Rules", "Instances"
FOR_STATEMENTS = "From Report Require Import prelude.Vocabulary Definitions."
FOR_STEPS = """Require Import List QArith. Import ListNotations.
From Report.prelude Require Import Arithmetic Rules{} Vocabulary.
From Report Require Definitions.
Open Scope R_scope."""


@dataclass
class Exported:
    """A claim of the report. `theorems` names what its file proves, unless there is a `problem`."""

    row: Json
    position: int
    module: str
    certificate: Json = None
    findings: list[Finding] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    steps: list[Theorem] = field(default_factory=list)
    theorems: list[str] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)
    problem: str = ""

    id = property(lambda self: self.row["id"])
    digest = property(lambda self: self.row["sha256"].get(f"certificates/{self.id}.json"))

    @property
    def proofs(self) -> list[Theorem]:
        """For a PASS, the last step of each part's proof and of the proof that it is defined."""
        parts = self.certificate["parts"] if self.row["verdict"] == Verdict.PROVED else []
        return [self.steps[part[key]] for part in parts for key in ("proof", "domain")]


def read_claims(folder: Path) -> list[Exported]:
    """The claims of a report, each after those that it rests on. Raises BadInput."""
    claims: dict[str, Exported] = {}
    for row in read_results(folder)["claims"]:
        taken = {
            "prelude",
            "steps",
            "definitions",
            "assumptions",
            *(x.module for x in claims.values()),
        }
        claims[row["id"]] = claim = Exported(row, len(claims), identifier(row["id"], taken))
        if row["certificate"] and row["verdict"] != Verdict.ERROR:
            _load(claim, folder)
    judged = judge({name: claim.findings for name, claim in claims.items()})
    for name, claim in claims.items():
        saved = claim.row["verdict"]
        claim.cites = sorted({*judged[name].cites, *map(str, claim.row["cites"])})
        if saved in (Verdict.PROVED, Verdict.REFUTED) and judged[name].verdict != saved:
            raise BadInput(f"the certificates do not give {name} its verdict. Run `recheck`.")
    order = TopologicalSorter({name: sorted(judged[name].rests_on) for name in claims})
    return [claims[name] for name in order.static_order()]


def _load(claim: Exported, folder: Path) -> None:
    name = f"certificates/{claim.id}.json"
    try:
        claim.certificate = json.loads(read(folder, name, claim.row["sha256"]))
        claim.findings = replay(claim.certificate)
    except (Rejected, ValueError, OSError) as error:
        raise BadInput(f"{folder / name} cannot be used: {error}") from error
    claim.terms = read_terms(claim.certificate["terms"])
    claim.steps = run_steps(claim.certificate["steps"], claim.terms)


class Project:
    """The `files` for these claims, by name. `say` is told what is going on."""

    def __init__(self, claims: Sequence[Exported], say: Callable[[str], object]) -> None:
        self.declarations = Declarations([x.statement for claim in claims for x in claim.findings])
        self.steps = Steps(step for claim in claims for step in claim.steps)
        # Each theorem, and what it cites.
        self.owners: dict[Term, tuple[Exported, str, list[Term]]] = {}
        self.sources = {
            x.statement: claim.id
            for claim in claims
            for x in claim.findings
            if x.verdict == Verdict.CITED
        }
        self.files = {
            f"prelude/{x}.v": files(__package__).joinpath(f"prelude/{x}.v").read_text("utf-8")
            for x in PRELUDE
        }
        self.files["Definitions.v"] = self.declarations.definitions()

        say("Writing the shared lemmas")
        self.library = Script(self.declarations.names)
        write_steps(self.library, self.steps, self.steps.shared([claim.proofs for claim in claims]))
        self._add("steps/Library.v", FOR_STEPS.format(""), *self.library.lines)
        for claim in claims:
            if claim.row["verdict"] in (Verdict.PROVED, Verdict.REFUTED):
                say(f"Writing {claim.id}")
                try:
                    self._add_claim(claim)
                except (CannotExport, Rejected, RecursionError) as failure:
                    claim.theorems, claim.problem = [], str(failure)[:300]
                    self.owners = {x: y for x, y in self.owners.items() if y[0] is not claim}
        self.files["Assumptions.v"] = assumptions_of(claims)
        self.files["_CoqProject"] = (
            "\n".join(["-Q . Report", "-arg -w -arg -all", *self.files]) + "\n"
        )

    def _add(self, name: str, *lines: str) -> None:
        self.files[name] = "\n".join(lines) + "\n"

    def _add_claim(self, claim: Exported) -> None:
        script, needed = Script(self.declarations.names, self.library), list[str]()
        is_proved = claim.row["verdict"] == Verdict.PROVED
        theorems = list(
            self._proofs(claim, script, needed) if is_proved else self._refutations(claim, script)
        )
        header = FOR_STEPS.format("" if is_proved else " Instances")
        self._add(
            f"steps/{claim.module}.v",
            header,
            "From Report Require Import steps.Library.",
            *script.lines,
        )
        self._add(
            f"{claim.module}.v",
            comment(f"{claim.id}, from the certificate whose SHA-256 is {claim.digest}"),
            FOR_STATEMENTS,
            *(f"Require Report.{x}." for x in dict.fromkeys([f"steps.{claim.module}", *needed])),
            *theorems,
        )

    def _name(self, claim: Exported, position: int) -> str:
        name = claim.module + f"_part_{position + 1}" * (len(claim.findings) > 1)
        return identifier(name, self.declarations.names.values())

    def _theorem(
        self, claim: Exported, name: str, title: object, statement: str, proof: str
    ) -> str:
        claim.theorems.append(name)
        heading = f"\n{comment(title)}" if title else ""
        return f"{heading}\nTheorem {name} :\n{statement}.\nProof. exact ({proof}). Qed."

    def _proofs(self, claim: Exported, script: Script, needed: list[str]) -> Iterator[str]:
        codes = write_steps(script, self.steps, claim.proofs)
        for k, (theorem, code) in enumerate(zip(claim.proofs, codes, strict=True)):
            position, is_domain = divmod(k, 2)
            if is_domain and split_statement(theorem.formula)[2] == ALWAYS:
                continue
            premises = sorted(theorem.assumptions, key=hash)
            binders = " ".join(f"({assumption(script, x)} : {script.at(x)})" for x in premises)
            script.lines.append(
                proved(f"proof_{k}", binders, script.at(theorem.formula, BINDER), code)
            )
            if missing := [x for x in premises if x not in self.owners and x not in self.sources]:
                raise CannotExport(f"it rests on a claim that was not exported: {missing[0]}")
            cited = list(
                dict.fromkeys(
                    y for x in premises for y in (self.owners[x][2] if x in self.owners else [x])
                )
            )
            arguments = []
            for premise in premises:
                if premise in self.owners:
                    owner, other, its_own = self.owners[premise]
                    needed.append(owner.module)
                    passed = "".join(f" cited{cited.index(x)}" for x in its_own)
                    arguments.append(f"(Report.{owner.module}.{other}{passed})")
                else:
                    arguments.append(f"cited{cited.index(premise)}")
            proof = " ".join([f"Report.steps.{claim.module}.proof_{k}", *arguments])
            proof = "".join(f"fun cited{j} => " for j, _ in enumerate(cited)) + proof
            statement = self.declarations.statement(
                theorem.formula, [(self.sources[x], x) for x in cited]
            )
            name, part = self._name(claim, position), claim.certificate["parts"][position]
            sources = (f"a hypothesis is cited: {x}" for x in part.get("assumes", ()))
            title = "; ".join(filter(None, [str(part.get("title") or ""), *sources]))
            if is_domain:
                name = f"{name}_is_defined"
                title = "Its conclusion uses each function inside its domain."
            else:
                self.owners[theorem.formula] = claim, name, cited
            yield self._theorem(claim, name, title, statement, proof)

    def _refutations(self, claim: Exported, script: Script) -> Iterator[str]:
        parts = zip(claim.findings, claim.certificate["parts"], strict=True)
        for k, (finding, part) in enumerate(parts):
            if finding.verdict == Verdict.REFUTED:
                values = read_values(part["counterexample"]["values"], claim.terms)
                code = write_refutation(script, finding.statement, values)
                script.lines.append(f"Definition refutation_{k} := {code}.")
                statement = f"  ~ (\n{self.declarations.statement(finding.statement)})"
                proof = f"Report.steps.{claim.module}.refutation_{k}"
                yield self._theorem(
                    claim, f"{self._name(claim, k)}_is_false", part.get("title"), statement, proof
                )


def assumptions_of(claims: Sequence[Exported]) -> str:
    """A file that has Rocq list every axiom on which the claims' theorems rest."""
    exported = [claim for claim in claims if claim.theorems]
    lines = [f"Require Report.{claim.module}." for claim in exported]
    uses = "".join(
        f"  let _ := Report.{claim.module}.{name} in\n"
        for claim in exported
        for name in claim.theorems
    )
    return "\n".join(
        [*lines, f"Definition everything :=\n{uses}  tt.", "Print Assumptions everything.\n"]
    )
