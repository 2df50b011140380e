import json
import shutil
import subprocess
import sys
from hashlib import sha256

import pytest

from tests.helpers import ROOT, run_verify
from verify.recheck import comparison

KEPT = ["theorem-2", "theorem-1", "theorem-6"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A report that is small enough to replay many times."""
    folder = tmp_path_factory.mktemp("original")
    assert run_verify("check", *KEPT, "--out", folder).returncode == 0
    return folder


@pytest.fixture
def report(original, tmp_path):
    return shutil.copytree(original, tmp_path / "reports")


def edit(path, change):
    content = json.loads(path.read_bytes())
    change(content)
    path.write_text(json.dumps(content))


def replace(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def row(name, **changes):
    def change(folder):
        edit(
            folder / "results.json",
            lambda saved: next(r for r in saved["claims"] if r["id"] == name).update(changes),
        )

    return change


def cover_tracks(folder):
    """Update the digests, as a careful forger would."""

    def update(saved):
        for each in [saved, *saved["claims"]]:
            each["sha256"] = {
                p: sha256((folder / p).read_bytes()).hexdigest()
                for p in each["sha256"]
                if (folder / p).exists()
            }

    edit(folder / "results.json", update)


def swap(folder, renamed):
    shutil.copy(folder / "certificates/lemma-1.json", folder / "certificates/theorem-2.json")
    if renamed:
        edit(folder / "certificates/theorem-2.json", lambda saved: saved.update(id="theorem-2"))


def disguise(saved):
    next(node for node in saved["terms"] if node[0] == "Variable")[1] = "0"


OWN = "certificates/theorem-2.json"
TAMPERING = {
    "altered": (lambda f: replace(f / OWN, '"1/3"', '"1/5"'), "theorem-2", OWN),
    "swapped": (lambda f: swap(f, False), "theorem-2", "another claim"),
    "swapped and renamed": (lambda f: swap(f, True), "theorem-2", "standing is gap"),
    "cut off": (
        lambda f: (f / OWN).write_bytes((f / OWN).read_bytes()[:-99]),
        "theorem-2",
        "cannot be read",
    ),
    "missing": (lambda f: (f / OWN).unlink(), "theorem-2", "missing"),
    "proof removed": (
        lambda f: edit(f / OWN, lambda c: c["parts"][0].pop("proof")),
        "theorem-2",
        "undecided",
    ),
    "part removed": (lambda f: edit(f / OWN, lambda c: c["parts"].pop()), "theorem-2", ""),
    "variable disguised": (lambda f: edit(f / OWN, disguise), "theorem-2", "name"),
    "what it rests on": (
        lambda f: (f / "certificates/lemma-1.json").unlink(),
        "theorem-2",
        "rests on",
    ),
    "audit": (lambda f: (f / "certificates/theorem-6.audit.json").unlink(), "theorem-6", "missing"),
    "statement on the page": (
        lambda f: replace(f / "theorem-2.md", r"\tfrac 1 3", r"\tfrac 1 5"),
        "theorem-2",
        "not the page",
    ),
    "verdict on the page": (
        lambda f: replace(f / "theorem-6.md", "**FAIL.**", "**PASS.**"),
        "theorem-6",
        "not the page",
    ),
    "verdict in the index": (
        lambda f: replace(f / "README.md", "| FAIL |", "| PASS |"),
        "theorem-2",
        "not the page",
    ),
    "verdict in results": (row("theorem-6", verdict="proved"), "theorem-6", ""),
    "standing in results": (row("theorem-6", printed_proof="valid"), "theorem-6", "standing"),
    "citation invented": (row("theorem-2", cites=["theorem-1"]), "theorem-2", "cite"),
    "cited passed off": (row("theorem-1", verdict="proved"), "theorem-1", "no certificate"),
    "path outside": (row("theorem-2", certificate="../x.json"), "theorem-2", "another claim"),
    "statement in a comment": (
        lambda f: replace(f / "theorem-2.md", "In the paper", "<!--\n"),
        "theorem-2",
        "not the page",
    ),
    "second statement": (
        lambda f: replace(f / "theorem-2.md", "## Numbers", "## Statement "),
        "theorem-2",
        "not the page",
    ),
    "second verdict": (
        lambda f: replace(f / "theorem-6.md", "In the paper", "**PASS.** In"),
        "theorem-6",
        "not the page",
    ),
    "standing in the index": (
        lambda f: replace(f / "README.md", "| invalid |", "| valid |"),
        "theorem-2",
        "not the page",
    ),
    "audit emptied": (
        lambda f: edit(f / "certificates/theorem-2.audit.json", lambda c: c.update(parts=[])),
        "theorem-2",
        "audit.json",
    ),
    "audit's last line unproved": (
        lambda f: edit(
            f / "certificates/theorem-2.audit.json", lambda c: c["parts"][-1].pop("proof")
        ),
        "theorem-2",
        "standing is gap",
    ),
    "number on a page": (
        lambda f: replace(f / "theorem-6.md", "2/27", "2/17"),
        "theorem-6",
        "not the page",
    ),
    "prose on a page": (
        lambda f: replace(f / "theorem-6.md", "is false", "is true"),
        "theorem-6",
        "not the page",
    ),
    "row removed": (
        lambda f: edit(f / "results.json", lambda r: r["claims"].pop(2)),
        "theorem-2",
        "README.md",
    ),
}


@pytest.mark.parametrize("kind", TAMPERING)
def test_tampering_is_caught_and_named_even_with_fresh_digests(cli, report, kind):
    tamper, claim, message = TAMPERING[kind]
    tamper(report)
    cover_tracks(report)
    code, out, _ = cli("recheck", report, "--json")
    found = next(each for each in json.loads(out)["claims"] if each["id"] == claim)
    assert (code, found["verdict"], found["recheck"]) == (1, "error", "failed")
    assert message in found["problem"]


def test_even_a_harmless_change_is_noticed(cli, report):
    (report / OWN).write_bytes((report / OWN).read_bytes() + b" ")
    code, out, _ = cli("recheck", report)
    assert code == 1 and f"{OWN}: it has been altered" in out


def test_a_number_changed_on_a_page_is_noticed(cli, report):
    replace(report / "theorem-6.md", "2/27", "2/17")
    code, out, _ = cli("recheck", report)
    assert code == 1 and "theorem-6.md: it has been altered" in out


def test_the_whole_paper_replays_without_tactics_or_solvers():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "verify", "recheck", ROOT / "reports", "--json"],
        capture_output=True,
        text=True,
        check=True,
    )
    unconfirmed = {
        each["id"] for each in json.loads(done.stdout)["claims"] if each["recheck"] != "confirmed"
    }
    assert unconfirmed == {"theorem-1", "section-6"}
    assert "verify.logic.rules" in done.stderr
    for module in (
        "tactics",
        "library",
        "convex",
        "verify.claims.claim",
        "crosschecks",
        "conjecture",
        "verify.svm",
        "theorem_2",
        "sympy",
        "cvxpy",
        "hypothesis",
    ):
        assert module not in done.stderr


@pytest.mark.parametrize(
    "content",
    ["", "[]", '{"format": 2, "claims": []}', '{"format": 1, "claims": [{"id": "../x"}]}'],
)
def test_a_folder_that_is_no_report_is_bad_input(cli, tmp_path, content):
    (tmp_path / "results.json").write_text(content)
    assert cli("recheck", tmp_path)[0] == 2


def test_a_certificate_that_would_never_finish_is_stopped(report, monkeypatch):
    """Each term is the square of the one before: 3^(2^60)."""
    squares = [["Number", "3"], *(["Mul", k, k] for k in range(60)), ["Le", 0, 60]]
    edit(
        report / "certificates/kkt-hard-margin.json",
        lambda saved: saved.update(terms=squares, steps=[["combine", 61]]),
    )
    cover_tracks(report)
    monkeypatch.setattr(comparison, "BYTES", 600 << 20)
    monkeypatch.setattr(comparison, "SECONDS", 10)
    rows = {each.saved["id"]: each for each in comparison.recheck(report)}
    assert (
        "to replay" in rows["kkt-hard-margin"].problem and rows["kkt-slack"].status == "confirmed"
    )


ONLY_TESTED = """
from verify.authoring import *

x = real("x")
claim = Claim("square", "A square is not negative")
claim.conjectures(shows=Exp(x) + Exp(-x) >= 2)


@claim.audits()
def printed():
    have(Exp(x) + Exp(-x) >= 2)
"""


def test_an_audit_with_no_checked_line_is_rechecked_too(cli, tmp_path):
    (tmp_path / "claims.py").write_text(ONLY_TESTED, encoding="utf-8")
    cli("check", tmp_path / "claims.py", "--out", tmp_path / "out")
    (checked,) = comparison.recheck(tmp_path / "out")
    assert (checked.saved["printed_proof"], checked.status) == (
        "tested",
        "nothing to replay",
    ) and checked.standing_replayed


def test_pages_that_another_version_wrote_go_by_their_digests_and_the_statements_are_printed(
    cli, report
):
    replace(report / "theorem-2.md", "## Statement", "## What is claimed")
    edit(report / "results.json", lambda saved: saved.update(written_by="a later version"))
    assert "theorem-2.md: it has been altered" in cli("recheck", report)[1]
    cover_tracks(report)
    code, out, _ = cli("recheck", report)
    assert code == 0 and "only their digests" in out and "α₁₊₂ = DualSVM(K₁ + K₂)" in out
    row("theorem-6", printed_proof="valid")(report)
    assert cli("recheck", report)[0] == 1


@pytest.mark.parametrize("name", ["format-1", "format-1-audits", "format-1-names"])
def test_a_report_of_the_first_release_still_replays(cli, name):
    code, out, _ = cli("recheck", ROOT / "tests/stored" / name, "--json")
    rows = json.loads(out)["claims"]
    assert code == 0 and {each["verdict"] for each in rows} == {"proved", "refuted"}
    assert all(each["statements"] and each["page_compared_by"] == "digest" for each in rows)
