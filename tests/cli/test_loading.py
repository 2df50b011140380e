"""`check` on the user's own files."""

import json

import pytest

from tests.helpers import ROOT
from tests.helpers.github import check_github_math

HEAD = "from verify.authoring import *\nx = real('x')\n"
TRUE = "Claim('true', 'True').proves(shows=x**2 >= 0)(lambda: None)\n"
FALSE = "Claim('false', 'False').conjectures(shows=x >= 0)\n"


def verdicts(cli, *arguments):
    code, out, _ = cli(*arguments, "--json")
    return code, {row["id"]: row["verdict"] for row in json.loads(out)["claims"]}


def test_the_tutorial_with_a_bias(cli):
    code, out, _ = cli("check", ROOT / "docs/examples/bias.py", "--json")
    assert code == 0 and [row["verdict"] for row in json.loads(out)["claims"]] == ["proved"] * 2


def test_the_tutorial_with_the_hinge_loss(cli):
    code, out, _ = cli("check", ROOT / "docs/examples/hinge.py")
    assert code == 1 and "Counterexample: n = 1" in out


def test_an_error_in_a_users_file_names_its_line(cli, tmp_path):
    (path := tmp_path / "mine.py").write_text(
        "from verify.authoring import *\nx = real('x') / 3.0\n"
    )
    code, _, err = cli("check", path)
    assert code == 2 and "mine.py, line 2" in err and "Rational" in err


def test_every_claim_in_a_file_is_checked_whatever_it_is_called(cli, tmp_path):
    (path := tmp_path / "mine.py").write_text(
        "from verify.authoring import *\n"
        "x = real('x')\n"
        "for k in (0, 1):\n"
        "    Claim(f'c{k}', 'A square').proves(shows=x**2 >= 1 - k)(lambda: None)\n"
    )
    code, out, _ = cli("check", path, "--json")
    assert (code, [row["verdict"] for row in json.loads(out)["claims"]]) == (
        1,
        ["refuted", "proved"],
    )


@pytest.mark.parametrize("target", ["mine.py", ""], ids=["the file", "its folder"])
def test_a_false_claim_in_a_neighbour_is_judged_each_time(cli, write, tmp_path, target):
    write(HEAD + FALSE, "neighbour.py")
    write(HEAD + "import neighbour\n" + TRUE, "mine.py")
    for _ in range(2):
        assert verdicts(cli, "check", tmp_path / target) == (
            1,
            {"false": "refuted", "true": "proved"},
        )


def test_of_the_papers_claims_only_those_that_are_used_are_judged(cli, write):
    body = "Claim('mine', 'Mine').proves(given=lemma_1.given, shows=lemma_1.shows)(lambda: know(lemma_1()))"
    path = write(
        HEAD + "import proofs.theorem_6\nfrom proofs.lemma_1 import lemma_1\n" + body, "mine.py"
    )
    assert set(verdicts(cli, "check", path)[1]) == {"mine", "lemma-1", "kkt-hard-margin"}


def test_the_terminal_shows_the_whole_statement(cli, write):
    backwards = "y = real('y')\nbackwards = Definition('{1} ≤ {2}', [x, y], y <= x)\n"
    path = write(
        HEAD
        + backwards
        + "Claim('a', 'A').proves(given=x < 0, shows=backwards(2, x))(lambda: None)",
        "a.py",
    )
    out = cli("check", path)[1]
    assert "- x < 0\n" in out and "x ≤ y means y ≤ x" in out


PAPER = """
from verify.claims.paper import Command
from .results import wrong

def run(options):
    print(options.word * 2)
    return 0

twice = Command("twice", "say it twice", "ha", lambda parser: parser.add_argument("word"), run)
misprints = [("Page 2", "A comma.")]
ON_SIGNS = Paper("On Signs", [wrong], errata=["With thanks."], misprints=misprints, commands=[twice])
"""


def test_a_paper_of_the_users_own_gets_every_command(cli, write, tmp_path):
    (package := tmp_path / "signs").mkdir()
    write(HEAD + PAPER, "signs/__init__.py")
    write(
        HEAD
        + "wrong = Claim('wrong', 'Lemma 9: signs', place='Page 1')\nwrong.refutes(shows=x >= 0)",
        "signs/results.py",
    )
    write(HEAD + TRUE, "signs/forgotten.py")
    assert cli("--paper", package, "twice", "ha")[:2] == (0, "haha\n")
    assert verdicts(cli, "check", package) == (0, {"wrong": "refuted", "true": "proved"})
    assert verdicts(cli, "--paper", package, "all", "--out", tmp_path / "out") == (
        0,
        {"wrong": "refuted"},
    )
    errata = (tmp_path / "out/errata.md").read_text(encoding="utf-8")
    check_github_math(errata)
    assert all(
        words in errata for words in ('"On Signs"', "With thanks.", "## 1. Lemma 9", "A comma.")
    )
    assert "SVM" not in errata and cli("recheck", tmp_path / "out")[0] == 0
    assert "On Signs" in cli("all", "--out", tmp_path / "out")[2]


@pytest.mark.parametrize(
    "mistake, advice",
    [
        ("@c.audits\ndef printed(): have(x >= 1)", "`audits` was given no function"),
        ("c.proves(shows=x >= 1)", "`proves` was given no function"),
        ("@c.exhibit\ndef table(settings): return []", "`exhibit` was given no function"),
        ("x ^ 2", "x**2"),
        ("abs(x)", "absolute(x)"),
        ("import math; math.sqrt(x)", "Write Sqrt"),
        ("x**0.5", "Sqrt(x)"),
        ("range(n)", "summation"),
        ("0 < x < 1", "And(a < b, b < c)"),
        ("array('u', n) * array('v', n)", "u.T @ v"),
        ("c.conjectures(shows=[x >= 0, x <= 1])", "with And"),
        ("Definition('f({1})', [x], n * x)", "uses n: add that to its parameters"),
        ("c.proves(shows=x <= x)(lambda: abs(x))", "absolute(x)"),
        ("c.proves(shows=x <= x)(lambda: c(x))", "Use one of its parts"),
        ("Paper('P', [c], misprints=('Page 1', 'A typo.'))", "a list of pairs"),
    ],
)
def test_a_usual_mistake_is_bad_input_and_is_told_what_to_write(cli, write, mistake, advice):
    setting = "n, c = integer('n'), Claim('c', 'C')\nc.conjectures(shows=x**2 >= 0)\n"
    code, out, err = cli("check", write(HEAD + setting + mistake, "mine.py"))
    assert code == 2 and advice in out + err and "PASS]" not in out


@pytest.mark.parametrize(
    "statement, told",
    [
        ("", "It has no statement."),
        (".conjectures(given=x > 0, shows=x ** integer('n') > 0)", "defined only if n ≥ 0"),
        (".conjectures(shows=Eq(x / x, 1))", "defined only if x ≠ 0"),
    ],
)
def test_an_undecided_claim_is_told_what_it_lacks(cli, write, statement, told):
    code, out, _ = cli("check", write(f"{HEAD}Claim('c', 'C'){statement}", "mine.py"))
    assert code == 3 and told in out


def test_one_text_stands_for_a_list_of_one(cli, write, tmp_path):
    claim = "c = Claim('c', 'C', place='Page 1', replaced_by='true')\nc.refutes(shows=x >= 0)\n"
    path = write(f"{HEAD}{TRUE}{claim}P = Paper('P', [c], errata='It is false.')", "mine.py")
    assert cli("check", path, "--out", tmp_path / "out")[0] == 0
    errata = (tmp_path / "out/errata.md").read_text()
    assert "\nIt is false.\n" in errata and "(true.md)" in errata
