"""What the paper comes to. The expected values were worked out by hand from the definitions."""

import json
import os
import shutil

import pytest
from conftest import ROOT, run_verify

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
    ("theorem-3", "4 not separable, m up to 17"),
]


def rows(folder):
    return {row["id"]: row for row in json.loads((folder / "results.json").read_text())["claims"]}


def test_verdicts(fresh_reports):
    found = {
        name: (row["verdict"], row["printed_proof"]) for name, row in rows(fresh_reports).items()
    }
    assert found == EXPECTED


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
