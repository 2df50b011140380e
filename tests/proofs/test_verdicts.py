"""What the paper comes to. The expected values were worked out apart, from the definitions."""

import json
import os
import shutil

import pytest

from tests.helpers import ROOT, run_verify
from verify.results.encoding import decoded

EXPECTED = {
    "kkt-hard-margin": ("proved", None),
    "kkt-slack": ("proved", None),
    "definition-4": ("refuted", None),
    "lemma-1": ("proved", "valid"),
    "lemma-2": ("proved", "valid"),
    "lemma-3": ("proved", "valid"),
    "lemma-3-printed-dual": ("refuted", None),
    "theorem-2": ("proved", "valid"),
    "theorem-3": ("proved", "gap"),
    "theorem-3-tree": ("proved", None),
    "appendix-b-labelling": ("refuted", None),
    "theorem-6": ("refuted", "invalid"),
    "theorem-1": ("cited", None),
    "theorem-4": ("proved", "gap"),
    "theorem-4-trace": ("refuted", "invalid"),
    "theorem-4-ball": ("proved", "slip"),
    "theorem-5": ("proved", "slip"),
    "section-6": ("reproduced", None),
    **dict.fromkeys(["theorem-5-one-kernel", "section-5", "subset-factor"], ("refuted", None)),
    **dict.fromkeys(
        [
            "single-kernel-bound",
            "exponents",
            "sharp-sum",
            "sharp-rademacher-sum",
            "sharp-rademacher-subset",
            "slack-repair",
            "slack-no-constant",
            "kernel-products",
            "kkt-necessary",
            "figure-1-bounds",
            "introduction-bound",
            "labels-absorbed",
            "optimal-value",
            "more-kernels",
            "best-moment",
            "moment-lemma",
            "optimum-exists",
            "kkt-slack-necessary",
            "subset-lower-bound",
            "leave-one-out",
            "risk-bounds",
            "slack-duality",
        ],
        ("proved", None),
    ),
}
ON_THE_PAGES = [
    ("definition-4", "left side is 1/6 and the right side is 1/10"),
    ("lemma-3-printed-dual", "left side is 1/5 and the right side is 3/25"),
    ("theorem-6", "left side is 1/8 and the right side is 2/27"),
    ("theorem-6", "left side is 1/18 and the right side is 2/75"),
    ("theorem-6", "first false line is line 3: the left side is 1/16 and the right side is -1/72"),
    ("theorem-6", "first false line is line 5: the left side is 7/36 and the right side is 1/12"),
    ("theorem-3-tree", "| 5, 9, 10, 11, 13, 17,"),
    ("theorem-3-tree", "| 9, 10, 12, 17,"),
    ("theorem-3", "4 with no optimum, m up to 17"),
    ("theorem-4-trace", "left side is 151/16 and the right side is about 7.99"),
    ("theorem-5-one-kernel", "left side is 1 and the right side is 0"),
    ("section-5", "left side is 1/9 and the right side is about 0.0658436213992"),
    ("section-5", "left side is 1/25 and the right side is about 0.0184544405998"),
    ("sharp-sum", "both sides are exactly 2\n"),
    ("slack-repair", "both sides are exactly 4\n"),
    ("single-kernel-bound", "both sides are exactly 1\n"),
    ("sharp-rademacher-sum", "both sides are exactly 1\n"),
    ("theorem-4-trace", "| $`B`$ | $`1`$ |"),
    ("theorem-3", "line 1: the left side is 1/10 and the right side is 5/54"),
    ("section-5", "left side is 1/3 and the right side is about 0.2566"),
    ("section-5", "left side is 1/9 and the right side is about 0.069"),
    ("theorem-3", "15 are proved, 2 are refuted."),
    ("theorem-4-ball", "13 are proved, 1 is corrected."),
    ("appendix-b-labelling", "| $`m`$ | $`9`$ |"),
    ("appendix-b-labelling", "| 1, 2, 4, 8, 16, 32 |"),
    ("section-6", "| q falls at roughly the rate of the bounds | no |"),
    ("README", "(2 of 3 findings came out)"),
    ("theorem-5", "30 are proved, 1 is corrected."),
    ("errata", "## 1. Theorem 6"),
]


def rows(folder):
    return {row["id"]: row for row in json.loads((folder / "results.json").read_text())["claims"]}


def test_verdicts(fresh_reports):
    found = {
        name: (row["verdict"], row["printed_proof"]) for name, row in rows(fresh_reports).items()
    }
    assert found == EXPECTED


def test_only_the_risk_bounds_rest_on_anything_cited(fresh_reports):
    citing = {name: row["cites"] for name, row in rows(fresh_reports).items() if row["cites"]}
    assert citing == {"risk-bounds": ["theorem-1"]}


def test_every_part_has_numbers_that_meet_its_hypotheses_and_cvxpy_agrees(fresh_reports):
    notes = [
        decoded(json.loads((fresh_reports / f"notes/{name}.json").read_bytes()))
        for name in EXPECTED
    ]
    tallies = {(each.claim.id, part.title): part.tally for each in notes for part in each.parts}
    assert len(tallies) > 50
    for name, tally in tallies.items():
        assert (
            tally.outcomes.keys() & {"hold", "fail"} and tally.cvxpy_agrees == tally.mpmath_solves
        ), name
    solved = {name for (name, _), tally in tallies.items() if tally.mpmath_solves}
    assert solved >= {"kkt-hard-margin", "kkt-slack", "lemma-1", "lemma-3", "theorem-2"}


@pytest.mark.parametrize("claim, phrase", ON_THE_PAGES)
def test_values_on_the_pages(fresh_reports, claim, phrase):
    assert phrase in (fresh_reports / f"{claim}.md").read_text(encoding="utf-8")


def test_a_stronger_theorem_2_fails_and_takes_its_dependants_with_it(tmp_path):
    for package in ("verify", "proofs"):
        shutil.copytree(ROOT / package, tmp_path / package)
    source = tmp_path / "proofs/theorem_2.py"
    source.write_bytes(source.read_bytes().replace(b"Rational(1, 3)", b"Rational(1, 5)"))
    done = run_verify("check", "theorem-3", "--out", "out", cwd=tmp_path, env=os.environ)
    verdicts = {name: row["verdict"] for name, row in rows(tmp_path / "out").items()}
    assert done.returncode == 1
    assert verdicts["theorem-2"] == "refuted"
    assert verdicts["theorem-3"] == verdicts["theorem-3-tree"] == "undecided"
    assert "the left side is 1/2 and the right side is 2/5" in done.stdout
