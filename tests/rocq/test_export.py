"""Rocq accepts what the checker accepted, and rejects it once it is altered."""

import json
import re
import shutil

import pytest

from tests.helpers import ROOT, run_verify
from verify.logic.axioms import AXIOMS
from verify.rocq import building
from verify.rocq.building import STANDARD_AXIOMS, Status, build
from verify.rocq.project import Project, read_claims

needs_rocq = pytest.mark.skipif(not building.is_installed(), reason="Rocq is not installed")
CLASSICS, STORED = ROOT / "docs/examples/classics-report", ROOT / "tests/stored/format-1"
CLAIMS = """
from verify.authoring import *

x, y = real("x"), real("y")
known = Claim("known", "From elsewhere")
book = known.cites("A book", given=x >= 1, shows=Exp(x) >= x + 1)
uses = Claim("uses", "It rests on a citation")


@uses.proves(given=y >= 1, shows=Exp(y) >= 2)
def _():
    have(Exp(y) >= 2, by=book(y))


names = Claim("library", "Names that Rocq has taken")
fun, power = real("fun"), real("power")
names.conjectures(given=[fun > 0, power >= fun], shows=power / fun >= 1, title='*) Axiom a : False. (* "')
wrong = Claim("wrong", "False, by irrational values")
wrong.conjectures(given=x >= 2, shows=Log(x) + Sqrt(x) >= Exp(x))
wrong.refutes(given=Not(Eq(x, 0)), shows=Or(x > 0, x < -1), example={x: -1})
wrong.refutes(given=Implies(x > 0, 1 / x > 0), shows=x > 0, example={x: 0})
wrong.refutes(shows=Exp(x) <= 0, example={x: -100})
wrong.refutes(shows=Log(Exp(x) + 1) < x, example={x: 30})
wrong.refutes(shows=Definition("computed({1})", [x], x + 1)(real("exists2")) < 0)
"""


def outcomes(cli, report, out):
    code, printed, _ = cli("rocq", report, "--out", out, "--json")
    assert json.loads(printed) == json.loads((out / "results.json").read_text())
    return code, {row["id"]: row["rocq"] for row in json.loads(printed)["claims"]}


@pytest.fixture(scope="module")
def theorem_2(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    assert run_verify("check", "theorem-2", "--out", folder).returncode == 0
    claims = read_claims(folder)
    return Project(claims, print).files, claims


@needs_rocq
@pytest.mark.parametrize("report", [CLASSICS, STORED], ids=lambda path: path.name)
def test_a_second_paper_and_a_stored_report_are_accepted(cli, tmp_path, report):
    code, found = outcomes(cli, report, tmp_path)
    assert (code, set(found.values())) == (0, {"accepted"})
    assert (
        set(json.loads((tmp_path / "results.json").read_text())["rocq"]["axioms"])
        <= STANDARD_AXIOMS
    )
    for row in json.loads((report / "results.json").read_text())["claims"]:
        assert (
            f"| accepted | `{row['sha256'][row['certificate']]}` |"
            in (tmp_path / "README.md").read_text()
        )


@needs_rocq
@pytest.mark.parametrize(
    "conjecture", ["q(sum(K[t])) <= max(q(K[t]))/m", "q(K1+K2, C=1) <= q(K1, C=1)/2"]
)
def test_a_conjecture_is_accepted(cli, tmp_path, conjecture):
    cli("prove", conjecture, "--out", tmp_path / "report")
    code, found = outcomes(cli, tmp_path / "report", tmp_path / "project")
    assert (code, set(found.values())) == (0, {"accepted"})


@needs_rocq
def test_what_is_cited_is_a_hypothesis_and_a_users_words_stay_words(cli, write, tmp_path):
    cli("check", write(CLAIMS, "mine.py"), "--out", tmp_path / "report")
    code, found = outcomes(cli, tmp_path / "report", tmp_path / "project")
    assert found.pop("known") == "nothing to check"
    assert (code, found) == (0, dict.fromkeys(["uses", "library", "wrong"], "accepted"))
    assert "(* cited: known *)\n  (∀ (x : ℝ)," in (tmp_path / "project/uses.v").read_text("utf-8")


@needs_rocq
@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("theorem_2.v", r"\(1 / 3\)", "(1 / 5)", "theorem_2.v, line"),
        ("theorem_2.v", r"  psd n K_2 ->\n", "", "theorem_2.v, line"),
        ("Definitions.v", r"(Definition psd [^.]*)0 <=", r"\1 -1 <=", ".v, line"),
        ("steps/theorem_2.v", r"\(Ratio \(1\) 3\)", "(Ratio (1) 4)", "steps/theorem_2.v, line"),
        (
            "steps/theorem_2.v",
            r"(?m)^(Lemma proof_0 .*?)\. Proof\..*",
            r"\1. Admitted.",
            "it assumes",
        ),
    ],
    ids=["constant", "hypothesis", "definition", "step", "admitted"],
)
def test_an_altered_project_is_rejected(theorem_2, file, old, new, reason):
    files, claims = theorem_2
    altered, count = re.subn(old, new, files[file], count=1)
    found = build(files | {file: altered}, claims, 120, print).outcomes
    assert (
        count == 1 and found["theorem-2"][0] == Status.REJECTED and reason in found["theorem-2"][1]
    )
    assert found["lemma-1"][0] == Status.ACCEPTED or file == "Definitions.v"


@needs_rocq
def test_what_was_not_finished_is_not_accepted(theorem_2):
    assert {status for status, _ in build(*theorem_2, 0.3, print).outcomes.values()} == {
        Status.UNFINISHED
    }


def test_without_rocq_the_project_is_written_and_nothing_is_called_accepted(
    cli, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    code, printed, _ = cli("rocq", CLASSICS, "--out", tmp_path)
    assert code == 0 and "coq_makefile -f _CoqProject" in printed and "5 not run." in printed
    assert "accepted" not in printed + (tmp_path / "README.md").read_text()
    for path in tmp_path.rglob("*.v"):
        assert not re.search(r"\b(Axiom|Parameter|Admitted|admit)\b", path.read_text("utf-8"))


def test_a_claim_cites_here_what_it_cites_in_its_report():
    cites = {claim.id: claim.cites for claim in read_claims(ROOT / "reports") if claim.cites}
    assert cites == {"risk-bounds": ["theorem-1"]}


def test_each_axiom_has_a_lemma():
    rules = (ROOT / "verify/rocq/prelude/Rules.v").read_text("utf-8")
    assert [name for name in AXIOMS if not re.search(rf"\bby_{name}\b", rules)] == []


def test_no_report_is_overwritten_and_none_that_was_altered_is_exported(cli, tmp_path):
    report = shutil.copytree(STORED, tmp_path / "report")
    code, _, error = cli("rocq", report, "--out", report)
    assert code == 2 and "which this would spoil" in error
    results = report / "results.json"
    results.write_text(results.read_text().replace('"refuted"', '"proved"'))
    code, _, error = cli("rocq", report, "--out", tmp_path / "project")
    assert code == 2 and "do not give room-to-spare its verdict" in error
    assert not (tmp_path / "project").exists()
