"""What `data` shows: in a terminal, as JSON and as a page."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flint import arb

from ..evidence.exhibits import Table
from ..evidence.observed import ball
from ..logic.certificate import FORMAT
from ..notation.printer import text
from ..numerics.formatting import as_typed, known_digits, outward
from ..svm.certificate import NotSeparable
from .findings import Check
from .study import Outcome, Study


@dataclass
class Summary:
    """`narrowed` has the checks again on just those kernels that separate the data, if some do not."""

    path: Path
    study: Study
    checks: list[Check]
    narrowed: list[Check]
    rademacher: dict[str, Any]

    @property
    def solves(self) -> list[tuple[str, Outcome]]:
        study, everything = self.study, range(len(self.study.members))
        return [
            *((name, study.solve([k])) for k, (name, _) in enumerate(study.members)),
            ("sum", study.solve(everything)),
        ]

    @property
    def exit_code(self) -> int:
        if any(check.contradicts_a_proof for check in self.checks + self.narrowed):
            return 1
        return (
            3
            if any(
                getattr(each, "status", "") == "undecided" for each in self.study.solved.values()
            )
            else 0
        )

    def as_json(self) -> dict[str, Any]:
        dataset, (*bases, total) = (
            self.study.dataset,
            [self._solve_as_json(*pair) for pair in self.solves],
        )
        return {
            "format": FORMAT,
            "n": len(dataset.labels),
            "d": dataset.features.floats.shape[1] if dataset.features else None,
            "classes": dataset.classes,
            "read_as": dataset.notes,
            "C": as_typed(self.study.C) if self.study.C else None,
            "kernels": bases,
            "sum": total,
            "checks": list(map(_check_as_json, self.checks)),
            "checks_on_separating_kernels": list(map(_check_as_json, self.narrowed)),
            "rademacher": {name: _short(number) for name, number in self.rademacher.items()},
        }

    def _solve_as_json(self, name: str, found: Outcome) -> dict[str, Any]:
        if isinstance(found, NotSeparable):
            weights = {
                str(self.study.dataset.rows[row]): str(u) for row, u in found.weights.items()
            }
            return {
                "name": name,
                "status": "not_separable",
                "q": None,
                "certificate": weights,
                "note": self._note(found),
            }
        ends = {
            key: dict(
                zip(("lower", "upper"), outward(enclosure, self.study.digits + 3), strict=True)
            )
            for key, enclosure in (("q", found.enclosure), ("l1", found.l1_enclosure))
        }
        return {
            "name": name,
            "status": found.status,
            **ends,
            "margin": _margin(found),
            "support": len(found.support),
            "note": found.reason,
        }

    def _note(self, found: NotSeparable) -> str:
        rows = [self.study.dataset.rows[row] for row in sorted(found.weights)]
        if (
            len(rows) == 2
            and len(set(found.weights.values())) == 1
            and len(set(self.study.dataset.labels[list(found.weights)])) == 2
        ):
            return f"rows {rows[0]} and {rows[1]} look alike to it but have opposite labels; try -C"
        return f"an exact certificate on {len(rows)} rows shows it; -C allows slack"

    def sections(self, formula: Any = text) -> list[tuple[str, list[Any]]]:
        """Headings, each with its sentences and tables."""
        dataset, C = self.study.dataset, self.study.C
        features = f" and {dataset.features.floats.shape[1]:,} features" if dataset.features else ""
        classes = " and ".join(f"{name} ({count:,})" for name, count in dataset.classes.items())
        reading = (
            f"{self.path.name}: {len(dataset.labels):,} rows{features}, in the classes {classes}."
        )
        rows = [
            [name, "", "", f"not separable: {self._note(found)}"]
            if isinstance(found, NotSeparable)
            else [
                name,
                len(found.support),
                _margin(found) or "",
                known_digits(found.enclosure, self.study.digits)
                + f" (undecided: {found.reason})" * bool(found.reason),
            ]
            for name, found in self.solves
        ]
        kind = f"With slack, at C = {as_typed(C)}" if C else "With a hard margin"
        sections: list[tuple[str, list[Any]]] = [
            ("How the file was read", [reading, f"Read as: {'; '.join(dataset.notes)}."]),
            (kind, [Table(["Kernel", "Support", "Margin 1/√q", "q, to certified digits"], rows)]),
            ("The claims on this data", _check_blocks(self.checks, formula)),
        ]
        if self.narrowed:
            sections.append(
                (
                    "The claims on just the kernels that separate it",
                    _check_blocks(self.narrowed, formula),
                )
            )
        if self.rademacher:
            table = Table(
                ["Quantity", "Value"], [[name, _short(x)] for name, x in self.rademacher.items()]
            )
            sections.append(
                (
                    "Bounds on the Rademacher complexity, with B² the largest q and R² the largest k(x, x)",
                    [table],
                )
            )
        return sections


def _short(number: Any) -> str | None:
    if isinstance(number, int):
        return str(number)
    return (
        arb(number).str(6, radius=False)
        if (number is not None and arb(number).rel_accuracy_bits() > 3) or number == 0
        else None
    )


def _margin(found: Any) -> str | None:
    return _short(ball(*found.enclosure).rsqrt()) if found.enclosure[0] > 0 else None


def _check_as_json(check: Check) -> dict[str, Any]:
    bounds = [
        {
            "inequality": text(each.relation),
            "outcome": each.outcome,
            "left": _short(each.left),
            "right": _short(each.right),
        }
        for each in check.bounds
    ]
    return {"claim": check.claim.id, "outcome": check.outcome, "note": check.note, "bounds": bounds}


def _check_blocks(checks: list[Check], formula: Any) -> list[Any]:
    rows = []
    for check in checks:
        rows += [
            [
                check.claim.id,
                bound.outcome.replace("_", " "),
                _short(bound.left) or "?",
                _short(bound.right) or "?",
                formula(bound.relation),
            ]
            for bound in check.bounds
        ] or [[check.claim.id, "hypotheses not met", "", "", ""]]
    notes = [f"{check.claim.id}: {check.note}." for check in checks if check.note]
    return [Table(["Claim", "Outcome", "Left", "Right", "Inequality"], rows), *notes]
