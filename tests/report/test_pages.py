import json
import re

import pytest

from tests.helpers import ROOT, run_verify
from tests.helpers.github import check_github_math
from verify.report.markdown import escape, mermaid, verbatim
from verify.report.pages import fingerprint


def test_every_page_keeps_to_githubs_rules(fresh_reports):
    pages = list(fresh_reports.rglob("*.md"))
    assert len(pages) > 150
    for path in pages:
        page = path.read_text(encoding="utf-8")
        check_github_math(page)
        assert str(ROOT) not in page
        for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"\$`[^`]+`\$", "", page)):
            name, _, anchor = target.partition("#")
            assert (path.parent / name).is_file(), (path.name, target)
            assert not anchor or f'name="{anchor}"' in (path.parent / name).read_text("utf-8")


def test_the_committed_reports_are_current(fresh_reports):
    """If this fails, run `make report` and commit the result."""

    def verdicts_and_statements(where):
        results = json.loads((where / "results.json").read_text())
        for row in [results, *results["claims"]]:
            del row["sha256"]  # the figures and the index change with the libraries' versions
        pages = [(where / row["report"]).read_text(encoding="utf-8") for row in results["claims"]]
        return results, [re.findall(r"(?ms)^## Statement.*?</details>", page) for page in pages]

    assert json.loads((ROOT / "reports/results.json").read_text())["written_by"] == fingerprint()
    assert verdicts_and_statements(ROOT / "reports") == verdicts_and_statements(fresh_reports)


def test_text_stays_text():
    hostile = "<b>*a*</b> | $x$ [l](u) `c`\n# h"
    assert escape(hostile) == r"\<b\>\*a\*\</b\> \| \$x\$ \[l\](u) \`c\` \# h"
    assert mermaid('a"]; b<i>') == "a#34;#93;#59; b#60;i#62;"
    assert verbatim("```\nx") == "````text\n```\nx\n````"


HOSTILE = r"""
from verify.authoring import *
x = real("x")
claim = Claim("hostile", "<b>\x1b[31m*red*\x9b\u202e", fault="\x1b]0;title\x07", place="[a](b)")
claim.refutes("\x1b[2J|", shows=Definition("f\x1b({1})", [x], x)(x) >= 1)
"""


def test_terminal_escapes_reach_neither_the_terminal_nor_the_pages(cli, write, tmp_path):
    code, out, _ = cli("check", write(HOSTILE, "hostile.py"), "--out", tmp_path / "out")
    pages = "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("out/*.md"))
    assert code == 0 and "red" in out and not set(out + pages) & set("\x1b\x07\x9b\u202e")
    assert "<b>" not in pages and "[a](b)" not in pages


def test_figures_ignore_a_matplotlibrc(write, tmp_path):
    def figure(name):
        run_verify(
            "data", ROOT / "docs/examples/rings.csv", "--kernel=rbf", "--out", name, cwd=tmp_path
        )
        return (tmp_path / name / "figure-1.svg").read_bytes()

    plain = figure("plain")
    write("text.usetex: True\nlines.linewidth: 9\nsavefig.bbox: tight\n", "matplotlibrc")
    assert figure("styled") == plain


@pytest.mark.parametrize(
    "command",
    [["list"], ["check", "exponents"], ["data", ROOT / "docs/examples/rings.csv"]],
    ids=lambda x: x[0],
)
def test_every_table_reads_at_80_columns(cli, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    lines = cli(*command)[1].splitlines()
    rules = [k for k, line in enumerate(lines) if line.startswith("───")]
    assert rules and all(len(line) <= 80 for k in rules for line in lines[k - 1 : k + 2])
    assert "…" not in "".join(lines[rules[0] - 1 :])
    assert command[0] != "data" or "q, to certified digits" in lines[rules[1] - 1]
